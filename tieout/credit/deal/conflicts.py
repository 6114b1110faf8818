"""Mentions put in order, each said once, and the figures among them that contradict each other."""

from collections.abc import Iterator, Sequence
from datetime import MAXYEAR
from decimal import Decimal
from itertools import groupby

from tieout.credit.deal.facilities import SUMMED, parts_of, total_of
from tieout.credit.deal.mentions import Footing, Mention, when
from tieout.credit.deal.records import Conflict, Term
from tieout.credit.deal.vocabulary import definitions, says

_KINDS = ("value", "covenant", "projection")
# A stated ratio is often rounded down to the whole point.
_RATIO_SLACK = Decimal("0.01")
_RATIOS = {"ltv": "value", "ltc": "cost"}


def in_order(mentions: Sequence[Mention]) -> list[Mention]:
    """Within a term the one to work with comes first: the latest actual, and the largest facility's."""
    names = list(definitions())
    sizes = {each.facility: each.number or 0 for each in reversed(mentions) if each.name == "tranche"}

    def rank(mention: Mention) -> tuple[object, ...]:
        # Covenants and projections keep their file's order, after any that hold throughout.
        year, month = when(mention.period) if mention.kind == "value" else (not mention.period, 0)
        if mention.kind == "value" and not year and says("trailing", mention.period):
            year = MAXYEAR
        basis = mention.pro_forma != definitions()[mention.name].after_deal
        size = -sizes.get(mention.facility, 0) if mention.facility else -Decimal("Infinity")
        firmness = (mention.footing, bool(mention.variant))
        order = firmness if mention.name != "cost" else firmness[::-1]
        basis = basis if mention.kind == "value" else mention.footing != Footing.LABEL
        return names.index(mention.name), _KINDS.index(mention.kind), basis, -year, -month, size, *order

    kept: list[Mention] = []
    for _, alike in groupby(sorted(mentions, key=rank), key=lambda each: (each.name, each.kind)):
        kept += _once(list(alike))
    return kept


def conflicts_in(mentions: Sequence[Mention]) -> list[Conflict]:
    """`mentions` are in order."""
    found = []
    for _, group in groupby(mentions, key=lambda each: (each.name, each.kind)):
        rest = [
            each for each in group if each.quantity and (each.number is not None or each.name == "maturity")
        ]
        while rest:
            first = rest.pop(0)
            rivals = [each for each in rest if _contradicts(first, each)]
            rest = [each for each in rest if each not in rivals]
            if rivals:
                found.append(_conflict([first, *rivals]))
    return [*found, *_against_parts(mentions), *_against_inputs(mentions), *_fixed_or_floating(mentions)]


def flagged(terms: Sequence[Term], conflicts: Sequence[Conflict]) -> tuple[Term, ...]:
    sides = [side for conflict in conflicts for side in conflict.sides if side.name == conflict.name]
    return tuple(
        term.model_copy(update={"disputed": any(_is(term, side) for side in sides)}) for term in terms
    )


def _is(term: Term, side: Term) -> bool:
    if term.name == "pricing":
        # Its words hold the margin or the rate.
        return side.name in ("margin", "fixed_rate") and term.citation == side.citation
    is_there = (term.name, term.kind, term.citation) == (side.name, side.kind, side.citation)
    return is_there and side.number in (None, term.number)


def _once(alike: list[Mention]) -> list[Mention]:
    """Without those that only repeat another, or say the same less exactly."""
    kept: list[Mention] = []
    for mention in alike:
        if not mention.quantity:
            revises = mention.name == "pricing" and all(
                each.passage.source != mention.passage.source for each in kept
            )
            scoped = (mention.facility or mention.variant) and all(
                _scope(each) != _scope(mention) for each in kept
            )
            is_new = not kept or scoped or (revises and not any(map(mention.agrees, kept)))
        else:
            fuller = (each for each in alike if _detail(each) > _detail(mention) and each.kind != "covenant")
            is_new = not any(_repeats(mention, each) for each in (*kept, *fuller))
        if is_new:
            kept.append(mention)
    return kept


def _scope(mention: Mention) -> tuple[str, str]:
    return mention.facility, mention.variant


