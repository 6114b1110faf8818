"""Doubts that only the rest of the sources can raise: a later period, a closer label, a dated restatement."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.objections import Objection, other_owner
from tieout.evidence.matching.topics import other_facet, same_metric, topic
from tieout.evidence.matching.unsaid_periods import dated_elsewhere, not_the_latest
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import says, terms_of, until
from tieout.evidence.mentions.values import is_equal, readings
from tieout.evidence.text.periods import is_dated

# So many words in common make a sentence a restatement of another.
_RESTATED = 5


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
            if _is_same_kind(fact, other) and is_equal(fact, other)
        ]
    if doubt := not_the_latest(claim, fact, line, facts) or dated_elsewhere(claim, fact, line, facts):
        yield Objection("period", doubt)
    if any(
        outdone(claim, fact, facts)
        for outdone in (_by_label, _by_row, _by_facet, _by_neighbour, _by_sentence)
    ):
        label = (
            f"'{fact.passage.cells[0][:60]}'" if fact.passage.cells and fact.subject.label else topic(fact)
        )
        yield Objection("metric", f"for {label}, which is not what the sentence names")
    if doubt := _other_trend(claim, fact, line, facts):
        yield Objection("sign", doubt)


def series(fact: Mention, facts: Facts) -> list[Mention]:
    """The same thing in other periods, and in other places."""
    others = facts.measuring(fact.metrics) or facts.within(fact.passage) + facts.worded(fact.subject.label)
    return [other for other in others if other is not fact and is_same_line(fact, other)]


def is_same_line(fact: Mention, other: Mention) -> bool:
    ours, theirs = fact.subject, other.subject
    if (ours.metrics, ours.label, ours.base) != (theirs.metrics, theirs.label, theirs.base):
        return False
    named = bool(ours.metrics or ours.label) or ours.near == theirs.near
    return (
        named and _is_same_kind(fact, other) and not other_facet(fact, other) and not other_owner(fact, other)
    )


def _is_same_kind(fact: Mention, other: Mention) -> bool:
    return other.figure.kind == fact.figure.kind and other.is_change == fact.is_change


def _by_label(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether the claim's words name another line of the sources better, and that line has another value."""
    pool = facts.measuring(claim.metrics) + facts.worded(claim.subject.near - fact.terms)
    closer = [
        other
        for other in pool
        if other.subject.label <= claim.subject.near
        and _is_closer(claim, fact, other)
        and _is_contemporary(fact, other, facts)
        and not (other_facet(claim, other) or other_owner(claim, other))
    ]
    return bool(closer) and not any(is_equal(fact, other) for other in closer)


def _is_closer(claim: Mention, fact: Mention, other: Mention) -> bool:
    ours, label = fact.subject.label, other.subject.label
    asked = bool(label & claim.subject.label)
    if not _is_same_kind(fact, other) or not (other.is_listed or asked):
        return False
    if not (
        same_metric(claim, other)
        if other.metrics
        else label and other.passage.headers == fact.passage.headers
    ):
        return False
    if label - fact.terms and (
        asked or ours - claim.terms or (fact.is_listed and other.metrics and not ours)
    ):
        return True
    # The claim says "revenue", this line says "iPhone", and the other is the plain total.
    return bool(ours and other.metrics) and fact.is_listed and ours.isdisjoint(claim.terms)


def _by_row(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether the claim names another row of the table, and says nothing of this one."""
    row = terms_of(read(fact.passage.cells[0])) if fact.passage.cells else frozenset()
    if not row or fact.metrics or row & claim.terms or fact.words & claim.subject.near:
        return False
    return any(
        other.passage.headers == fact.passage.headers
        and terms_of(read(other.passage.cells[0])) & claim.subject.near
        for other in facts.worded(claim.subject.near)
        if other.passage.cells and _is_same_kind(fact, other)
    )


def _by_facet(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether the claim says "diluted", say, and so does another figure but not this one."""
    asked = {facet for facet in claim.subject.facets - fact.subject.facets if not facet.startswith("over.")}
    marked = [
        other
        for other in (facts.measuring(fact.metrics) if asked else ())
        if asked & other.subject.facets
        and _is_same_kind(fact, other)
        and _is_contemporary(fact, other, facts)
    ]
    return bool(marked) and not any(is_equal(fact, other) for other in marked)


def _by_neighbour(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether, of "55% founders; 45% funds", the claim has the words of the other one."""
    if fact.metrics and claim.topics and not says(fact.tokens, "respectively"):
        return False
    words, ours = claim.subject.near, _beside(fact)
    return any(
        words & (theirs - ours) and ours - theirs and words.isdisjoint(ours - theirs)
        for other in facts.within(fact.passage)
        if other.tokens is fact.tokens and other.figure.kind == fact.figure.kind and not is_equal(fact, other)
        for theirs in [_beside(other)]
    )


def _beside(fact: Mention) -> frozenset[str]:
    if fact.subject.label and says(fact.tokens, "respectively"):
        return fact.subject.label
    before = until(clause_before(fact.tokens, fact.at), "colon", "over_after")
    return terms_of([*before, *until(clause_after(fact.tokens, fact.at), "over_after")])


def _is_contemporary(fact: Mention, other: Mention, facts: Facts) -> bool:
    alike = is_dated(fact.period) == is_dated(other.period)
    return alike and not facts.calendar.differ(fact.period, other.period, stock=fact.is_stock)


def _by_sentence(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether the claim is a source's sentence nearly word for word, and that sentence has other figures."""
    words = claim.words
    if len(words) < _RESTATED or 2 * len(words & fact.terms) > len(words) + 2:
        return False
    restated = [
        other
        for other in facts.worded(words - fact.terms)
        if other.figure.kind == claim.figure.kind and len(words & other.words) >= 0.9 * len(words)
    ]
    return bool(restated) and not any(is_equal(fact, other) for other in restated)


def _other_trend(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    """Whether "fell to" goes against every figure that it could have fallen from."""
    trend, order = claim.movement.trend, facts.calendar.order
    if not trend or fact.movement.trend or fact.sign < 0:
        return ""
    starts = [
        each
        for each in line
        if 0 < order(fact.period) - order(each.period) <= (13 if claim.stands_alone else 999)
        and (fact.is_stock or each.period.months == fact.period.months)
    ]
    size = readings(fact)[0].size
    if starts and all((size - readings(each)[0].size) * trend < 0 for each in starts):
        return "after a fall, not a rise" if trend > 0 else "after a rise, not a fall"
    return ""
