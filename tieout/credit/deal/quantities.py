"""The amounts, rates, multiples, lengths of time and dates in a few words, each with what it is worth."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache

from tieout.credit.deal.vocabulary import Measure, cue, says
from tieout.evidence import Figure, figures_in
from tieout.evidence.mentions.values import window
from tieout.evidence.text.dates import period_marks
from tieout.evidence.text.units import NO_UNIT, Unit
from tieout.evidence.vocabulary import meanings

_TO_ONE = re.compile(r"(?<![\d.,])(\d{1,2}(?:[.,]\d{1,3})?) ?(?::|to) ?1(?:[.,]0+)?x?(?![\d%]|[.,]\d)")
_MONTHS = {"y": Decimal(12), "m": Decimal(1), "d": Decimal(12) / 365}
_SCALES = {6: "million", 9: "billion"}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "$": "$", "": ""}
# With no scale in sight, a smaller number is likelier to be in millions than to be meant as it stands.
_LEAST_UNSCALED = 10_000


@dataclass(frozen=True)
class Quantity:
    text: str
    start: int
    end: int
    measure: Measure
    """`count` for a bare number, which may yet turn out to be any other."""
    number: Decimal | None
    """As `Term.number`. None for a range or a date."""
    unit: str = ""
    slack: Decimal = Decimal(0)
    """How far the true value may lie from it, for all that its rounding tells."""
    figure: Figure | None = None


@lru_cache(maxsize=4096)
def quantities(text: str, decimal_comma: bool = False) -> tuple[Quantity, ...]:
    found = [*_lengths(text), *_dates(text), *map(_to_one, _TO_ONE.finditer(text))]
    for figure in figures_in(text, decimal_comma):
        taken = any(each.start < figure.end and figure.start < each.end for each in found)
        if not taken and figure.kind != "time" and not _is_spelled_part(text, figure):
            found.append(_of(figure, says("hedges", text[max(0, figure.start - 15) : figure.start])))
    rates = cue("benchmarks", r"(?i: (?:term |us |u\.s\. )?){}")
    # The "3M" of "3M EURIBOR" and of "EURIBOR 3M" is no amount.
    after_rate = cue("benchmarks", r"{} $")
    kept = (
        each
        for each in found
        if each.measure == "percent"
        or not (rates.match(text, each.end) or after_rate.search(text[: each.start][-20:]))
    )
    return tuple(sorted(kept, key=lambda each: each.start))


def taken_as(quantity: Quantity, measure: Measure, unit: Unit = NO_UNIT) -> Quantity | None:
    """The quantity where a label says what it measures, in its table's unit. None if it cannot be that."""
    figure = quantity.figure
    if figure and measure == "money" and quantity.measure in ("money", "count"):
        return _money(quantity, figure, unit)
    if quantity.measure == measure:
        return quantity
    if not figure or quantity.measure != "count":
        return None
    if measure == "multiple" and figure.size < 100 and not unit.percent:
        return replace(quantity, measure=measure, unit="x")
    if measure == "percent" and unit.percent:
        return _of(replace(figure, kind="percent", text=f"{figure.text}%"))
    return None


def written(digits: str, currency: str) -> str:
    """An amount whose currency stands elsewhere in its file, or that code has worked out."""
    return "-" * digits.startswith("-") + _SIGNS.get(currency, f"{currency} ") + digits.lstrip("-")


def _is_spelled_part(text: str, figure: Figure) -> bool:
    """Words that the same amount follows in digits, or that are only a piece of "five million two hundred"."""
    if re.search(r"\d", figure.text):
        return False
    numerals = (*meanings("figures", "numerals"), "hundred", "thousand", "million", "billion", "and", "point")
    neighbours = re.findall(r"\w+", text[: figure.start])[-1:] + re.findall(r"\w+", text[figure.end :])[:1]
    in_digits = re.match(r"[^()\d]{0,20}\(\D{0,4}\d", text[figure.end :])
    return bool(in_digits) or any(word.lower() in numerals for word in neighbours)


