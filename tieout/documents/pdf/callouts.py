"""Key figures as a slide sets them: in large type, side by side, each over its label."""

from tieout.documents.blocks import Cell, Grid
from tieout.documents.pdf.geometry import Line, Word
from tieout.documents.pdf.ruled import Boxed
from tieout.documents.text import is_callout, unwrap


def lift_callouts(lines: list[Line]) -> tuple[list[Boxed], list[Line]]:
    """Each row of figures as lines of "label: figure", and the other lines. As a table, it would pair them across."""
    found: list[Boxed] = []
    rest: list[Line] = []
    index = 0
    while index < len(lines):
        line = lines[index]
        under = _labels(line, lines[index + 1 : index + 4])
        if under and not (rest and _is_labelled_above(line, rest[-1], under[0])):
            rows = [[Cell(f"{_label(figure, under)}: {figure.text}", 0, 1)] for figure in line.phrases]
            found.append(Boxed(Grid(rows), line.left, line.right, line.base - line.size))
            index += len(under)
        else:
            rest.append(line)
        index += 1
    return found, rest


def _label(figure: Word, under: list[Line]) -> str:
    return unwrap(each.text for line in under for each in line.phrases if _is_under(each, figure))


def _labels(line: Line, below: list[Line]) -> list[Line]:
    """The lines that label the figures of `line`, if that is what it holds."""
    if not below or not len(below[0].phrases) == len(line.phrases) > 1:
        return []
    pairs = list(zip(line.phrases, below[0].phrases, strict=True))
    figures = sum(is_callout(a.text, a.style.size, b.text, b.style.size) for a, b in pairs)
    far = below[0].base - line.base > 1.2 * line.size + below[0].size
    if far or 2 * figures < len(pairs) or not all(_is_under(label, figure) for figure, label in pairs):
        return []
    labels = below[:1]
    for more in below[1:]:
        wraps = more.size == labels[-1].size and more.base - labels[-1].base < 1.5 * more.size
        if not wraps or any(
            sum(_is_under(each, figure) for figure in line.phrases) != 1 for each in more.phrases
        ):
            break
        labels.append(more)
    return labels


def _is_labelled_above(line: Line, above: Line, below: Line) -> bool:
    nearer = line.base - 0.75 * line.size - above.base < below.base - 0.75 * below.size - line.base
    return nearer and len(above.phrases) == len(line.phrases)


def _is_under(label: Word, figure: Word) -> bool:
    return label.offset(figure) < figure.style.size / 2
