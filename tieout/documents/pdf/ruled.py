"""Tables whose cells are boxed by rules."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tieout.documents.blocks import Cell, Grid, Paragraph
from tieout.documents.pdf.geometry import Line, Page, Rule, Word, lines_of
from tieout.documents.pdf.lined import missing_rules
from tieout.documents.tables import is_amount
from tieout.documents.text import cell_text, unwrap

_SLACK = 3.0
_MOST_RULES = 600

Slot = tuple[int, int]


class Boxed(NamedTuple):
    grid: Grid
    left: float
    right: float
    top: float


def lift_tables(page: Page) -> tuple[list[Boxed], list[Word]]:
    """The page's ruled tables, and the words outside them."""
    tables, words = [], page.words
    more_across, more_down = missing_rules(page)
    for across, down in _frames(_joined(page.across + more_across), _joined(page.down + more_down)):
        xs, ys = _stops(down, across), _stops(across, down)
        inside = {word for word in words if xs[0] < word.centre < xs[-1] and ys[0] < word.middle < ys[-1]}
        if grid := _grid(inside, xs, ys, across, down):
            tables.append(Boxed(grid, xs[0], xs[-1], ys[0]))
            words = [word for word in words if word not in inside]
    return tables, words


def _joined(rules: list[Rule]) -> list[Rule]:
    """A border is often drawn a cell at a time."""
    snapped: list[Rule] = []
    for rule in sorted(rules):
        near = snapped and rule.position - snapped[-1].position < _SLACK
        snapped.append(rule._replace(position=snapped[-1].position) if near else rule)
    joined: list[Rule] = []
    for rule in sorted(snapped):
        if joined and joined[-1].position == rule.position and rule.start < joined[-1].end + _SLACK:
            joined[-1] = joined[-1]._replace(end=max(rule.end, joined[-1].end))
        else:
            joined.append(rule)
    return joined


def _frames(across: list[Rule], down: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    """Groups of rules that touch one another."""
    frames: list[tuple[set[Rule], list[Rule]]] = []
    for upright in down if len(down) + len(across) < _MOST_RULES else []:
        met = {
            rule for rule in across if _reaches(rule, upright.position) and _reaches(upright, rule.position)
        }
        linked = [frame for frame in frames if frame[0] & met]
        frames = [frame for frame in frames if not frame[0] & met]
        uprights = [upright, *(rule for frame in linked for rule in frame[1])]
        frames.append((met.union(*(frame[0] for frame in linked)), uprights))
    return [(sorted(level), uprights) for level, uprights in frames if len(level) > 1]


def _reaches(rule: Rule, point: float) -> bool:
    return rule.start - _SLACK <= point <= rule.end + _SLACK


def _stops(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the rules stand. The ends of those that cross them close a table that has no outer border."""
    ends = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    stops = sorted({rule.position for rule in rules})
    return sorted([*stops, *(end for end in ends if not stops[0] - _SLACK < end < stops[-1] + _SLACK)])


def _grid(
    words: set[Word], xs: list[float], ys: list[float], across: list[Rule], down: list[Rule]
) -> Grid | None:
    owners = _owners(xs, ys, across, down)
    held: defaultdict[Slot, list[Word]] = defaultdict(list)
    for word in words:
        held[owners[bisect(ys, word.middle) - 1, bisect(xs, word.centre) - 1]].append(word)
    lines = {slot: found for slot, each in held.items() if (found := lines_of(each))}
    if len({column for _, column in lines}) < 2 or any(map(_holds_a_table, lines.values())):
        return None
    return Grid([list(_row(row, len(xs) - 1, owners, lines)) for row in range(len(ys) - 1)])


def _owners(xs: list[float], ys: list[float], across: list[Rule], down: list[Rule]) -> dict[Slot, Slot]:
    """For each slot of the grid, the top left slot of the cell that covers it."""
    owners: dict[Slot, Slot] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        walls = {rule.position for rule in down if rule.start < (top + bottom) / 2 < rule.end}
        roofs = [rule for rule in across if rule.position == top]
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and left not in walls:
                owners[row, column] = owners[row, column - 1]
            elif row and not any(rule.start < (left + right) / 2 < rule.end for rule in roofs):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = (row, column)
    return owners


def _holds_a_table(lines: list[Line]) -> bool:
    """Amounts stacked or side by side in one box: the rules frame this table, but do not divide it."""
    amounts = [[phrase for phrase in line.phrases if is_amount(phrase.text)] for line in lines]
    stacked = sum(map(bool, amounts))
    return stacked > 2 or any(len(each) > 1 for each in amounts)


def _row(row: int, width: int, owners: dict[Slot, Slot], lines: dict[Slot, list[Line]]) -> Iterator[Cell]:
    spans: defaultdict[Slot, list[int]] = defaultdict(list)
    for column in range(width):
        spans[owners[row, column]].append(column)
    for slot, columns in spans.items():
        if found := lines.get(slot):
            texts = [line.text for line in found]
            text = cell_text(map(Paragraph, texts)) if all(map(is_amount, texts)) else unwrap(texts)
            yield Cell(text, columns[0], columns[-1] + 1, all(line.style.bold for line in found))
