"""What goes to a model, what comes back, and what it cost."""

from collections.abc import Callable
from typing import Any

from pydantic import Field, PositiveInt, model_validator

from tieout.record import Record
from tieout.templates import END_OF_SHARED

OnText = Callable[[str], None]
"""Hears a reply as far as it has been written, from time to time. A new attempt begins again. It must not wait."""


class Request(Record):
    system: str
    user: str
    max_tokens: PositiveInt
    """For the answer. Room to think is added for a model that reasons."""
    json_schema: dict[str, Any] | None = None
    """Asked for where the model takes one. The reply still has to be validated."""
    grammar: str | None = None
    """GBNF, for the embedded model, where it takes the schema's place."""
    options: dict[str, Any] = Field(default_factory=dict)
    """llama.cpp's sampling options, for the embedded model."""
    shared: int = 0
    """How many characters of `user` other calls begin with too."""

    @model_validator(mode="before")
    @classmethod
    def _find_shared(cls, fields: dict[str, Any]) -> dict[str, Any]:
        head, mark, tail = fields["user"].rpartition(END_OF_SHARED)
        return fields | {"user": head + tail, "shared": len(head)} if mark else fields


class Usage(Record):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0
    """None when a model with no known price took part."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost_usd is None or other.cost_usd is None else self.cost_usd + other.cost_usd
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=cost if cost is None else round(cost, 12),
        )


class Reply(Record):
    text: str
    cut_off: bool = False
    """The model was stopped before it had finished."""
    usage: Usage = Usage()
    cached_tokens: int = 0
    """The part of the prompt that the model did not have to read again."""


def note_usage(error: BaseException, usage: Usage) -> None:
    """Records on an error what was spent before it, since no result will."""
    vars(error)["usage"] = usage


def usage_before(error: BaseException) -> Usage:
    usage: Usage = vars(error).get("usage", Usage())
    return usage
