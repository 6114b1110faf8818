"""The years and the quarters as tables."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.briefs.f1.metrics import MARGINS, NAMES, count, per_share, percent, rounded, share
from tieout.briefs.f1.sentences import Writer
from tieout.briefs.financials import Financials
from tieout.briefs.records import Period

_YEARLY_ONLY = ("acquisitions", "stock_compensation", "long_term_investments", "total_assets", "equity")


class Table(NamedTuple):
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]


def tables(financials: Financials) -> Iterator[Table]:
    unit, word = _scale(financials)
    for kind, title in (("year", "Fiscal years"), ("quarter", "Fiscal quarters")):
        if periods := [period for period in financials.shown if period.kind == kind]:
            yield Table(
                title,
                f"In {word} of {financials.currency}, except percentages, share counts and amounts per share.",
                ["Metric", *(f"{period.label} (ended {period.end})" for period in periods)],
                [row for row in _rows(Writer(financials), periods, unit) if any(row[1:])],
            )


def _scale(financials: Financials) -> tuple[int, str]:
    values = financials.latest.values
    size = max(abs(values.get(name, 0)) for name in ("revenue", "net_income", "operating_cash_flow"))
    return (10**6, "millions") if size >= 10**9 else (10**3, "thousands")


def _rows(write: Writer, periods: Sequence[Period], unit: int) -> Iterator[list[str]]:
    for metric, name in NAMES.items():
        if metric in _YEARLY_ONLY and periods[0].kind == "quarter":
            continue
        yield [name, *(_cell(write, metric, period.values.get(metric), unit) for period in periods)]
        if metric == "revenue":
            yield ["Revenue growth, year over year", *(_percent(write.growth(metric, p)) for p in periods)]
        if metric in MARGINS:
            yield [MARGINS[metric], *(_percent(share(period.values, metric)) for period in periods)]
    yield ["Source", *(period.filing for period in periods)]


def _cell(write: Writer, metric: str, value: float | None, unit: int) -> str:
    if value is None:
        return ""
    if metric == "diluted_shares":
        return count(value)
    if metric == "diluted_eps":
        return per_share(value, write.financials.currency)
    return rounded(Decimal(value) / unit, 0 if abs(value) >= 100 * unit or value % unit == 0 else 1)


def _percent(ratio: float | None) -> str:
    return "" if ratio is None else percent(ratio)
