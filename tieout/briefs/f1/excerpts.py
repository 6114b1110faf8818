"""The passages of the latest annual and quarterly report."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import TypeAdapter

from tieout.briefs.f1.substance import best_passages, named_risks
from tieout.briefs.memo import remembered_as
from tieout.briefs.sec import wording
from tieout.briefs.sec.edgar import Edgar, MissingError
from tieout.briefs.sec.filings import ANNUAL_FORMS, QUARTERLY_FORMS, Filing
from tieout.briefs.sec.outline import Block, read_outline, section
from tieout.record import Record

BUSINESS, DISCUSSION, RISKS, LEGAL = TOPICS = (
    "Business",
    "Management's discussion",
    "Risk factors",
    "Legal proceedings",
)


class Excerpt(Record):
    topic: str
    filing: Filing
    markdown: str


class Report(NamedTuple):
    """A filing to read, and an older one to read in its place if its text is missing."""

    filing: Filing
    fallback: Filing | None = None


def reports_to_read(filings: Sequence[Filing]) -> list[Report]:
    """The latest annual report, and the latest quarterly one if it is newer."""
    annual = [filing for filing in filings if filing.form in ANNUAL_FORMS]
    since = [f for f in filings if f.form in QUARTERLY_FORMS and (not annual or f.filed > annual[0].filed)]
    return [Report(*found) for found in (annual[:2], since[:1]) if found]


def read_report(report: Report, edgar: Edgar) -> list[Excerpt]:
    try:
        return _excerpts(report.filing, edgar)
    except MissingError as missing:
        if not report.fallback:
            raise
        try:
            # A business and its risks change slowly. Last year's results would mislead.
            return [each for each in _excerpts(report.fallback, edgar) if each.topic in (BUSINESS, RISKS)]
        except MissingError:
            raise missing from None


def _excerpts(filing: Filing, edgar: Edgar) -> list[Excerpt]:
    def choose() -> list[Excerpt]:
        topics = _topics(read_outline(filing.path, edgar), filing.form in ANNUAL_FORMS)
        return [Excerpt(topic=topic, filing=filing, markdown=text) for topic, text in topics.items() if text]

    return remembered_as(
        TypeAdapter(list[Excerpt]), edgar.cache, "excerpts", (edgar.mirror, filing.path), choose
    )


def _topics(blocks: list[Block], is_annual: bool) -> dict[str, str]:
    return {
        BUSINESS: best_passages(section(blocks, wording.BUSINESS), 4500) if is_annual else "",
        DISCUSSION: best_passages(section(blocks, wording.DISCUSSION), 5000, with_tables=True),
        RISKS: named_risks(section(blocks, wording.RISKS), 10 if is_annual else 3),
        LEGAL: best_passages(section(blocks, wording.LEGAL), 2000),
    }
