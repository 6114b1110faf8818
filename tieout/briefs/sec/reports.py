"""The latest annual and quarterly report: which they are, and their text."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import TypeAdapter

from tieout.briefs.memo import remembered_as
from tieout.briefs.records import FilingText
from tieout.briefs.sec.edgar import Edgar, MissingError
from tieout.briefs.sec.filings import ANNUAL_FORMS, QUARTERLY_FORMS, Filing
from tieout.briefs.sec.outline import outline, read_text
from tieout.briefs.sec.sections import Section, Topic, find_sections
from tieout.record import Record


class Wanted(NamedTuple):
    """A filing to read, and an older one to read in its place if its text is missing."""

    filing: Filing
    fallback: Filing | None = None


class Report(Record):
    filing: Filing
    text: str
    sections: tuple[Section, ...]

    def whole(self) -> FilingText:
        filing = self.filing
        return FilingText(form=filing.form, filed=filing.filed, url=filing.url, text=self.text)


_REPORTS = TypeAdapter(list[Report])


def reports_to_read(filings: Sequence[Filing]) -> list[Wanted]:
    """The latest annual report, and before it the latest quarterly one if that is newer."""
    annual = [filing for filing in filings if filing.form in ANNUAL_FORMS]
    since = [f for f in filings if f.form in QUARTERLY_FORMS and (not annual or f.filed > annual[0].filed)]
    return [Wanted(*found) for found in (since[:1], annual[:2]) if found]


def read_report(wanted: Wanted, edgar: Edgar) -> list[Report]:
    """The report, or none if its document is no report."""
    try:
        return _read(wanted.filing, edgar)
    except MissingError:
        if not wanted.fallback:
            raise
    # A business and its risks change slowly. Last year's results would mislead.
    lasting = (Topic.BUSINESS, Topic.RISKS)
    return [
        report.model_copy(update={"sections": tuple(s for s in report.sections if s.topic in lasting)})
        for report in _read(wanted.fallback, edgar)
    ]


def _read(filing: Filing, edgar: Edgar) -> list[Report]:
    def parse() -> list[Report]:
        page = edgar.archived(filing.path)
        text = read_text(page, filing.document)
        sections = tuple(find_sections(outline(text), filing.form, page))
        return [Report(filing=filing, text=text, sections=sections)] if sections else []

    return remembered_as(_REPORTS, edgar.cache, "reports", (edgar.mirror, filing.path), parse)