def _detail(mention: Mention) -> int:
    return sum(map(bool, (mention.period, mention.pro_forma, *_scope(mention))))


def _repeats(mention: Mention, other: Mention) -> bool:
    dated = mention.period in ("", other.period) or (mention.kind == "value" and _same_period(mention, other))
    dated |= mention.kind == "covenant" and not other.period
    scoped = all(ours in ("", theirs) for ours, theirs in zip(_scope(mention), _scope(other), strict=True))
    return dated and scoped and mention.agrees(other)


def _same_period(first: Mention, second: Mention) -> bool:
    """ "FY2025" and "the year to 31 March 2025" are one period; two dates in a year are two."""
    ours, theirs = when(first.period), when(second.period)
    return ours[0] == theirs[0] and (
        ours[1] == theirs[1] or (12 in (ours[1], theirs[1]) and not _trails(first, second))
    )


def _trails(*mentions: Mention) -> bool:
    return says("trailing", *(each.period for each in mentions))


def _contradicts(first: Mention, other: Mention) -> bool:
    if _scope(first) != _scope(other) or first.pro_forma != other.pro_forma or first.agrees(other):
        return False
    if first.unit != other.unit and first.number != other.number:
        # It may be the same sum, converted.
        return False
    apart = first.passage.source != other.passage.source
    if first.kind != "value":
        # Within one file, covenants step down and cases differ.
        return apart and first.period == other.period
    if _trails(first) != _trails(other) and any(
        _trails(each) and not when(each.period)[0] for each in (first, other)
    ):
        return False
    # Two valuations are rivals whatever their dates: only one can stand in the ratios.
    return not when(other.period)[0] or _same_period(first, other) or (apart and first.name == "value")


def _conflict(sides: Sequence[Mention], note: str = "") -> Conflict:
    first = sides[0].term
    label = f"{first.label}, {first.period}" if first.period else first.label
    label += "" if first.kind == "value" else f" ({first.kind})"
    return Conflict(name=first.name, label=label, sides=tuple(each.term for each in sides), note=note)


def _first(mentions: Sequence[Mention], name: str) -> Mention | None:
    return next(
        (each for each in mentions if (each.name, each.kind) == (name, "value") and each.number), None
    )


def _against_parts(mentions: Sequence[Mention]) -> Iterator[Conflict]:
    whole, parts = _first(mentions, "amount"), parts_of([each for each in mentions if each.name == "tranche"])
    total = total_of(parts)
    if whole and total and whole.variant != SUMMED and whole.unit == total.unit and not whole.agrees(total):
        yield _conflict([whole, *parts], f"The facilities add up to {total.value.partition(' (')[0]}.")
    elif whole and not total and (larger := [each for each in parts if _exceeds(each, whole)]):
        yield _conflict([whole, *larger], "One facility is larger than the whole.")


def _exceeds(part: Mention, whole: Mention) -> bool:
    return part.unit == whole.unit and (part.number or 0) > (whole.number or 0) and not part.agrees(whole)


def _fixed_or_floating(mentions: Sequence[Mention]) -> Iterator[Conflict]:
    """A fixed rate would be used in place of the margin, and one from running text may be another loan's."""
    fixed, margin = _first(mentions, "fixed_rate"), _first(mentions, "margin")
    if fixed and margin and fixed.footing != Footing.LABEL and _scope(fixed) == _scope(margin):
        yield _conflict([fixed, margin], "The loan is given both a fixed rate and a floating one.")


def _against_inputs(mentions: Sequence[Mention]) -> Iterator[Conflict]:
    """A stated ratio that the stated amounts do not bear out. It may be of the drawn part of several facilities."""
    amount = _first(mentions, "amount")
    for name, base in _RATIOS.items():
        ratio, of = _first(mentions, name), _first(mentions, base)
        if not (amount and ratio and of and amount.unit == of.unit) or _first(mentions, "tranche"):
            continue
        bases = [each.number for each in mentions if each.name == base and each.number]
        worked = [(amount.number or 0) / number for number in bases]
        if all(abs(each - (ratio.number or 0)) > _RATIO_SLACK for each in worked):
            yield _conflict([ratio, amount, of], f"The amount is {worked[0]:.1%} of the {base}.")
