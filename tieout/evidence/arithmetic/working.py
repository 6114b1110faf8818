"""A calculation, with its operands kept so that it can be shown."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.evidence.arithmetic.operands import Operand, operand
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.tokens import says
from tieout.evidence.mentions.values import printed, readings
from tieout.evidence.proofs.rounding import agrees
from tieout.text.passages.passage import Passage


class Working(NamedTuple):
    value: Decimal
    formula: str
    """With a "{}" for each operand."""
    operands: tuple[Operand, ...]
    signed: bool = True
    """Whether the result's sign is one that the claim must share."""

    @property
    def facts(self) -> tuple[Mention, ...]:
        return tuple(fact for each in self.operands for fact in each.facts)

    @property
    def passages(self) -> list[Passage]:
        return [fact.passage for fact in self.facts]

    def bears_out(self, claim: Mention) -> bool:
        directed = claim.sign or not claim.is_change
        if self.signed and self.value and directed and (self.value < 0) != (claim.sign < 0):
            return False
        return agrees(readings(claim)[0], claim.movement.bound, abs(self.value))

    def shown(self, claim: Mention) -> str:
        return f"{self.formula.format(*map(_shown, self.operands))} = {printed(self.value, claim.figure)}"


def change(claim: Mention, new: Operand, old: Operand) -> Iterator[Working]:
    """From one to the other, in the claim's kind: a rate, a multiple or a difference."""
    kind = claim.figure.kind
    # A loss "increases" as it gets more negative.
    way = -1 if new.value < 0 and old.value < 0 and says(claim.tokens, "negative") else 1
    if new.kind != old.kind:
        return
    if kind == "percent" and old.value:
        yield Working(way * 100 * (new.value - old.value) / abs(old.value), "{} ÷ {} − 1", (new, old))
    elif kind == "multiple" and old.value:
        yield Working(new.value / old.value, "{} ÷ {}", (new, old), signed=False)
    elif kind != "percent" and (kind == "points") == (new.kind == "percent"):
        yield Working(way * (new.value - old.value), "{} − {}", (new, old))


def share(claim: Mention, part: Operand, whole: Operand) -> Iterator[Working]:
    is_ratio = claim.figure.kind in ("percent", "multiple") or claim.figure.bare
    if is_ratio and whole.value and part.kind == whole.kind:
        scale = 100 if claim.figure.kind == "percent" else 1
        yield Working(
            scale * part.value / whole.value, "{} ÷ {}", (part, whole), signed=not claim.subject.base
        )


def portion(percent: Operand, whole: Operand) -> Working:
    return Working(percent.value * whole.value / 100, "{} × {}", (percent, whole), signed=False)


def total(claim: Mention, terms: Sequence[Operand]) -> Iterator[Working]:
    if all(term.kind == claim.figure.kind for term in terms):
        value, formula = sum((term.value for term in terms), Decimal()), " + ".join(["{}"] * len(terms))
        signed = not claim.is_in("unsigned")
        if says(claim.tokens, "average"):
            yield Working(value / len(terms), f"({formula}) ÷ {len(terms)}", tuple(terms), signed)
        yield Working(value, formula, tuple(terms), signed)


def compounded(new: Operand, old: Operand, years: int) -> Iterator[Working]:
    if years > 1 and min(new.value, old.value) > 0:
        rate = (new.value / old.value) ** (Decimal(1) / years) - 1
        yield Working(100 * rate, f"({{}} ÷ {{}})^(1/{years}) − 1", (new, old))


def _shown(each: Operand) -> str:
    if len(each.facts) != 1:
        return each.mention.figure.words
    fact = each.facts[0]
    return f"{(fact if each.value == operand(fact).value else each.mention).figure.words} ({fact.passage.id})"
