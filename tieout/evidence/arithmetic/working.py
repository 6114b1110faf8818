"""A calculation, and the figures that it may take: those that a claim states, and those that its words name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.owners import other_owner
from tieout.evidence.matching.variants import other_variant
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.subjects import Subject
from tieout.evidence.mentions.tokens import says
from tieout.evidence.mentions.values import readings
from tieout.evidence.proofs.formula import evaluate_scenario
from tieout.evidence.proofs.quantity import Quantity
from tieout.evidence.proofs.records import Input, Proof
from tieout.evidence.proofs.rounding import agrees
from tieout.evidence.proofs.verify import printed
from tieout.evidence.vocabulary import listed
from tieout.text.passages.passage import Passage
from tieout.text.periods import NO_PERIOD, Period, is_dated, year_of

_NAME = re.compile(r"\b[a-z]\b")
_AS_PRINTED = str.maketrans("/*-", "÷×−")


class Operand(NamedTuple):
    value: Decimal
    mention: Mention
    """Where the value is written: in a source, or in the text itself."""
    facts: tuple[Mention, ...]
    """The source figures that it rests on. A proposed amount rests on none."""

    @property
    def kind(self) -> str:
        return self.mention.figure.kind

    @property
    def quantity(self) -> Quantity:
        is_rate = self.kind in ("percent", "points")
        return Quantity(self.value / 100, "percent") if is_rate else Quantity(self.value)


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


def operand(mention: Mention, facts: tuple[Mention, ...] | None = None) -> Operand:
    size = readings(mention)[0].size
    negative = mention.sign < 0 and not mention.metrics & listed("metrics", "unsigned")
    return Operand(-size if negative else size, mention, (mention,) if facts is None else facts)


def named(
    claim: Mention, facts: Facts, metrics: Iterable[str] | None = None, *, whole: bool = False
) -> list[Mention]:
    """The levels of a metric, or else of the table line, that the claim names, in every period.

    They are those of the claim's part of the business, unless they are the `whole` that it is a share of.
    """
    asked = replace(claim, subject=_asked(claim.subject, metrics, whole))
    wanted, words = asked.metrics, claim.subject.near if metrics is None else asked.subject.scope
    pool = [fact for fact in facts.measuring(wanted) if fact.metrics & wanted or metrics is None]
    pool += [fact for fact in facts.worded(words) if _is_line(asked, fact)]
    pool = [fact for fact in pool if _is_level(fact)]
    pool = [fact for fact in pool if not other_variant(asked, fact) and not other_owner(claim, fact)]
    fitting = [fact for fact in pool if fact.subject.label <= words] or [
        fact for fact in pool if fact.metrics and (not fact.passage.cells or fact.subject.label & claim.terms)
    ]
    closest = max((len(fact.subject.label & words) for fact in fitting), default=0)
    return [fact for fact in fitting if len(fact.subject.label & words) == closest][:80]


def _asked(subject: Subject, metrics: Iterable[str] | None, whole: bool) -> Subject:
    wanted = subject.metrics if metrics is None else frozenset(metrics)
    # An adjusted margin is still a share of plain revenue.
    plain = metrics is not None and wanted == {"revenue"}
    facets = frozenset(facet for facet in subject.facets if not plain and not facet.startswith("over."))
    asked = Subject(wanted, facets=facets, near=subject.near)
    return asked if whole else asked._replace(parts=subject.parts, scope=subject.scope)


def during(period: Period, line: list[Mention], facts: Facts) -> list[Mention]:
    """Those of the period. With no date named, the latest of each length."""
    calendar = facts.calendar
    fitting = [fact for fact in line if not calendar.differ(period, fact.period, stock=fact.is_stock)]
    if year_of(period) and not 0 <= year_of(period) - calendar.present <= 1:
        return [fact for fact in fitting if year_of(fact.period)]
    if is_dated(period):
        undated = not any(is_dated(fact.period) for fact in line)
        return [fact for fact in fitting if undated or is_dated(fact.period)]
    latest: dict[int, int] = {}
    for fact in fitting:
        latest[_length(fact)] = max(latest.get(_length(fact), 0), calendar.order(fact.period))
    current = [fact for fact in fitting if calendar.order(fact.period) in (0, latest[_length(fact)])]
    return [fact for fact in current if not fact.movement.baseline and "before" not in fact.period.relative]


def are_contemporary(first: Mention, second: Mention, facts: Facts) -> bool:
    stock = first.is_stock or second.is_stock
    if (
        not stock
        and NO_PERIOD not in (first.period, second.period)
        and first.period.trailing != second.period.trailing
    ):
        return False
    return not facts.calendar.differ(first.period, second.period, stock=stock)


def _length(fact: Mention) -> int:
    return 0 if fact.is_stock else fact.period.months + fact.period.trailing


def _is_line(claim: Mention, fact: Mention) -> bool:
    """A labelled line that names no metric, under a caption that names the claim's."""
    return (
        not fact.metrics
        and bool(fact.subject.label)
        and (not claim.metrics or bool(claim.metrics & fact.topics))
    )


def _is_level(fact: Mention) -> bool:
    """One number, of one thing: where several metrics are named, we may have the wrong one."""
    plain = not fact.is_change and not fact.figure.upto and fact.figure.kind != "time"
    return plain and (len(fact.metrics) < 2 or fact.is_listed)
