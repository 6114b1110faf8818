"""Putting the financial brief together."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from tieout.briefs.f1.basis import basis, gaps, lesser_gaps
from tieout.briefs.f1.commentary import commentary
from tieout.briefs.f1.excerpts import Excerpt, choose_excerpts
from tieout.briefs.f1.peers import Peer, peer_table
from tieout.briefs.f1.tables import tables
from tieout.briefs.financials import Financials
from tieout.briefs.markup import render
from tieout.briefs.records import CHART_FILE, HOSTED_ROOM, FilingText, Period
from tieout.briefs.sec.companies import Company
from tieout.briefs.sec.filings import QUARTERLY_FORMS, Filing
from tieout.briefs.sec.outline import outline
from tieout.briefs.sec.reports import Report, reports_to_read
from tieout.store import Store

# However small the room, a brief has the company's own word on how it is faring.
_FEWEST_EXCERPT_TOKENS = 4_000


class FinancialBrief(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()
    currency: str | None = None
    periods: tuple[Period, ...] = ()
    trailing: Period | None = None
    filings: tuple[FilingText, ...] = ()
    chart: bytes | None = None


class Material(NamedTuple):
    """What was fetched for a brief. Filings and reports are newest first."""

    company: Company
    financials: Financials
    filings: Sequence[Filing] = ()
    reports: Sequence[Report] = ()
    peers: Sequence[Peer] = ()
    peer_troubles: Sequence[str] = ()


def write_f1(material: Material, as_of: date, cache: Store, room: int = HOSTED_ROOM) -> FinancialBrief:
    """The figures always go in, and the reports fill what is left of `room` tokens."""
    company, financials, filings, reports, peers, peer_troubles = material
    lacks = (*gaps(financials, filings, as_of), *_unread(filings, reports), *peer_troubles)
    compared = [peer_table([Peer(company, financials), *peers])] if peers else []
    write = partial(
        render,
        "f1.md",
        company=company,
        latest=financials.latest,
        chart=CHART_FILE,
        commentary=commentary(financials),
        tables=[*compared, *tables(financials)],
        basis=list(basis(financials)),
        lacks=(*lacks, *lesser_gaps(financials)),
    )
    text = write(excerpts=[])
    if reports:
        # In steps, so that a peer's new figure does not move the last paragraph in or out.
        left = (room - sum(block.tokens for block in outline(text))) // 500 * 500
        newest = reports_to_read(filings)[0].filing
        excerpts = choose_excerpts(reports, newest, max(left, _FEWEST_EXCERPT_TOKENS), cache)
        text = write(excerpts=[(_title(excerpt, financials), excerpt) for excerpt in excerpts])
    return FinancialBrief(
        text=text,
        warnings=tuple(f"F1: {lack}" for lack in lacks),
        currency=financials.currency,
        periods=financials.shown,
        trailing=financials.trailing,
        filings=tuple(report.whole() for report in reports),
    )


def with_peers(brief: str, peers: Sequence[Peer]) -> str:
    """A supplied brief, with the table of peers after it."""
    return f"{brief.rstrip()}\n\n{render('tables.md', tables=[peer_table(peers)])}" if peers else brief


def _title(excerpt: Excerpt, financials: Financials) -> str:
    """Management writes "revenue was up 6%" and leaves the period to the cover, so the title names it."""
    periods = financials.quarters if excerpt.filing.form in QUARTERLY_FORMS else financials.years
    label = next((period.label for period in periods if period.end == excerpt.filing.period), "")
    return f"{excerpt.topic}, {label}" if label else excerpt.topic


def _unread(filings: Sequence[Filing], reports: Sequence[Report]) -> Iterator[str]:
    wanted = [each.filing for each in reports_to_read(filings)]
    if not wanted:
        yield "No report's text was available, so nothing is said of the business, its segments or its risks."
    for filing in wanted:
        if all(report.filing != filing for report in reports):
            yield f"No passages could be read from the {filing.name}."
