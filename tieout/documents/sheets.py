"""The titles, tables and notes on one sheet of a workbook, or in a CSV file."""

from itertools import groupby

from tieout.documents.blocks import Block, Grid, Row, Style
from tieout.documents.tables import is_amount
from tieout.documents.text import paragraph


def sheet_blocks(rows: list[Row]) -> list[Block]:
    """An empty row ends a table only if a new header follows: statements space out their totals with them."""
    tables: list[list[Row]] = []
    for filled, run in groupby(rows, key=bool):
        if not filled:
            continue
        band = list(run)
        if tables and _continues(tables[-1], band):
            tables[-1] += band
        else:
            tables.append(band)
    return [block for table in tables for block in _with_titles(table)]


def _continues(table: list[Row], band: list[Row]) -> bool:
    first = next((row for row in band if len(row) > 1), None)
    if not any(len(row) > 1 for row in table) or first is None:
        return not any(len(row) > 1 for row in table) or (len(band) == 1 and band[0][0].bold)
    numeric = any(is_amount(cell.text) for row in table[-20:] for cell in row[1:])
    if any(is_amount(cell.text) for cell in first[1:]):
        return first[-1].end <= max(row[-1].end for row in table[:20]) or len(table) < 3
    return len(band) == 1 and len(first) == len(table[-1]) and not (numeric and first[-1].bold)


def _with_titles(rows: list[Row]) -> list[Block]:
    left = min(row[0].start for row in rows)
    start = next((index for index, row in enumerate(rows) if len(row) > 1 or row[0].start > left), 0)
    end = len(rows)
    while start < end - 1 and len(rows[start]) > 1 and [cell.start for cell in rows[end - 1]] == [left]:
        end -= 1
    title = " ".join(_stopped(row[0].text) for row in rows[:start])
    notes = [paragraph(row[0].text, Style()) for row in rows[end:]]
    return [*([paragraph(title, Style())] if title else []), Grid(_headed(rows[start:end])), *notes]


def _stopped(title: str) -> str:
    return title if title[-1] in ".:)" else f"{title}."


def _headed(rows: list[Row]) -> list[Row]:
    """A sheet's first row names its columns, unless it holds amounts or starts a list of terms."""
    first = rows[0]
    named = len(first) > 2 and not any(is_amount(cell.text) for cell in first)
    return [[cell._replace(header=True) for cell in first], *rows[1:]] if named else rows
