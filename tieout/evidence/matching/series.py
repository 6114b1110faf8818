"""One line of the accounts, wherever and for whichever period the sources give it."""

from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.objections import other_owner
from tieout.evidence.matching.variants import other_variant
from tieout.evidence.mentions.mention import Mention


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
        named
        and is_same_kind(fact, other)
        and not other_variant(fact, other)
        and not other_owner(fact, other)
    )


def is_same_kind(fact: Mention, other: Mention) -> bool:
    return other.figure.kind == fact.figure.kind and other.is_change == fact.is_change
