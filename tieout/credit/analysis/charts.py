"""Charts of the accounts and of the debt model, as PNGs."""

import io
import threading
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.sheet import Sheet

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = ("#1F3552", "#E08A1E", "#2A9D8F")
# matplotlib shares its fonts between threads, unguarded.
_DRAWING = threading.Lock()


class Panel(NamedTuple):
    title: str
    columns: tuple[str, ...]
    series: tuple[tuple[str, tuple[float, ...]], ...]
    is_ratio: bool = False
    limit: float | None = None


def charts_of(appraisal: Appraisal) -> dict[str, tuple[Panel, ...]]:
    """By the address that the Markdown gives each. Nothing is drawn yet."""
    charts = {}
    for at, spread in enumerate(appraisal.spreads):
        earnings = _panel(spread, "Revenue and earnings", ("revenue", "ebitda", "net_income"))
        funding = _panel(spread, "Funding", ("net_worth", "total_liabilities"))
        charts[f"#chart/spread-{at}"] = (earnings, funding)
    if debt := appraisal.debt:
        limit = float(debt.given["dscr_limit"].number) if "dscr_limit" in debt.given else None
        cover = _panel(debt, "Debt service cover", ("dscr", "down_dscr"), by_part=True)
        balance = _panel(debt, "Balance at the year's end", ("balance",))
        charts["#chart/debt"] = (cover._replace(is_ratio=True, limit=limit), balance)
    drawn = {
        name: tuple(each for each in panels if each.series and len(each.columns) > 2)
        for name, panels in charts.items()
    }
    return {name: panels for name, panels in drawn.items() if panels}


def _panel(sheet: Sheet, title: str, names: tuple[str, ...], by_part: bool = False) -> Panel:
    """A part of a year would look like a collapse, so it is left out."""
    kept = [at for at, months in enumerate(sheet.months) if months == 12]
    series = []
    for row in (each for each in sheet.rows if each.name in names):
        numbers = tuple(float(cell.number) for at in kept if (cell := row.cells[at]))
        if len(numbers) == len(kept):
            series.append((row.part if by_part else row.label, numbers))
    columns = tuple(sheet.columns[at].removeprefix("Year ") for at in kept)
    return Panel(title, columns, tuple(series))


@lru_cache(maxsize=32)
def draw(panels: tuple[Panel, ...]) -> bytes:
    from matplotlib.figure import Figure

    png = io.BytesIO()
    with _DRAWING:
        figure = Figure(figsize=(9, 2.5), dpi=130)
        figure.subplots_adjust(left=0.07, right=0.99, bottom=0.22)
        for at, panel in enumerate(panels, 1):
            _plot(panel, figure.add_subplot(1, len(panels), at))
        figure.savefig(png, format="png")
    return png.getvalue()


def _plot(panel: Panel, axes: "Axes") -> None:
    places, width = range(len(panel.columns)), 0.75 / len(panel.series)
    for at, ((label, numbers), colour) in enumerate(zip(panel.series, _COLOURS, strict=False)):
        if panel.is_ratio:
            axes.plot(places, numbers, label=label, color=colour, marker="o", markersize=3)
        else:
            middles = [each - 0.375 + width * (at + 0.5) for each in places]
            axes.bar(middles, numbers, width, label=label, color=colour)
    if panel.limit:
        axes.axhline(panel.limit, color="#A11212", linestyle="--", linewidth=1, label="Limit")
    step = len(places) // 12 + 1
    axes.set_xticks(places[::step], [each[:14] for each in panel.columns[::step]], parse_math=False)
    axes.yaxis.set_major_formatter("{x:.2f}x" if panel.is_ratio else _short)
    axes.set_title(panel.title, loc="left", fontsize=10, weight="bold", color=_COLOURS[0])
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    if not panel.series[0][0].startswith(panel.title):
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=3, frameon=False, fontsize=8)


def _short(number: float, _: float) -> str:
    for size, mark in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if abs(number) >= size:
            return f"{number / size:g}{mark}"
    return f"{number:g}"
