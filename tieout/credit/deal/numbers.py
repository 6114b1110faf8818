"""The number that a quote or a typed value stands for, in a fact's units, and how such a number is shown."""

import re
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from tieout.evidence import Passage
from tieout.evidence.proofs.quantity import MONEY as ONLY_MONEY
from tieout.evidence.proofs.quantity import NO_MONEY, Quantity, same_currency
from tieout.evidence.proofs.quoted import Number, read_date, read_numbers, squeezed
from tieout.evidence.proofs.records import ProofError
from tieout.text.digits import NUMBER, writes_decimal_comma
from tieout.text.figures import figures_in
from tieout.text.units import unit_in

Written = Literal["money", "%", "x", "years", "months", "weeks", "days", "count", "date"]

MONEY = "money"
"""The unit of an amount whose currency no source names."""
_DAYS = Decimal("30.4375")
_MONTHS = {"years": Decimal(12), "months": Decimal(1), "weeks": 7 / _DAYS, "days": 1 / _DAYS}
_SIGNS = {"EUR": "€", "GBP": "£", "USD": "$", "$": "$", "INR": "₹", MONEY: ""}
_LEAST_UNSCALED = 10_000
_TO_ONE = re.compile(r"(?<=\d)\s*(?::|to)\s*1(?:\.0+)?$")
# As contracts write it: "twenty (20) years".
_SPELLED_TWICE = re.compile(r"^[^\W\d][^\d(]*\((\d[^()]*)\)")
_LENGTH = re.compile(r"(?i)\b(\d+(?:\.\d+)?|[a-z]+)[ -](year|month|week|day)s?\b")


class Amount(NamedTuple):
    number: Decimal
    unit: str
    rounding: Decimal = Decimal(0)
    unscaled: bool = False
    """A small sum of money with no currency or scale: it may be in thousands, or in millions."""


def in_full(number: Decimal) -> Decimal:
    """So that it is stored as 14000000, and not as 1.4E+7."""
    return Decimal(f"{number:f}")


def is_money(unit: str) -> bool:
    return unit not in ("%", "x", "months", "date", "days", "rating", "score", "count", "")


def comparable(ours: str, theirs: str) -> bool:
    if is_money(ours) and is_money(theirs):
        return MONEY in (ours, theirs) or same_currency(ours, theirs) or same_currency(theirs, ours)
    return ours == theirs or {ours, theirs} <= {"%", "x"} or {ours, theirs} <= {"", "count", "score", "x"}


def quoted_amount(
    passage: Passage, quote: str, written: Written, comma: bool, scale: int | None = None, caption: str = ""
) -> Amount:
    """The figure that the quote points at. Raises ProofError if it is not there, or is not of that kind."""
    if written == "date":
        day = read_date(passage, quote)
        if not day or day.kind != "day":
            raise ProofError(f'"{quote}" is not a whole date of {passage.id}.')
        return Amount(day.value, "date", Decimal(2))
    number = _number(passage, _TO_ONE.sub("", quote), comma, scale if written == "money" else None, caption)
    figure = number.in_full if written == "money" else number.figure
    kinds = {"%": ("percent", "points"), "x": ("multiple", "percent")}.get(written, ("time",))
    if (figure.kind != "amount" and (written == "money" or figure.kind not in kinds)) or (
        figure.currency and written != "money"
    ):
        raise ProofError(f'"{quote}" is not in the unit that it was read in ({written}).')
    in_hundredths = written == "%" or figure.kind == "percent"
    factor = Decimal("0.01") if in_hundredths else _MONTHS.get(written, Decimal(1))
    # The brackets of "five (5) years" are no minus.
    is_negative = number.quantity.value < 0 and written not in _MONTHS
    value = in_full(figure.size * factor * (-1 if is_negative else 1))
    half = figure.step * factor / 2
    # "$8 million" is a round sum far more often than it is $7.5 million rounded.
    rounding = half if figure.digits.as_tuple().exponent else min(half, abs(value) / 200)
    if written != "money":
        return Amount(value, "months" if written in _MONTHS else written.replace("count", ""), rounding)
    currency = figure.currency or unit_in(caption).currency
    unscaled = not (figure.power or number.figure.currency or scale) and 0 < abs(value) < _LEAST_UNSCALED
    return Amount(value, "USD" if currency == "$" else currency or MONEY, rounding, unscaled)


