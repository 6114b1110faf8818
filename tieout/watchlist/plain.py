"""Watchlists as text, or as a table that a spreadsheet or a broker exported."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tieout.documents.delimited import records, refusing_bad_csv
from tieout.errors import InputError
from tieout.watchlist.entries import Mention
from tieout.watchlist.symbols import has_exchange_code, is_decorated

_SEPARATORS = ",;\t|"
# The best name for the column comes first: beside Symbol, a column named Stock holds the company's name.
_HEADINGS = [
    re.compile(r"((stock|security|trading|instrument) )?(ticker|symbol)s?( ?/? ?(symbol|cusip))?"),
    re.compile(r"(financial )?instrument|(stock )?code|stocks?|watchlist"),
]
_NO_POSITION = re.compile(
    r"((account|grand|sub) ?)?totals?:?|cash (&|and) .*|pending activity|.*\*\*|n/a|[-=_: ]*", re.IGNORECASE
)
# Excel's errors are no comments: a ticker was meant to stand there.
_COMMENT = re.compile(r"(#(?!N/A|[A-Z/0]+[!?])|(^|\s)//).*")
# Word's lists paste with a tab after the mark, which on the second level is the letter o.
_BULLET = re.compile(r"^\s*+(([-–*•·▪\uf0b7\uf0a7]|\d+[.)])\s+|(o|[a-z][.)])\t)")
_SHARE_CLASS = re.compile(r"(BRK|BF) [AB]", re.IGNORECASE)
_RATINGS = {"BUY", "HOLD", "SELL"}
# Lines of more symbols than this are a list that was wrapped, unless a column repeats itself.
_MOST_COLUMNS = 3
_ADD_A_HEADER = (
    "Put one symbol on each line and # before a remark, or head the column of symbols with Ticker."
)


class _Header(NamedTuple):
    line: int
    separator: str
    column: int
    width: int


class _Found(NamedTuple):
    line: int
    text: str


def mentions(text: str, path: Path, locate: Callable[[int, str], str] | None = None) -> Iterator[Mention]:
    """`locate` names the place of a text on a line, where "line 3" would not do."""
    lines = text.split("\n")
    with refusing_bad_csv(str(path)):
        header = _header(lines)
        found = list(_table(lines, header, path) if header else _list(lines, path))
    headings = _headings(found)
    for each in found:
        place = locate(*each) if locate else f"line {each.line}"
        yield Mention(each.text, f"{path}, {place}: ", is_heading=each in headings)


def _headings(found: Sequence[_Found]) -> set[_Found]:
    """Words that are cased unlike the symbols: Tech anywhere, and tech at the top of each group."""
    words = [each for each in found if each.text.isalpha()]
    titles = {each for each in words if each.text.istitle() and len(each.text) > 1}
    filled = {each.line for each in found}
    tops = {each for each in words if each.line - 1 not in filled and each.line + 1 in filled}
    if len(tops) > 1 and {each for each in words if not each.text.isupper()} == tops:
        return tops
    # Word capitalises the start of every line.
    return titles if any(each.text[1:] and each not in titles for each in words) else set()


def has_heading(text: str) -> bool:
    return _header(text.split("\n")) is not None


def _header(lines: Sequence[str]) -> _Header | None:
    """Titles and account details may stand above it."""
    for number, line in enumerate(lines[:50]):
        separator = max(_SEPARATORS, key=line.count)
        cells = [_cell(cell).lower().replace("_", " ").rstrip(":") for cell in _cells(line, separator)]
        for heading in [] if line.lstrip().startswith("# ") else _HEADINGS:
            for column, cell in enumerate(cells):
                if heading.fullmatch(cell):
                    return _Header(number, separator, column, len(list(filter(None, cells))))
    return None


def _table(lines: Sequence[str], header: _Header, path: Path) -> Iterator[_Found]:
    if header.width == 1 and header.column == 0:
        yield from _list([""] * (header.line + 1) + [*lines[header.line + 1 :]], path)
        return
    body = ("" if _COMMENT.match(line.lstrip()) else line for line in lines[header.line + 1 :])
    for number, row in records("\n".join(body), header.separator):
        symbol = _cell(_COMMENT.sub("", row[header.column])) if header.column < len(row) else ""
        # A broker's small print fills one cell of its row.
        is_remark = sum(map(bool, row)) == 1 and len(symbol.split()) > 2 and not is_decorated(symbol)
        if not (is_remark or _NO_POSITION.fullmatch(symbol) or _HEADINGS[0].fullmatch(symbol.lower())):
            yield _Found(header.line + 1 + number, symbol)


def _list(lines: Sequence[str], path: Path) -> Iterator[_Found]:
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(lines, 1):
        bare = _BULLET.sub("", _COMMENT.sub("", line)).strip()
        if bare.lower().strip('"').startswith("sep="):
            continue
        cells = [_cell(part) for part in re.split(f"[{_SEPARATORS}]", bare)]
        cells = [cell for cell in cells if not _NO_POSITION.fullmatch(cell)]
        cells = _words(cells[0]) if len(cells) == 1 else cells
        cells = [cell for cell in cells if cell.upper() not in _RATINGS]
        # "Apple" and "120" would pass for symbols, and be paid for.
        if len(cells) > 1 and not _all_alike(cells):
            raise _unclear(path, number, bare)
        rows[number] = cells
    wide = {number: cells for number, cells in rows.items() if len(cells) > 1}
    if _are_columns(list(wide.values())):
        raise _unclear(path, min(wide), lines[min(wide) - 1].strip())
    return (_Found(number, cell) for number, cells in rows.items() for cell in cells)


def _are_columns(rows: Sequence[list[str]]) -> bool:
    """Beside a ticker may stand its exchange, currency or sector, which would pass for another."""
    if len(rows) < 2:
        return False
    repeats = any(len(set(column)) < len(column) for column in zip(*rows, strict=False))
    return len(set(map(len, rows))) == 1 and (repeats or len(rows[0]) <= _MOST_COLUMNS)


def _unclear(path: Path, number: int, line: str) -> InputError:
    problem = f"{path}, line {number}: it is not clear which part of {line[:40]!r} is a ticker."
    return InputError(problem, _ADD_A_HEADER)


def _words(cell: str) -> list[str]:
    """Symbols may stand side by side. Other words stay together, to be rejected as one."""
    words = cell.split()
    side_by_side = _all_alike(words) and all(len(word) <= 5 or "." in word for word in words)
    is_one = _SHARE_CLASS.fullmatch(cell) or is_decorated(cell) or has_exchange_code(cell)
    return words if side_by_side and not is_one else [cell]


def _all_alike(cells: Sequence[str]) -> bool:
    """No amount and no name among them."""
    is_code = [bool(re.fullmatch(r"[\d.,$%+-]+", cell)) for cell in cells]
    named = any(re.search(r"[A-Z][a-z]{2}|\w\w \w\w", cell) for cell in cells)
    return not named and (all(is_code) or not any(is_code))


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _cell(text: str) -> str:
    """Exports write ="0700" to keep Excel from reading a number."""
    return " ".join(re.sub("[\u200b\ufeff]", "", text).split()).removeprefix("=").strip("\"'“”‘’ ")
