"""The words around a figure: its clause or label, the headings above it, and the period that they name."""

import re
from dataclasses import dataclass

from tieout.credit.deal.vocabulary import cue
from tieout.evidence import Passage
from tieout.text.dates import period_marks

# As a spreadsheet heads a column.
_MONTH_YEAR = re.compile(r"\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)-(?=[1-3]\d[AEF]?\b(?![-,]))")
# Labelled figures that stand above a table's own caption.
_EARLIER_LINES = re.compile(r"^.*: .*\d\S* (?=[A-Z][^\d:]*$)")


@dataclass(frozen=True)
class Setting:
    """The words around a figure."""

    near: str
    """Its label and header, or its clause."""
    period: str = ""
    earlier: str = ""
    """What came before in its sentence."""
    paragraph: tuple[str, ...] = ()
    """What came before that."""
    beside_limit: bool = False


def above(passage: Passage) -> list[str]:
    """What a passage stands under, the nearest first. A title, or a sentence that leads into nothing, tells little."""
    lead = _EARLIER_LINES.sub("", passage.lead.rpartition(". ")[2])
    lead = lead if len(lead) < 80 or not passage.cells or lead.endswith(":") else ""
    corner = "".join(passage.headers[:1])
    headings = passage.headings[:0:-1][:2] or passage.headings
    return [words for words in (passage.group, corner, lead, *headings) if words]


def period_in(*texts: str) -> str:
    """The words for the period in the first of the texts that names one."""
    for text in (_MONTH_YEAR.sub(r"\1 20", each) for each in texts):
        if marks := [each for each in period_marks(text) if each.period.year or each.period.end_year]:
            trailing = cue("trailing").search(text)
            words = text[marks[-1].start : marks[-1].end]
            return f"{trailing[0]} {words}" if trailing and trailing[0] not in words else words
    return ""
