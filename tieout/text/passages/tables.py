"""A table's rows, each with its cells under their headers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.text.dates import period_marks
from tieout.text.figures import Figure, figures_in
from tieout.text.markup import plain
from tieout.text.passages.blocks import GAP, Block
from tieout.text.sentences import Span, trimmed
from tieout.text.units import unit_in

_PIPE = re.compile(r"(?<!\\)\|")
_DELIMITER = re.compile(r"[-=_:|+─━═\s]*$")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|FY ?\d\d")
_OPENERS, _CLOSERS = ("$", "€", "£", "¥", "(", "$("), (")", "%", ")%", "%)")


class Cell(NamedTuple):
    text: str
    left: int
    right: int
    """The columns that it takes up: of the table, or of characters where spaces align it."""


class Row(NamedTuple):
    span: Span
    cells: tuple[str, ...]
    headers: tuple[str, ...]
    group: str
    note: str
    """A row at the table's top that holds nothing but a scale, such as "(In thousands)"."""


def rows(text: str, table: Block) -> Iterator[Row]:
    """The rows that hold data. Those that head columns or groups go into them."""
    lines = [(trimmed(text, *span), _cells(text[slice(*span)])) for span in table.rows]
    if len(lines) > 1 and "\n" in text[slice(*table.rows[0])] and len(lines[0][1]) < len(lines[1][1]):
        # The header's empty corner has left no line.
        lines[0] = lines[0][0], _cells("\n" + text[slice(*table.rows[0])])
    lines = [(span, cells) for span, cells in lines if not _DELIMITER.match(text, *span) and _filled(cells)]
    ragged = len({cells[-1].right for _, cells in lines}) > 1 and text[table.start] == "|"
    values = max((len(_filled(cells[1:])) for _, cells in lines), default=0)
    heads: list[list[Cell]] = []
    group, note, in_body, begun = "", "", False, False
    for number, (span, cells) in enumerate(lines, 1):
        alone = {cell.text for cell in _filled(cells)}
        # Further down, a scale heads its own group of rows, and no later one.
        if not begun and len(alone) == 1 and _is_label(words := alone.pop()) and unit_in(words).power:
            note = words
        if number < len(lines) and _is_header(cells, first=number == 1, in_body=in_body, ragged=ragged):
            heads, in_body = [*([] if in_body else heads[-3:]), cells], False
        elif number < len(lines) and _filled(cells) == cells[:1] and _is_label(cells[0].text):
            group = cells[0].text.rstrip(": ")
        else:
            kept, in_body, begun = cells[:1] + _filled(cells[1:]), True, True
            headers = _in_order(heads, kept, values) if ragged else _by_position(heads, kept)
            yield Row(span, tuple(cell.text for cell in kept), headers, group, note)
            group = "" if cells[0].text.lower().startswith("total") else group


