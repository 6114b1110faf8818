"""A table's cells, each with the label and the period that its row and its header give it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.credit.deal.glossary import YEAR, folded, labelled
from tieout.evidence import Passage
from tieout.text.figures import figures_in
from tieout.text.units import unit_in

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    rf"(?:\d\d?[./]\d\d?[./](?:20)?\d\d|20\d\d-\d\d-\d\d|(?:\d\d?[ -])?{_MONTH}[ -](?:\d\d?, )?(?:20)?\d\d)"
)
_TRAILING = re.compile(rf"(?i)(?:LTM|TTM|T-?12)(?: (?:{DATE}|20\d\d))?")
_YEAR_END = re.compile(rf"(?i)(?:FYE?|YE|year (?:ended|to)) (?:{DATE}|20\d\d)")
_PRO_FORMA = re.compile(r"(?i)pro[ -]?forma")
# Columns that cannot be a later year's actuals, so that leaving them unread casts no doubt on the rest.
_BESIDE = re.compile(
    r"(?i)\d[EFBP]\b|forecast|budget|\bplan\b|project|stabili[sz]ed|covenant|policy|limit|stress|downside"
    r"|\b[QH][1-4]\b|\bYTD\b|^notes?$|%|change|growth|variance"
)
_AS_IT_STANDS = ("in place", "day 1")
_PLAIN = (
    "",
    "amount",
    "value",
    "detail",
    "details",
    "description",
    "proposal",
    "proposed",
    "terms",
    "figure",
)


class Cell(NamedTuple):
    label: str
    """Blank where it is not known what the cell is."""
    words: str
    header: str = ""
    period: str = ""
    in_accounts: bool = False
    doubt: str = ""


def cells_of(row: Passage, is_only_row: bool) -> Iterator[Cell]:
    cells = row.cells
    headers = (*row.headers, *[""] * len(cells))[: len(cells)]
    periods = _periods(headers)
    is_dated = any(periods[1:])
    amounts = [at for at, each in enumerate(headers) if folded(_bare(each)) in ("amount", "commitment")]
    if not is_dated and (filled := _form_line(cells)):
        yield Cell(*filled)
    elif len(cells) == 2 and not is_dated and not _period(cells[0]):
        is_plain = folded(_bare(headers[1])) in (*_PLAIN, *_AS_IT_STANDS) or opens_with_borrower(row)
        label = _totalled(re.sub(r"^\d\d?[.)]? ", "", cells[0]), headers[0])
        yield Cell(label, cells[1], headers[1], doubt=f"its column is headed “{headers[1]}”" * (not is_plain))
    elif len(cells) == 4 and not is_dated and _is_two_lists(headers) and not figures_in(cells[2]):
        yield from (Cell(_totalled(cells[at], headers[at]), cells[at + 1]) for at in (0, 2))
    elif not is_dated and (period := _period(cells[0])):
        for header, cell in zip(headers[1:], cells[1:], strict=True):
            yield Cell(header, cell, header, period, in_accounts=True)
    elif not is_dated and is_only_row and all(map(figures_in, cells)):
        yield from (Cell(header, cell, header) for header, cell in zip(headers, cells, strict=True))
    elif not is_dated and len(amounts) == 1 and amounts[0]:
        [place] = amounts
        label = _totalled(cells[place - 1], headers[place - 1])
        for at in range(1, len(cells)):
            yield Cell(label * (at == place), cells[at], headers[at])
    else:
        yield from _by_period(cells, headers, periods)


def opens_with_borrower(row: Passage) -> bool:
    """A table of terms with no header of its own has its first row taken for one."""
    if len(row.headers) != 2 or folded(row.headers[0]) != "borrower" or not labelled(row.cells[0]):
        return False
    return not labelled(row.headers[1]) and folded(row.headers[1]) not in _PLAIN


def _form_line(cells: tuple[str, ...]) -> tuple[str, str] | None:
    """The label and the value of a form's line, such as "7 | Cost of project | : | Rs 15 lakh"."""
    filled = [each.strip(": ") for each in cells if each.strip(": ")]
    filled = filled[1:] if len(filled) == 3 and filled[0].isdigit() else filled
    return (filled[0], filled[1]) if len(filled) == 2 and ":" in cells else None


def _is_two_lists(headers: tuple[str, ...]) -> bool:
    return headers[1] == headers[3] and folded(_bare(headers[1])) in _PLAIN


def recency(period: str) -> float:
    """For sorting. The last twelve months come after their year, and a figure with no period after all."""
    if not period:
        return 101
    years = re.findall(r"20(\d\d)", period) or re.findall(r"\d\d", re.sub(r"(?i)T-?12", "", period))
    return (int(years[-1]) if years else 100) + 0.5 * bool(_TRAILING.match(period))


def _by_period(cells: tuple[str, ...], headers: tuple[str, ...], periods: list[str]) -> Iterator[Cell]:
    columns = list(zip(cells, headers, periods, strict=True))[1:]
    known = [bool(period) or folded(_bare(header)) in _AS_IT_STANDS for _, header, period in columns]
    others = [each for each, is_known in zip(headers[1:], known, strict=True) if not is_known]
    others = [each for each in others if not _BESIDE.search(each)]
    is_latest = not others or any(map(_TRAILING.match, periods)) or "in place" in map(folded, headers)
    doubt = "" if is_latest else f"a column beside it went unread (“{others[0]}”)"
    for (cell, header, period), is_known in zip(columns, known, strict=True):
        label = " ".join((cells[0], *_PRO_FORMA.findall(header))) * is_known
        yield Cell(label, cell, header, _PRO_FORMA.sub("", period).strip(), True, doubt)


def _periods(headers: tuple[str, ...]) -> list[str]:
    """A bare date may end a part of a year. Several on the same day of the year are year ends."""
    dates = [each for each in map(_bare, headers) if re.fullmatch(DATE, each, re.I)]
    days = {re.sub(r"20\d\d" if re.search(r"20\d\d", each) else r"\d\d$", "", each) for each in dates}
    ends = dates if len(dates) > 1 and len(days) == 1 else []
    return [_bare(each) if _bare(each) in ends else _period(each) for each in headers]


def _period(header: str) -> str:
    words = _bare(header)
    year = _PRO_FORMA.sub("", words).strip()
    return words if not year or any(each.fullmatch(year) for each in (YEAR, _TRAILING, _YEAR_END)) else ""


def _bare(header: str) -> str:
    words = re.sub(r"(?i)\b(?:actual|audited)\b|[()*]", "", header.replace(unit_in(header).words, ""))
    return " ".join(words.split()).strip(",€£$ ")


def _totalled(label: str, header: str) -> str:
    """The "Total" of a column headed "Uses" is the total uses."""
    whole = f"Total {_bare(header)}"
    return whole if folded(label) == "total" and labelled(whole) else label
