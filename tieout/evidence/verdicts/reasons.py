"""The reason that goes with a verdict, for a reader or for a model asked to repair."""

from collections.abc import Sequence

from tieout.evidence.arithmetic.working import Working
from tieout.evidence.arithmetic.written import LACKING
from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.objections import objections
from tieout.evidence.matching.tie import equals, likeness
from tieout.evidence.matching.topics import same_subject, topic
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.values import as_stated, in_terms_of, is_equal, readings, significant
from tieout.evidence.proofs.rounding import agrees
from tieout.evidence.verdicts.proposals import is_foreseen
from tieout.text.passages.passage import Passage
from tieout.text.periods import NO_PERIOD, described

# How many of the likeliest facts are looked at for an explanation.
_LOOKED_AT = 12
_UNCONFIRMED = "It is there, and the rules could not confirm its meaning."

Reason = tuple[str, list[Passage]]


def presence(claim: Mention, facts: Facts) -> str:
    """Which kind of flag an unsupported figure is. Some unrelated figure rounds to almost any short number."""
    is_short, size = significant(claim.figure) < 3, readings(claim)[0].size
    there = any(
        not is_short or readings(fact)[0].size == size or same_subject(claim, fact)
        for fact in equals(claim, facts)
    )
    return _UNCONFIRMED if there else LACKING


def why_tied(tied: Sequence[Mention], facts: Facts) -> str:
    other = _dissent(tied[0], facts)
    note = f", though {other.passage.id} gives {as_stated(other)}" if other else ""
    return f"{' and '.join(map(_account, tied))}{note}."


def why_not(claim: Mention, wrong: Sequence[Working], facts: Facts) -> Reason:
    """`wrong` are the calculations that were tried."""
    words = f"{claim.movement.bound} {claim.figure.words}".strip()
    meant = _meant(claim, facts)
    if misused := _misused(claim, meant, facts):
        return misused
    if is_foreseen(claim):
        return f"No passage gives {words} for this gain or loss: describe it without a figure.", []
    if wrong and (claim.subject.base or not meant):
        nearest = min(wrong, key=lambda each: abs(each.size_for(claim) - readings(claim)[0].size))
        way = f"a {'fall' if claim.sign < 0 else 'rise'} of " if claim.is_change and claim.sign else ""
        return f"The figures give {nearest.shown(claim)}, not {way}{words}.", nearest.passages
    if meant:
        slip = ": the scale differs" if _has_same_digits(claim, meant) else ""
        return f"{_account(meant)}, not {words}{slip}.", [meant.passage]
    what = f" for {topic(claim)}" if claim.metrics else ""
    return f"No passage gives {words}{what}: use a figure from the sources, or leave it out.", []


def _misused(claim: Mention, meant: Mention | None, facts: Facts) -> Reason | None:
    """The number is in a source, but for something else. A short one may be there by chance."""
    faults = [(list(objections(claim, fact, facts)), fact) for fact in equals(claim, facts)[:4]]
    faults = [
        each for each in faults if each[0] and (each[0][0].about != "metric" or significant(claim.figure) > 2)
    ]
    if not faults:
        return None
    (objection, *_), fact = min(faults, key=lambda each: len(each[0]))
    reason = f"{fact.passage.id} gives {as_stated(fact)} {objection.words}"
    if meant and meant is not fact and objection.about in ("metric", "period", "owner"):
        return f"{reason}; {_account(meant)}.", [fact.passage, meant.passage]
    return f"{reason}.", [fact.passage]


def _account(fact: Mention) -> str:
    when = f" for {described(fact.period)}" if fact.period != NO_PERIOD else ""
    if not fact.metrics and not fact.passage.cells:
        return f"{fact.passage.id} gives {as_stated(fact)}{when}"
    way = "the fall in " if fact.sign < 0 else "the change in "
    return f"{fact.passage.id} gives {way * fact.is_change}{topic(fact)}{when} as {as_stated(fact)}"


def _dissent(fact: Mention, facts: Facts) -> Mention | None:
    """Another source's different figure for the same thing."""
    for other in facts.series(fact) if fact.metrics else ():
        alike = (other.period, other.movement, other.subject.facets) == (
            fact.period,
            fact.movement,
            fact.subject.facets,
        )
        if alike and other.passage.source != fact.passage.source and not is_equal(fact, other):
            return other
    return None


def _meant(claim: Mention, facts: Facts) -> Mention | None:
    """The fact that the claim's words point to, whatever its value."""
    pool = [
        fact
        for fact in (facts.measuring(claim.metrics) if claim.metrics else facts.worded(claim.subject.near))
        if fact.is_change == claim.is_change
        and not facts.calendar.differ(claim.period, fact.period, stock=fact.is_stock)
        and in_terms_of(claim, fact.figure, fact)
        and (claim.metrics or likeness(claim, fact) > 3)
    ]

    def rank(fact: Mention) -> tuple[bool, float, int]:
        fit = likeness(claim, fact) + claim.cites(fact.passage)
        return _has_same_digits(claim, fact), fit, facts.calendar.order(fact.period)

    for fact in sorted(pool, key=rank, reverse=True)[:_LOOKED_AT]:
        if all(objection.about in ("currency", "sign") for objection in objections(claim, fact, facts)):
            return fact
    return None


def _has_same_digits(claim: Mention, fact: Mention) -> bool:
    ours, theirs = readings(claim)[0], readings(fact)[0]
    shift = ours.size.adjusted() - theirs.size.adjusted()
    return bool(shift) and agrees(ours, "", theirs.size.scaleb(shift)) and significant(ours) > 1
