"""What a provider would charge for calls, in dollars and in seconds, under its rules for the prompt cache."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from benchmarks.speed.stand_in import blocks_of, kind_of, reply_to, schema_of
from tests.model_server import Body
from tieout.models.litellm_loader import load_litellm

# Assumed, for every model.
_SECONDS_TO_BEGIN, _READ_A_SECOND, WRITTEN_A_SECOND = 0.5, 20_000, 60
# What a strong model wrote as the reader, on average. The stand-in's own answers are shorter.
_FOR_A_FIGURE, _FOR_A_SENTENCE = 26, 12
_FEWEST_CACHED, _STEP = 1_024, 128


class Charge(NamedTuple):
    kind: str
    read: int
    cached: int
    written: int
    dollars: float
    has_read: float

    @property
    def ended(self) -> float:
        return self.has_written(self.written)

    def has_written(self, tokens: int) -> float:
        return self.has_read + tokens / WRITTEN_A_SECOND


class Provider:
    """One model's cache. A prefix can be hit once the call that brought it has been read."""

    def __init__(self, model: str) -> None:
        self._prices = load_litellm().get_model_info(model)
        self._ready: dict[int, float] = {}

    def charge(self, request: Body, began: float) -> Charge:
        """Calls must be charged in the order in which they began."""
        schema = json.dumps(schema_of(request))
        blocks = [_tokens(schema), *(_tokens(block["text"]) for block in blocks_of(request))]
        prompt = sum(blocks, ())
        ends = [
            end for end in self._ends(request, list(accumulate(map(len, blocks)))) if end >= _FEWEST_CACHED
        ]
        keys = {end: hash(prompt[:end]) for end in ends}
        cached = max((end for end in ends if self._ready.get(keys[end], began + 1) <= began), default=0)
        stored, written = max(ends, default=0) - cached, _reply_tokens(request)
        has_read = began + _SECONDS_TO_BEGIN + (len(prompt) - cached) / _READ_A_SECOND
        for key in keys.values():
            self._ready[key] = min(has_read, self._ready.get(key, has_read))
        price = self._prices["input_cost_per_token"]
        dollars = (
            (len(prompt) - cached - stored) * price
            + stored * (self._prices.get("cache_creation_input_token_cost") or price)
            + cached * self._prices["cache_read_input_token_cost"]
            + written * self._prices["output_cost_per_token"]
        )
        return Charge(kind_of(request), len(prompt), cached, written, dollars, has_read)

    def _ends(self, request: Body, of_blocks: list[int]) -> Iterator[int]:
        """Where a cached prefix may end: at a mark, and with OpenAI also where it chooses by itself."""
        for block, end in zip(blocks_of(request), of_blocks[1:], strict=True):
            if block.keys() & {"cache_control", "prompt_cache_breakpoint"}:
                yield end
        if self._prices["litellm_provider"] == "openai" and "prompt_cache_options" not in request:
            newer = self._prices.get("supports_prompt_cache_breakpoint")
            yield from of_blocks[-1:] if newer else range(0, of_blocks[-1], _STEP)


@lru_cache(maxsize=64)
def _tokens(text: str) -> tuple[int, ...]:
    return tuple(load_litellm().encode(text=text))


def count_tokens(text: str) -> int:
    return len(_tokens(text))


def _reply_tokens(request: Body) -> int:
    reply = reply_to(request)
    if kind_of(request) != "reader":
        return count_tokens(reply)
    answers = json.loads(reply)
    return _FOR_A_FIGURE * len(answers["figures"]) + _FOR_A_SENTENCE * len(answers["sentences"])
