"""The amounts, rates, multiples, lengths of time and dates in a few words, each with what it is worth."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache

from tieout.credit.deal.numerals import is_number_word, spelled, value_of
from tieout.credit.deal.units import LEAST_UNSCALED, MONEY, measure_of, with_currency
from tieout.credit.deal.vocabulary import Measure, cue, says
from tieout.evidence import Figure, figures_in
from tieout.evidence.proofs.rounding import window
from tieout.text.dates import period_marks
from tieout.text.units import NO_UNIT, Unit

_TO_ONE = re.compile(
    r"(?<![\d.,])(\d{1,2}(?:[.,]\d{1,3})?) ?(?::|to) ?(?:1(?:[.,]0+)?x?|one\b)(?![.,]?\d| ?(?:%|year|month|[mb]illion))"
)
# By the first letter of its word.
_LENGTHS = {"y": ("months", 12), "m": ("months", 1), "d": ("days", 1)}
_SCALES = {6: "million", 9: "billion"}


@dataclass(frozen=True)
class Quantity:
    text: str
    start: int
    end: int
    number: Decimal
    """As `Term.number`. The lower end of a range, and zero for a date."""
    unit: str = ""
    """Blank for a bare number, which may yet turn out to be anything."""
    upto: Decimal | None = None
    """The upper end of a range."""
    slack: Decimal = Decimal(0)
    """How far the true value may lie from it, for all that its rounding tells."""
    figure: Figure | None = None

    @property
    def measure(self) -> Measure:
        return measure_of(self.unit)

    @property
    def exact(self) -> Decimal | None:
        """None for a range or a date."""
        return None if self.upto or self.unit == "date" else self.number

    def scaled(self, unit: str, factor: Decimal | int = 1) -> "Quantity":
        return replace(self, unit=unit, number=self.number * factor, upto=self.upto and self.upto * factor)

    def in_months(self) -> "Quantity":
        """To a tenth of one, so that 364 days are a year."""
        if self.unit != "days":
            return self
        number, upto = (
            Decimal(f"{float(days or 0) * 12 / 365:.1f}".removesuffix(".0"))
            for days in (self.number, self.upto)
        )
        return replace(self, unit="months", number=number, upto=upto or None)


@lru_cache(maxsize=4096)
def quantities(text: str, decimal_comma: bool | None = False) -> tuple[Quantity, ...]:
    """With `decimal_comma` None, the text's own numbers tell."""
    found = [*map(_length, _lengths().finditer(text)), *_dates(text), *map(_to_one, _TO_ONE.finditer(text))]
    for figure in figures_in(text, decimal_comma):
        taken = any(each.start < figure.end and figure.start < each.end for each in found)
        if not taken and figure.kind != "time" and not _is_spelled_part(text, figure):
            found.append(_of(figure, says("hedges", text[max(0, figure.start - 15) : figure.start])))
    return tuple(
        sorted((each for each in found if not _names_benchmark(text, each)), key=lambda each: each.start)
    )


def taken_as(quantity: Quantity, measure: Measure, unit: Unit = NO_UNIT) -> Quantity | None:
    """The quantity where a label says what it measures, in its table's unit. None if it cannot be that."""
    figure = quantity.figure
    if figure and measure == "money" and quantity.measure in ("money", "count"):
        return _money(quantity, figure, unit)
    if quantity.measure == measure:
        return quantity.in_months()
    if not figure or quantity.measure != "count":
        return None
    if measure == "multiple" and figure.size < 100 and not unit.percent:
        return replace(quantity, unit="x")
    if measure == "percent" and unit.percent:
        return _of(replace(figure, kind="percent", text=f"{figure.text}%"))
    return None


def _names_benchmark(text: str, quantity: Quantity) -> bool:
    """As the "3M" of "3M EURIBOR" and of "EURIBOR 3M" does."""
    leads = cue("benchmarks", r"(?i: (?:term |us |u\.s\. )?){}").match(text, quantity.end)
    follows = cue("benchmarks", r"{} $").search(text[: quantity.start][-20:])
    return quantity.unit != "%" and bool(leads or follows)


def _is_spelled_part(text: str, figure: Figure) -> bool:
    """Words that the same amount follows in digits, or that are only a piece of "five million two hundred"."""
    if re.search(r"\d", figure.text):
        return False
    neighbours = re.findall(r"\w+", text[: figure.start])[-1:] + re.findall(r"\w+", text[figure.end :])[:1]
    in_digits = re.match(r"[^()\d]{0,20}\(\D{0,4}\d", text[figure.end :])
    return bool(in_digits) or any(map(is_number_word, neighbours))


