"""Revenue, margins and cash flow in one picture."""

import io
import math
import threading
from typing import TYPE_CHECKING

from tieout.briefs.f1.metrics import MARGINS, METRICS, SCALES
from tieout.briefs.financials import Financials
from tieout.briefs.memo import remembered
from tieout.briefs.records import Period
from tieout.store import Store

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = ("#1f4e79", "#e08a1e", "#2a9d8f")
_CASH_FLOWS = ("operating_cash_flow", "cash_generated_from_operations", "free_cash_flow")
# matplotlib shares its fonts between threads, unguarded.
_DRAWING = threading.Lock()

_Series = dict[str, list[float]]


def chart(ticker: str, financials: Financials, cache: Store) -> bytes:
    """A PNG. A repeat comes from the cache, and does not load matplotlib."""
    return remembered(cache, "charts", (ticker, financials), lambda: _draw(ticker, financials))


def _draw(ticker: str, financials: Financials) -> bytes:
    from matplotlib.figure import Figure

    rows = [[p for p in reversed(financials.shown) if p.kind == kind] for kind in ("year", "quarter")]
    with_earnings = [periods for periods in rows if any("net_income" in p.values for p in periods)]
    rows = with_earnings or [rows[0] + rows[1]]
    png = io.BytesIO()
    with _DRAWING:
        figure = Figure(figsize=(12, 0.4 + 3 * len(rows)), dpi=90)
        figure.suptitle(f"{ticker}: revenue, margins and cash flow", x=0.04, ha="left", weight="bold")
        edges = {"left": 0.05, "right": 0.99, "bottom": 0.2 / len(rows), "top": 1 - 0.24 / len(rows)}
        grid = figure.subplots(
            len(rows), 3, squeeze=False, gridspec_kw={**edges, "hspace": 0.5, "wspace": 0.16}
        )
        for axes, periods in zip(grid, rows, strict=True):
            _bars(axes[0], periods, "Revenue", ("revenue",), financials.currency)
            _margins(axes[1], periods)
            _bars(axes[2], periods, "Cash flow", _CASH_FLOWS, financials.currency)
        figure.savefig(png, format="png", metadata={"Software": None})
    return png.getvalue()


def _bars(axes: "Axes", periods: list[Period], title: str, metrics: tuple[str, ...], currency: str) -> None:
    largest = max(abs(period.values.get(metric, 0)) for period in periods for metric in metrics)
    unit, word = next(((unit, word) for unit, word in SCALES if largest >= 2 * unit), (1000, "thousand"))
    series = _drawn(
        {METRICS[m].name: [period.values.get(m, math.nan) / unit for period in periods] for m in metrics}
    )
    for index, (name, values) in enumerate(series.items()):
        width = 0.75 / len(series)
        places = [place + (index - (len(series) - 1) / 2) * width for place in range(len(periods))]
        bars = axes.bar(places, values, width, label=name, color=_COLOURS[index])
        if len(series) == 1:
            axes.bar_label(bars, fmt="{:,.1f}", fontsize=8)
    _dress(axes, periods, f"{title} ({currency} {word})", series)


def _margins(axes: "Axes", periods: list[Period]) -> None:
    shares = {name: [period.share(metric) for period in periods] for metric, name in MARGINS.items()}
    series = _drawn(
        {name: [math.nan if s is None else 100 * s for s in each] for name, each in shares.items()}
    )
    for (name, values), colour in zip(series.items(), _COLOURS, strict=False):
        axes.plot(values, marker="o", markersize=4, label=name.removesuffix(" margin"), color=colour)
    _dress(axes, periods, "Margins (% of revenue)", series)


def _drawn(series: _Series) -> _Series:
    return {name: values for name, values in series.items() if not all(map(math.isnan, values))}


def _dress(axes: "Axes", periods: list[Period], title: str, series: _Series) -> None:
    axes.set_title(title, loc="left", fontsize=10, pad=18)
    labels = [period.label.replace(" FY20", "\nFY") for period in periods]
    axes.set_xticks(range(len(periods)), labels)
    axes.set_xlim(-0.6, len(periods) - 0.4)
    axes.tick_params(labelsize=8, length=0)
    axes.spines[["top", "right", "left", "bottom"]].set_visible(False)
    axes.axhline(0, color="#444444", linewidth=0.8)
    axes.grid(axis="y", color="#e3e3e3")
    axes.set_axisbelow(True)
    if series and list(series) != ["Revenue"]:
        axes.legend(loc="lower left", bbox_to_anchor=(-0.02, 0.97), ncols=3, frameon=False, fontsize=8)
    if not series:
        axes.set_yticks([])
        axes.text(0.5, 0.6, "no figures found", transform=axes.transAxes, ha="center", color="#777777")
