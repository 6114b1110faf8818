"""The numbers in a rule, each in the unit of the deal's terms, and the way they are shown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from tieout.evidence import Figure, figures_in
from tieout.evidence.mentions.values import same_currency
from tieout.evidence.text.units import unit_in
from tieout.evidence.vocabulary import any_of, meanings

# From the worst up, so that a floor on a rating is a minimum like any other.
RATINGS = "CCC- CCC CCC+ B- B B+ BB- BB BB+ BBB- BBB BBB+ A- A A+ AA- AA AA+ AAA".split()  # noqa: SIM905
_MOODYS = "Caa3 Caa2 Caa1 B3 B2 B1 Ba3 Ba2 Ba1 Baa3 Baa2 Baa1 A3 A2 A1 Aa3 Aa2 Aa1 Aaa".split()  # noqa: SIM905
_RATING = re.compile(
    r"(?<![\w/-])(?:(?:Caa|Baa|Ba|Aa|B|A)[123]|Aaa"
    r"|(?:CCC|BBB?|AAA?)[-+−–]?|[AB][-+−–]|[AB](?= or | and |\W*$))(?!\w)"
)
_RATED = re.compile(r"\brat(?:ed|ings?)\b", re.IGNORECASE)
_TO_ONE = re.compile(
    r"(?<=\d)(?: ?: ?| to )(?:1(?:[.,]0+)?|one\b)(?![.,]?\d| ?(?:%|year|month|[mb]illion))x?"
)
_TWICE = re.compile(r"(?:(?<=least )|(?<=than )|(?<=exceed ))twice\b(?! (?:a|per|each|yearly|annually)\b)")
_MONEY = r"(?:[A-Z]{0,3} ?[$€£]? ?)"
_RANGE = re.compile(
    rf"(?:\b[Bb]etween ({_MONEY}\d[\d.,]* ?[\w%]*) and"
    rf"|(?:\bfrom )?({_MONEY}\d[\d.,]*(?: ?(?!up\b)[\w%]+)?) to) (?={_MONEY}\d)"
)
_SHORT = re.compile(r"\+?[ -]?(?:working |business |calendar |banking )?(day|hour|week)s?\b", re.IGNORECASE)
_HEADED = re.compile(r"\b(years?|yrs|months?|bps|basis points)\b|\((x|times)\)|%|per ?cent", re.IGNORECASE)
_PER_UNIT = {"y": ("months", 12, 1), "m": ("months", 1, 1), "q": ("months", 3, 1), "w": ("days", 7, 1)}
_PER_UNIT |= {"d": ("days", 1, 1), "h": ("days", 1, 24), "b": ("%", 1, 10_000), "%": ("%", 1, 100)}
_PER_UNIT["p"] = _PER_UNIT["%"]
_SIGNS = {"$": "$", "USD": "$", "EUR": "€", "GBP": "£", "money": ""}
# A bare number of this size is an amount as it stands, not one in thousands or millions.
LEAST_UNSCALED = 10_000
_NOT_MONEY = ("", "%", "x", "months", "days", "rating", "score")


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    number: Decimal
    unit: str
    """As a term's; or `days`, `rating`, `money` where no currency is named, or blank."""
    upto: Decimal | None = None

    @property
    def is_money(self) -> bool:
        return is_money(self.unit)

    def scaled(self, unit: str, times: int, over: int = 1) -> "Quantity":
        upto = self.upto and self.upto * times / over
        return replace(self, unit=unit, number=self.number * times / over, upto=upto)


def in_digits(text: str) -> str:
    """ "Ten (10) years", "4 to 1" and "between 3 and 5", in the one form each that the tie-out reads."""
    doubled, spelled = _spelled()
    text = spelled.sub(_digits, doubled.sub(r"\1", _TWICE.sub("2x", text)))
    return _RANGE.sub(lambda match: f"{match[1] or match[2]}–", _TO_ONE.sub("x", text))


def quantities_in(text: str, heading: str = "", decimal_comma: bool | None = None) -> list[Quantity]:
    """`text` is `in_digits` already. `heading` may give its bare numbers a unit, as a column's does."""
    ratings = list(ratings_in(text)) if _RATED.search(f"{heading} {text}") else []
    figures = figures_in(text, decimal_comma)
    numbers = [_quantity(text, figure, heading) for figure in figures]
    apart = [each for each in numbers if not any(r.start <= each.start < r.end for r in ratings)]
    return sorted(apart + ratings, key=lambda each: each.start)