def _of(figure: Figure, hedged: bool = False) -> Quantity:
    if figure.kind == "amount":
        unit, shift = "" if figure.bare else figure.currency or MONEY, 0
    else:
        unit, shift = ("x", 0) if figure.kind == "multiple" else ("%", -2)
    number, upto = (Decimal(f"{end.value.scaleb(shift):f}") for end in (figure, figure.upto or figure))
    slack = _rounding(figure, hedged) if measure_of(unit) == "money" else figure.step.scaleb(shift) / 2
    text = figure.words[1:-1] if figure.words[0] + figure.words[-1] == "()" else figure.words
    return Quantity(
        text, figure.start, figure.end, number, unit, upto if figure.upto else None, slack, figure
    )


def _rounding(amount: Figure, hedged: bool) -> Decimal:
    """ "$1.3m" may be $1,260,000, and "about $600m" $612m. "$1,300,000" is meant nearly as it stands."""
    if hedged:
        return window(amount, "about")[1] - amount.size
    zeros = min(window(amount)[1] - amount.size, amount.size / 200)
    return min(max(amount.step / 2, zeros), amount.size / 20)


def _money(quantity: Quantity, figure: Figure, unit: Unit) -> Quantity | None:
    currency = figure.currency or unit.currency
    if figure.power or not unit.power or (figure.currency and figure.size >= 10**6):
        unclear = not figure.power and 0 < figure.size < (1000 if figure.currency else LEAST_UNSCALED)
        return (
            None if unclear or (unit.percent and figure.bare) else replace(quantity, unit=currency or MONEY)
        )
    if quantity.upto and not figure.upto:
        return replace(
            quantity.scaled(currency or MONEY, 10**unit.power), text=f"{quantity.text} ({unit.words})"
        )
    upto = figure.upto and replace(figure.upto, power=unit.power)
    scaled = _of(replace(figure, power=unit.power, currency=currency, upto=upto))
    if upto:
        return replace(scaled, text=f"{figure.words} ({unit.words})")
    digits = f"{figure.value:,f} {_SCALES[unit.power]}" if unit.power in _SCALES else f"{scaled.number:,f}"
    return replace(scaled, text=with_currency(digits, currency))


def _to_one(match: re.Match[str]) -> Quantity:
    return Quantity(match[0], *match.span(), _count(match[1]), "x", slack=Decimal("0.005"))


def _dates(text: str) -> list[Quantity]:
    marks = (mark for mark in period_marks(text) if mark.period.month and mark.period.end_year)
    return [Quantity(text[mark.start : mark.end], mark.start, mark.end, Decimal(0), "date") for mark in marks]


@cache
def _lengths() -> re.Pattern[str]:
    """ "7 years", "seven (7) years", "3 to 5 years", "3+1+1 years" and "7 years and 6 months"."""
    digits = r"\d{1,3}(?:[.,]\d\d?)?"
    return re.compile(
        rf"(?<![\w.,$€£])(?:(?P<low>{digits}|{spelled()})(?: ?(?:–|to|or) ?| ?- ?(?=\d)))?"
        rf"(?:(?:{spelled()} \(|\((?=\d+\)))?(?P<digits>{digits})\)?|(?P<spelled>{spelled()}))"
        rf"(?: \({spelled()}\))?(?: ?\+ ?\d)*\+?"
        r"[ -]?(?:(?:working|business|calendar|banking) )?(?P<unit>years?|yrs?|y|months?|mos?|mths?|days?)\b"
        r"(?:,? (?:and )?(?P<more>\d\d?) months\b(?! \w))?",
        re.IGNORECASE,
    )


def _length(match: re.Match[str]) -> Quantity:
    unit, factor = _LENGTHS[match["unit"][0].lower()]
    last = _count(match["digits"] or match["spelled"]) * factor + int(match["more"] or 0)
    number, upto = (_count(match["low"]) * factor, last) if match["low"] else (last, None)
    return Quantity(match[0], *match.span(), Decimal(f"{number.normalize():f}"), unit, upto, Decimal("0.25"))


def _count(words: str) -> Decimal:
    return Decimal(words.replace(",", ".")) if words[0].isdigit() else value_of(words)
