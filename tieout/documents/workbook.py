"""XLSX: each visible sheet under its name, with its cells as they are displayed."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from tieout.documents.blocks import Block, Cell, Paragraph, Row
from tieout.documents.cautions import Cautions
from tieout.documents.cell_colours import Palette
from tieout.documents.formats import damaged, unread
from tieout.documents.limits import refuse_past_cells
from tieout.documents.markdown import to_markdown
from tieout.documents.number_formats import displayed
from tieout.documents.running_headers import declares_unit
from tieout.documents.sheet_xml import Survey, survey
from tieout.documents.sheets import sheet_blocks
from tieout.documents.symbols import in_font
from tieout.documents.text import lines_in_a_cell, raised, tidy
from tieout.documents.visibility import LeftOut, Unseen
from tieout.errors import InputError

# No digits: the formula's own would be taken for the cell's value.
_UNCALCULATED = "[formula with no stored value]"
_SHOWS_NOTHING = ";;;"


class _Sheet(NamedTuple):
    title: str
    rows: dict[int, Row]
    units: list[str]
    """What the printed page's header and footer say of the figures' scale."""


def read(data: bytes, name: str, cautions: Cautions) -> str:
    blocks: list[Block] = []
    for sheet in _read(data, name, cautions):
        blocks += [Paragraph(tidy(sheet.title), level=1), *map(Paragraph, sheet.units)]
        blocks += sheet_blocks(list(_with_gaps(sheet.rows)))
    return to_markdown(blocks)


def sheets(data: bytes, name: str) -> dict[str, dict[int, Row]]:
    """The visible sheets that hold anything, by title, each with its rows by number."""
    return {sheet.title: sheet.rows for sheet in _read(data, name, Cautions(name))}


def _read(data: bytes, name: str, cautions: Cautions) -> list[_Sheet]:
    try:
        # openpyxl warns of each feature that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(data, name, cautions))
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a broken part makes its parsers raise.
        raise damaged(name) from error


def _sheets(data: bytes, name: str, cautions: Cautions) -> Iterator[_Sheet]:
    with closing(_open(data, values=True)) as book:
        if not book.worksheets:
            raise unread(name, "a Strict Open XML workbook, or one with charts alone")
        total, palette, left_out = 0, Palette(book), LeftOut()
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in visible:
            layout = survey(sheet)
            refuse_past_cells(total := total + layout.values, name)
            missing = _formulas(data, sheet.title, name) if layout.lacks_values else set()
            texts = _Texts(layout, palette, left_out, f"sheet {sheet.title!r}")
            rows = _merged(_rows(sheet, texts, missing, name, cautions), layout.merged)
            if shown := _without_hidden(rows, layout, sheet.title, cautions):
                yield _Sheet(sheet.title, shown, texts.units)
        left_out.warn(cautions)
        if hidden := len(book.worksheets) - len(visible):
            cautions.add(f"hidden sheets are left out ({hidden}).")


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


def _rows(
    sheet: Any, texts: "_Texts", formulas: set[tuple[int, int]], name: str, cautions: Cautions
) -> dict[int, Row]:
    rows: dict[int, Row] = {}
    unvalued = []
    for cell in _cells(sheet, name):
        text = "" if cell.value is None else texts.of(cell)
        # A formula whose result is empty text has the type "str".
        if cell.value is None and cell.data_type == "n" and (cell.row, cell.column) in formulas:
            text = _UNCALCULATED
            unvalued.append(cell.coordinate)
        if text:
            rows.setdefault(cell.row, []).append(Cell(text, cell.column - 1, cell.column, bool(cell.font.b)))
    if unvalued:
        where = f"{len(unvalued)} on sheet {sheet.title!r}, from {unvalued[0]}"
        cautions.add(f"formulas have no stored value ({where}). Open it in Excel and save it.")
    return rows


class _Texts:
    """What a sheet's cells show, when they are asked for from the top down."""

    def __init__(self, layout: Survey, palette: Palette, left_out: LeftOut, place: str) -> None:
        self._layout, self._palette, self._left_out, self._place = layout, palette, left_out, place
        self.units = list(dict.fromkeys(filter(declares_unit, map(tidy, layout.margins))))
        self._above = list(self.units)
        self._unit_stated = False

    def of(self, cell: Any) -> str:
        if isinstance(cell.value, CellRichText):
            text = unescape("".join(self._part(part, cell) for part in cell.value))
        elif isinstance(cell.value, str):
            text = self._seen(unescape(cell.value), cell, cell.font)
        else:
            stated = "," in cell.number_format and self._states_unit()
            return tidy(
                self._seen(displayed(cell.value, cell.number_format, unit_stated=stated), cell, cell.font)
            )
        self._above.append(text)
        return lines_in_a_cell(text)

    def _states_unit(self) -> bool:
        self._unit_stated = self._unit_stated or any(map(declares_unit, self._above))
        self._above = []
        return self._unit_stated

    def _part(self, part: Any, cell: Any) -> str:
        """A stretch of a cell's text, which may have a font of its own."""
        if isinstance(part, str):
            return self._seen(part, cell, cell.font)
        text = self._seen(part.text, cell, cell.font if cell.font.strike else part.font)
        return raised(text) if part.font.vertAlign == "superscript" else in_font(text, part.font.rFont or "")

    def _seen(self, text: str, cell: Any, font: Any) -> str:
        if cell.number_format == _SHOWS_NOTHING:
            return self._left_out.unless(Unseen.HIDDEN, text or str(cell.value), self._place)
        return self._left_out.unless(self._palette.hides(cell, font, self._layout), text, self._place)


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


def _without_hidden(rows: dict[int, Row], layout: Survey, title: str, cautions: Cautions) -> dict[int, Row]:
    """A hidden row stays as an empty one, so that it parts no table."""
    shown = {
        number: []
        if number in layout.hidden_rows
        else [
            cell for cell in row if not layout.hidden_columns.issuperset(range(cell.start + 1, cell.end + 1))
        ]
        for number, row in rows.items()
    }
    if left_out := sum(map(len, rows.values())) - sum(map(len, shown.values())):
        cautions.add(f"on sheet {title!r}, hidden rows and columns are left out (cells: {left_out}).")
    return shown if any(shown.values()) else {}


def _with_gaps(rows: dict[int, Row]) -> Iterator[Row]:
    """The rows in order, and an empty one for each gap."""
    for number in sorted(rows):
        if number - 1 not in rows:
            yield []
        if rows[number]:
            yield rows[number]
