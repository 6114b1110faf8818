"""Tables that Word saved as plain text, with each cell on a line of its own."""

import re
from collections.abc import Iterator

from tieout.text.sentences import Span

VALUE = re.compile(r"[-−+($€£¥ ]{0,4}(?:[A-Z]{1,3} ?)?\d[\d.,' /-]*\)? ?[%A-Za-z€]{0,8}\)?$|[-–—]$")
_PERIOD = re.compile(
    r"(?:[A-Z]{1,3}\d? ?|\d\d?[./ ]\w{1,9}[./ ])?(?:19|20)\d\d(?:[AEF]|[-/]\d\d(?:-\d\d)?)?|FY ?\d\d[AEF]?"
)
_NIL = re.compile(r"n[/.]?[am]\.?", re.I)
# Over one letter for each line: a label and its values. See `_kind`.
_FIRST_ROW = re.compile(r"[LTP](V{2,30})(?!V)")
_LONGEST_TITLE, _LONGEST_LABEL = 40, 120


def stacked_tables(text: str, lines: list[Span]) -> Iterator[list[range]]:
    """Each table's rows, the header first, as ranges of `lines`. Every row has as many values as there are titles."""
    kinds = "".join(_kind(text[start:end].strip()) for start, end in lines)
    done = 0
    for first in _FIRST_ROW.finditer(kinds):
        width, start = len(first[1]), first.start()
        # A row that only heads a group may stand between the titles and the first values.
        start -= (width + 1) * bool(re.fullmatch("[LT]B+", kinds[max(start - width - 1, 0) : start]))
        titles = kinds[max(start - width, done) : start]
        if len(titles) < width or titles.strip("TP"):
            continue
        body = re.compile(f"(?:[LTP][VB]{{{width}}}(?!V))+").match(kinds, start)
        end = body.end() if body else start
        if end - start > width + 1 or "T" not in titles:
            corner = start - width > done and kinds[start - width - 1] in "LTB"
            yield [
                range(start - width - corner, start),
                *(range(at, at + width + 1) for at in range(start, end, width + 1)),
            ]
            done = end


def _kind(line: str) -> str:
    """Blank, a Period, a Value, short enough for a column's Title or a row's Label, or anything else."""
    if not line:
        return "B"
    if len(line) > _LONGEST_LABEL or line[0] in "#|" or "\t" in line or line.startswith(("- ", "* ")):
        return "x"
    if _PERIOD.fullmatch(line):
        return "P"
    if VALUE.match(line) or _NIL.fullmatch(line):
        return "V"
    return "x" if line[-1] in ".。" else "T" if len(line) <= _LONGEST_TITLE else "L"
