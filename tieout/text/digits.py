"""The value of a run of digits, whichever marks group them and set off the decimals."""

import re
from decimal import Decimal

from tieout.text.vocabulary import cue

NUMBER = (
    r"\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}(?!\d)){1,5}(?:[.,]\d{1,9})?(?![.,]?\d)"
    r"|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"
)
# Anything longer is a serial number, and beyond what Decimal computes exactly.
_LONGEST = 26
_COMMA = re.compile(r"(?<![\d.,])(?:\d+,\d{1,2}|\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,})(?![.,]?\d)")
_POINT = re.compile(r"(?<![\d.,])(?:\d+\.\d{1,2}|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3}){2,})(?![.,]?\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:_\d{2})*|(?:_\d{3})*)_\d{3}")


def writes_decimal_comma(text: str, otherwise: bool = False) -> bool:
    """Whether "1,234" in this text is a little over one. Its other numbers and its scale words tell."""
    sample = text[:200_000]
    continental = len(cue("figures", "continental", r"\d\s?{}").findall(sample))
    commas, points = len(_COMMA.findall(sample)) + continental, len(_POINT.findall(sample))
    return commas > points if commas or points else otherwise and not cue("figures", "english").search(sample)


def value_of(digits: str, decimal_comma: bool) -> Decimal | None:
    """None where the marks make no number, as in "3.1.4"."""
    if len(digits) > _LONGEST:
        return None
    digits = re.sub(r"[\s'’]", "_", digits)
    marks = re.findall(r"[.,]", digits)
    whole, decimals = digits, ""
    if marks and marks.count(marks[-1]) == 1:
        head, _, tail = digits.rpartition(marks[-1])
        groups = len(marks) == 1 and "_" not in head and _GROUPED.fullmatch(f"{head}_{tail}")
        if not groups or (marks[-1] == ",") == decimal_comma:
            whole, decimals = head, tail
    whole = re.sub(r"[.,]", "_", whole)
    if "_" in whole and not _GROUPED.fullmatch(whole):
        return None
    return Decimal(f"{whole.replace('_', '') or 0}.{decimals}")
