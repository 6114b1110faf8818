"""Doubts that only the rest of the sources can raise: a later period, a closer label, a dated restatement."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.evidence.matching.better_fits import has_better_fit
from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.objections import Objection
from tieout.evidence.matching.segments import scope_of
from tieout.evidence.matching.series import is_same_kind, series
from tieout.evidence.matching.topics import topic
from tieout.evidence.matching.unsaid_periods import dated_elsewhere, not_the_latest
from tieout.evidence.matching.variants import covered, is_total
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import facets_of, is_eastern, metrics_of, says, terms_of, until
from tieout.evidence.mentions.values import is_equal, readings


def doubts(claim: Mention, fact: Mention, facts: Facts) -> Iterator[Objection]:
    line = series(fact, facts)
    if fact.figure.upto and not claim.figure.upto:
        # It is the end of the range that the claim restates which the rest of the sources must bear out.
        fact = replace(fact, figure=replace(claim.figure, sign=fact.figure.sign))
    if not fact.metrics:
        # A bare restatement is held to what the sources say of the claim's metric elsewhere.
        line += [
            other
            for other in facts.measuring(claim.metrics)
            if is_same_kind(fact, other) and is_equal(fact, other)
        ]
    if doubt := not_the_latest(claim, fact, line, facts) or dated_elsewhere(claim, fact, line, facts):
        yield Objection("period", doubt)
    if _is_over_years(claim, fact):
        yield Objection("period", "as a compound yearly rate, not as the change in one period")
    if has_better_fit(claim, fact, facts):
        label = (
            f"'{fact.passage.cells[0][:60]}'" if fact.passage.cells and fact.subject.label else topic(fact)
        )
        yield Objection("metric", f"for {label}, which is not what the sentence names")
    if doubt := _other_part(claim, fact, line, facts):
        yield Objection("metric", doubt)
    if doubt := _other_trend(claim, fact, line, facts):
        yield Objection("sign", doubt)


def _is_over_years(claim: Mention, fact: Mention) -> bool:
    clause = (*clause_before(fact.tokens, fact.at), *clause_after(fact.tokens, fact.at)[:1])
    spread = says(claim.tokens, "compound", "yearly", "average")
    return claim.figure.kind == "percent" and says(clause, "over_years") and not spread


def _other_part(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    if part := _by_group(claim, fact, line) if fact.passage.cells else _by_scope(claim, fact, facts):
        return f"for {part}, which the sentence does not name"
    # "iPhone sales in China" names two parts, and China's sales are for one of them.
    lacking = claim.subject.scope & (facts.lines_of_business - covered(fact) | _afterthought(fact))
    if fact.subject.label - claim.terms:
        # Each has a word of its own: "automotive film" and "architectural film".
        lacking |= claim.subject.scope - covered(fact)
    if (
        lacking
        and (claim.is_in("divisible") or fact.is_in("divisible"))
        and not any(map(is_eastern, fact.subject.label))
    ):
        return f"but does not say that it is for {claim.written(lacking)}"
    return ""


def _afterthought(fact: Mention) -> frozenset[str]:
    """The "iPhone" of "China sales fell 4%, on weaker iPhone demand": a cause, and not what fell."""
    if fact.passage.cells or not fact.subject.label:
        return frozenset()
    end = fact.at + len(until(fact.tokens[fact.at :], "comma", "stop"))
    above = (*read(fact.passage.lead), *read(fact.passage.section))
    return terms_of(fact.tokens[end:]) - terms_of([*fact.tokens[:end], *above])


def _by_scope(claim: Mention, fact: Mention, facts: Facts) -> str:
    """The "iPhone" of a source's "iPhone revenue rose 13%", if the claim speaks of revenue alone."""
    named = claim.metrics or any(token.part for token in clause_before(claim.tokens, claim.at))
    if not (named and fact.is_in("divisible")) or any(map(is_eastern, claim.words)):
        return ""
    scope = scope_of(fact, facts)
    return fact.written(scope) if scope.isdisjoint(covered(claim)) else ""


def _by_group(claim: Mention, fact: Mention, line: list[Mention]) -> str:
    """The "Americas" above a row, where the table has the same row again under "Europe"."""
    row, group = fact.passage, read(fact.passage.group)
    named = terms_of(group) & covered(claim) or metrics_of(group) & claim.topics
    if named or not terms_of(group) or facets_of(group) or (metrics_of(group) and not is_total(claim)):
        return ""
    again = (each.passage for each in line if each.passage.cells[:1] == row.cells[:1])
    return row.group if any(each.headers == row.headers and each.group != row.group for each in again) else ""


def _other_trend(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    """Whether "fell to" goes against every figure that it could have fallen from."""
    trend = claim.movement.trend
    if not trend or fact.movement.trend or fact.sign < 0:
        return ""
    starts = [each for each in line if _may_start(claim, fact, each, facts)]
    size = readings(fact)[0].size
    if starts and all((size - readings(each)[0].size) * trend < 0 for each in starts):
        return "after a fall, not a rise" if trend > 0 else "after a rise, not a fall"
    return ""


def _may_start(claim: Mention, fact: Mention, earlier: Mention, facts: Facts) -> bool:
    order = facts.calendar.order
    if not order(fact.period):
        return earlier.tokens is fact.tokens and earlier.movement.baseline
    gap = order(fact.period) - order(earlier.period)
    in_reach = (
        abs(gap - claim.months_back) <= 1
        if claim.months_back
        else 0 < gap <= (13 if claim.stands_alone else 999)
    )
    return in_reach and (fact.is_stock or earlier.period.months == fact.period.months)
