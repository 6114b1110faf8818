"""XLSX: each visible sheet under its name, with its cells as they are displayed."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from tieout.documents.blocks import Block, Cell, Paragraph, Row
from tieout.documents.cells import CellTexts
from tieout.documents.formats import refusing_damage, unread
from tieout.documents.limits import refuse_past_cells
from tieout.documents.markdown import to_markdown
from tieout.documents.reading import Reading
from tieout.documents.sheet_xml import Survey, survey
from tieout.documents.sheets import sheet_blocks
from tieout.documents.text import tidy

# No digits: the formula's own would be taken for the cell's value.
_UNCALCULATED = "[formula with no stored value]"


def read(data: bytes, reading: Reading) -> str:
    blocks: list[Block] = []
    for title, rows, units in sheets(data, reading):
        blocks += [Paragraph(tidy(title), level=1), *map(Paragraph, units)]
        blocks += sheet_blocks(list(_with_gaps(rows)))
    return to_markdown(blocks)


def sheets(data: bytes, reading: Reading) -> list[tuple[str, dict[int, Row], list[str]]]:
    """Each visible sheet that holds anything: its title, its rows by number, and the units in its margins."""
    found, total = [], 0
    # openpyxl lets through whatever a broken part raises, and warns of each feature that it would lose on saving.
    with (
        refusing_damage(reading.name, Exception),
        warnings.catch_warnings(action="ignore"),
        closing(_open(data, values=True)) as book,
    ):
        if not book.worksheets:
            raise unread(reading.name, "a Strict Open XML workbook, or one with charts alone")
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in visible:
            layout = survey(sheet)
            refuse_past_cells(total := total + layout.values, reading.name)
            missing = _formulas(data, sheet.title, reading.name) if layout.lacks_values else set()
            rows = _merged(_rows(sheet, layout, missing, reading), layout.merged)
            if shown := _without_hidden(rows, layout, sheet.title, reading):
                found.append((sheet.title, shown, layout.units))
    if hidden := len(book.worksheets) - len(visible):
        reading.warn(f"hidden sheets are left out ({hidden}).")
    return found


def _open(data: bytes, *, values: bool) -> Any:
    return load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False, rich_text=True)


def _cells(sheet: Any, name: str) -> Iterator[Any]:
    # Some programs declare a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    seen = 0
    for row in sheet.iter_rows():
        refuse_past_cells((seen := seen + len(row) + 1) // 20, name)
        yield from (cell for cell in row if hasattr(cell, "row"))


def _formulas(data: bytes, title: str, name: str) -> set[tuple[int, int]]:
    with closing(_open(data, values=False)) as book:
        return {(cell.row, cell.column) for cell in _cells(book[title], name) if cell.data_type == "f"}


def _rows(sheet: Any, layout: Survey, formulas: set[tuple[int, int]], reading: Reading) -> dict[int, Row]:
    rows: dict[int, Row] = {}
    texts, unvalued = CellTexts(sheet, layout, reading), []
    for cell in _cells(sheet, reading.name):
        text = "" if cell.value is None else texts.of(cell)
        # A formula whose result is empty text has the type "str".
        if cell.value is None and cell.data_type == "n" and (cell.row, cell.column) in formulas:
            text = _UNCALCULATED
            unvalued.append(cell.coordinate)
        if text:
            rows.setdefault(cell.row, []).append(Cell(text, cell.column - 1, cell.column, bool(cell.font.b)))
    if unvalued:
        where = f"{len(unvalued)} on sheet {sheet.title!r}, from {unvalued[0]}"
        reading.warn(f"formulas have no stored value ({where}). Open it in Excel and save it.")
    return rows


def _merged(rows: dict[int, Row], ranges: list[str]) -> dict[int, Row]:
    """Each merged cell, over its whole range."""
    for merged in ranges:
        left, top, right, bottom = (bound or 0 for bound in range_boundaries(merged))
        first = next((cell for cell in rows.get(top, []) if cell.start == left - 1), None)
        for number in range(top, min(bottom, top + 1000) + 1):
            if first and number in rows:
                others = [cell for cell in rows[number] if not left - 1 <= cell.start < right]
                rows[number] = sorted([*others, first._replace(end=right)], key=lambda cell: cell.start)
    return rows


def _without_hidden(rows: dict[int, Row], layout: Survey, title: str, reading: Reading) -> dict[int, Row]:
    """A hidden row stays as an empty one, so that it parts no table."""

    def is_shown(number: int, cell: Cell) -> bool:
        columns = range(cell.start + 1, cell.end + 1)
        return number not in layout.hidden_rows and not layout.hidden_columns.issuperset(columns)

    shown = {number: [cell for cell in row if is_shown(number, cell)] for number, row in rows.items()}
    if left_out := sum(map(len, rows.values())) - sum(map(len, shown.values())):
        reading.warn(f"on sheet {title!r}, hidden rows and columns are left out (cells: {left_out}).")
    return shown if any(shown.values()) else {}


def _with_gaps(rows: dict[int, Row]) -> Iterator[Row]:
    """The rows in order, and an empty one for each gap."""
    for number in sorted(rows):
        if number - 1 not in rows:
            yield []
        if rows[number]:
            yield rows[number]
