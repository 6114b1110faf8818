"""The figures in a rule. They are read as a deal's are, and then given the unit of their column or heading."""

import re
from decimal import Decimal
from functools import cache

from tieout.credit.deal.numerals import spelled, spelled_amount, value_of
from tieout.credit.deal.quantities import Quantity
from tieout.credit.deal.ranges import with_ranges
from tieout.credit.deal.units import LEAST_UNSCALED, MONEY
from tieout.credit.policy.ratings import ratings_in
from tieout.text.units import unit_in

_RATED = re.compile(r"\brat(?:ed|ings?)\b", re.IGNORECASE)
_TWICE = re.compile(r"(?:(?<=least )|(?<=than )|(?<=exceed ))twice\b(?! (?:a|per|each|yearly|annually)\b)")
_BETWEEN = re.compile(
    r"\b(?:[Bb]etween (\D{0,4}\d\S*(?: \S+){0,2}?) and|[Ff]rom (\D{0,4}\d\S*(?: \S+){0,2}?)(?: up)? to) (?=\D{0,4}\d)"
)
_FRACTIONS = {
    "half": "50%",
    "a quarter": "25%",
    "one quarter": "25%",
    "three quarters": "75%",
    "a third": "33.3%",
    "one third": "33.3%",
    "two thirds": "66.7%",
}
_FRACTION = re.compile(rf"(?<!first )(?<!second )\b({'|'.join(_FRACTIONS).replace(' ', '[ -]')})(?= of\b)")
# What a heading may call the bare numbers under it.
_HEADED = (
    (re.compile(r"(?i)\b(?:years?|yrs)\b"), "months", Decimal(12)),
    (re.compile(r"(?i)\bmonths?\b"), "months", Decimal(1)),
    (re.compile(r"(?i)\b(?:bps|basis points)\b"), "%", Decimal("0.0001")),
    (re.compile(r"(?i)\((?:x|times)\)"), "x", Decimal(1)),
    (re.compile(r"(?i)%|per ?cent"), "%", Decimal("0.01")),
)


def in_digits(text: str) -> str:
    """ "Ten (10) years", "four times" and "between 3 and 5", as "10 years", "4 times" and "3 to 5" are."""
    doubled, worded = _spellings()
    text = worded.sub(lambda match: str(value_of(match[0])), doubled.sub(r"\1", _TWICE.sub("2x", text)))
    text = _FRACTION.sub(lambda match: _FRACTIONS[match[1].replace("-", " ")], text)
    return _BETWEEN.sub(lambda match: f"{match[1] or match[2]} to ", text)


def quantities_in(text: str, heading: str = "", decimal_comma: bool | None = None) -> list[Quantity]:
    """`text` is `in_digits` already."""
    ratings = list(ratings_in(text)) if _RATED.search(f"{heading} {text}") else []
    numbers = (
        _under(heading, each)
        for each in with_ranges(text, decimal_comma)
        if each.unit != "date" and not any(rating.start <= each.start < rating.end for rating in ratings)
    )
    return sorted([*numbers, *ratings], key=lambda each: each.start)


def _under(heading: str, quantity: Quantity) -> Quantity:
    figure, declared = quantity.figure, unit_in(heading)
    if not figure or figure.kind != "amount":
        return quantity
    if not figure.bare or declared.power or declared.currency:
        scale = 1 if figure.power or figure.size >= LEAST_UNSCALED else 10**declared.power
        return quantity.scaled(figure.currency or declared.currency or MONEY, scale)
    named = [
        (match.start(), unit, factor) for words, unit, factor in _HEADED if (match := words.search(heading))
    ]
    return quantity.scaled(*min(named)[1:]) if named else quantity


@cache
def _spellings() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Of a number that follows in brackets, and of one that does not."""
    unit = r"[ -](?:years?|months?|days?|times|per ?cent|basis points|[mb]illion|to (?:one|1))\b"
    return (
        re.compile(rf"{spelled_amount()} \(([^()a-z]{{0,4}}\d[^()]{{0,18}})\)", re.IGNORECASE),
        re.compile(rf"{spelled()}(?=(?: (?:and|to) {spelled()})?{unit})", re.IGNORECASE),
    )
