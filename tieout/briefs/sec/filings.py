"""What a company had filed by a day."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from tieout.briefs.sec.edgar import SITE, Edgar
from tieout.briefs.web import MISSHAPEN
from tieout.record import Record

ANNUAL_FORMS = ("10-K", "10-KT", "20-F", "40-F")
QUARTERLY_FORMS = ("10-Q", "10-QT")
EVENT_FORMS = ("8-K", "8-K/A", "6-K")

# A bank that issues notes daily fills a page of its history in a month.
_MOST_OLDER_PAGES = 18
FILE_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


class Filing(Record):
    cik: int
    accession: str
    form: str
    filed: date
    period: date | None = None
    document: str
    items: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.form} filed {self.filed}"

    @property
    def folder(self) -> str:
        return f"Archives/edgar/data/{self.cik}/{self.accession.replace('-', '')}"

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.document}"

    @property
    def url(self) -> str:
        return f"{SITE}/{self.path}"


def list_filings(cik: int, as_of: date, edgar: Edgar) -> tuple[Filing, ...]:
    """Reports and events, newest first, back to the latest annual report at least."""
    found: list[Filing] = []
    try:
        for page in _pages(cik, as_of, edgar):
            found += [filing for filing in _rows(cik, page) if filing.filed <= as_of]
            if any(filing.form in ANNUAL_FORMS for filing in found):
                break
    except MISSHAPEN:
        raise edgar.misshapen("a list of filings") from None
    return tuple(sorted(found, key=lambda filing: (filing.filed, filing.accession), reverse=True))


def _pages(cik: int, as_of: date, edgar: Edgar) -> Iterator[dict[str, Any]]:
    filings = edgar.json(f"submissions/CIK{cik:010}.json")["filings"]
    yield filings["recent"]
    older = [page for page in filings.get("files", []) if page["filingFrom"] <= as_of.isoformat()]
    for page in sorted(older, key=lambda page: page["filingTo"], reverse=True)[:_MOST_OLDER_PAGES]:
        if FILE_NAME.fullmatch(page["name"]):
            yield edgar.json(f"submissions/{page['name']}")


def _rows(cik: int, columns: dict[str, Any]) -> Iterator[Filing]:
    blanks = [""] * len(columns["form"])
    for row, form in enumerate(columns["form"]):
        if form not in ANNUAL_FORMS + QUARTERLY_FORMS + EVENT_FORMS:
            continue
        accession, document = columns["accessionNumber"][row], columns["primaryDocument"][row]
        if FILE_NAME.fullmatch(accession) and FILE_NAME.fullmatch(document):
            yield Filing(
                cik=cik,
                accession=accession,
                form=form,
                filed=columns["filingDate"][row],
                period=columns.get("reportDate", blanks)[row] or None,
                document=document,
                items=tuple(re.findall(r"\d\.\d\d", columns.get("items", blanks)[row] or "")),
            )
