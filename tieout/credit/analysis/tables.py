"""A sheet's parts as Markdown tables, in which each figure that was read leads to its row."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.credit.analysis.sheet import Cell, Row, Sheet
from tieout.credit.deal.numbers import is_money, shown
from tieout.credit.links import cite, link
from tieout.markdown import cell

_MOST_COLUMNS = 6
_IN_THOUSANDS = 100_000_000


def figure(number: Decimal | None, unit: str) -> str:
    if number is None:
        return ""
    if unit == "days" or is_money(unit):
        return f"{round(number):,}"
    return shown(number, unit, 1 if unit == "%" else 2)


def table(sheet: Sheet, part: str, links: bool = True, first: Sequence[int] = ()) -> str:
    """Blank if the sheet lacks that part. A long one shows the columns in `first`, its last, and its earliest."""
    # Among the workings, so many like percentages would bear out a wrong one.
    rows = [
        row for row in sheet.rows if row.part == part and (links or not row.name.endswith(("ltv", "_room")))
    ]
    filled = [at for at in range(len(sheet.columns)) if any(row.cells[at] for row in rows)]
    if not (columns := sorted(list(dict.fromkeys([*filled[-1:], *first, *filled]))[:_MOST_COLUMNS])):
        return ""
    sums = [abs(each.number) for row in rows if row.unit == "money" for each in row.cells if each]
    scale = 1000 if sheet.currency and max(sums, default=0) >= _IN_THOUSANDS else 1
    unit = {"": "as stated", "money": ""}.get(sheet.currency, sheet.currency) + " thousands" * (scale > 1)
    places = {
        given.citation.label: given.citation
        for row in rows
        for each in row.cells
        if each
        for given in each.inputs
        if given.citation
    }
    title = f"{part} ({unit.strip()})" if sums and unit else part
    sources = "".join(f" {cite(each)}" for each in places.values()) if links else ""
    lines = [
        [title + sources, *(cell(sheet.columns[at]) for at in columns)],
        ["---", *["--:"] * len(columns)],
        *(_row(row, columns, scale, bool(sheet.currency), links) for row in rows),
    ]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _row(row: Row, columns: Sequence[int], scale: int, has_unit: bool, links: bool) -> list[str]:
    def words(each: Cell) -> str:
        if row.unit == "money":
            text = figure(each.number / scale, row.unit) if has_unit else f"{each.number:,}"
        else:
            text = figure(each.number, row.unit).replace(
                "%", " points" if row.name.endswith("_room") else "%"
            )
        citation = each.inputs[0].citation if links and len(each.inputs) == 1 else None
        return link(text, citation, "tied") if citation else text

    cells = [cell(row.label), *(words(each) if (each := row.cells[at]) else "" for at in columns)]
    return [f"**{each}**" if each and row.total and links else each for each in cells]
