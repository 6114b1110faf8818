"""Putting the financial brief together."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from tieout.briefs.f1.basis import basis, gaps, lesser_gaps
from tieout.briefs.f1.commentary import commentary
from tieout.briefs.f1.excerpts import LEGAL, TOPICS, Excerpt, reports_to_read
from tieout.briefs.f1.tables import tables
from tieout.briefs.financials import Financials
from tieout.briefs.markup import render
from tieout.briefs.records import CHART_FILE, Period
from tieout.briefs.sec.companies import Company
from tieout.briefs.sec.filings import Filing


class FinancialBrief(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()
    currency: str | None = None
    periods: tuple[Period, ...] = ()
    trailing: Period | None = None
    chart: bytes | None = None


def write_f1(
    company: Company,
    as_of: date,
    financials: Financials,
    filings: Sequence[Filing],
    excerpts: Sequence[Excerpt],
) -> FinancialBrief:
    lacks = (*gaps(financials, filings, as_of), *_unread(filings, excerpts))
    text = render(
        "f1.md",
        company=company,
        latest=financials.latest,
        chart=CHART_FILE,
        commentary=commentary(financials),
        tables=list(tables(financials)),
        excerpts=[(_title(excerpt, financials), excerpt) for excerpt in _arranged(excerpts)],
        basis=list(basis(financials)),
        lacks=(*lacks, *lesser_gaps(financials)),
    )
    return FinancialBrief(
        text,
        tuple(f"F1: {lack}" for lack in lacks),
        financials.currency,
        financials.shown,
        financials.trailing,
    )


def _arranged(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """By topic, the newer report first. Of lawsuits only the newer account is kept."""
    newest_first = sorted(excerpts, key=lambda excerpt: excerpt.filing.filed, reverse=True)
    superseded = [excerpt for excerpt in newest_first if excerpt.topic == LEGAL][1:]
    return sorted((e for e in newest_first if e not in superseded), key=lambda e: TOPICS.index(e.topic))


def _title(excerpt: Excerpt, financials: Financials) -> str:
    """Management writes "revenue was up 6%" and leaves the period to the cover, so the title names it."""
    periods = financials.years if excerpt.filing.form[:4] != "10-Q" else financials.quarters
    label = next((period.label for period in periods if period.end == excerpt.filing.period), "")
    return f"{excerpt.topic}, {label}" if label else excerpt.topic


def _unread(filings: Sequence[Filing], excerpts: Sequence[Excerpt]) -> Iterator[str]:
    reports = reports_to_read(filings)
    if not reports:
        yield "No report's text was available, so nothing is said of the business, its segments or its risks."
    for report in reports:
        if all(excerpt.filing != report.filing for excerpt in excerpts):
            yield f"No passages could be read from the {report.filing.name}."
