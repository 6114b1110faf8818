"""What the words around a figure say of its sign, its direction and its precision."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tieout.evidence.mentions.tokens import Token, metrics_of, says, until
from tieout.evidence.vocabulary import listed

_HEDGES = ("over", "under", "nearly", "about")
_MOVING = ("up", "down", "change")


class Movement(NamedTuple):
    change: bool = False
    """The figure is the size of a change, not a level."""
    sign: int = 0
    trend: int = 0
    """How a level was reached: "fell to"."""
    baseline: bool = False
    bound: str = ""


def movements(tokens: Sequence[Token]) -> dict[int, Movement]:
    """By each figure's position."""
    found: dict[int, Movement] = {}
    last = None
    for at, token in enumerate(tokens):
        if token.figure:
            own = _movement(tokens, at, relative=token.figure.kind != "amount")
            found[at] = own if last is None else _following(own, found[last], tokens, range(last, at))
            last = at
    return found


def direction(tokens: Sequence[Token]) -> int:
    """Of the first word that has one. "Growth" counts last: "growth fell" is no rise."""
    ordered = sorted(tokens, key=lambda token: token.has("rate"))
    return next((1 if token.has("up") else -1 for token in ordered if token.has("up", "down")), 0)


def negativity(tokens: Sequence[Token]) -> int:
    return -1 if says(tokens, "negative") else 0


def clause_before(tokens: Sequence[Token], at: int) -> list[Token]:
    """The nearest first."""
    clause: list[Token] = []
    for token in reversed(tokens[max(0, at - 16) : at]):
        if token.figure or token.has("comma", "stop", "pause"):
            break
        if not token.breaks:
            clause.append(token)
    return clause


def clause_after(tokens: Sequence[Token], at: int) -> list[Token]:
    clause: list[Token] = []
    for token in tokens[at + 1 : at + 12]:
        if token.figure or token.breaks:
            break
        clause.append(token)
    return clause


def _following(own: Movement, previous: Movement, tokens: Sequence[Token], stretch: range) -> Movement:
    """What a figure takes over from the one before it. `stretch` runs from that one to this."""
    between, figure = tokens[stretch.start + 1 : stretch.stop], tokens[stretch.stop].figure
    if own._replace(bound="") == Movement() and _repeats(between):
        return previous._replace(bound=own.bound)
    if not own.baseline or own.sign or not figure:
        return own
    if not previous.change:
        # "A loss of $5M, compared with $4M".
        return own if metrics_of(between) or says(between, "positive") else own._replace(sign=previous.sign)
    # "Growth slowed to 5% from 9%": both are changes.
    around = (*clause_before(tokens, stretch.start), *clause_after(tokens, stretch.start))
    return own._replace(change=True, sign=1) if figure.kind == "percent" and says(around, "rate") else own


def _repeats(between: Sequence[Token]) -> bool:
    """The "or" of "up $5M, or 3%", and the "and" of "losses of $5M and $4M"."""
    return (
        0 < len(between) < 4
        and all(token.has("comma", "listing", "about") for token in between)
        and says(between, "listing")
    )


def _movement(tokens: Sequence[Token], at: int, *, relative: bool) -> Movement:
    left, right = clause_before(tokens, at), clause_after(tokens, at)
    fillers = (*_HEDGES, "article", "definite", "idle")
    lead = [token for token in left if token.has("baseline") or not (token.has(*fillers) or token.period)]
    bound, loss = _bound(left, right), negativity(_qualifiers(left, right))
    named = [token for token in lead[:4] if not (token.metric or token.has("link", "past", "negative"))]
    compared = says(left[:1], "definite") and says(left[1:3], "beside")
    if compared or says(named[:1], "baseline") or says(right[:1], "baseline_after"):
        return Movement(False, loss, 0, True, bound)
    if says(lead[:1], "to") or says(right[:1], "to_after") or (says(left[:1], "beside") and not relative):
        if relative and says(left, "rate"):
            return Movement(True, 1, 0, False, bound)
        return Movement(False, loss, _trend(tokens, at), False, bound)
    movers = _movers_before(lead, relative=relative) + _movers_after(right, relative=relative)
    if says(lead[:1], "copula") and not any(token.figure for token in tokens[:at]):
        # "The fall in sales from June 30, 2023, to December 31, 2023, was 5%", however long its subject.
        movers += [noun for noun, link in pairwise(tokens[:7]) if noun.has("movement") and link.has("link")]
    if says(movers, *_MOVING, "beside"):
        return Movement(
            True, negativity(left[:1]) or direction(movers) or _side(movers) or loss, 0, False, bound
        )
    return Movement(False, loss, _trend_after(tokens[at + 1 : at + 5]), False, bound)


def _bound(left: list[Token], right: list[Token]) -> str:
    after = next((hedge for hedge in _HEDGES if says(right[:1], f"{hedge}_after")), "")
    return after or next((hedge for hedge in _HEDGES if says(left[:1], hedge)), "")


def _qualifiers(left: list[Token], right: list[Token]) -> list[Token]:
    """The words that can make the figure a loss."""
    return until(left[:9], "baseline") + until(right[:4], "finite", "to", "modal", "baseline")


def _side(movers: list[Token]) -> int:
    return 1 if says(movers[-1:], "higher") else -1 if says(movers[-1:], "beside") else 0


def _trend(tokens: Sequence[Token], at: int) -> int:
    for token in reversed(tokens[max(0, at - 14) : at]):
        if token.has("up", "down", "stop"):
            return direction([token])
        if token.has("better", "worse") and metrics_of(tokens[max(0, at - 14) : at]) <= listed(
            "metrics", "welcome"
        ):
            return bool(metrics_of(tokens[:at])) * (1 if token.has("better") else -1)
    return direction(until(clause_after(tokens, at)[:4], "preposition"))


def _trend_after(after: Sequence[Token]) -> int:
    """As in "$5B, down from $6B"."""
    return next((direction([a]) for a, b in pairwise(after) if b.has("baseline") and b.has("slice")), 0)


def _movers_before(lead: list[Token], *, relative: bool) -> list[Token]:
    """The words before a figure that can make it a change: "grew", "a drop of", "cut costs by"."""
    if says(lead[:1], "by"):
        return [token for token in lead if not token.has("beside")]
    near = [token for token in lead if not token.has("link") and not token.facet.startswith("over.")]
    if relative and says(near[:1], "finite", "preposition") and not says(near[:1], *_MOVING):
        near = near[1:]
    # "The increase in revenue was $5M", but not "the rise in revenue left margins at 40%".
    pairs = zip(lead[2:8], lead[1:8], strict=False) if says(lead[:1], "link", "copula") else ()
    nouns = [noun for noun, link in pairs if noun.has("movement") and link.has("link")]
    rates = [token for token in lead[:4] if relative and token.has("rate", "change")]
    return [token for token in near[:1] if not token.has("beside")] + nouns + rates


def _movers_after(right: list[Token], *, relative: bool) -> list[Token]:
    """The words after it that can: "6% revenue growth", "$5M increase", "8% below"."""
    words = [
        token for token in right if not token.period and not token.has("idle", "about_after", "over_after")
    ]
    if says(words[:1], "beside") or (len(words) == 1 and relative and says(words, "up", "down")):
        return words[:1]
    words = until(words[: 3 if relative else 1], "finite", "to", "preposition", "modal")
    return [token for token in words if token.text.lower() not in ("up", "down") and not token.has("beside")]
