"""The brief's tables: the years, the quarters, and the company beside its peers."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.briefs.f1.metrics import MARGINS, METRICS, money, percent, rounded
from tieout.briefs.financials import Financials, Peer
from tieout.briefs.financials.tags import CORE
from tieout.briefs.markup import plain
from tieout.briefs.records import Period

_PEER_RATIOS = {
    **{name: (metric, "revenue") for metric, name in MARGINS.items()},
    "Free cash flow margin": ("free_cash_flow", "revenue"),
    "Return on equity": ("net_income", "equity"),
    "Return on assets": ("net_income", "total_assets"),
}


class Table(NamedTuple):
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]


def tables(financials: Financials) -> Iterator[Table]:
    size = max(abs(financials.latest.values.get(name, 0)) for name in CORE)
    unit, word = (10**6, "millions") if size >= 10**9 else (10**3, "thousands")
    for kind, title in (("year", "Fiscal years"), ("quarter", "Fiscal quarters")):
        if periods := [period for period in financials.shown if period.kind == kind]:
            yield Table(
                title,
                f"In {word} of {financials.currency}, except percentages, share counts and amounts per share.",
                ["Metric", *(f"{period.label} (ended {period.end})" for period in periods)],
                [row for row in _rows(financials, periods, unit) if any(row[1:])],
            )


def peer_table(peers: Sequence[Peer]) -> Table:
    """A row for each company, so that a row cited alone says whose figures it holds."""
    return Table(
        "Peers",
        "Each company's latest twelve months on file. Returns and debt are against balances at their end.",
        [
            "Company",
            "Twelve months to",
            "Revenue",
            "Revenue growth",
            *_PEER_RATIOS,
            "Debt to equity",
            "Source",
        ],
        [[plain(f"{company.name} ({company.ticker})"), *_peer_cells(figures)] for company, figures in peers],
    )


def _rows(financials: Financials, periods: Sequence[Period], unit: int) -> Iterator[list[str]]:
    def cell(metric: str, value: float | None) -> str:
        if value is None:
            return ""
        if metric in ("diluted_eps", "diluted_shares"):
            return money(value, financials.currency, metric)
        return rounded(Decimal(value) / unit, 0 if abs(value) >= 100 * unit or value % unit == 0 else 1)

    for key, metric in METRICS.items():
        if not (metric.yearly_only and periods[0].kind == "quarter"):
            yield [metric.name, *(cell(key, period.values.get(key)) for period in periods)]
        if key == "revenue":
            yield ["Revenue growth, year over year", *(percent(financials.growth(key, p)) for p in periods)]
        if metric.margin:
            yield [metric.margin, *(percent(period.share(key)) for period in periods)]
    yield ["Source", *(period.filing for period in periods)]


def _peer_cells(financials: Financials) -> list[str]:
    if not (period := financials.trailing or financials.latest_year):
        return [""] * (len(_PEER_RATIOS) + 5)
    revenue, debt, equity = map(period.values.get, ("revenue", "debt", "equity"))
    leverage = f"{rounded(debt / equity, 2)}x" if equity and debt is not None else ""
    return [
        str(period.end),
        "" if revenue is None else money(revenue, financials.currency),
        percent(financials.growth("revenue", period)),
        *(percent(period.share(*of)) for of in _PEER_RATIOS.values()),
        "negative equity" if equity and equity < 0 else leverage,
        period.filing,
    ]
