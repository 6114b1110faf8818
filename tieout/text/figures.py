"""The amounts, percentages, multiples and counts in a text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from functools import cache, lru_cache
from typing import Literal

from tieout.text.digits import NUMBER, value_of, writes_decimal_comma
from tieout.text.equations import EQUALS, Equation, Side, parse_equations, with_plain_operators
from tieout.text.non_figures import is_name, without_names
from tieout.text.vocabulary import LETTER, any_of, cue, meanings

Kind = Literal["amount", "percent", "points", "multiple", "time"]

_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(NUMBER)
_WIDE = Context(prec=99)
_EAST = "百백千천万萬만亿億억兆조"
_SPACE = r"(?:[ \t\u00a0\u202f\u2009]{0,4}|[ \t]?\r?\n[ \t]{0,8})"
_UNITS: dict[str, tuple[Kind, int]] = {
    "percent": ("percent", 0),
    "points": ("points", 0),
    "basis_points": ("points", -2),
    "multiple": ("multiple", 0),
    "cents": ("amount", -2),
}


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    start: int
    end: int
    digits: Decimal
    """As written, without sign or scale."""
    power: int = 0
    kind: Kind = "amount"
    currency: str = ""
    sign: int = 0
    """1 or -1 where a sign is written."""
    bracketed: bool = False
    """In parentheses, which mark a loss or an aside."""
    upto: "Figure | None" = None
    """The other end of a range."""

    @property
    def words(self) -> str:
        return " ".join(self.text.split())

    @property
    def size(self) -> Decimal:
        return self.digits.scaleb(self.power)

    @property
    def value(self) -> Decimal:
        return -self.size if self.sign < 0 else self.size

    @property
    def step(self) -> Decimal:
        """What one in the last written digit is worth."""
        return Decimal(1).scaleb(int(self.digits.as_tuple().exponent) + self.power)

    @property
    def bare(self) -> bool:
        return self.kind == "amount" and not self.currency and not self.power


def figures_in(text: str, decimal_comma: bool | None = None) -> list[Figure]:
    """The figures of a text, in order. Dates, names and references that hold digits are left out."""
    if not _DIGIT.search(text) and not _is_spelled(text):
        return []
    return list(
        _figures(text, decimal_comma) if len(text) < 2000 else _figures.__wrapped__(text, decimal_comma)
    )


@lru_cache(maxsize=4096)
def _figures(text: str, decimal_comma: bool | None) -> list[Figure]:
    comma = writes_decimal_comma(text) if decimal_comma is None else decimal_comma
    readable = without_names(text)
    found = [figure for figure in _paired(readable, _scan(readable, comma)) if not is_name(readable, figure)]
    if sides := [side for equation in equations_in(text, comma) for side in equation]:
        ends = [side.end for side in sides]
        found = [each for each in found if not _is_inside(each, sides, ends)]
        found = sorted(
            [*found, *(each for side in sides for each in side.figures)], key=lambda each: each.start
        )
    return [replace(figure, text=text[figure.start : figure.end]) for figure in found]


def equations_in(text: str, decimal_comma: bool) -> list[Equation]:
    """The arithmetic that a text writes out. In it a dash subtracts, and the 2 of a mean is no figure."""
    if not EQUALS.search(text):
        return []
    readable = with_plain_operators(without_names(text))
    numbers = [_timed(readable, each) for each in _scan(readable, decimal_comma)]
    labels = [each for each in numbers if _is_worded(readable, each) and is_name(readable, each)]
    characters = list(readable)
    for label in labels:
        characters[label.start : label.end] = "\0" * len(label.text)
    operands = [
        replace(each, text=text[each.start : each.end]) for each in numbers if characters[each.start] != "\0"
    ]
    return list(parse_equations("".join(characters), operands))


def _is_worded(text: str, figure: Figure) -> bool:
    """Whether it stands by a word, as a label's year does. Between operators, "2019" is a number."""
    before, after = (
        text[max(0, figure.start - 2) : figure.start].rstrip(),
        text[figure.end : figure.end + 2].lstrip(),
    )
    return before[-1:].isalpha() or after[:1].isalpha() or (figure.bracketed and len(figure.text) > 5)


def _is_inside(figure: Figure, sides: list[Side], ends: list[int]) -> bool:
    at = bisect_right(ends, figure.start)
    return at < len(sides) and sides[at].start < figure.end


def _is_spelled(text: str) -> bool:
    return any(word in text for word in ("illion", "thousand", "cent")) and bool(_spelled().search(text))


@cache
def _spelled() -> re.Pattern[str]:
    numeral = any_of(meanings("figures", "numerals"))
    return re.compile(
        rf"{numeral}(?:-{numeral})?(?=\s(?:thousand|[mb]illion|trillion|per\s?cent)\b)", re.IGNORECASE
    )


