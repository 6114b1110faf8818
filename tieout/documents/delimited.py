"""CSV and TSV, with whichever separator a spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import PurePath

from tieout.documents.blocks import Cell, Row
from tieout.documents.encoding import decode
from tieout.documents.limits import refuse_past_cells
from tieout.documents.markdown import to_markdown
from tieout.documents.reading import Reading
from tieout.documents.sheets import sheet_blocks
from tieout.documents.text import lines_in_a_cell
from tieout.errors import InputError

_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.I)
_SAMPLE_ROWS = 200


def read(data: bytes, reading: Reading) -> str:
    text = decode(data, reading.name).lstrip("\n")
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    rows: list[Row] = []
    cells = 0
    with refusing_bad_csv(reading.name):
        separator = declared[1] if declared else _separator(text, reading.name)
        refuse_past_cells(text.count(separator), reading.name)
        for _, fields in records(text, separator):
            rows.append([Cell(value, i, i + 1) for i, field in enumerate(fields) if (value := _value(field))])
            refuse_past_cells(cells := cells + max(len(fields), 1), reading.name)
    return to_markdown(sheet_blocks(rows))


def records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The fields of each record, with the number of the line on which it ends."""
    # The extra line shows whether the last field was closed: an open quotation mark swallows it.
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    fields: list[str] = []
    for fields in reader:
        yield reader.line_num, fields
    if fields:
        raise csv.Error("its last field runs to the end of the file")


@contextmanager
def refusing_bad_csv(name: str) -> Iterator[None]:
    try:
        yield
    except csv.Error as error:
        fix = "Look for a quotation mark that is never closed."
        raise InputError(f"{name} is not valid CSV: {error}.", fix) from error


def _separator(text: str, name: str) -> str:
    """The one that gives the most rows the same width. A comma loses a tie: it may be a decimal mark."""
    if PurePath(name).suffix.lower() == ".tsv" and "\t" in text:
        return "\t"

    def agreement(separator: str) -> int:
        sample = islice(csv.reader(io.StringIO(text[:100_000]), delimiter=separator), _SAMPLE_ROWS)
        return max(Counter(len(row) for row in sample if len(row) > 1).values(), default=0)

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) else ","


def _value(field: str) -> str:
    """Exports write ="007" to keep Excel from reading a number."""
    return lines_in_a_cell(field[2:-1] if field.startswith('="') and field.endswith('"') else field)
