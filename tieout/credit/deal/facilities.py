"""The whole commitment, told apart from the facilities that it is made of."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.credit.deal.files import File
from tieout.credit.deal.labels import facilities_in
from tieout.credit.deal.mentions import Footing, Mention
from tieout.credit.deal.quantities import Quantity
from tieout.credit.deal.setting import above
from tieout.credit.deal.units import with_currency
from tieout.credit.deal.vocabulary import says

SUMMED = "sum of the facilities"


def with_tranches(mentions: Sequence[Mention], files: Sequence[File]) -> list[Mention]:
    """Of several facilities, each amount becomes a `tranche`. Where there is one, its name is dropped."""
    amounts = [each for each in mentions if each.name == "amount"]
    named = {name.split()[0] for file in files for *_, name in facilities_in(file.prose)}
    if len(named) > 1:
        amounts = [each for each in amounts if not _is_drawn(each)] or amounts
    others = [each for each in mentions if each.name != "amount"]
    parts = parts_of(amounts)
    wholes = [each for each in amounts if not each.facility]
    if len(parts) < 2 and (len(named) < 2 or not wholes or all(map(wholes[0].agrees, parts))):
        return [replace(each, facility="") for each in (*amounts, *others)]
    # "The loan of $40m" may be one facility spoken of loosely.
    wholes = [each for each in wholes if each.footing == Footing.LABEL or not any(map(each.agrees, parts))]
    tranches = [
        replace(each, name="tranche") for each in amounts if each.facility in {p.facility for p in parts}
    ]
    return [*(wholes or filter(None, [total_of(parts)])), *tranches, *others]


def parts_of(mentions: Sequence[Mention]) -> list[Mention]:
    """One amount for each facility. A table or a label names them better than the prose around it."""
    parts: dict[str, Mention] = {}
    named = sorted((each for each in mentions if each.facility), key=lambda each: each.footing)
    for mention in named:
        renamed = any(each.agrees(mention) and _may_be_one(each, mention) for each in parts.values())
        vaguer = any(each.facility.startswith(f"{mention.facility} ") for each in named)
        if not renamed and not vaguer:
            parts.setdefault(mention.facility, mention)
    return list(parts.values())


def total_of(parts: Sequence[Mention]) -> Mention | None:
    """None for parts in several currencies, or for one that is a range."""
    amounts = [each.quantity for each in parts if each.quantity and each.number is not None]
    if len(amounts) < max(2, len(parts)) or len({each.unit for each in amounts}) > 1:
        return None
    number = Decimal(sum(each.number for each in amounts))
    words = (
        with_currency(f"{number:,.0f}", amounts[0].unit) + f" ({' + '.join(each.text for each in amounts)})"
    )
    total = Quantity(words, 0, 0, number, amounts[0].unit, slack=max(each.slack for each in amounts))
    return replace(parts[0], name="amount", value=words, quantity=total, facility="", variant=SUMMED)


def _may_be_one(first: Mention, second: Mention) -> bool:
    """ "Facility A" in one place may be "the term loan" in another."""
    by_letter = {each.facility.startswith(("facility", "tranche")) for each in (first, second)}
    return first.footing < second.footing or len(by_letter) > 1


def _is_drawn(mention: Mention) -> bool:
    return says("funding", *above(mention.passage))