@cache
def _grammar() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """Patterns for a number, what may come before it, and what may come after."""
    scales = meanings("figures", "scales")
    money, unit = any_of(meanings("figures", "currencies")), any_of(meanings("figures", "units"))
    scale = any_of(word for word in scales if "000" not in word)
    minus = rf"(?<![{LETTER}\d%)\-–])[-−–+＋]"
    before = rf"(?P<sign>{minus}|[−△▽])?(?P<open>\()?(?:(?P<money>{money}){_SPACE}(?P<inner>\(\s?)?(?P<late>[-−+])?)?\Z"
    after = (
        rf"(?P<close>\s?\))?(?:(?:-(?=[mbt]\w+ion)|{_SPACE})(?P<scale>{scale}|(?:m|md|mds|k)(?=€|eur|usd))(?![&/]\w\b|[기큼정달]))?"
        rf"(?:{_SPACE}(?:(?P<unit>{unit})(?![당정분럴치])|(?:de\s|di\s|d['’]|of\s|-)?(?P<money>{money})(?!\s?\(?\d)))?(?P<shut>\s?\))?"
    )
    number = re.compile(rf"{NUMBER}|(?=[otfsenOTFSEN])(?P<spelled>{_spelled().pattern})", re.IGNORECASE)
    return number, re.compile(before, re.IGNORECASE), re.compile(after, re.IGNORECASE)


def _scan(text: str, comma: bool) -> Iterator[Figure]:
    number, at = _grammar()[0] if _is_spelled(text) else _NUMBER, 0
    while match := number.search(text, at):
        figure = _read(text, match, at, comma)
        at = max(match.end(), figure.end if figure else 0)
        if figure:
            yield figure


def _read(text: str, number: re.Match[str], floor: int, comma: bool) -> Figure | None:
    _, opening, closing = _grammar()
    before = opening.search(text, max(floor, number.start() - 10), number.start())
    after = closing.match(text, number.end())
    # Chinese and Korean never write a decimal comma.
    comma = comma and not text[number.end() : number.end() + 2].strip().startswith(tuple(_EAST))
    digits = _numeral(number[0]) if number.lastgroup else value_of(number[0], comma)
    if digits is None or not before or not after:
        return None
    opened = bool(before["open"] or before["inner"])
    if after["close"] and not opened:
        after = closing.match(text[: number.end()], number.end()) or after
    bracketed = opened and bool(after["close"] or after["shut"])
    kind, shift = _UNITS.get(_meaning("units", after["unit"]), ("amount", 0))
    start = before.end("open") if before["open"] and not bracketed else before.start()
    end = after.start("shut") if after["shut"] and (after["close"] or not opened) else after.end()
    sign = (start == before.start() and before["sign"]) or before["late"]
    return Figure(
        text[start:end],
        start,
        end,
        digits,
        power=int(_meaning("scales", after["scale"]) or 0) + shift,
        kind=kind,
        currency=_currency(before["money"], after["money"]) or ("$" if kind == "amount" and shift else ""),
        sign=0 if not sign else 1 if sign in "+＋" else -1,
        bracketed=bracketed,
    )


def _meaning(table: str, words: str | None) -> str:
    return meanings("figures", table).get(" ".join((words or "").lower().split()), "")


def _currency(before: str | None, after: str | None) -> str:
    first, second = _meaning("currencies", before), _meaning("currencies", after)
    return second if len(second) > len(first) else first


def _numeral(words: str) -> Decimal:
    return Decimal(sum(int(_meaning("numerals", word) or 0) for word in words.split("-")))


def _paired(text: str, figures: Iterator[Figure]) -> list[Figure]:
    """Join what is one figure ("3조 5000억", "$20–25B"), and share a scale that is written once."""
    found: list[Figure] = []
    for figure in figures:
        if found and figure.start - found[-1].end < 8:
            found[-1:] = _joined(text, found[-1], figure)
        else:
            found.append(figure)
    return [_timed(text, figure) for figure in found]


def _joined(text: str, first: Figure, second: Figure) -> list[Figure]:
    between = text[first.end : second.start]
    if first.upto:
        return [first, second]
    if not between.strip() and first.text[-1] in _EAST and 0 < second.size < Decimal(1).scaleb(first.power):
        return [_compound(text, first, second)]
    low = _sharing(first, second)
    if low and cue("figures", "through", r"\s?{}\s?").fullmatch(between) and low.value < second.size:
        high = replace(second, currency=second.currency or low.currency)
        return [replace(low, text=text[low.start : high.end], end=high.end, upto=high)]
    if low and cue("figures", "pairing", r"\s{}\s").fullmatch(between) and not is_name(text, first):
        alike = low.size < 10 * second.size and second.size < 10 * low.size
        return [low if alike and (first.bare or first.currency == second.currency) else first, second]
    return [first, second]


def _compound(text: str, first: Figure, second: Figure) -> Figure:
    total = (first.size + second.size).scaleb(-second.power).quantize(second.digits, context=_WIDE)
    return replace(
        first,
        text=text[first.start : second.end],
        end=second.end,
        digits=total,
        power=second.power,
        currency=first.currency or second.currency,
    )


def _sharing(first: Figure, second: Figure) -> Figure | None:
    """The first of two numbers with what only the second spells out, or None if they differ in kind."""
    if first.currency and second.currency and first.currency != second.currency:
        return None
    if (first.kind != second.kind and not first.bare) or (first.currency and second.kind != "amount"):
        return None
    power = first.power or second.power
    return replace(first, kind=second.kind, power=power, currency=first.currency or second.currency)


def _timed(text: str, figure: Figure) -> Figure:
    length = cue("figures", "times", r"\+?[\s-]?{}").match(text, figure.end) if figure.bare else None
    if not length:
        return figure
    upto = figure.upto and replace(figure.upto, kind="time")
    return replace(figure, text=text[figure.start : length.end()], end=length.end(), kind="time", upto=upto)
