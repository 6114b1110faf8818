"""The number that a quote points at, parsed from its passage with the sign, scale and currency that it has there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.evidence.proofs.quantity import MAYBE_MONEY, MONEY, NO_MONEY, Quantity
from tieout.evidence.proofs.records import ProofError
from tieout.text.dates import period_marks
from tieout.text.digits import NUMBER
from tieout.text.figures import Figure, figures_in
from tieout.text.markup import plain
from tieout.text.passages.passage import Passage
from tieout.text.periods import Period
from tieout.text.units import NO_UNIT, Unit, unit_in
from tieout.text.vocabulary import any_of, listed, meanings

_FOLDED = str.maketrans(dict.fromkeys("−–—‑", "-") | dict.fromkeys("|*_`\\\u200b", "") | {"’": "'"})
_DIGITS = re.compile(NUMBER)
_WORD = re.compile(r" [^\W\d]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NIL = re.compile(r"[$€£¥]?\s?[-–—]{1,2}\s?%?")


@dataclass(frozen=True, slots=True)
class Number:
    """A figure, or one end of a range, where it stands."""

    figure: Figure
    unit: Unit = NO_UNIT
    """What its row, column and caption say of a bare number."""
    sign: int | None = 0
    """0 where none is written. None in brackets that may mark a loss or an aside."""
    scaled: bool = True
    """Whether `unit` gives its scale, and not the proof against the passage."""
    counts: bool = False
    """Whether it is a whole number before a word, as in "18 stores"."""

    @property
    def in_full(self) -> Figure:
        """The figure as it would be written with no table around it."""
        figure, unit = self.figure, self.unit
        if figure.bare and unit.percent:
            return replace(figure, kind="percent")
        if figure.kind != "amount":
            return figure
        return replace(figure, power=figure.power or unit.power, currency=figure.currency or unit.currency)

    @property
    def quantity(self) -> Quantity:
        figure = self.in_full
        negative = self.sign == -1 or (self.sign is None and self.figure.bare)
        value = -figure.size if negative else figure.size
        if figure.kind in ("percent", "points"):
            return Quantity(value / 100, "percent", money=NO_MONEY)
        if figure.kind != "amount":
            return Quantity(value, "ratio" if figure.kind == "multiple" else "number", money=NO_MONEY)
        return Quantity(value, "number", figure.currency, MONEY if self.figure.currency else MAYBE_MONEY)

    def __str__(self) -> str:
        if self.figure.bare and self.unit.percent:
            return f"{self.figure.words} (%)"
        if self.figure.kind != "amount" or self.figure.power:
            return self.figure.words
        note = self.unit.words if self.scaled else "read without its table's scale"
        return f"{self.figure.words} ({note})" if note else self.figure.words


class _Placed(NamedTuple):
    start: int
    end: int
    """Of its digits, in the passage's squeezed words."""
    number: Number


def read_number(
    passage: Passage, quote: str, scale: int | None = None, *, decimal_comma: bool = False, caption: str = ""
) -> Number:
    """The one figure that the quote holds. Raises ProofError if it holds none, a part of one, or several."""
    numbers = read_numbers(passage, quote, scale, decimal_comma=decimal_comma, caption=caption)[0]
    if len(numbers) > 1:
        raise ProofError(f'The quote "{quote}" holds more than one figure.')
    return numbers[0]


