"""Reading order: a page set in columns is read one column at a time."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from tieout.documents.pdf.geometry import Line, Word, rows_of
from tieout.documents.tables import is_amount
from tieout.documents.vocabulary import NIL, OPENER

_SHORTEST_PROSE = 22
_MOST_GUTTERS = 12


def in_reading_order(lines: list[Line]) -> list[list[Line]]:
    """Stretches of lines, each to be read from top to bottom."""
    splits = [
        (score, gutter, start, end)
        for gutter in _gutters(lines)
        for start, end in _clear_runs(lines, gutter)
        if (score := _score(*_sides(lines[start:end], gutter)))
    ]
    if not splits:
        return [lines] if lines else []
    _, gutter, start, end = max(splits)
    parts = [lines[:start], *_sides(lines[start:end], gutter), lines[end:]]
    return [stretch for part in parts for stretch in in_reading_order(part)]


def _gutters(lines: list[Line]) -> list[float]:
    """Just left of each place where several phrases start."""
    starts = Counter(int(phrase.left) for line in lines for phrase in line.phrases if len(phrase.text) > 12)
    return [left - 2.0 for left, count in starts.most_common(_MOST_GUTTERS) if count > 1]


def _clear_runs(lines: list[Line], gutter: float) -> Iterator[tuple[int, int]]:
    """Ranges of lines that leave the gutter clear, without any full-width table that happens to do so."""
    usable: list[bool] = []
    for band in _bands(lines):
        table = sum(_has_amount_after(line, gutter) for line in band) > len(band) / 2
        usable += [not table and not any(p.left < gutter < p.right for p in line.phrases) for line in band]
    start = 0
    for clear, run in groupby(usable):
        end = start + len(list(run))
        if clear and end - start > 1:
            yield start, end
        start = end


def _bands(lines: list[Line]) -> list[list[Line]]:
    bands = [lines[:1]]
    for above, line in pairwise(lines):
        bands += [[]] if line.base - above.base > 2.2 * line.size else []
        bands[-1].append(line)
    return bands


def _has_amount_after(line: Line, gutter: float) -> bool:
    return _is_number(next((phrase for phrase in line.phrases if phrase.left > gutter), None))


def _is_number(phrase: Word | None) -> bool:
    text = phrase.text if phrase else ""
    return bool(is_amount(text) or OPENER.fullmatch(text) or NIL.fullmatch(text))


def _sides(lines: list[Line], gutter: float) -> tuple[list[Line], list[Line]]:
    phrases = [phrase for line in lines for phrase in line.phrases]
    left = rows_of(phrase for phrase in phrases if phrase.left < gutter)
    right = rows_of(phrase for phrase in phrases if phrase.left >= gutter)
    return [Line(row) for row in left], [Line(row) for row in right]


def _score(left: list[Line], right: list[Line]) -> int:
    """How many lines of running text the split sets free. None, if the sides are a table's columns."""
    if len(left) < 2 or len(right) < 2 or left[0].base > right[-1].base or right[0].base > left[-1].base:
        return 0
    narrow, wide = sorted([_width(left), _width(right)])
    on_left, on_right = _prose(left), _prose(right)
    if on_left and on_right:
        return on_left + on_right if narrow > 0.3 * wide and not _are_terms(left, right) else 0
    other = right if on_left else left
    tabular = sum(len(line.phrases) > 1 and _is_number(line.phrases[-1]) for line in other) > len(other) / 3
    # Prose beside a table. A table's own column of remarks would keep step with its rows.
    beside = tabular and not _is_number(other[len(other) // 2].phrases[0]) and not _in_step(left, right)
    return on_left + on_right if beside and narrow > 0.4 * wide else 0


def _width(lines: list[Line]) -> float:
    return max(line.right for line in lines) - min(line.left for line in lines)


def _prose(lines: list[Line]) -> int:
    """The number of full lines, if they are enough to make this side running text."""
    firsts = [line.phrases[0] for line in lines]
    widths = [each.right - each.left for each in firsts if each.right - each.left > 10 * each.style.size]
    long = [each for each in firsts if len(each.text.encode()) >= _SHORTEST_PROSE]
    full = sum(each.right - each.left > 0.8 * median(widths) for each in long) if widths else 0
    amounts = sum(len(line.phrases) > 1 and _is_number(line.phrases[1]) for line in lines)
    enough = max(2, 0.4 * (len(lines) - amounts), 0.25 * amounts + 1)
    return full if full >= enough and amounts < full * 0.7 else 0


def _in_step(left: list[Line], right: list[Line]) -> bool:
    few, many = sorted([left, right], key=len)
    return sum(any(abs(a.base - b.base) < 1 for b in many) for a in few) > 0.8 * len(few)


def _are_terms(left: list[Line], right: list[Line]) -> bool:
    """Long labels beside their values: each starts afresh, where running text would go on in lower case."""
    afresh = not any(line.text[0].islower() or line.text[-1] in ".,。，" for line in left)
    return afresh and left[0].text.isascii() and _in_step(left, right)
