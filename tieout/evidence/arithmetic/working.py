"""A calculation, with its operands kept so that it can be shown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from string import ascii_lowercase

from tieout.evidence.arithmetic.operands import Operand, operand
from tieout.evidence.matching.facts import Facts
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.tokens import says
from tieout.evidence.mentions.values import readings
from tieout.evidence.proofs.formula import evaluate_scenario
from tieout.evidence.proofs.quantity import Quantity
from tieout.evidence.proofs.records import Input, Proof
from tieout.evidence.proofs.rounding import agrees
from tieout.evidence.proofs.verify import printed
from tieout.text.passages.passage import Passage

_NAME = re.compile(r"\b[a-z]\b")
_AS_PRINTED = str.maketrans("/*-", "÷×−")


@dataclass(frozen=True)
class Working:
    formula: str
    """As in a proof. The operands are a, b, c and so on."""
    operands: tuple[Operand, ...]
    signed: bool = True
    """Whether the result's sign is one that the claim must share."""

    @cached_property
    def result(self) -> Quantity:
        """Raises ProofError where there is none, as after a division by zero."""
        return evaluate_scenario(self.formula, {name: each.quantity for name, each in self._named.items()})

    @property
    def facts(self) -> tuple[Mention, ...]:
        return tuple(fact for each in self.operands for fact in each.facts)

    @property
    def passages(self) -> list[Passage]:
        return [fact.passage for fact in self.facts]

    @property
    def _named(self) -> dict[str, Operand]:
        return dict(zip(ascii_lowercase, self.operands, strict=False))

    def size_for(self, claim: Mention) -> Decimal:
        return abs(self.result.value) * (100 if claim.figure.kind in ("percent", "points") else 1)

    def bears_out(self, claim: Mention) -> bool:
        value, directed = self.result.value, claim.sign or not claim.is_change
        if self.signed and value and directed and (value < 0) != (claim.sign < 0):
            return False
        return agrees(readings(claim)[0], claim.movement.bound, self.size_for(claim))

    def shown(self, claim: Mention) -> str:
        formula = self.formula.replace(" ** ", "^").translate(_AS_PRINTED)
        filled = _NAME.sub(lambda name: _shown(self._named[name[0]]), formula)
        return f"{filled} = {printed(self.result, claim.figure)}"

    def proof(self, text: str, start: int, facts: Facts) -> Proof:
        """For the figure `text`. Each input is a source's figure, or else a figure of the text."""
        terms, inputs = {}, {}
        for name, each in self._named.items():
            if len(each.facts) == 1 and abs(each.value) == abs(operand(each.facts[0]).value):
                terms[name], inputs[name] = facts.as_input(name, each.facts[0], each.value)
            else:
                terms[name], inputs[name] = name, Input(start=each.mention.span[0])
        formula = _NAME.sub(lambda name: terms[name[0]], self.formula)
        return Proof(text=text, start=start, basis="computed", formula=formula, inputs=inputs)


def change(claim: Mention, new: Operand, old: Operand) -> Iterator[Working]:
    """From one to the other, in the claim's kind: a rate, a multiple or a difference."""
    kind = claim.figure.kind
    # A loss "increases" as it gets more negative.
    widens = new.value < 0 and old.value < 0 and says(claim.tokens, "negative")
    if new.kind != old.kind:
        return
    if kind == "percent":
        yield Working("a / b - 1" if old.value > 0 or widens else "(a - b) / abs(b)", (new, old))
    elif kind == "multiple":
        yield Working("a / b", (new, old), signed=False)
    elif (kind == "points") == (new.kind == "percent"):
        yield Working("b - a" if widens else "a - b", (new, old))


def share(claim: Mention, part: Operand, whole: Operand) -> Iterator[Working]:
    if (claim.figure.kind in ("percent", "multiple") or claim.figure.bare) and part.kind == whole.kind:
        yield Working("a / b", (part, whole), signed=not claim.subject.base)


def portion(percent: Operand, whole: Operand) -> Working:
    return Working("a * b", (percent, whole), signed=False)


def total(claim: Mention, terms: Sequence[Operand]) -> Iterator[Working]:
    if all(term.kind == claim.figure.kind for term in terms):
        formula, signed = " + ".join(ascii_lowercase[: len(terms)]), not claim.is_in("unsigned")
        if says(claim.tokens, "average"):
            yield Working(f"({formula}) / {len(terms)}", tuple(terms), signed)
        yield Working(formula, tuple(terms), signed)


def _shown(each: Operand) -> str:
    if len(each.facts) != 1:
        return each.mention.figure.words
    fact = each.facts[0]
    return f"{(fact if each.value == operand(fact).value else each.mention).figure.words} ({fact.passage.id})"
