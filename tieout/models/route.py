"""From the name that a user gave to what LiteLLM must be told, checked before any call."""

import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tieout.errors import InputError
from tieout.models.litellm_loader import load_litellm
from tieout.models.redaction import basic_credentials, keep_out_of_http_logs, public_address, secrets_in
from tieout.models.settings import ModelSettings

# These sign in by a role or a profile, or not at all, so a missing variable proves nothing.
_KEYLESS = {"bedrock", "sagemaker", "sagemaker_chat", "vertex_ai", "vertex_ai_beta", "ollama_chat"}
_AZURE_SIGN_INS = ("AZURE_AD_TOKEN", "AZURE_CLIENT_ID", "AZURE_OPENAI_API_KEY")
_OLLAMA_PORT = 11434
# The client insists on a key, though the server may not.
_NO_KEY = "none"


@dataclass(frozen=True)
class Route:
    provider: str
    name: str
    """As the provider knows it."""
    key_variable: str
    arguments: dict[str, Any] = field(repr=False)
    secrets: list[str] = field(repr=False)


def find_route(model: ModelSettings) -> Route:
    provider, name = _resolve(model)
    arguments: dict[str, Any] = {"model": f"{provider}/{name}"}
    secrets = secrets_in(model.api_base or "")
    if key := _key(model, provider, name):
        arguments["api_key"] = key
        secrets += [key] if key != _NO_KEY else []
    if model.api_base:
        arguments |= _endpoint(model.api_base, provider)
        arguments |= _query(model.api_base, provider, arguments)
    return Route(provider, name, _key_variable(provider), arguments, secrets)


def _key(model: ModelSettings, provider: str, name: str) -> str | None:
    """None leaves it to LiteLLM."""
    if model.api_key:
        return model.api_key.get_secret_value()
    if key := os.environ.get(_key_variable(provider), "").strip():
        return key
    missing = _missing_keys(provider, name)
    if missing and not model.address:
        raise InputError(
            f"{model.name} needs a key.", f"Set {' or '.join(missing)}, in the environment or .env."
        )
    return _NO_KEY if missing else None


def _resolve(model: ModelSettings) -> tuple[str, str]:
    prefix, slash, name = model.name.partition("/")
    if model.api_base and not (slash and prefix in load_litellm().provider_list):
        provider, name = "openai", model.name
    else:
        provider, name = _ask_litellm(model)
    if not name:
        raise InputError(f"{model.name} names a provider but no model.", f"Write it as {prefix}/MODEL.")
    # Ollama truncates a long prompt unless told the size, which its OpenAI-style endpoint cannot be.
    at_ollama = provider == "openai" and urlsplit(model.api_base or "").port == _OLLAMA_PORT
    return "ollama_chat" if provider == "ollama" or at_ollama else provider, name


def _ask_litellm(model: ModelSettings) -> tuple[str, str]:
    litellm = load_litellm()
    try:
        name, provider, _, _ = litellm.get_llm_provider(model.name)
    except litellm.BadRequestError:
        raise InputError(
            f"No provider is known for the model {model.name!r}.",
            "Write it as PROVIDER/MODEL, like openai/gpt-5.4-mini or ollama/llama3.2; "
            "or add --api-base for a server of your own; or use local.",
        ) from None
    return provider, name


def _endpoint(base: str, provider: str) -> dict[str, Any]:
    """Credentials move out of the address, which HTTP libraries log."""
    address = public_address(base).removesuffix("/chat/completions")
    arguments: dict[str, Any] = {
        "api_base": address.removesuffix("/v1") if provider == "ollama_chat" else address
    }
    if credentials := basic_credentials(base):
        arguments["extra_headers"] = {"Authorization": f"Basic {credentials}"}
    return arguments


def _query(base: str, provider: str, arguments: dict[str, Any]) -> dict[str, Any]:
    query = urlsplit(base).query
    if not query:
        return {}
    keep_out_of_http_logs(urlsplit(base).netloc.rpartition("@")[2])
    if provider != "openai":
        return {"api_base": f"{public_address(base)}?{query}"}
    import openai

    # LiteLLM's own client would put the path after the query.
    address: dict[str, Any] = {
        "base_url": arguments["api_base"],
        "api_key": arguments.get("api_key", _NO_KEY),
    }
    return {"client": openai.OpenAI(**address, default_query=dict(parse_qsl(query)), max_retries=0)}


def _missing_keys(provider: str, name: str) -> list[str]:
    if provider in _KEYLESS or (provider == "azure" and any(map(os.environ.get, _AZURE_SIGN_INS))):
        return []
    missing = load_litellm().validate_environment(f"{provider}/{name}")["missing_keys"]
    # To LiteLLM a variable that is set but blank is a key.
    if not os.environ.get(_key_variable(provider), "unset").strip():
        missing = [*missing, _key_variable(provider)]
    return [
        key for key in missing if key.endswith(("_KEY", "_TOKEN")) and not os.environ.get(key, "").strip()
    ]


def _key_variable(provider: str) -> str:
    return f"{provider.removesuffix('_chat').upper()}_API_KEY"