def _cells(line: str) -> list[Cell]:
    if "\n" in line:
        return [Cell(_words(piece), at, at + 1) for at, piece in enumerate(line.split("\n"))]
    if "|" in line:
        pieces = _PIPE.split(line.strip().removeprefix("|").removesuffix("|"))
        return _rejoined([Cell(_words(piece), at, at + 1) for at, piece in enumerate(pieces)])
    if "\t" in line.strip():
        return _rejoined([Cell(_words(piece), at, at + 1) for at, piece in enumerate(line.split("\t"))])
    edges = [0, *(edge for gap in GAP.finditer(line) for edge in gap.span()), len(line)]
    cells = [Cell(_words(line[a:b]), a, b) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    return _rejoined(cells[1:] if len(cells) > 1 and not cells[0].text and cells[1].left < 9 else cells)


def _words(cell: str) -> str:
    """A cell holds no quotation, so the ">" of "> 1.25x" or "> BBB" is a sign."""
    return plain(re.sub(r"^\s*>", r"\\>", cell))


def _rejoined(cells: list[Cell]) -> list[Cell]:
    """Filings give a currency sign, a bracket or a percent sign a cell of its own."""
    joined: list[Cell] = []
    for cell in cells:
        before = joined[-1].text if len(joined) > 1 else ""
        closes = cell.text in _CLOSERS and (before[-1:].isdigit() or before[-1:] == ")")
        if closes or (before in _OPENERS and cell.text):
            joined[-1] = Cell(before + cell.text, joined[-1].left, cell.right)
        else:
            joined.append(cell)
    return joined


def _filled(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.text]


def _is_label(words: str) -> bool:
    return len(words) < 120 and not figures_in(words)


def _is_header(cells: list[Cell], *, first: bool, in_body: bool, ragged: bool) -> bool:
    values = _filled(cells[1:])
    if not values:
        return ragged and not in_body and (first or _is_banner(cells[0].text)) and _is_label(cells[0].text)
    dated = all(_YEAR.search(cell.text) and len(cell.text) < 60 for cell in values)
    if in_body and not (dated and len(values) > 1):
        return False
    if not (first or dated or not cells[0].text or (ragged and all(len(cell.text) < 40 for cell in cells))):
        return False
    if len(cells) == 2 and cells[0].text and any(figure.currency for figure in _figures(values[0].text)):
        # A table of labels and values has no header.
        return False
    return not any(2 * len(figure.text) > len(cell.text) for cell in values for figure in _figures(cell.text))


def _figures(words: str) -> Sequence[Figure]:
    """Without a unit such as "£'000", which reads like one."""
    unit = unit_in(words)
    return figures_in(words.replace(unit.words, " ") if unit.power else words)


def _is_banner(words: str) -> bool:
    return bool(period_marks(words) or unit_in(words).power)


def _by_position(heads: list[list[Cell]], cells: list[Cell]) -> tuple[str, ...]:
    above = ([_over(head, cell, spans=head is not heads[-1]) for head in heads] for cell in cells[1:])
    headers = _stacked([head[0].text for head in heads]), *map(_stacked, above)
    return _unaligned(heads[0], len(cells)) if _is_misaligned(heads, headers) else headers


def _is_misaligned(heads: list[list[Cell]], headers: tuple[str, ...]) -> bool:
    """Spaces part the cells without lining them up, so that two values fall under one title."""
    spaced = len(heads) == 1 and heads[0][-1].right > len(heads[0])
    return spaced and len(set(headers[1:])) < len(headers) - 1


def _unaligned(head: list[Cell], cells: int) -> tuple[str, ...]:
    """By their order, if there is a title for each value. A wrong header is worse than none."""
    titles = tuple(cell.text for cell in _filled(head))
    return ("",) * (cells - len(titles)) + titles if cells - len(titles) in (0, 1) else ("",) * cells


def _in_order(heads: list[list[Cell]], cells: list[Cell], columns: int) -> tuple[str, ...]:
    """Where a converter dropped the empty cells, only their order tells which header is whose."""
    stacks: list[list[str]] = [[] for _ in range(columns + 1)]
    for head in heads:
        titles = [cell.text for cell in _filled(head)]
        if len(titles) > columns or (unit_in(titles[0]).power and not period_marks(titles[0])):
            stacks[0].append(titles.pop(0))
        # Titles that do not divide the columns evenly cover the first ones, if they name periods.
        each = columns // len(titles) if titles and not columns % len(titles) else 0
        for column in range(columns):
            if each or (column < len(titles) and head is heads[-1] and period_marks(titles[0])):
                stacks[column + 1].append(titles[column // (each or 1)])
    return tuple(map(_stacked, stacks[: len(cells)]))


def _stacked(titles: list[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, titles)))


def _over(head: list[Cell], cell: Cell, *, spans: bool) -> str:
    """The header above a cell. One in an upper row reaches over the empty cells to its right."""
    filled = _filled(head[1:])
    above = [each for each in filled if each.left < cell.right and cell.left < each.right]
    if above:
        return above[-1].text
    if head[-1].right > len(head):
        return min(filled, key=lambda each: abs(each.left + each.right - cell.left - cell.right)).text
    before = [each for each in filled if each.left < cell.left]
    return before[-1].text if before and (spans or len(filled) < len(head) - 1) else ""
