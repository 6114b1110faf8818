"""Numbers as the matrix shows them."""

from decimal import Decimal

from tieout.credit.deal.units import is_money, with_currency
from tieout.credit.policy.ratings import RATINGS


def show(number: Decimal, unit: str, places: int | None = None) -> str:
    """In full, or rounded to `places`."""
    if unit == "rating":
        return RATINGS[int(number)]
    if unit == "%":
        return f"{_plain(number * 100, places)}%"
    if unit == "x":
        return f"{_plain(number, places if places or number != round(number, 2) else 2)}x"
    if unit in ("months", "days"):
        return _length(number, unit)
    if not is_money(unit):
        return _plain(number, places)
    whole = round(number)
    in_millions = abs(whole) >= 10**6 and not whole % 10**4
    return with_currency(f"{_plain(Decimal(whole) / 10**6)} million" if in_millions else f"{whole:,}", unit)


def _length(count: Decimal, unit: str) -> str:
    if unit == "months" and count and not count % (6 if abs(count) > 60 else 12):
        count, unit = count / 12, "years"
    return f"{_plain(round(count, 1))} {unit.removesuffix('s') if count == 1 else unit}"


def _plain(number: Decimal, places: int | None = None) -> str:
    return f"{number.normalize():,f}" if places is None else f"{number:,.{places}f}"
