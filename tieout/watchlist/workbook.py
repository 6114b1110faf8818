"""Watchlists in Excel, read as the CSV that Excel would save of one sheet."""

from collections.abc import Iterator
from pathlib import Path

from tieout.documents.blocks import Row
from tieout.documents.reading import Reading
from tieout.watchlist import plain
from tieout.watchlist.entries import Mention


def mentions(data: bytes, path: Path) -> Iterator[Mention]:
    """Those of the first sheet that heads a column with Ticker or the like, or else of the first sheet."""
    from openpyxl.utils import get_column_letter

    from tieout.documents.workbook import sheets

    def locate(number: int, text: str) -> str:
        columns = [cell.start + 1 for cell in book[titles[0]][number] if cell.text.strip() == text]
        return f"cell {get_column_letter(columns[0])}{number}" if columns else f"row {number}"

    reading = Reading(str(path))
    book = {title: rows for title, rows, _ in sheets(data, reading)}
    texts = {title: _as_text(rows) for title, rows in book.items()}
    titles = [title for title, text in texts.items() if plain.has_heading(text)] or list(texts)
    if len(titles) > 1:
        reading.warn(f"only the sheet {titles[0]!r} is read, and not {titles[1]!r}.")
    reading.finish()
    return plain.mentions(texts[titles[0]] if titles else "", path, locate)


def _as_text(rows: dict[int, Row]) -> str:
    """Each row is on the line of its number, so that a message leads to it."""
    columns = sorted({cell.start for row in rows.values() for cell in row})
    lines = [""] * max(rows)
    for number, row in rows.items():
        cells = {cell.start: cell.text.replace('"', "") for cell in row}
        lines[number - 1] = "\t".join(cells.get(column, "") for column in columns)
    return "\n".join(lines)
