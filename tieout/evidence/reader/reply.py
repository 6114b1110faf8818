"""What the reader answers, by the numbers of the figures and sentences.

A strict schema has every field of a shape written out, so each kind of answer has a shape of its own, with no field
that it does not need. The first key names the kind, and holds the number: `{"opinion": 3}`. A docstring on a shape
would be sent to the model.
"""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import ClassVar, Literal

from pydantic import Field, ValidationError

from tieout.evidence.proofs.records import Input, Proof, ProofError
from tieout.record import Record
from tieout.text.figures import Figure


class Earlier(Record):
    figure: int

    def as_input(self, figures: Sequence[Figure]) -> Input:
        if not 0 < self.figure <= len(figures):
            raise ProofError(f"The reader computed it from figure {self.figure}, and there is none.")
        return Input(start=figures[self.figure - 1].start)


class Quote(Record):
    passage: str = ""
    quote: str = ""
    scale: int | None = None
    caption: str | None = None

    def as_input(self, figures: Sequence[Figure]) -> Input:
        return Input(
            passage=self.passage or None,
            quote=self.quote or None,
            scale=self.scale or None,
            caption=self.caption or None,
        )


class _StatedNumber(Record):
    number: int = Field(alias="stated")


# A later base's fields come first.
class Stated(Quote, _StatedNumber): ...


class Computed(Record):
    number: int = Field(alias="computed")
    formula: str = ""
    inputs: list[Earlier | Quote] = []


class Proposed(Record):
    number: int = Field(alias="proposed")


class Assumed(Record):
    number: int = Field(alias="assumed")


class Unproved(Record):
    number: int = Field(alias="unsupported")
    reason: str = ""
    nearest: str | None = None


FigureAnswer = Stated | Computed | Proposed | Assumed | Unproved


def as_proof(answer: FigureAnswer, figures: Sequence[Figure]) -> Proof | None:
    """None if the reader found none. Raises ProofError for an answer that lacks a part."""
    figure = figures[answer.number - 1]
    fields: dict[str, object] = {"text": figure.text, "start": figure.start}
    try:
        match answer:
            case Unproved():
                return None
            case Stated():
                fields |= answer.as_input(figures).model_dump(exclude={"start"}) | {"basis": "stated"}
            case Computed():
                inputs = zip(
                    ascii_lowercase, (each.as_input(figures) for each in answer.inputs), strict=False
                )
                fields |= {"basis": "computed", "formula": answer.formula or None, "inputs": dict(inputs)}
            case _:
                fields["basis"] = "proposed" if isinstance(answer, Proposed) else "assumed"
        return Proof.model_validate(fields)
    except ValidationError:
        raise ProofError("The reader's proof lacks a passage, a quote or a formula.") from None


class Evidence(Record):
    passage: str
    quote: str


class Supported(Record):
    verdict: ClassVar[Literal["supported"]] = "supported"
    reason: ClassVar[str] = ""
    number: int = Field(alias="supported")
    evidence: list[Evidence] = []


class Contradicted(Record):
    verdict: ClassVar[Literal["contradicted"]] = "contradicted"
    number: int = Field(alias="contradicted")
    reason: str = ""
    evidence: list[Evidence] = []


class Unsupported(Record):
    number: int = Field(alias="unsupported")
    reason: str = ""


class Opinion(Record):
    number: int = Field(alias="opinion")


SentenceAnswer = Supported | Contradicted | Unsupported | Opinion


class Answers(Record):
    figures: list[FigureAnswer]
    sentences: list[SentenceAnswer]
    search: list[str] | None = None
