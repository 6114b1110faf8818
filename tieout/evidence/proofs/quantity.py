"""A number with its unit."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from tieout.text.vocabulary import load, words

Kind = Literal["number", "ratio", "percent", "day", "month", "year"]
DATES = ("day", "month", "year")

NO_MONEY, MONEY = frozenset({0}), frozenset({1})
# A table's bare number may be dollars or shares, whatever its caption says.
MAYBE_MONEY = NO_MONEY | MONEY


@dataclass(frozen=True, slots=True)
class Quantity:
    value: Decimal
    """In whole units, with its sign. A percentage is a fraction, and a date a count of days, months or years."""
    kind: Kind = "number"
    currency: str = ""
    money: frozenset[int] = MAYBE_MONEY
    """The powers of the currency that it may be in: 1 for an amount, 0 for a count or a ratio."""


def same_currency(claimed: str, stated: str) -> bool:
    """A plain "$" in a claim is whichever dollar the source means; in a source, it is the US one."""
    if not claimed or not stated or claimed == stated:
        return True
    families = {sign: words(codes) for sign, codes in load("figures")["families"].items()}
    return (
        stated in families.get(claimed, ())
        or claimed in families.get(stated, ())[: 1 if stated == "$" else 2]
    )
