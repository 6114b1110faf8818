"""Tables that were typed with the Tab key."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from tieout.documents.blocks import Block, Cell, Grid, Paragraph, Row
from tieout.documents.columns import is_number
from tieout.documents.tables import is_amount
from tieout.documents.text import cell_text, tidy
from tieout.documents.vocabulary import BULLET, ENUMERATOR

_CLAUSE_NUMBER = re.compile(r"(?:\w+ )?[A-Z]?[\d.]+")


@dataclass(frozen=True, slots=True)
class Tabbed(Paragraph):
    """A line that is a row, if the next is one too."""

    cells: tuple[str, ...] = ()


def with_cells(line: Paragraph, typed: str) -> Paragraph:
    """A tab after a number, a bullet or a label's colon only indents what follows."""
    cells = tuple(filter(None, map(tidy, typed.split("\t"))))
    if len(cells) < 2 or line.level or line.marker or BULLET.fullmatch(cells[0]):
        return line
    numbered = any(form.fullmatch(cells[0]) for form in (ENUMERATOR, _CLAUSE_NUMBER))
    if len(cells) == 2 and (cells[0].endswith(":") or (numbered and not is_number(cells[1]))):
        return line
    return Tabbed(cell_text(map(Paragraph, cells)), line.style, cells=cells)


def with_tables(blocks: Iterable[Block]) -> Iterator[Block]:
    for is_tabbed, group in groupby(blocks, lambda block: isinstance(block, Tabbed)):
        run = list(group)
        rows = _rows([line for line in run if isinstance(line, Tabbed)]) if is_tabbed else []
        yield from [Grid(rows)] if rows else run


def _rows(lines: list[Tabbed]) -> list[Row]:
    """None where a cell is missing, since tabs do not tell which. The header may lack its corner."""
    width = len(lines[-1].cells)
    if len(lines) < 2 or {len(line.cells) for line in lines[1:]} != {width}:
        return []
    corner = width - len(lines[0].cells)
    if corner not in (0, 1) or (corner and any(map(is_amount, lines[0].cells))):
        return []
    return [
        [
            Cell(text, at, at + 1, line.style.bold)
            for at, text in enumerate(line.cells, width - len(line.cells))
        ]
        for line in lines
    ]
