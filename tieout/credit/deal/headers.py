"""What a table's headers say of its unit, and headers that only the names of a deal's terms show to be none."""

import re

from tieout.credit.deal.labels import only_qualifies, terms_labelled
from tieout.credit.deal.vocabulary import says
from tieout.evidence import Passage
from tieout.text.dates import period_marks
from tieout.text.units import NO_UNIT, Unit, unit_in

_YEAR = re.compile(r"(?<![\d,.])(?:(?:19|20)\d\d|(?<=FY)\d\d)(?![\d,.])")


def with_true_headers(passage: Passage) -> Passage:
    is_headless = _is_first_pair(passage.headers)
    return passage.model_copy(update={"headers": ("",) * len(passage.cells)}) if is_headless else passage


def unit_of(passage: Passage) -> Unit:
    """Its words have lost the brackets that made "(millions)" a unit."""
    return unit_in(f"({passage.unit})") if passage.unit else NO_UNIT


def unit_of_header(header: str) -> Unit:
    return unit_in(_YEAR.sub(" ", header))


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