def read_numbers(
    passage: Passage, quote: str, scale: int | None = None, *, decimal_comma: bool = False, caption: str = ""
) -> list[list[Number]]:
    """For each place where the quote stands, the best fit first: its figure, or the two ends of its range.

    `caption` is the text of another passage, which may name the scale of a table that has none.
    """
    words, placed = _numbers_in(passage, decimal_comma)
    wanted = squeezed(quote)
    if not wanted or wanted not in words:
        raise ProofError(f'{passage.id} does not have the words "{quote}".')
    found = []
    for match in re.finditer(f"(?={re.escape(wanted)})", words):
        start, end = match.start(), match.start() + len(wanted)
        touched = [each for each in placed if each.start < end and start < each.end]
        if 0 < len(touched) < 3 and start <= touched[0].start and touched[-1].end <= end:
            found.append([each.number for each in touched])
    # "12 | 5" must not be quoted as "125".
    found = [each for each in found if len(each) == 1 or len(_DIGITS.findall(quote)) > 1]
    if not found:
        raise ProofError(f'"{quote}" is not one whole figure of {passage.id}.')
    found.sort(key=lambda numbers: squeezed(numbers[0].figure.text) != wanted)
    return [[_rescaled(number, scale, passage, caption) for number in numbers] for numbers in found]


def numbers_of(passage: Passage, decimal_comma: bool = False) -> list[Number]:
    """All that a quote of this passage could point at."""
    return [each.number for each in _numbers_in(passage, decimal_comma)[1]]


def read_date(passage: Passage, quote: str) -> Quantity | None:
    """The day, month or year that the quote is, if the passage or its column headers have it."""
    for words in (*(passage.cells or [passage.quote]), *passage.headers):
        for mark in period_marks(words):
            if squeezed(words[mark.start : mark.end]) == squeezed(quote):
                return _as_date(mark.period)
    return None


def _as_date(period: Period) -> Quantity | None:
    year = period.end_year or period.year
    if not year or period.quarter or period.half:
        return None
    if not period.month:
        return Quantity(Decimal(year), "year", money=NO_MONEY)
    if not period.day:
        return Quantity(Decimal(12 * year + period.month), "month", money=NO_MONEY)
    try:
        return Quantity(Decimal(date(year, period.month, period.day).toordinal()), "day", money=NO_MONEY)
    except ValueError:
        return None


def squeezed(text: str) -> str:
    """Without the spaces and marks in which two copies of the same words may differ."""
    return "".join(text.translate(_FOLDED).split())


def ends_of(figure: Figure, unit: Unit, *, is_cell: bool) -> list[Number]:
    """A figure as one number, or a range as two. `is_cell` says that it opens a cell of a table."""
    sign: int | None = figure.sign
    if figure.bracketed and not sign:
        sign = -1 if is_cell or not (figure.text.startswith("(") and figure.text.endswith(")")) else None
    if not figure.upto:
        return [Number(figure, unit, sign)]
    low = _DIGITS.search(figure.text)
    text = figure.text[: low.end()] if low else figure.text
    return [
        Number(replace(figure, text=text, upto=None), unit, sign),
        Number(figure.upto, unit, figure.upto.sign),
    ]


def is_assigned(text: str, figure: Figure) -> bool:
    """Whether it follows a colon or an equals sign, where brackets are no aside, just as in a cell."""
    return text[max(0, figure.start - 9) : figure.start].rstrip().endswith((":", "="))


def unit_of(passage: Passage, column: int | None = None) -> Unit:
    """What a bare number of the passage is in. Its row's label and its column's header come before the caption."""
    near = [passage.cells[0], *passage.headers[column : column + 1]] if column else []
    units = [unit_in(words) for words in (*near, passage.unit)]
    if any(unit.percent for unit in units):
        return Unit("%", percent=True)
    scaled = next((unit for unit in units if unit.power), NO_UNIT)
    currency = next((unit.currency for unit in units if unit.currency), "")
    return Unit(scaled.words, scaled.power, currency)


