"""Whether the claim's words fit another figure of the sources better than the one that has its value."""

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.owners import other_owner
from tieout.evidence.matching.topics import same_metric
from tieout.evidence.matching.variants import is_same_kind, other_variant
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import says, terms_of, until
from tieout.evidence.mentions.values import is_equal, significant
from tieout.text.periods import is_dated

# So many words in common make a sentence a restatement of another.
_RESTATED = 5


def has_better_fit(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """A better fit that has the same value is only the fact again."""
    for search in (_by_label, _by_facet, _by_wording, _by_sentence):
        if (better := search(claim, fact, facts)) and not any(is_equal(fact, other) for other in better):
            return True
    return any(test(claim, fact, facts) for test in (_by_other_label, _by_row, _by_neighbour))


def _by_label(claim: Mention, fact: Mention, facts: Facts) -> list[Mention]:
    """The lines of the sources that the claim's words name better."""
    pool = facts.measuring(claim.metrics) + facts.worded(claim.subject.near - fact.terms)
    return [
        other
        for other in pool
        if other.subject.label <= claim.subject.near
        and _is_closer(claim, fact, other)
        and _is_contemporary(fact, other, facts)
        and not (other_variant(claim, other) or other_owner(claim, other))
    ]


def _is_closer(claim: Mention, fact: Mention, other: Mention) -> bool:
    ours, label = fact.subject.label, other.subject.label
    asked = bool(label & claim.subject.label)
    if not is_same_kind(fact, other) or not (other.is_listed or asked):
        return False
    if not (
        same_metric(claim, other)
        if other.metrics
        else label and other.passage.headers == fact.passage.headers
    ):
        return False
    theirs = fact.words if asked and fact.metrics and not fact.is_listed else fact.terms
    if label - theirs and (asked or ours - claim.terms or (fact.is_listed and other.metrics and not ours)):
        return True
    if label and label < ours and (ours - label).isdisjoint(claim.terms) and other.metrics:
        # The claim says "cloud revenue", and this line "cloud storage revenue".
        return True
    # The claim says "revenue", this line says "iPhone", and the other is the plain total.
    return bool(ours and other.metrics) and fact.is_listed and ours.isdisjoint(claim.terms)


def _by_other_label(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether the claim says "franchise revenue", the fact "commercial revenue", and the sources know both."""
    words = claim.subject.label - fact.words - fact.subject.near
    if fact.passage.cells or not fact.subject.label or fact.subject.label & claim.words:
        return False
    return any(words & other.subject.near and other.metrics == fact.metrics for other in facts.worded(words))


def _by_row(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether the claim names another row of the table, and says nothing of this one."""
    row = terms_of(read(fact.passage.cells[0])) if fact.passage.cells else frozenset()
    if not row or fact.metrics or row & claim.terms or fact.words & claim.subject.near:
        return False
    return any(
        other.passage.headers == fact.passage.headers
        and terms_of(read(other.passage.cells[0])) & claim.subject.near
        for other in facts.worded(claim.subject.near)
        if other.passage.cells and is_same_kind(fact, other)
    )


def _by_facet(claim: Mention, fact: Mention, facts: Facts) -> list[Mention]:
    """The figures that say "diluted", say, as the claim does and this fact does not."""
    asked = {facet for facet in claim.subject.facets - fact.subject.facets if not facet.startswith("over.")}
    return [
        other
        for other in (facts.measuring(fact.metrics) if asked else ())
        if asked & other.subject.facets and is_same_kind(fact, other) and _is_contemporary(fact, other, facts)
    ]


def _by_neighbour(claim: Mention, fact: Mention, facts: Facts) -> bool:
    """Whether, of "55% founders; 45% funds", the claim has the words of the other one."""
    others = [
        other
        for other in facts.within(fact.passage)
        if other.tokens is fact.tokens and other.figure.kind == fact.figure.kind and not is_equal(fact, other)
    ]
    words = claim.subject.near
    if fact.metrics and claim.topics and not says(fact.tokens, "respectively"):
        # The metric tells most of them apart, and says nothing of those that share it.
        alike = (fact.metrics, fact.period, fact.movement)
        others = [other for other in others if (other.metrics, other.period, other.movement) == alike]
        # The two of "17% and 16% of receivables" share their words as well.
        others = [other for other in others if abs(other.at - fact.at) > 3]
        words -= terms_of(token for token in fact.tokens if token.metric)
    ours = _beside(fact)
    return any(
        words & (theirs - ours) and ours - theirs and words.isdisjoint(ours - theirs)
        for theirs in map(_beside, others)
    )


def _by_wording(claim: Mention, fact: Mention, facts: Facts) -> list[Mention]:
    """Where the fact has only a few of the claim's words, the figures that have those and more."""
    words = claim.subject.near
    by_chance = (
        significant(claim.figure) < 3
        or _is_labelled(fact)
        or not (claim.metrics or words & fact.subject.near)
    )
    if not by_chance or (fact.metrics and (claim.metrics or words & fact.subject.near)):
        return []

    def fits_better(other: Mention) -> bool:
        beside = other.tokens is fact.tokens or (_is_labelled(fact) and _is_labelled(other))
        ours = words & (fact.subject.near if beside else fact.terms)
        theirs = words & (other.subject.near if beside else other.words)
        return theirs > ours and 2 * len(theirs) >= len(words) and bool((theirs - ours) & other.subject.near)

    pool = facts.worded(words - fact.subject.near)
    return [other for other in pool if is_same_kind(fact, other) and fits_better(other)]


def _is_labelled(fact: Mention) -> bool:
    """As "Upfront fee: 1%" is."""
    return fact.is_listed and not fact.passage.cells


def _beside(fact: Mention) -> frozenset[str]:
    if fact.subject.label and says(fact.tokens, "respectively"):
        return fact.subject.label
    before = until(clause_before(fact.tokens, fact.at), "colon", "over_after")
    return terms_of([*before, *until(clause_after(fact.tokens, fact.at), "over_after")])


def _is_contemporary(fact: Mention, other: Mention, facts: Facts) -> bool:
    alike = is_dated(fact.period) == is_dated(other.period)
    return alike and not facts.calendar.differ(fact.period, other.period, stock=fact.is_stock)


def _by_sentence(claim: Mention, fact: Mention, facts: Facts) -> list[Mention]:
    """The figures of another sentence, which the claim repeats nearly word for word."""
    words = claim.words
    if len(words) < _RESTATED or 2 * len(words & fact.terms) > len(words) + 2:
        return []
    return [
        other
        for other in facts.worded(words - fact.terms)
        if other.figure.kind == claim.figure.kind and len(words & other.words) >= 0.9 * len(words)
    ]