def _number(passage: Passage, quote: str, comma: bool, scale: int | None, caption: str) -> Number:
    try:
        numbers = read_numbers(passage, quote, scale, decimal_comma=comma, caption=caption)[0]
    except ProofError:
        # A figure may stand in a column's header, or run into its neighbours, as in a PDF's "Term Loan 16.55".
        around, digits = f"{passage.quote} | {passage.columns}", re.findall(NUMBER, quote)
        if (
            len(digits) != 1
            or digits[0] not in re.findall(NUMBER, around)
            or squeezed(quote) not in squeezed(around)
        ):
            raise
        quote = _SPELLED_TWICE.sub(r"\1", quote)
        alone = {"cells": ("", quote), "headers": (), "lead": f"{passage.lead} {passage.quote}"}
        cell = passage.model_copy(update=alone)
        numbers = read_numbers(cell, quote, scale, decimal_comma=comma, caption=caption)[0]
    if len({each.figure.size for each in numbers}) > 1:
        raise ProofError(f'The quote "{quote}" holds more than one figure.')
    return numbers[0]


def typed_amount(words: str, unit: str, within: Passage | None = None, comma: bool = False) -> Amount | None:
    """The one figure of a typed value or a cell, if it can be of a glossary's unit. `within` gives its scale."""
    if within is None:
        within = Passage(id="", source="", section="", page=None, text=words, start=0, end=0)
        comma = writes_decimal_comma(words)
    words = _TO_ONE.sub("", words.strip())
    figures, lengths = figures_in(words, comma), list(_LENGTH.finditer(words))
    if len(figures) > 1 or any(each.upto for each in figures):
        return None
    try:
        if unit == "months":
            written: Written = f"{lengths[0][2].lower()}s" if lengths else "months"  # type: ignore[assignment]
            return quoted_amount(within, lengths[0][0], written, comma) if len(lengths) == 1 else None
        quote = figures[0].text if figures else words
        # "75" can only mean 75%. "0.5" might mean a half, and "300" basis points.
        if (
            unit == "%"
            and (not figures or figures[0].bare)
            and not re.fullmatch(r"[1-9]\d?([.,]\d+)?", quote)
        ):
            return None
        kind = MONEY if is_money(unit) else unit or "count"
        return quoted_amount(within, quote, kind, comma)  # type: ignore[arg-type]
    except ProofError:
        return None


def as_quantity(number: Decimal, unit: str) -> Quantity:
    """As the formula evaluator takes it. A date counts in months, so that two of them give a tenor."""
    if is_money(unit):
        return Quantity(number, "number", "" if unit == MONEY else unit, ONLY_MONEY)
    if unit in ("%", "x"):
        return Quantity(number, "percent" if unit == "%" else "ratio", money=NO_MONEY)
    return Quantity(number / _DAYS if unit == "date" else number, money=NO_MONEY)


def shown(number: Decimal, unit: str, places: int | None = None) -> str:
    """With `places`, a ratio has that many decimals. Otherwise it has as few as it needs."""
    if unit == "date":
        return date.fromordinal(int(number)).isoformat()
    if unit == "months":
        if number != round(number) and abs(number * _DAYS - round(number * _DAYS)) < 0.001 and number < 13:
            return _counted(number * _DAYS, "day")
        return _counted(number / 12, "year") if number and not number % 12 else _counted(number, "month")
    if not is_money(unit):
        scaled = number * 100 if unit == "%" else number
        return (
            f"{_trimmed(scaled, 3) if places is None else f'{scaled:,.{places}f}'}{unit.replace('count', '')}"
        )
    size, sign = abs(number), "-" * (number < 0) + _SIGNS.get(unit, f"{unit} ")
    for power, word in ((9, "billion"), (6, "million")):
        if size >= 10**power and not size % 10 ** (power - 3):
            return f"{sign}{_trimmed(size.scaleb(-power), 3)} {word}"
    return f"{sign}{_trimmed(size, 0 if size >= 1000 else 2)}"


def _counted(number: Decimal, word: str) -> str:
    return f"{_trimmed(number, 1)} {word}{'s' * (round(number, 1) != 1)}"


def _trimmed(number: Decimal, places: int) -> str:
    text = f"{number:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text
