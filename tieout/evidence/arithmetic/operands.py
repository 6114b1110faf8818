"""The figures that a claim may be computed from: those it states, and those its words name."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.objections import other_owner
from tieout.evidence.matching.variants import other_variant
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.subjects import Subject
from tieout.evidence.mentions.values import readings
from tieout.evidence.proofs.quantity import Quantity
from tieout.evidence.vocabulary import listed
from tieout.text.periods import NO_PERIOD, Period, is_dated, year_of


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
