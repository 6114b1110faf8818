"""A proof, and the file that holds a list of them."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    model_serializer,
    model_validator,
)

from tieout.errors import InputError
from tieout.record import Record

Basis = Literal["stated", "computed", "proposed", "assumed"]
Offset = Annotated[int, Field(ge=0, strict=True)]

_FORM = (
    'An entry looks like {"text": "$5m", "start": 12, "basis": "stated", "passage": "F1.1", "quote": "5.0"}.'
)


class ProofError(ValueError):
    """A proof, a quote or a formula does not hold. The message says why, in a sentence for the user."""


class Quoted(Record):
    """Words of a passage that are one number, or one date."""

    model_config = ConfigDict(extra="forbid")

    passage: str | None = None
    quote: str | None = None
    scale: Annotated[int, Field(gt=0)] | None = None
    """In place of the passage's own: 1, or another that its caption names, such as 1000."""
    caption: str | None = None
    """The passage that names the scale, where a table has none above it."""

    @model_serializer(mode="wrap")
    def _without_blanks(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in dump(self).items() if value not in (None, {})}


class Input(Quoted):
    """A formula's variable: a quote, or the earlier figure of the same text that begins at `start`."""

    start: Offset | None = None

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if bool(self.passage and self.quote) == (self.start is not None):
            raise ValueError("an input needs either a passage and a quote, or a start")
        return self


class Proof(Quoted):
    """How the figure `text`, which begins at `start`, follows from the sources."""

    text: str
    start: Offset
    basis: Basis
    formula: str | None = None
    inputs: dict[str, Input] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.basis == "stated" and not (self.passage and self.quote):
            raise ValueError("a stated figure needs a passage and a quote")
        if self.basis == "computed" and not self.formula:
            raise ValueError("a computed figure needs a formula")
        return self

    def __hash__(self) -> int:
        return hash((self.text, self.start, self.basis))

    @property
    def quotes(self) -> list[Quoted]:
        """All that it takes from the sources."""
        return [self] if self.basis == "stated" else [each for each in self.inputs.values() if each.passage]


def load_proofs(data: bytes | str, name: str) -> list[Proof]:
    """The proofs in the JSON of the file called `name`."""
    try:
        entries = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON: {error}.", "It must hold a list of proofs.") from None
    return as_proofs(entries, name)


def as_proofs(entries: object, name: str) -> list[Proof]:
    """A list of proofs, or of their fields. An error names the entry, counted from 1."""
    if not isinstance(entries, list | tuple):
        raise InputError(f"{name} must hold a list of proofs.", _FORM)
    proofs = []
    for number, entry in enumerate(entries, 1):
        try:
            proofs.append(Proof.model_validate(entry))
        except ValidationError as error:
            first = error.errors()[0]
            parts = (".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, "))
            raise InputError(f"{name}, entry {number}: {': '.join(filter(None, parts))}.", _FORM) from None
    return proofs
