"""Where a slide's shapes lie, in points from its top left, and in which order they are read."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pptx.shapes.group import GroupShape

from tieout.documents.blocks import Block, Paragraph
from tieout.documents.text import cell_text, is_callout

POINT = 12_700
# Text boxes have margins, so neighbours often overlap by this much.
_SLACK = 8
_WIDEST_GAP = 24


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def share_under(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0) / ((self.right - self.left) * (self.bottom - self.top))


class Placed(NamedTuple):
    shape: Any
    box: Box
    hidden: bool


class Content(NamedTuple):
    """What one shape says, and the size of its type if that is text."""

    box: Box
    blocks: list[Block]
    size: float = 0


def placed(shapes: Iterable[Any]) -> Iterator[Placed]:
    """The shapes from back to front, with those of a group in its place."""
    for shape in shapes:
        left, top, width, height = (
            (each or 0) / POINT for each in (shape.left, shape.top, shape.width, shape.height)
        )
        box = Box(left, top, left + max(width, 1), top + max(height, 1))
        hidden = bool(shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"))
        if isinstance(shape, GroupShape):
            for member in placed(shape.shapes):
                yield Placed(member.shape, _in_group(member.box, shape, box), hidden or member.hidden)
        else:
            yield Placed(shape, box, hidden)


def in_reading_order(contents: list[Content]) -> list[Block]:
    return [block for content in _ordered(_stacked(contents)) for block in content.blocks]


def _in_group(box: Box, group: Any, outer: Box) -> Box:
    """A group's members keep the coordinates that they had before it was moved or resized."""
    own = [
        int(each) / POINT
        for each in group.element.xpath("p:grpSpPr/a:xfrm/*[self::a:chOff or self::a:chExt]/@*")
    ]
    if len(own) != 4 or not own[2] or not own[3]:
        return box
    across, down = (outer.right - outer.left) / own[2], (outer.bottom - outer.top) / own[3]
    left, right = (outer.left + (x - own[0]) * across for x in (box.left, box.right))
    top, bottom = (outer.top + (y - own[1]) * down for y in (box.top, box.bottom))
    return Box(left, top, right, bottom)


def _stacked(contents: list[Content]) -> list[Content]:
    """Each key figure joined to its label, and each heading to the box under it: the nearest pairs first."""
    pairs = sorted(
        (max(lower.box.top - upper.box.bottom, 0), lower.box.top - upper.box.top, first, second)
        for first, upper in enumerate(contents)
        for second, lower in enumerate(contents)
        if _stands_on(upper, lower)
    )
    alone, joined = dict(enumerate(contents)), []
    for *_, first, second in pairs:
        if first in alone and second in alone:
            joined.append(_joined(alone.pop(first), alone.pop(second)))
    return [*joined, *alone.values()]


def _stands_on(upper: Content, lower: Content) -> bool:
    a, b = upper.box, lower.box
    widths = sorted([a.right - a.left, b.right - b.left])
    aligned = min(a.right, b.right) - max(a.left, b.left) > 0.7 * widths[0] and widths[1] < 2 * widths[0]
    near = a.top + _SLACK < b.top < a.bottom + _WIDEST_GAP
    # Boxes in the same type are rows of a list, and are read across.
    return aligned and near and len(upper.blocks) == 1 and upper.size > 0 and upper.size != lower.size


def _joined(upper: Content, lower: Content) -> Content:
    a, b = upper.box, lower.box
    box = Box(min(a.left, b.left), a.top, max(a.right, b.right), max(a.bottom, b.bottom))
    label, figure = sorted([upper, lower], key=lambda each: each.size)
    words, amount = (
        cell_text(p for p in each.blocks if isinstance(p, Paragraph)) for each in (label, figure)
    )
    if len(label.blocks) == 1 and is_callout(amount, figure.size, words, label.size):
        return Content(box, [Paragraph(f"{words.rstrip(':')}: {amount}")])
    return Content(box, upper.blocks + lower.blocks)


def _ordered(contents: list[Content]) -> list[Content]:
    """Row by row where a clear line parts the rows, and within a row column by column."""
    for axis in (1, 0):
        parts: list[list[Content]] = []
        reach = float("-inf")
        for content in sorted(contents, key=lambda each: each.box[axis]):
            parts += [[]] if content.box[axis] >= reach - _SLACK else []
            parts[-1].append(content)
            reach = max(reach, content.box[axis + 2])
        if len(parts) > 1:
            return [content for part in parts for content in _ordered(part)]
    return sorted(contents, key=lambda each: (each.box.top, each.box.left))
