"""What is known of the hosted providers without loading LiteLLM."""

import os
from contextlib import suppress

from tieout.markdown import printable

# A key's variable, and a model to suggest for it. Not Groq, whose free keys allow too few tokens a minute for a brief.
_SUGGESTIONS = {
    "ANTHROPIC_API_KEY": "anthropic/claude-sonnet-5",
    "OPENAI_API_KEY": "openai/gpt-5.4-mini",
    "GEMINI_API_KEY": "gemini/gemini-3.8-flash",
    "MISTRAL_API_KEY": "mistral/mistral-large-latest",
    "DEEPSEEK_API_KEY": "deepseek/deepseek-flash",
    "OPENROUTER_API_KEY": "openrouter/openai/gpt-6.2-sol",
}
_FAMILIES = {
    "anthropic": ("claude",),
    "openai": ("gpt-", "chatgpt", "o1", "o3", "o4"),
    "vertex_ai": ("gemini",),
}
_ALIASES = {"ollama_chat": "ollama"}


def hint_for_stronger_model() -> str:
    """Names the one flag that would use a key or an Ollama server that is at hand.

    Neither ever chooses a model by itself: documents leave only when the user names one.
    """
    for variable, model in _SUGGESTIONS.items():
        if os.environ.get(variable, "").strip():
            return f"{variable} is set: add --model {model} for a stronger, hosted model."
    if served := _ollama_model():
        return f"Ollama is running: add --model ollama/{served} to use it."
    return "For stronger work sooner, name a hosted model with --model."


def _ollama_model() -> str:
    """The largest that a local Ollama holds, if one answers at once."""
    import httpx

    address = os.environ.get("OLLAMA_API_BASE") or "http://127.0.0.1:11434"
    with suppress(httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError):
        models = httpx.get(f"{address.rstrip('/')}/api/tags", timeout=0.5, trust_env=False).json()["models"]
        return printable(max(models, key=lambda model: model["size"])["name"])
    return ""


def provider_of(name: str) -> str:
    prefix, slash, _ = name.partition("/")
    if slash:
        return _ALIASES.get(prefix, prefix)
    return next((provider for provider, starts in _FAMILIES.items() if name.startswith(starts)), name)


def base_from_environment(provider: str) -> str | None:
    """The address that LiteLLM would use in place of the provider's own."""
    values = (os.environ.get(f"{provider.upper()}_{ending}") for ending in ("BASE_URL", "API_BASE"))
    return next(filter(None, values), None)
