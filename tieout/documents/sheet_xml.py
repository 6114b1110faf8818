"""What a sheet's XML says beyond its cells. Streaming keeps memory low, but openpyxl then offers none of it."""

import re
from itertools import islice
from typing import Any, NamedTuple

from tieout.documents.limits import MAX_CELLS

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)>")
_FORMULA = re.compile(
    rb"<(?:\w+:)?f[ >/](?:[^<]*</(?:\w+:)?f>|[^<]*)(?:<(?:\w+:)?v ?/>|<v></v>)?</(?:\w+:)?c>"
)
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)( [^<>]*\bhidden="(?:1|true)"[^<>]*)>')
_NUMBERED = re.compile(rb' (\w+)="(\d{1,7})"')
_MOST_COLUMNS = 16_384


class Survey(NamedTuple):
    values: int
    merged: list[str]
    lacks_values: bool
    """Some formula has none stored."""
    hidden_rows: set[int]
    hidden_columns: set[int]


def survey(sheet: Any) -> Survey:
    with sheet._get_source() as source:
        xml = source.read()
    values = sum(1 for _ in islice(_VALUE.finditer(xml), MAX_CELLS + 1))
    merged = [found.decode() for found in _MERGED.findall(xml)]
    return Survey(values, merged, bool(_FORMULA.search(xml)), *_hidden(xml))


def _hidden(xml: bytes) -> tuple[set[int], set[int]]:
    """A group that is folded away holds the detail of a total in sight, and does not count."""
    rows: set[int] = set()
    columns: set[int] = set()
    for kind, attributes in _HIDDEN.findall(xml) if b"hidden=" in xml else ():
        said = {name: int(value) for name, value in _NUMBERED.findall(attributes)}
        if said.get(b"outlineLevel"):
            continue
        if kind == b"row":
            rows.add(said.get(b"r", 0))
        else:
            columns.update(range(said.get(b"min", 0), min(said.get(b"max", 0), _MOST_COLUMNS) + 1))
    return rows, columns
