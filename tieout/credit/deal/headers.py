"""Tables whose headers are not what they look like."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from tieout.credit.deal.labels import only_qualifies, terms_labelled
from tieout.credit.deal.vocabulary import says
from tieout.evidence import Passage
from tieout.evidence.passages.blocks import GAP
from tieout.evidence.text.dates import period_marks
from tieout.evidence.text.units import Unit, unit_in

_YEAR = re.compile(r"(?<![\d,.])(?:(?:19|20)\d\d|(?<=FY)\d\d)(?![\d,.])")


def with_true_headers(passages: Iterable[Passage], text: str) -> Iterator[Passage]:
    for passage in _realigned(passages, text):
        is_headless = _is_first_pair(passage.headers)
        yield passage.model_copy(update={"headers": ("",) * len(passage.cells)}) if is_headless else passage


def unit_of_header(header: str) -> Unit:
    return unit_in(_YEAR.sub(" ", header))


def _realigned(passages: Iterable[Passage], text: str) -> Iterator[Passage]:
    """Where spaces part the cells but do not line them up, only their order tells which header is whose.

    A row for which it does not is left out.
    """
    for is_spaced, group in groupby(passages, key=lambda each: bool(each.cells) and "|" not in each.text):
        rows = list(group)
        lines = text[max(0, rows[0].start - 500) : rows[0].start].splitlines()
        titles = GAP.split(next((line.strip() for line in reversed(lines) if re.search(r"\w", line)), ""))
        for row in rows:
            if not is_spaced or len(set(row.headers[1:]) - {""}) in (0, len(row.headers) - 1):
                yield row
            elif len(row.cells) - len(titles) in (0, 1):
                yield row.model_copy(update={"headers": ("", *titles)[-len(row.cells) :]})


def _is_first_pair(headers: tuple[str, ...]) -> bool:
    """A table of labels and values has no header: what was taken for one is its first label and value."""
    if len(headers) not in (2, 4) or terms_labelled(headers[1]):
        return False
    corner, first = headers[:2]
    if period_marks(first):
        return says("dates", corner)
    if len(headers) == 4 and not terms_labelled(headers[2]):
        return False
    return not only_qualifies(first) and (bool(terms_labelled(corner)) or not only_qualifies(corner))
