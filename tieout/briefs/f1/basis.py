"""How the figures were arrived at, and what the brief lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from tieout.briefs.f1.metrics import METRICS
from tieout.briefs.financials import Financials, tags
from tieout.briefs.sec.filings import ANNUAL_FORMS, QUARTERLY_FORMS, Filing
from tieout.briefs.sec.reports import Report, reports_to_read

# A period, and the months allowed for reporting on the next.
_DAYS_UNTIL_OVERDUE = {"quarter": 220, "year": 500}
_MEANINGS = {
    "free_cash_flow": "Free cash flow is operating cash flow less capital spending; the company's own may differ.",
    "debt": "Total debt is the sum of the borrowings that the company tags, without operating leases.",
    "lease_liabilities": "Lease liabilities are those of operating leases, or of all leases under IFRS.",
}
_ESSENTIAL = ("net_income", "diluted_eps")
_USUAL = (
    "operating_income",
    "interest_expense",
    "operating_cash_flow",
    "capital_spending",
    "cash",
    "receivables",
    "loans",
    "loan_loss_allowance",
    "debt",
    "lease_liabilities",
    "diluted_shares",
)


def basis(financials: Financials) -> Iterator[str]:
    reported = {name for period in financials.shown for name in period.values}
    derived = {name for period in financials.shown for name in period.derived}
    yield "Figures are from the SEC's company facts, as last restated."
    yield "A blank means that no sound figure was found under a standard tag. The filings may still give one."
    yield "Net income is the part attributable to the parent company."
    if financials.quarters:
        yield "Fourth quarters and most quarterly cash flows are differences between year-to-date figures."
    if any("gross_profit" in year.derived for year in financials.years[:1]):
        yield "Gross profit is revenue less cost of revenue; the company reports no such line."
    yield from (meaning for metric, meaning in _MEANINGS.items() if metric in reported)
    if "diluted_eps" in derived:
        yield "Earnings per share and share counts from before a stock split are adjusted for it."
    for cik in financials.ciks[1:]:
        yield f"The company was reorganised. Its earlier reports are those of CIK {cik}."
    if financials.is_bank:
        yield "A bank has no gross profit, and its operating cash flow swings with its trading and lending."
    for year in financials.shown:
        if year.kind == "year" and (year.end - year.start).days > 367:
            yield f"{year.label} was a 53-week year, which flatters its growth and dampens the next year's."


def gaps(financials: Financials, filings: Sequence[Filing], as_of: date) -> Iterator[str]:
    """No wording holds `as_of`, so that a day without news leaves the brief as it was."""
    latest = financials.latest
    newer = [
        filing
        for filing in filings
        if filing.form in ANNUAL_FORMS + QUARTERLY_FORMS
        and filing.period
        and (filing.period - latest.end).days > 45
    ]
    if newer:
        yield f"The figures of the {newer[0].name} are not yet in the SEC's company facts."
    elif (as_of - latest.end).days > _DAYS_UNTIL_OVERDUE["quarter" if financials.latest_quarter else "year"]:
        yield f"The figures are old: the latest period on file ended {latest.end}."
    if not financials.latest_year:
        yield "No annual report with tagged figures is on file. If the company was reorganised, name its former CIK."
    if not financials.quarters:
        yield "No quarterly figures are on file."
    if financials.quarters and not financials.trailing:
        yield "There are no trailing twelve months: the last four quarters are not all on file on one basis."
    if "revenue" not in latest.values:
        yield f"No revenue was found for {latest.label}."
    yield from _not_found(financials, _ESSENTIAL)
    periods = defaultdict(list)
    for each in financials.left_out:
        periods[METRICS[each.metric].name, each.reason].append(each.period)
    for (name, reason), labels in periods.items():
        yield f"{name}: left out for {', '.join(labels)}, since as tagged {reason}."


def unread(filings: Sequence[Filing], reports: Sequence[Report]) -> Iterator[str]:
    if not (wanted := reports_to_read(filings)):
        yield "No report's text was available, so nothing is said of the business, its segments or its risks."
    for filing, *_ in wanted:
        if all(report.filing != filing for report in reports):
            yield f"No passages could be read from the {filing.name}."


def lesser_gaps(financials: Financials) -> Iterator[str]:
    """Lines that many sound companies do not have, so that their absence is worth no warning."""
    unfit = tags.NOT_FOR_BANKS if financials.is_bank else tags.BANKS_ONLY
    return _not_found(financials, [name for name in _USUAL if name not in unfit])


def _not_found(financials: Financials, metrics: Sequence[str]) -> Iterator[str]:
    year = financials.latest_year or financials.latest
    found = {*year.values, *financials.latest.values, *(each.metric for each in financials.left_out)}
    if names := [METRICS[metric].name.lower() for metric in metrics if metric not in found]:
        yield f"Not found under a standard tag for {year.label} or later: {', '.join(names)}."
