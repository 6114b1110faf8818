"""The company beside its peers: growth, margins, returns and leverage, as they were known on the day."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from tieout.briefs.f1.metrics import MARGINS, money, percent, rounded, share
from tieout.briefs.f1.sentences import Writer
from tieout.briefs.f1.tables import Table
from tieout.briefs.financials import Financials, fetch_financials
from tieout.briefs.markup import plain
from tieout.briefs.sec.companies import Company, find_peer
from tieout.briefs.sec.edgar import Edgar
from tieout.errors import InputError

_RATIOS = {
    **{name: (metric, "revenue") for metric, name in MARGINS.items()},
    "Free cash flow margin": ("free_cash_flow", "revenue"),
    "Return on equity": ("net_income", "equity"),
    "Return on assets": ("net_income", "total_assets"),
}


class Peer(NamedTuple):
    company: Company
    financials: Financials


def fetch_peer(ticker: str, as_of: date, edgar: Edgar) -> Peer:
    company = find_peer(ticker, edgar)
    financials = fetch_financials(company, as_of, edgar)
    if not (financials.trailing or financials.latest_year):
        raise InputError(f"{company.name} has no twelve months of figures on file.", "Choose another peer.")
    return Peer(company, financials)


def peer_table(peers: Sequence[Peer]) -> Table:
    """A row for each company, so that a row cited alone says whose figures it holds."""
    return Table(
        "Peers",
        "Each company's latest twelve months on file. Returns and debt are against balances at their end.",
        ["Company", "Twelve months to", "Revenue", "Revenue growth", *_RATIOS, "Debt to equity", "Source"],
        [_row(peer) for peer in peers],
    )


def _row(peer: Peer) -> list[str]:
    company, financials = peer
    name = plain(f"{company.name} ({company.ticker})")
    if not (period := financials.trailing or financials.latest_year):
        return [name, *[""] * (len(_RATIOS) + 5)]
    values = period.values
    ratios = [Writer(financials).growth("revenue", period), *(share(values, *of) for of in _RATIOS.values())]
    return [
        name,
        str(period.end),
        money(values["revenue"], financials.currency) if "revenue" in values else "",
        *("" if ratio is None else percent(ratio) for ratio in ratios),
        _leverage(values),
        period.filing,
    ]


def _leverage(values: Mapping[str, float]) -> str:
    if values.get("equity", 0) < 0:
        return "negative equity"
    if "debt" not in values or not values.get("equity"):
        return ""
    return f"{rounded(values['debt'] / values['equity'], 2)}x"
