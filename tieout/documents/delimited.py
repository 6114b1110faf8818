"""CSV and TSV, with whichever separator a spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import PurePath

from tieout.documents.blocks import Cell, Row
from tieout.documents.cautions import Cautions
from tieout.documents.encoding import decode
from tieout.documents.limits import refuse_past_cells
from tieout.documents.markdown import to_markdown
from tieout.documents.sheets import sheet_blocks
from tieout.documents.text import lines_in_a_cell
from tieout.errors import InputError

_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.I)
_SAMPLE_ROWS = 200


def read(data: bytes, name: str, cautions: Cautions) -> str:
    text = decode(data, name).lstrip("\n")
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    try:
        separator = declared[1] if declared else _separator(text, name)
        refuse_past_cells(text.count(separator), name)
        rows = _rows(text, separator, name)
    except csv.Error as error:
        problem = f"{name} is not valid CSV: {error}."
        raise InputError(problem, "Look for a quotation mark that is never closed.") from error
    return to_markdown(sheet_blocks(rows))


def _separator(text: str, name: str) -> str:
    """The one that gives the most rows the same width. A comma loses a tie: it may be a decimal mark."""
    if PurePath(name).suffix.lower() == ".tsv" and "\t" in text:
        return "\t"

    def agreement(separator: str) -> int:
        sample = islice(csv.reader(io.StringIO(text[:100_000]), delimiter=separator), _SAMPLE_ROWS)
        return max(Counter(len(row) for row in sample if len(row) > 1).values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) else ","


def _rows(text: str, separator: str, name: str) -> list[Row]:
    rows: list[Row] = []
    cells = 0
    # The extra line shows whether the last field was closed: an open quotation mark swallows it.
    records = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    fields: list[str] = []
    for fields in records:
        rows.append([Cell(value, i, i + 1) for i, field in enumerate(fields) if (value := _value(field))])
        refuse_past_cells(cells := cells + max(len(fields), 1), name)
    if fields:
        raise csv.Error("its last field runs to the end of the file")
    return rows


def _value(field: str) -> str:
    """Exports write ="007" to keep Excel from reading a number."""
    return lines_in_a_cell(field[2:-1] if field.startswith('="') and field.endswith('"') else field)
