"""Putting the financial brief together."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from tieout.briefs.f1.basis import basis, gaps, lesser_gaps, unread
from tieout.briefs.f1.commentary import Commentary
from tieout.briefs.f1.excerpts import excerpts
from tieout.briefs.f1.tables import peer_table, tables
from tieout.briefs.financials import Financials, Peer
from tieout.briefs.markup import render
from tieout.briefs.memo import remembered_as
from tieout.briefs.records import CHART_FILE, HOSTED_ROOM, Briefs
from tieout.briefs.sec.companies import Company
from tieout.briefs.sec.filings import QUARTERLY_FORMS, Filing
from tieout.briefs.sec.outline import outline
from tieout.briefs.sec.reports import Report, reports_to_read
from tieout.store import Store

# However small the room, a brief has the company's own word on how it is faring.
_FEWEST_EXCERPT_TOKENS = 4_000


class Material(NamedTuple):
    """What was fetched for a brief. Filings and reports are newest first."""

    company: Company
    financials: Financials
    filings: Sequence[Filing] = ()
    reports: Sequence[Report] = ()
    peers: Sequence[Peer] = ()
    peer_troubles: Sequence[str] = ()


def write_f1(material: Material, as_of: date, cache: Store, room: int = HOSTED_ROOM) -> Briefs:
    """The briefs, with no F2 yet. The figures always go in, and the reports fill what is left of `room` tokens."""
    company, financials, filings, reports, peers, peer_troubles = material
    lacks = (*gaps(financials, filings, as_of), *unread(filings, reports), *peer_troubles)
    compared = [peer_table([Peer(company, financials), *peers])] if peers else []
    write = partial(
        render,
        "f1.md",
        company=company,
        latest=financials.latest,
        chart=CHART_FILE,
        commentary=Commentary(financials).sections(),
        tables=[*compared, *tables(financials)],
        basis=list(basis(financials)),
        lacks=(*lacks, *lesser_gaps(financials)),
    )
    text = write(excerpts="")
    if reports:
        # In steps, so that a peer's new figure does not move the last paragraph in or out.
        left = max((room - sum(block.tokens for block in outline(text))) // 500 * 500, _FEWEST_EXCERPT_TOKENS)
        newest = reports_to_read(filings)[0][0]
        labels = {report.filing: _label(report.filing, financials) for report in reports}
        key = (labels, [len(report.text) for report in reports], newest, left)
        chosen = remembered_as(str, cache, "excerpts", key, lambda: excerpts(reports, labels, newest, left))
        text = write(excerpts=chosen)
    return Briefs(
        ticker=company.ticker,
        as_of=as_of,
        f1=text,
        f2="",
        warnings=tuple(f"F1: {lack}" for lack in lacks),
        currency=financials.currency,
        periods=financials.shown,
        trailing=financials.trailing,
        filings=tuple(report.whole() for report in reports),
    )


def with_peers(brief: str, peers: Sequence[Peer]) -> str:
    """A supplied brief, with the table of peers after it."""
    return f"{brief.rstrip()}\n\n{render('tables.md', tables=[peer_table(peers)])}" if peers else brief


def _label(filing: Filing, financials: Financials) -> str:
    """Of the period that a report is on."""
    periods = financials.quarters if filing.form in QUARTERLY_FORMS else financials.years
    return next((period.label for period in periods if period.end == filing.period), "")
