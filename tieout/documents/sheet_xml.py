"""What a sheet's XML says beyond its cells. Streaming keeps memory low, but openpyxl then offers none of it."""

import html
import re
from itertools import islice
from typing import Any, NamedTuple

from openpyxl.worksheet.cell_range import CellRange

from tieout.documents.limits import MAX_CELLS
from tieout.documents.running_headers import declares_unit
from tieout.documents.text import tidy

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)>")
_FORMULA = re.compile(
    rb"<(?:\w+:)?f[ >/](?:[^<]*</(?:\w+:)?f>|[^<]*)(?:<(?:\w+:)?v ?/>|<v></v>)?</(?:\w+:)?c>"
)
_HIDDEN = re.compile(
    rb'<(?:\w+:)?(row|col)( [^<>]*\b(?:hidden="(?:1|true)"|ht="[01](?:\.\d*)?"|width="0(?:\.[0-2]\d*)?")[^<>]*)>'
)
_CONDITIONAL = re.compile(
    rb'<(?:\w+:)?conditionalFormatting [^<>]*sqref="([A-Z\d: ]+)"|<xm:sqref>([A-Z\d: ]+)<'
)
_BACKDROP = re.compile(rb"<(?:\w+:)?(?:tablePart|picture) ")
_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)[^<>]*>([^<]+)<")
# The codes for a header's font, size, colour and fields. Left, centre and right start a new part.
_MARGIN_CODE = re.compile(r'&"[^"]*"|&\d+|&K[\w+-]{6}|&[^LCR&]')
_NUMBERED = re.compile(rb' (\w+)="(\d{1,7})"')
_MOST_COLUMNS = 16_384


class Survey(NamedTuple):
    values: int
    merged: list[str]
    lacks_values: bool
    """Some formula has none stored."""
    hidden_rows: set[int]
    hidden_columns: set[int]
    conditional: list[CellRange]
    has_backdrop: bool
    """A table's style or a picture may lie behind a cell that has no fill."""
    units: list[str]
    """What the printed page's header and footer say of the figures' scale."""

    def may_recolour(self, row: int, column: int) -> bool:
        """Whether conditional formatting reaches the cell."""
        return any(
            each.min_row <= row <= each.max_row and each.min_col <= column <= each.max_col
            for each in self.conditional
        )


def survey(sheet: Any) -> Survey:
    with sheet._get_source() as source:
        xml = source.read()
    values = sum(1 for _ in islice(_VALUE.finditer(xml), MAX_CELLS + 1))
    merged = [found.decode() for found in _MERGED.findall(xml)]
    # These follow the cells, which are most of the file.
    tail = xml[xml.rfind(b"sheetData") :]
    ranges = [
        CellRange(each.decode())
        for found in _CONDITIONAL.findall(tail)
        for each in b"".join(found).split()
        if re.fullmatch(rb"[A-Z]+\d+(:[A-Z]+\d+)?", each)
    ]
    margins = (
        _MARGIN_CODE.sub("", html.unescape(each.decode(errors="replace"))) for each in _MARGIN.findall(tail)
    )
    parts = (tidy(part) for margin in margins for part in re.split("&[LCR]", margin))
    units = list(dict.fromkeys(filter(declares_unit, parts)))
    return Survey(
        values, merged, bool(_FORMULA.search(xml)), *_hidden(xml), ranges, bool(_BACKDROP.search(tail)), units
    )


def _hidden(xml: bytes) -> tuple[set[int], set[int]]:
    """A group that is folded away holds the detail of a total in sight, and does not count."""
    rows: set[int] = set()
    columns: set[int] = set()
    for kind, attributes in _HIDDEN.findall(xml):
        said = {name: int(value) for name, value in _NUMBERED.findall(attributes)}
        if said.get(b"outlineLevel"):
            continue
        if kind == b"row":
            rows.add(said.get(b"r", 0))
        else:
            columns.update(range(said.get(b"min", 0), min(said.get(b"max", 0), _MOST_COLUMNS) + 1))
    return rows, columns
