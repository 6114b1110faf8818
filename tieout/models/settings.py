"""The user's choice of model. Nothing here needs LiteLLM or weights."""

from typing import Any
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, SecretStr, field_serializer, field_validator

from tieout.errors import InputError
from tieout.models.embedded.catalogue import CONTEXT, identify, label_of
from tieout.models.providers import base_from_environment, provider_of
from tieout.models.redaction import public_address
from tieout.record import Record

_HOSTED_SECONDS = 300.0
# Two cores can take a quarter of an hour to read a full context.
_EMBEDDED_SECONDS = 3600.0


class ModelSettings(Record):
    model_config = ConfigDict(hide_input_in_errors=True)

    name: str = "local"
    api_base: str | None = Field(default=None, repr=False)
    api_key: SecretStr | None = None
    timeout: float | None = Field(default=None, gt=0, le=86_400)
    retries: int = Field(default=3, ge=0)
    temperature: float | None = Field(default=None, ge=0, le=2)
    context_window: int | None = Field(default=None, gt=0)

    @property
    def embedded(self) -> bool:
        return self.name.partition("/")[0].lower() == "local"

    @property
    def label(self) -> str:
        return label_of(self.name) if self.embedded else self.name

    @property
    def provider(self) -> str:
        """Who serves the calls, and so whose rate limit they share."""
        if self.embedded:
            return "local"
        return urlsplit(public_address(self.api_base)).netloc if self.api_base else provider_of(self.name)

    @property
    def address(self) -> str | None:
        """The endpoint, without its credentials, when it is not the provider's own."""
        base = None if self.embedded else self.api_base or base_from_environment(self.provider)
        return public_address(base) if base else None

    @property
    def seconds(self) -> float:
        return self.timeout or (_EMBEDDED_SECONDS if self.embedded else _HOSTED_SECONDS)

    @property
    def identity(self) -> dict[str, Any]:
        """All that shapes a reply, and no secret."""
        if self.embedded:
            source = {**identify(self.name), "context_window": self.context_window or CONTEXT}
        else:
            source = {"name": self.name, "address": self.address, "context_window": self.context_window}
        return {**source, "temperature": self.temperature}

    @field_validator("name")
    @classmethod
    def _trim_name(cls, name: str) -> str:
        return name.strip() or "local"

    @field_validator("api_key")
    @classmethod
    def _trim_key(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        return SecretStr(text) if text else None

    @field_validator("api_base")
    @classmethod
    def _check_base(cls, base: str | None) -> str | None:
        base = (base or "").strip()
        if base and not _is_web_address(base):
            # The value is not shown: what cannot be parsed cannot be stripped of its password.
            raise InputError("--api-base is not a web address.", "Write it like http://localhost:8000/v1.")
        return base or None

    @field_serializer("api_base", when_used="json-unless-none")
    def _hide_credentials(self, base: str) -> str:
        return public_address(base)


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
