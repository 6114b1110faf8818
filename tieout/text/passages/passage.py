"""A passage: the piece of a source that a figure or a quote is tied to."""

from tieout.record import Record
from tieout.text.markup import plain


class Passage(Record):
    id: str
    source: str
    section: str
    page: int | None
    text: str
    start: int
    end: int
    headings: tuple[str, ...] = ()
    """Every heading above the passage, the outermost first."""
    lead: str = ""
    """A list's lead-in, or a table's caption."""
    group: str = ""
    """The row that heads this one's part of a table, such as "Operating expenses"."""
    cells: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    """One for each of a table row's cells."""
    unit: str = ""
    """As the source words it, such as "in millions"."""

    @property
    def quote(self) -> str:
        """Its own words on one line, fit to print inside quotation marks."""
        return " | ".join(filter(None, self.cells)) if self.cells else plain(self.text)

    @property
    def reading(self) -> str:
        """One line that stands alone: in a table row, each value is beside its column's header."""
        if not any(self.headers[1:]):
            return f"{self.quote} ({self.unit})" if self.cells and self.unit else self.quote
        label = ": ".join(filter(None, (self.group, self.cells[0])))
        if self.unit and self.unit not in label:
            label = f"{label} ({self.unit})".strip()
        pairs = zip(self.headers[1:], self.cells[1:], strict=True)
        values = "; ".join(f"{header} {cell}".strip() for header, cell in pairs if cell.strip("-–— "))
        return ": ".join(filter(None, (label, values)))

    @property
    def columns(self) -> str:
        """A table row's headers and unit, on one line."""
        headers = " | ".join(filter(None, self.headers))
        if not self.cells or not self.unit or self.unit in headers:
            return headers
        return f"{headers} ({self.unit})".strip()