@lru_cache(maxsize=1024)
def _numbers_in(passage: Passage, decimal_comma: bool) -> tuple[str, list[_Placed]]:
    words, placed = "", []
    for column, cell in enumerate(passage.cells or [passage.quote]):
        # A row's label is under no caption: the 5 of "5 largest customers" is not in millions.
        unit = NO_UNIT if len(passage.cells) > 1 and not column else unit_of(passage, column)
        figures = list(_figures(cell, decimal_comma, is_cell=bool(column)))
        if _only_looks_like_a_year(passage, column):
            figures = [Figure(cell, 0, len(cell), Decimal(cell))]
        for figure in figures:
            is_cell = (bool(column) and not figure.start) or is_assigned(cell, figure)
            for number in ends_of(figure, unit, is_cell=is_cell):
                digits = list(_DIGITS.finditer(number.figure.text))
                first, last = (
                    (digits[0].start(), digits[-1].end()) if digits else (0, len(number.figure.text))
                )
                start, end = (
                    len(words) + len(squeezed(cell[: number.figure.start + at])) for at in (first, last)
                )
                counts = figure.bare and figure.step >= 1 and bool(_WORD.match(cell, figure.end))
                placed.append(_Placed(start, end, replace(number, counts=counts)))
        words += squeezed(cell)
    return words, placed


def _only_looks_like_a_year(row: Passage, column: int) -> bool:
    """As the 1950 of "Sales | 1950 | 1800", under a header that is itself a period."""
    if not 0 < column < len(row.headers) or not _YEAR.fullmatch(row.cells[column]):
        return False
    return bool(period_marks(row.headers[column])) and any(map(figures_in, row.cells[1:]))


def _figures(words: str, decimal_comma: bool, *, is_cell: bool) -> Iterator[Figure]:
    """A text's figures, and what a source may also state a number by: "five-year", "three", a dash for nil."""
    if is_cell and _NIL.fullmatch(words):
        yield Figure(words, 0, len(words), Decimal(0))
        return
    figures = figures_in(words, decimal_comma)
    yield from figures
    for match in _counts().finditer(words):
        if not any(figure.start < match.end() and match.start() < figure.end for figure in figures):
            parts = (match["count"] or match["word"]).lower().split("-")
            count = sum(int(meanings("figures", "numerals").get(part, part)) for part in parts)
            kind = "time" if match["time"] else "amount"
            yield Figure(match[0], *match.span(), Decimal(count), kind=kind)  # type: ignore[arg-type]


@cache
def _counts() -> re.Pattern[str]:
    numeral, time = any_of(meanings("figures", "numerals")), any_of(listed("figures", "times"))
    return re.compile(
        rf"(?:(?<![\w.,])(?P<count>\d{{1,3}})(?=-{time})|(?P<word>{numeral}(?:-{numeral})?))(?:[ -](?P<time>{time}))?",
        re.IGNORECASE,
    )


def _rescaled(number: Number, scale: int | None, passage: Passage, caption: str) -> Number:
    """A scale that is written beside the digits always holds."""
    figure, unit = number.figure, number.unit
    if scale is None or figure.power or figure.kind != "amount" or scale == 10**unit.power:
        return number
    if scale == 1:
        return replace(number, unit=unit._replace(power=0), scaled=False)
    around = (
        passage.lead,
        passage.group,
        passage.unit,
        *passage.headings,
        *passage.headers,
        *passage.cells[:1],
    )
    for words in (*around, "" if unit.power else caption):
        for named in _scales_named(plain(words)):
            if 10**named.power == scale:
                return replace(number, unit=named._replace(currency=named.currency or unit.currency))
    raise ProofError(f"No caption of {passage.id} names a scale of {scale:,}.")


def _scales_named(words: str) -> Iterator[Unit]:
    # Text from a PDF loses spaces: "(inthousands)".
    words = re.sub(r"(?i)\bin(?=[a-z])", "in ", words)
    if (unit := unit_in(words)).power:
        yield unit
    figures = figures_in(words)
    for match in _scale_word().finditer(words):
        # The "billion" of "$5 billion" belongs to that figure alone.
        if not any(figure.start <= match.start() < figure.end for figure in figures):
            power = meanings("figures", "scales")[" ".join(match[0].lower().split())]
            yield Unit(f"in {match[0]}", int(power))


@cache
def _scale_word() -> re.Pattern[str]:
    return re.compile(any_of(word for word in meanings("figures", "scales") if len(word) > 4), re.IGNORECASE)
