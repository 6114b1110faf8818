"""The brief's own sections: what stands out, then each topic. No sentence is said twice."""

from tieout.briefs.f1.metrics import MARGINS, percent, share
from tieout.briefs.f1.sentences import Writer, cited
from tieout.briefs.f1.signals import signals
from tieout.briefs.financials import Financials
from tieout.briefs.financials.tags import IMPAIRED
from tieout.briefs.records import Period

_BANKING = ("net_interest_income", "noninterest_income", "noninterest_expense", "credit_loss_provision")
_CASH_FLOWS = ("operating_cash_flow", "cash_generated_from_operations", "capital_spending", "free_cash_flow")
_CASH_USES = ("buybacks", "dividends", "acquisitions")
_BALANCES = (
    "cash",
    "short_term_investments",
    "long_term_investments",
    "receivables",
    "loans",
    "loan_loss_allowance",
    "deposits",
    "debt",
    "lease_liabilities",
    "equity",
    "total_assets",
    "performance_obligations",
)


def commentary(financials: Financials) -> dict[str, list[str]]:
    write = Writer(financials)
    year, quarter = (
        financials.latest_year or financials.latest,
        financials.latest_quarter or financials.latest,
    )
    sections = {
        "What stands out": _headlines(write, year, quarter)
        + signals(write, year)
        + _impairments(write, year, quarter),
        "Trailing twelve months": _trailing(write),
        "Revenue": [_long_run(write), *(write.amount(name, year) for name in _BANKING[:2])],
        "Profitability": _profitability(write, year, quarter),
        "Cash flow": _cash_flow(write, year, quarter),
        "Balance sheet": [write.amount(name, financials.latest, on_day=True) for name in _BALANCES],
    }
    said = {""}
    for title, sentences in sections.items():
        sections[title] = [sentence for sentence in dict.fromkeys(sentences) if sentence not in said]
        said.update(sentences)
    return {title: sentences for title, sentences in sections.items() if sentences}


def _headlines(write: Writer, year: Period, quarter: Period) -> list[str]:
    return [
        write.amount("revenue", year),
        write.amount("revenue", quarter),
        write.amount("net_income", year),
        _return_on_equity(write, year)
        if write.financials.is_bank
        else write.margin("operating_income", year),
        write.amount("free_cash_flow", year),
    ]


def _impairments(write: Writer, year: Period, quarter: Period) -> list[str]:
    """Those of a hundredth of revenue or more, and their kinds where there are several."""
    return [
        write.amount(name, period)
        for period in (quarter, year)
        if period.values.get("impairments", 0) > period.values.get("revenue", 0) / 100
        for name in ("impairments", *IMPAIRED)
        if period.values.get(name)
        and (name not in IMPAIRED or period.values[name] != period.values["impairments"])
    ]


def _trailing(write: Writer) -> list[str]:
    """Nothing where the twelve months are the fiscal year."""
    period, year = write.financials.trailing, write.financials.latest_year
    if not period or (year and year.end == period.end):
        return []
    flows = () if write.financials.is_bank else ("operating_cash_flow", "free_cash_flow")
    amounts = ("revenue", "operating_income", "net_income", *flows, "buybacks")
    return [*(write.amount(name, period) for name in amounts), *(write.margin(m, period) for m in MARGINS)]


def _profitability(write: Writer, year: Period, quarter: Period) -> list[str]:
    return [
        *(write.margin(name, year) for name in MARGINS),
        write.amount("operating_income", year),
        write.amount("interest_expense", year),
        write.amount("diluted_eps", year),
        write.amount("diluted_shares", quarter) or write.amount("diluted_shares", year),
        write.share_of_revenue("research_and_development", year),
        write.share_of_revenue("noninterest_expense", year),
        write.amount("credit_loss_provision", year),
        write.amount("net_income", quarter),
        write.margin("gross_profit", quarter),
        write.margin("operating_income", quarter),
    ]


def _cash_flow(write: Writer, year: Period, quarter: Period) -> list[str]:
    uses = [write.amount(name, year) for name in _CASH_USES if year.values.get(name, 0) > 0]
    # A bank's cash flow follows its trading book and its loans, and says little of its earnings.
    if write.financials.is_bank:
        return uses
    flows = [write.amount(name, year) for name in _CASH_FLOWS]
    return [*flows, *uses, write.amount("operating_cash_flow", quarter)]


def _long_run(write: Writer) -> str:
    years = [
        year for year in write.financials.shown if year.kind == "year" and year.values.get("revenue", 0) > 0
    ]
    if len(years) < 3:
        return ""
    last, first = years[0], years[-1]
    end, start = last.values["revenue"], first.values["revenue"]
    rate = (end / start) ** (1 / round((last.end - first.end).days / 365.25)) - 1
    return cited(
        f"Revenue went from {write.money(start)} in {first.label} to {write.money(end)} in {last.label}, "
        f"a compound annual {'growth rate' if rate >= 0 else 'decline'} of {percent(abs(rate))}",
        last,
    )


def _return_on_equity(write: Writer, year: Period) -> str:
    ratio = share(year.values, "net_income", "equity")
    if ratio is None or year.kind != "year":
        return ""
    return cited(f"Return on year-end equity in {year.label} was {percent(ratio)}", year)