def ratings_in(text: str) -> Iterator[Quantity]:
    for match in _RATING.finditer(text.replace("/", " ")):
        symbol = re.sub("[−–]", "-", match[0])
        scale = RATINGS if symbol in RATINGS else _MOODYS
        if symbol in scale:
            yield Quantity(*match.span(), Decimal(scale.index(symbol)), "rating")


def is_money(unit: str) -> bool:
    return unit not in _NOT_MONEY


def comparable(first: str, second: str) -> bool:
    """Whether numbers in these two units can be set against each other. An amount with no currency takes any."""
    if not (is_money(first or "money") and is_money(second or "money")):
        return first == second or {first, second} == {"score", ""}
    return bool({first, second} & {"money", ""}) or (
        same_currency(first, second) and same_currency(second, first)
    )


def show(number: Decimal, unit: str, places: int | None = None) -> str:
    """In full, or rounded to `places`."""
    if unit == "rating":
        return RATINGS[int(number)]
    if unit == "%":
        return f"{_plain(number * 100, places)}%"
    if unit == "x":
        return f"{_plain(number, places if places or number != round(number, 2) else 2)}x"
    if unit == "months":
        in_years = number and not number % (6 if abs(number) > 60 else 12)
        count, word = (number / 12, "year") if in_years else (number, "month")
        return f"{_plain(round(count, 1))} {word}{'s' * (count != 1)}"
    if not is_money(unit):
        return f"{_plain(number, places)} {unit * (unit == 'days')}".strip()
    size = abs(round(number))
    in_millions = size >= 10**6 and not size % 10**4
    digits = f"{_plain(Decimal(size) / 10**6)} million" if in_millions else f"{size:,}"
    return "-" * (number < 0) + _SIGNS.get(unit, f"{unit} ") + digits


def _plain(number: Decimal, places: int | None = None) -> str:
    return f"{number.normalize():,f}" if places is None else f"{number:,.{places}f}"


def _quantity(text: str, figure: Figure, heading: str) -> Quantity:
    upto = figure.upto.value if figure.upto else None
    read = Quantity(figure.start, figure.end, figure.value, "", upto)
    if figure.kind in ("percent", "points"):
        return read.scaled("%", 1, 100)
    if figure.kind == "multiple":
        return replace(read, unit="x")
    if figure.kind == "time":
        word = re.search(r"year|yr|mo|quarter|w(?:ee)?k|day|hour", figure.text.lower())
        return read.scaled(*_PER_UNIT[word[0][0]]) if word else read
    if short := figure.bare and _SHORT.match(text, figure.end):
        return replace(read, end=short.end()).scaled(*_PER_UNIT[short[1][0].lower()])
    return _under(heading, read, figure)


def _under(heading: str, read: Quantity, figure: Figure) -> Quantity:
    declared = unit_in(heading)
    if not figure.bare or declared.power or declared.currency:
        scale = 1 if figure.power or figure.size >= LEAST_UNSCALED else 10**declared.power
        return read.scaled(figure.currency or declared.currency or "money", scale)
    if not (word := _HEADED.search(heading)):
        return read
    return replace(read, unit="x") if word[2] else read.scaled(*_PER_UNIT[word[0][0].lower()])


@cache
def _spelled() -> tuple[re.Pattern[str], re.Pattern[str]]:
    numeral = any_of(meanings("figures", "numerals"))
    word = (
        rf"(?:{numeral}|hundred|thousand|[mb]illion|and|half|a|point|per ?cent|dollars|euros?|pounds|times)"
    )
    number = rf"(?P<hundreds>{numeral} hundred(?: and)? ?)?(?P<whole>{numeral}(?:[- ]{numeral})?)?"
    unit = r"[ -](?:years?|months?|days?|times|per ?cent|basis points|[mb]illion|to (?:one|1))\b"
    return (
        re.compile(rf"{numeral}(?:[ -]{word})* \(([^()a-z]{{0,4}}\d[^()]{{0,18}})\)", re.IGNORECASE),
        re.compile(
            rf"(?={numeral}){number}(?P<half> and (?:a|one)[ -]half)?(?=(?: (?:and|to) {numeral})?{unit})",
            re.IGNORECASE,
        ),
    )


def _digits(match: re.Match[str]) -> str:
    def total(words: str | None) -> int:
        numerals = meanings("figures", "numerals")
        return sum(int(numerals.get(word, 0)) for word in re.split("[- ]", (words or "").lower()))

    number = 100 * total(match["hundreds"]) + total(match["whole"])
    return f"{number}{'.5' * bool(match['half'])}"
