"""The latest annual and quarterly report: which they are, and their text."""

from collections.abc import Sequence

from tieout.briefs.memo import remembered_as
from tieout.briefs.records import FilingText
from tieout.briefs.sec.edgar import Edgar, MissingError
from tieout.briefs.sec.filings import ANNUAL_FORMS, QUARTERLY_FORMS, Filing
from tieout.briefs.sec.outline import outline, read_text
from tieout.briefs.sec.sections import Section, Topic, find_sections
from tieout.record import Record


class Report(Record):
    filing: Filing
    text: str
    sections: tuple[Section, ...]

    def whole(self) -> FilingText:
        filing = self.filing
        return FilingText(form=filing.form, filed=filing.filed, url=filing.url, text=self.text)


def reports_to_read(filings: Sequence[Filing]) -> list[list[Filing]]:
    """The latest annual report, and before it the latest quarterly one if that is newer.

    The annual one comes with that of the year before, to read in its place if its text is missing.
    """
    annual = [filing for filing in filings if filing.form in ANNUAL_FORMS]
    since = [f for f in filings if f.form in QUARTERLY_FORMS and (not annual or f.filed > annual[0].filed)]
    return [found for found in (since[:1], annual[:2]) if found]


def read_report(wanted: Sequence[Filing], edgar: Edgar) -> list[Report]:
    """The report, or none if its document is no report."""
    try:
        return _read(wanted[0], edgar)
    except MissingError:
        if not wanted[1:]:
            raise
    # A business and its risks change slowly. Last year's results would mislead.
    lasting = (Topic.BUSINESS, Topic.RISKS)
    return [
        report.model_copy(update={"sections": tuple(s for s in report.sections if s.topic in lasting)})
        for report in _read(wanted[1], edgar)
    ]


def _read(filing: Filing, edgar: Edgar) -> list[Report]:
    def parse() -> list[Report]:
        page = edgar.archived(filing.path)
        text = read_text(page, filing.document)
        sections = tuple(find_sections(outline(text), filing.form, page))
        return [Report(filing=filing, text=text, sections=sections)] if sections else []

    return remembered_as(list[Report], edgar.cache, "reports", (edgar.mirror, filing.path), parse)
