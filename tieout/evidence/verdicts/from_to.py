"""Whether "from one figure to another" runs the way that the sources have it, and by the change that it says.

Each end may tie while the story is backwards.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, pairwise, product

from tieout.evidence.arithmetic.working import operand
from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.objections import objections
from tieout.evidence.matching.tie import equals, tie
from tieout.evidence.matching.topics import same_metric
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.movement import clause_before
from tieout.evidence.mentions.tokens import says
from tieout.evidence.mentions.values import is_equal, readings
from tieout.evidence.proofs.rounding import window
from tieout.text.passages.passage import Passage
from tieout.text.periods import Period, is_dated


def backwards(
    sentence: Sequence[Mention], facts: Facts
) -> Iterator[tuple[tuple[Mention, Mention], str, list[Passage]]]:
    """Each start and end that the sources contradict, with the reason and its passages."""
    for start, end in _moves([claim for claim in sentence if not claim.is_change]):
        old, new = _source(start, facts), _source(end, facts)
        if old and new and (fault := _fault(old, new, end.movement.trend, facts)):
            reason = f"{old.passage.id} gives {old.figure.words} {fault}."
            yield (start, end), reason, [old.passage, new.passage]


def off_its_ends(sentence: Sequence[Mention]) -> Iterator[tuple[Mention, str]]:
    """Each change that the sentence's own start and end do not give, with the reason."""
    levels = [claim for claim in sentence if not claim.is_change and claim.figure.kind != "time"]
    for start, end in _moves(levels):
        changes = [
            claim for claim in sentence if claim.is_change and _is_between(claim, (start, end), levels)
        ]
        for claim in changes:
            alone = sum(each.figure.kind == claim.figure.kind for each in changes) == 1
            if alone and not _spans(claim, start, end):
                yield claim, f"It is not the change from {start.figure.words} to {end.figure.words}."


def _moves(levels: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Each start, with the end that it moves to."""
    for pair in pairwise(levels):
        start, end = sorted(pair, key=lambda claim: not _is_start(claim))
        if _is_start(start) and not end.movement.baseline and _are_one_line(start, end):
            yield start, end


def _is_between(change: Mention, ends: tuple[Mention, Mention], levels: Sequence[Mention]) -> bool:
    """Whether nothing in the sentence says that the change is of something else, or over another time."""
    first, *_, last = sorted((change.at, ends[0].at, ends[1].at))
    if change.tokens is not ends[0].tokens or says(change.tokens[first:last], "stop", "pause"):
        return False
    nearest = min(levels, key=lambda level: abs(level.at - change.at))
    spread = says(change.tokens, "compound", "average", "yearly")
    return nearest in ends and change.metrics == nearest.metrics and not spread and not change.figure.upto


def _spans(change: Mention, start: Mention, end: Mention) -> bool:
    """Whether any values that round to the two ends differ by the change."""
    # In "losses were $14M, up from $10M", the start takes its sign from the end.
    return any(
        _differ_by(change, start, end, sign) for sign in {start.sign or 1, start.sign or end.sign or 1}
    )


def _differ_by(change: Mention, start: Mention, end: Mention, start_sign: int) -> bool:
    olds = [size * start_sign for size in _window(start)]
    news = [size * (end.sign or 1) for size in _window(end)]
    gaps = [new - old for old, new in product(olds, news)]
    rates = [100 * (new - old) / abs(old) for old, new in product(olds, news) if old]
    ways = [gaps] * (change.figure.kind in (end.figure.kind, "points")) + [rates] * (
        change.figure.kind == "percent"
    )
    low, high = _window(change)
    return not ways or any(
        min(way) <= most and least <= max(way)
        for way in filter(None, ways)
        for least, most in ((low, high), (-high, -low))
    )


def _window(claim: Mention) -> tuple[Decimal, Decimal]:
    return window(readings(claim)[0], claim.movement.bound)


def _source(claim: Mention, facts: Facts) -> Mention | None:
    """The fact that it ties to, or else one that only its period or direction keeps it from."""
    near = (
        fact
        for fact in equals(claim, facts)
        if all(objection.about in ("period", "sign") for objection in objections(claim, fact, facts))
    )
    return next(chain(tie(claim, facts), near), None)


def _fault(old: Mention, new: Mention, trend: int, facts: Facts) -> str:
    if _is_later(old, new, facts):
        return f"as the later figure, and {new.figure.words} as the earlier one"
    rise = operand(new).value - operand(old).value
    # A loss may be said to rise or to fall as it grows.
    if trend * rise < 0 and min(old.sign, new.sign) >= 0:
        return f"and {new.figure.words} is a {'rise' if rise > 0 else 'fall'} from that"
    return ""


def _is_start(claim: Mention) -> bool:
    around = [*clause_before(claim.tokens, claim.at)[:5], *claim.tokens[claim.at + 1 : claim.at + 2]]
    return claim.movement.baseline and says(around, "origin")


def _are_one_line(start: Mention, end: Mention) -> bool:
    first, last = sorted((start.at, end.at))
    between = start.tokens[first + 1 : last]
    # "Margins range from 5% to 9%" tells no story in time.
    moves = says(start.tokens, "up", "down", "change") and not says(between, "stop", "pause")
    alike = start.figure.kind == end.figure.kind and (
        same_metric(start, end) or not start.metrics | end.metrics
    )
    return moves and alike and start.tokens is end.tokens and start.subject.scope == end.subject.scope


def _is_later(one: Mention, other: Mention, facts: Facts) -> bool:
    ours, theirs = _dates(one, facts), _dates(other, facts)
    if ours and theirs:
        gaps = [gap for a in ours for b in theirs if (gap := facts.calendar.gap(a, b))]
        return bool(gaps) and min(gaps) > 0
    # With a date missing, the source's own "from" tells, and an undated figure is of the present.
    past = other.movement.baseline or "before" in other.period.relative
    return not one.movement.baseline and (past or (not ours and bool(theirs)))


def _dates(fact: Mention, facts: Facts) -> list[Period]:
    """Its own, or else those under which the sources repeat it."""
    twins = [fact] if is_dated(fact.period) else [each for each in facts.series(fact) if is_equal(each, fact)]
    return [each.period for each in twins if is_dated(each.period)]
