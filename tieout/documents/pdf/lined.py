"""Tables with a rule between their rows, and none between their columns.

Word draws such a rule a cell at a time, so its joints tell where the columns part.
"""

from collections import defaultdict
from itertools import pairwise

from tieout.documents.pdf.geometry import Line, Page, Rule, lines_of

_SLACK = 2.0
# More are columns of figures.
_MOST_COLUMNS = 3


def missing_rules(page: Page) -> tuple[list[Rule], list[Rule]]:
    """The rules, across and down, that would box each such table whose labels are centred beside their text.

    Alignment alone reads any other well, but would put a centred label in the middle of a sentence.
    """
    across, down = [], []
    stacks = _stacks(page.across)
    lines = lines_of(page.words) if stacks else []
    for stack in stacks:
        xs = stack[0][1]
        ys = _with_open_rows([y for y, _ in stack], xs, lines)
        rows = [[line for line in lines if top < line.base < bottom] for top, bottom in pairwise(ys)]
        if all(_is_row(row, xs) for row in rows) and any(_is_centred(row, xs) for row in rows):
            across += [Rule(y, xs[0], xs[-1]) for y in (ys[0], ys[-1])]
            down += [Rule(x, ys[0], ys[-1]) for x in xs]
    return across, down


def _stacks(rules: list[Rule]) -> list[list[tuple[float, list[float]]]]:
    """Runs of rules, from the top down, that have their joints in the same places."""
    levels: defaultdict[int, list[Rule]] = defaultdict(list)
    for rule in rules:
        levels[round(rule.position)].append(rule)
    stacks: list[list[tuple[float, list[float]]]] = []
    for y, level in sorted(levels.items()):
        pieces = sorted(level, key=lambda rule: rule.start)
        if len(pieces) < 2 or any(abs(b.start - a.end) > _SLACK for a, b in pairwise(pieces)):
            continue
        xs = [*(piece.start for piece in pieces), pieces[-1].end]
        above = stacks[-1][-1][1] if stacks else []
        if len(above) != len(xs) or any(abs(a - b) > _SLACK for a, b in zip(above, xs, strict=True)):
            stacks.append([])
        stacks[-1].append((y, xs))
    return [stack for stack in stacks if len(stack) > 1 and len(stack[0][1]) <= _MOST_COLUMNS + 1]


def _with_open_rows(ys: list[float], xs: list[float], lines: list[Line]) -> list[float]:
    """The first row may have no rule above it, and the last none below."""
    above = _open_row([line for line in reversed(lines) if line.base < ys[0]], ys[0], xs)
    below = _open_row([line for line in lines if line.base > ys[-1]], ys[-1], xs)
    top = [above[-1].base - above[-1].size] if _is_row(above, xs) else []
    return [*top, *ys, *([below[-1].base + _SLACK] if _is_row(below, xs) else [])]


def _open_row(lines: list[Line], edge: float, xs: list[float]) -> list[Line]:
    row: list[Line] = []
    for line in lines:
        if _crosses(line, xs) or abs(line.base - (row[-1].base if row else edge)) > 2 * line.size:
            break
        row.append(line)
    while row and row[-1].right < xs[1]:
        row.pop()
    return row


def _is_row(lines: list[Line], xs: list[float]) -> bool:
    """Several labels in one band are several rows, which the rules do not part."""
    labels = [line.phrases[0].text for line in lines if line.left < xs[1]]
    is_one = len(labels) < 3 or (len(labels) < 5 and any(label[0].islower() for label in labels[1:]))
    return bool(lines) and is_one and not any(_crosses(line, xs) for line in lines)


def _is_centred(row: list[Line], xs: list[float]) -> bool:
    return row[0].left > xs[1] and len(row[0].text.split()) > 4 and any(line.left < xs[1] for line in row)


def _crosses(line: Line, xs: list[float]) -> bool:
    return any(phrase.left + _SLACK < x < phrase.right - _SLACK for phrase in line.phrases for x in xs)
