"""The analysis in Markdown: for the pack, for the app, and for Writer and the agents to tie their figures to."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.charts import charts_of
from tieout.credit.analysis.decision import key_figures, recommend
from tieout.credit.analysis.schedule import METHODS
from tieout.credit.analysis.sheet import Cell, Row, Sheet, figure
from tieout.credit.context import Context
from tieout.credit.deal.numbers import shown
from tieout.credit.links import cite, link, unlinked
from tieout.credit.pages import PAGES
from tieout.markdown import cell

_MOST_COLUMNS = 6
_IN_THOUSANDS = 100_000_000


def render(name: str, context: Context, **values: object) -> str:
    """One of `templates/appraisal`."""
    return PAGES.render(f"appraisal/{name}", **values_of(Appraisal(context)), **values)


def worked_out(context: Context) -> str:
    """With no links or pictures."""
    return unlinked(PAGES.render("appraisal/workings", **values_of(Appraisal(context), links=False)))


def values_of(appraisal: Appraisal, links: bool = True) -> dict[str, object]:
    """What those templates are given."""
    return {
        "context": appraisal.context,
        "appraisal": appraisal,
        "table": partial(_table, links),
        "charts": charts_of(appraisal) if links else {},
        "money": lambda number: shown(round(Decimal(number), 0), appraisal.currency),
        "shown": shown,
        "figure": figure,
        "methods": METHODS,
        "recommend": recommend,
        "key_figures": key_figures,
    }


def _table(links: bool, sheet: Sheet, part: str, first: Sequence[int] = ()) -> str:
    """One part of a sheet, in which each figure that was read leads to its row. Blank if the sheet lacks that part.

    A long one shows the columns in `first`, its last, and its earliest.
    """
    # Among the workings, so many like percentages would bear out a wrong one.
    rows = [
        row for row in sheet.rows if row.part == part and (links or not row.name.endswith(("ltv", "_room")))
    ]
    filled = [at for at in range(len(sheet.columns)) if any(row.cells[at] for row in rows)]
    if not (columns := sorted(list(dict.fromkeys([*filled[-1:], *first, *filled]))[:_MOST_COLUMNS])):
        return ""
    cells = [(row.unit, each) for row in rows for each in row.cells if each]
    sums = [abs(each.number) for unit, each in cells if unit == "money"]
    scale = 1000 if sheet.currency and max(sums, default=0) >= _IN_THOUSANDS else 1
    unit = {"": "as stated", "money": ""}.get(sheet.currency, sheet.currency) + " thousands" * (scale > 1)
    places = {at.label: at for _, each in cells for given in each.inputs if (at := given.citation)}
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
            text = figure(each.number, row.unit)
            text = text.replace("%", " points") if row.name.endswith("_room") else text
        citation = each.inputs[0].citation if links and len(each.inputs) == 1 else None
        return link(text, citation, "tied") if citation else text

    cells = [cell(row.label), *(words(each) if (each := row.cells[at]) else "" for at in columns)]
    return [f"**{each}**" if each and row.total and links else each for each in cells]
