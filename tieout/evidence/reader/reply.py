"""What the reader answers, by the numbers of the figures and sentences."""

from collections.abc import Sequence
from typing import Literal

from pydantic import ValidationError

from tieout.evidence.proofs.records import Input, Proof, ProofError
from tieout.record import Record
from tieout.text.figures import Figure


class InputAnswer(Record):
    name: str | None = None
    passage: str | None = None
    quote: str | None = None
    scale: int | None = None
    caption: str | None = None
    figure: int | None = None

    def as_input(self, figures: Sequence[Figure]) -> Input:
        if self.figure and not (self.passage and self.quote):
            if not 0 < self.figure <= len(figures):
                raise ProofError(f"The reader computed it from figure {self.figure}, and there is none.")
            return Input(start=figures[self.figure - 1].start)
        return Input(
            passage=self.passage, quote=self.quote, scale=self.scale or None, caption=self.caption or None
        )


class FigureAnswer(Record):
    number: int
    basis: Literal["stated", "computed", "proposed", "assumed", "unsupported"]
    formula: str | None = None
    inputs: list[InputAnswer] | None = None
    reason: str | None = None

    def as_proof(self, figures: Sequence[Figure]) -> Proof | None:
        """None if the reader found none. Raises ProofError for an answer that lacks a part."""
        if self.basis == "unsupported":
            return None
        figure = figures[self.number - 1]
        fields: dict[str, object] = {"text": figure.text, "start": figure.start, "basis": self.basis}
        try:
            if self.basis in ("stated", "computed"):
                inputs = {each.name or "a": each.as_input(figures) for each in self.inputs or ()}
                first = next(iter(inputs.values()), None)
                if self.basis == "computed":
                    fields |= {"formula": self.formula, "inputs": inputs}
                elif first and first.start is not None:
                    # It repeats an earlier figure, and is no better than that one.
                    fields |= {"basis": "computed", "formula": "a", "inputs": {"a": first}}
                elif first:
                    fields |= first.model_dump()
            return Proof.model_validate(fields)
        except ValidationError:
            raise ProofError("The reader's proof lacks a passage, a quote or a formula.") from None


class Evidence(Record):
    passage: str
    quote: str


class SentenceAnswer(Record):
    number: int
    verdict: Literal["supported", "contradicted", "unsupported", "opinion"]
    reason: str | None = None
    evidence: list[Evidence] | None = None


class Answers(Record):
    figures: list[FigureAnswer]
    sentences: list[SentenceAnswer]
    search: list[str] | None = None
