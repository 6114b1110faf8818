"""Narrow questions to a model, each paid for once."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol, TypeVar

from pydantic import BaseModel

from tieout.models.errors import TransientModelError
from tieout.models.exchange import Request
from tieout.models.gateway import Gateway
from tieout.record import Record
from tieout.store import Store
from tieout.templates import Templates

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)


class UnreadableReply(TransientModelError):  # noqa: N818
    """The model answered, but not in the form that was asked for."""


class Attempts(Protocol):
    """Runs one model call. The flows hand in a Prefect task, which retries it."""

    def __call__(self, purpose: str, call: Callable[[], T], /) -> T: ...


def once(purpose: str, call: Callable[[], T], /) -> T:
    return call()


class _Kept(Record):
    format: Literal[1] = 1
    text: str


@dataclass(frozen=True)
class Model:
    """Safe to share among threads. A reply is kept only when it is whole and could be read."""

    gateway: Gateway
    prompts: Templates
    cache: Store
    attempts: Attempts = once
    fresh: bool = False
    standing: Mapping[str, object] = field(default_factory=dict)
    """Values for every prompt, and all those of `system.jinja`."""

    @property
    def small(self) -> bool:
        """The embedded model: each token that it reads is waited for, and it keeps to a form only by grammar."""
        return self.gateway.model.embedded

    def told(self, **standing: object) -> "Model":
        return replace(self, standing={**self.standing, **standing})

    def ask_text(
        self,
        prompt: str,
        read: Callable[[str], T],
        /,
        *,
        max_tokens: int,
        grammar: str | None = None,
        schema: dict[str, Any] | None = None,
        **values: object,
    ) -> T:
        """`prompt` names a template, which also gets `small`. `read` raises ValueError for a reply of no use."""
        standing = {**self.standing, "small": self.small}
        request = Request(
            system=self.prompts.render("system", **standing),
            user=self.prompts.render(prompt, **standing | values),
            max_tokens=max_tokens,
            json_schema=schema,
            grammar=grammar if self.small else None,
            options={"temperature": 0} if self.small else {},
        )
        key = self._key(request)
        if not self.fresh and (kept := self.cache.read(key)):
            with suppress(ValueError):
                return read(_Kept.model_validate_json(kept).text)
        text, result = self.attempts(prompt, lambda: self._call(request, read))
        self.cache.write(key, _Kept(text=text).model_dump_json().encode())
        return result

    def ask(self, prompt: str, shape: type[Shape], /, *, max_tokens: int, **values: Any) -> Shape:
        """`ask`, for a reply in JSON. The prompt must describe the shape too: many servers ignore a schema."""

        def read(text: str) -> Shape:
            found, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
            return shape.model_validate(found)

        return self.ask_text(prompt, read, max_tokens=max_tokens, schema=shape.model_json_schema(), **values)

    def _call(self, request: Request, read: Callable[[str], T]) -> tuple[str, T]:
        reply, label = self.gateway.complete(request), self.gateway.model.label
        if reply.cut_off:
            raise UnreadableReply(f"{label}'s reply was cut off.", "Try again, or name another model.")
        try:
            return reply.text, read(reply.text)
        except ValueError:
            raise UnreadableReply(
                f"{label}'s reply was not in the form that was asked for.",
                "Try again, or name another model.",
            ) from None

    def _key(self, request: Request) -> str:
        shaped_by = json.dumps(
            [self.gateway.model.identity, request.model_dump()], sort_keys=True, default=str
        )
        return f"replies/{hashlib.sha256(shaped_by.encode()).hexdigest()}.json"
