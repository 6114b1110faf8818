"""The rows and columns of a table that has no rules to mark them."""

from itertools import pairwise

from tieout.documents.blocks import Cell, Grid, Row
from tieout.documents.columns import is_number
from tieout.documents.pdf.geometry import Extent, Line, Rule, Word, covered, met, widened
from tieout.documents.pdf.headers import header_depth, header_rows
from tieout.documents.pdf.unruled import amounts
from tieout.documents.tables import is_amount
from tieout.documents.text import unwrap
from tieout.documents.vocabulary import CLOSER, OPENER, PERIOD


def align(lines: list[Line], rules: list[Rule]) -> Grid:
    lines = [Line(_with_signs(line.phrases)) for line in lines]
    columns = _columns(lines)
    numeric = sum(map(bool, map(amounts, lines))) > sum(len(line.phrases) > 1 for line in lines) / 3
    depth = header_depth(lines, columns) if numeric and len(columns) > 1 else 0
    # One line may as well be the first of the body, which `tabulate` is left to judge.
    head = header_rows(lines[:depth], columns, rules) if depth > 1 else []
    body = lines[depth:] if head else lines
    return Grid(head + _unwrapped([_row(line, _spans(line, columns)) for line in body], body, rules, numeric))


def _with_signs(phrases: list[Word]) -> list[Word]:
    """A currency sign at the left of its column joins the number at the right."""
    joined: list[Word] = []
    for phrase in phrases:
        if joined and OPENER.fullmatch(joined[-1].text) and is_number(phrase.text):
            near = phrase.left - joined[-1].right < 6 * phrase.style.size
            left = joined[-1].left if near else phrase.left
            joined[-1] = phrase._replace(text=joined[-1].text + phrase.text, left=left)
        elif joined and CLOSER.fullmatch(phrase.text) and is_amount(joined[-1].text):
            joined[-1] = joined[-1]._replace(text=joined[-1].text + phrase.text)
        else:
            joined.append(phrase)
    return joined


def _columns(lines: list[Line]) -> list[Extent]:
    """The fullest rows of the body set the columns. Other rows widen them, or add one that was empty."""
    split = [line for line in lines if len(line.phrases) > 1] or lines
    body = [line for line in split if amounts(line)]
    fullest = max(len(line.phrases) for line in split)
    if not body or max(len(line.phrases) for line in body) < fullest or len(body) < len(split) / 3:
        body = [line for line in split if amounts(line) or len(line.phrases) == fullest or not body]
    columns: list[Extent] = []
    for line in sorted(body, key=lambda line: (-len(line.phrases), -amounts(line))):
        for index, phrase in enumerate(line.phrases):
            over = met(phrase.left, phrase.right, columns)
            if not over and len(line.phrases) == len(columns):
                over = [index] if _fits(phrase, index, columns) else []
            if len(over) == 1:
                columns[over[0]] = widened(columns[over[0]], phrase)
            elif not over:
                columns = sorted([*columns, (phrase.left, phrase.right)])
    return columns


def _fits(phrase: Word, index: int, columns: list[Extent]) -> bool:
    after = index == 0 or phrase.left > columns[index - 1][1]
    return after and (index + 1 == len(columns) or phrase.right < columns[index + 1][0])


def _spans(line: Line, columns: list[Extent]) -> list[tuple[int, int]]:
    count = len(line.phrases)
    skipped = len(columns) - count
    if skipped == 0 or (skipped == 1 and line.left > columns[0][1] and count > 1):
        return [(index, index + 1) for index in range(skipped, len(columns))]
    firsts = [covered(phrase, columns)[0] for phrase in line.phrases]
    if line.phrases[0].right < columns[0][0]:
        firsts[0] = 0
    return [(first, first + 1) for first in firsts]


def _row(line: Line, spans: list[tuple[int, int]]) -> Row:
    cells = [Cell(p.text, *span, p.style.bold) for p, span in zip(line.phrases, spans, strict=True)]
    return _merge([], cells)


def _merge(row: Row, more: Row) -> Row:
    cells = {cell.start: cell for cell in row}
    for cell in more:
        above = cells.get(cell.start)
        cells[cell.start] = above._replace(text=unwrap([above.text, cell.text])) if above else cell
    return sorted(cells.values(), key=lambda cell: cell.start)


def _unwrapped(rows: list[Row], lines: list[Line], rules: list[Rule], numeric: bool) -> list[Row]:
    """Join the lines that are one row, whose cells wrapped."""
    pitches = [b.base - a.base for a, b in pairwise(lines)]
    labelled = [pitch for pitch, row in zip(pitches, rows[1:], strict=True) if row[0].start == 0]
    loose = sorted(labelled)[3 * len(labelled) // 4] if labelled else 0
    joined = rows[:1]
    for row, (above, line) in zip(rows[1:], pairwise(lines), strict=True):
        pitch = line.base - above.base
        ruled = any(
            above.base + 1 < r.position < line.base - 0.5 * line.size and r.start < line.left < r.end
            for r in rules
        )
        partial = not numeric or len(row) == 1 or (len(joined[-1]) == 1 and joined[-1][0].text[-1] != ":")
        tight = pitch < 0.9 * line.size or (pitch < min(1.4 * line.size, 0.85 * loose) and partial)
        if not ruled and not _clash(joined[-1], row) and (tight or _goes_on(joined[-1], row, numeric)):
            joined[-1] = _merge(joined[-1], row)
        else:
            joined.append(row)
    return joined


def _clash(above: Row, row: Row) -> bool:
    """An amount is a whole cell, so nothing wraps onto or from it."""
    held = {cell.start: cell for cell in above}
    return any(
        cell.start in held and cell.start > 0 and (is_amount(cell.text) or is_amount(held[cell.start].text))
        for cell in row
    )


def _goes_on(above: Row, row: Row, numeric: bool) -> bool:
    label = row[0].text if row[0].start == 0 else ""
    if not label:
        return above[0].start == 0 and not (numeric and (len(row) > 1 or PERIOD.search(row[0].text)))
    if above[0].start > 0 or above[0].text.endswith(":"):
        return False
    lower = label.split()[0].islower() and label[0].isalpha() and not above[0].text[0].islower()
    unfinished = above[0].text.endswith((",", " and", " of", " for", " to", " in", " from", "-"))
    return (lower or unfinished) and (len(above) == 1 or len(row) == 1 or not numeric)
