"""From a table's layout grid to its real columns: split cells joined, spacers gone."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from tieout.documents.blocks import Cell, Row
from tieout.documents.vocabulary import AMOUNT, CLOSER, NIL, OPENER

Span = tuple[int, int]


def join_split_cells(row: Row) -> Row:
    """Make one cell of "$", "(1,234" and ")", in the number's place."""
    joined: Row = []
    for cell in row:
        last = joined[-1].text if joined else ""
        if OPENER.fullmatch(last) and is_number(cell.text) and not cell.text.startswith(last):
            joined[-1] = cell._replace(text=last + cell.text)
        elif CLOSER.fullmatch(cell.text) and is_number(last) and not ("%" in last and "%" in cell.text):
            gap = " " if cell.text[0].isalpha() else ""
            joined[-1] = joined[-1]._replace(text=last + gap + cell.text)
        else:
            joined.append(cell)
    return joined


def renumber(rows: list[Row]) -> list[Row]:
    """The same rows, with each cell's span counted in real columns."""
    spans = {(cell.start, cell.end) for row in rows for cell in row}
    columns = _without_indents(_narrowest(spans), spans, rows)
    starts, ends = [start for start, _ in columns], [end for _, end in columns]
    place = {span: (bisect_right(ends, span[0]), bisect_left(starts, span[1])) for span in spans}
    return [[Cell(cell.text, *place[cell[1:3]], cell.bold, cell.header) for cell in row] for row in rows]


def is_number(text: str) -> bool:
    return bool(AMOUNT.fullmatch(text) or NIL.fullmatch(text))


def _narrowest(spans: set[Span]) -> list[Span]:
    """Spans that do not overlap, such that every span meets at least one."""
    columns: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[1], -span[0])):
        if not columns or start >= columns[-1][1]:
            columns.append((start, end))
    return columns


def _without_indents(columns: list[Span], spans: set[Span], rows: list[Row]) -> list[Span]:
    """Two neighbours are one column if some cell covers both, and no row tells them apart."""
    wide = [(start, end) for start, end in spans if end - start > 1]
    merged = columns[:1]
    for _, right in pairwise(columns):
        left = merged[-1]
        bridged = any(start < left[1] and end > right[0] for start, end in wide)
        if bridged and not any(_tells_apart(row, left, right) for row in rows):
            merged[-1] = (left[0], right[1])
        else:
            merged.append(right)
    return merged


def _tells_apart(row: Row, left: Span, right: Span) -> bool:
    return sum(cell.start < right[1] and cell.end > left[0] for cell in row) > 1