def _of(figure: Figure, hedged: bool = False) -> Quantity:
    measure: Measure = "count" if figure.bare else "money" if figure.kind == "amount" else "percent"
    measure = "multiple" if figure.kind == "multiple" else measure
    shift = -2 if measure == "percent" else 0
    unit = {"percent": "%", "multiple": "x"}.get(measure, figure.currency)
    number = None if figure.upto else Decimal(f"{figure.value.scaleb(shift):f}")
    slack = (_rounding(figure, hedged) if measure == "money" else figure.step / 2).scaleb(shift)
    text = figure.words[1:-1] if figure.words[0] + figure.words[-1] == "()" else figure.words
    return Quantity(text, figure.start, figure.end, measure, number, unit, slack, figure)


def _rounding(amount: Figure, hedged: bool) -> Decimal:
    """ "$1.3m" may be $1,260,000, and "about $600m" $612m. "$1,300,000" is meant nearly as it stands."""
    if hedged:
        return window(amount, "about")[1] - amount.size
    zeros = min(window(amount)[1] - amount.size, amount.size / 200)
    return min(max(amount.step / 2, zeros), amount.size / 20)


def _money(quantity: Quantity, figure: Figure, unit: Unit) -> Quantity | None:
    currency = figure.currency or unit.currency
    if figure.power or not unit.power or (figure.currency and figure.size >= 10**6):
        unclear = not figure.power and 0 < figure.size < (1000 if figure.currency else _LEAST_UNSCALED)
        return (
            None
            if unclear or (unit.percent and figure.bare)
            else replace(quantity, measure="money", unit=currency)
        )
    scaled = _of(replace(figure, power=unit.power, currency=currency))
    if scaled.number is None:
        return replace(scaled, text=f"{figure.words} ({unit.words})")
    digits = f"{figure.value:,f} {_SCALES[unit.power]}" if unit.power in _SCALES else f"{scaled.number:,f}"
    return replace(scaled, text=written(digits, currency))


def _to_one(match: re.Match[str]) -> Quantity:
    number = Decimal(match[1].replace(",", "."))
    return Quantity(match[0], *match.span(), "multiple", number, "x", Decimal("0.005"))


def _dates(text: str) -> list[Quantity]:
    marks = (mark for mark in period_marks(text) if mark.period.month and mark.period.end_year)
    return [Quantity(text[mark.start : mark.end], mark.start, mark.end, "date", None) for mark in marks]


@cache
def _length() -> re.Pattern[str]:
    numeral = "|".join(sorted(meanings("figures", "numerals"), key=len, reverse=True))
    spelled = rf"(?:{numeral})(?:[ -](?:{numeral}))??"
    return re.compile(
        rf"(?<![\w.,$€£])(?:(?P<range>(?:\d+|{numeral}) ?(?:–|to|or) ?|\d+-(?=\d))?"
        rf"(?:(?:{spelled} \(|\((?=\d+\)))?(?P<digits>\d{{1,3}}(?:[.,]\d\d?)?)\)?"
        rf"|(?P<spelled>(?:twenty|thirty|forty)[ -](?:{numeral})|{numeral})))(?: ?\+ ?\d)*"
        r"[ -]?(?P<unit>years?|yrs?|y|months?|mos?|mths?|days?)\b(?:,? (?:and )?(?P<more>\d\d?) months\b(?! \w))?",
        re.IGNORECASE,
    )


def _lengths(text: str) -> list[Quantity]:
    found = []
    for match in _length().finditer(text):
        numerals = re.findall(r"\w+", (match["spelled"] or "").lower())
        spelled = sum(int(meanings("figures", "numerals")[word]) for word in numerals)
        count = Decimal((match["digits"] or "0").replace(",", ".")) + spelled
        months = round(count * _MONTHS[match["unit"][0].lower()] + int(match["more"] or 0), 1)
        number = None if match["range"] else Decimal(f"{months.normalize():f}")
        found.append(Quantity(match[0], *match.span(), "length", number, "months", Decimal("0.25")))
    return found
