"""A hosted model's limits and price, from the table that LiteLLM ships. An unlisted model has none."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tieout.models.litellm_loader import load_litellm
from tieout.models.route import Route

# Ollama sets memory aside for the whole window, so a model's own maximum is too much to ask for.
_OLLAMA_WINDOW = 16_384
_OLLAMA_WINDOW_IF_UNKNOWN = 8192


@dataclass(frozen=True)
class Traits:
    window: int | None = None
    max_output: int | None = None
    reasons: bool = False
    takes_schema: bool = True
    """Worth trying on an unlisted model: most servers take one, and the rest say so."""
    caches_prompts: bool = False
    takes_breakpoints: bool = False
    """Whether it caches as OpenAI's models do from GPT-5.6 on."""
    by_responses_api: bool = False
    """Whether LiteLLM reaches it through OpenAI's Responses API, whose stream is of another kind."""
    free: bool = False
    priced_as: dict[str, str] | None = None

    def price(self, input_tokens: int, output_tokens: int, reported: Any = None) -> float | None:
        """`reported` is the provider's own account, which tells cached tokens from new ones."""
        if self.priced_as is None:
            return 0.0 if self.free else None
        parts = load_litellm().cost_per_token(
            **self.priced_as,
            prompt_tokens=input_tokens,
            completion_tokens=output_tokens,
            usage_object=reported,
        )
        return round(float(sum(parts)), 12)


def look_up(route: Route) -> Traits:
    if route.provider == "ollama_chat":
        return _ask_ollama(route)
    # A proxy speaks OpenAI's protocol for other makers' models too.
    maker = load_litellm().model_cost.get(route.name, {}).get("litellm_provider")
    is_bridged = route.name.startswith("responses/")
    for provider in filter(None, (route.provider, maker)):
        if listing := _listing(route.name, provider):
            priced = listing.get("input_cost_per_token") or listing.get("output_cost_per_token")
            return Traits(
                window=listing.get("max_input_tokens"),
                max_output=listing.get("max_output_tokens"),
                reasons=bool(listing.get("supports_reasoning")),
                takes_schema=bool(listing.get("supports_response_schema")),
                caches_prompts=bool(listing.get("supports_prompt_caching")),
                takes_breakpoints=provider == "openai"
                and bool(listing.get("supports_prompt_cache_breakpoint")),
                by_responses_api=is_bridged or listing.get("mode") == "responses",
                priced_as={"model": route.name, "custom_llm_provider": provider} if priced else None,
            )
    return Traits(by_responses_api=is_bridged)


def _ask_ollama(route: Route) -> Traits:
    listing = _listing(route.name, route.provider, route.arguments.get("api_base"))
    window = min(listing.get("max_input_tokens") or _OLLAMA_WINDOW_IF_UNKNOWN, _OLLAMA_WINDOW)
    return Traits(window=window, free=True)


def _listing(name: str, provider: str, api_base: str | None = None) -> dict[str, Any]:
    with suppress(Exception):  # A bare Exception is how it says that a model is not listed.
        return dict(load_litellm().get_model_info(name, custom_llm_provider=provider, api_base=api_base))
    return {}
