"""What a PDF page draws, in the order that it is painted. Points are the file's own, from the bottom left."""

from collections.abc import Iterator
from ctypes import c_double, c_float, c_int
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Point = tuple[float, float]
Box = tuple[float, float, float, float]

THICKEST_RULE = 2.5
# Past this a page is a map or a chart, whose strokes are no table's.
_MOST_PATHS = 6000
_DEEPEST_FORM = 14


class Drawn(NamedTuple):
    """A run of text, a path, an image or a shading."""

    kind: int
    handle: Any
    box: Box
    outer: pdfium.PdfMatrix | None
    """Where the form that holds it is placed."""

    @property
    def matrix(self) -> pdfium.PdfMatrix:
        return _matrix(self.handle, self.outer)

    @property
    def thickness(self) -> float:
        return min(self.box[2] - self.box[0], self.box[3] - self.box[1])


def drawn_on(page: pdfium.PdfPage) -> list[Drawn]:
    handles = [raw.FPDFPage_GetObject(page.raw, i) for i in range(raw.FPDFPage_CountObjects(page.raw))]
    return list(_flattened(handles, None, 0))


def pictured_share(page: pdfium.PdfPage) -> float:
    """How much of the page images cover. Letters drawn as outlines count as an image of the whole."""
    width, height = page.get_size()
    area, segments = 0.0, 0
    for each in drawn_on(page):
        if each.kind == raw.FPDF_PAGEOBJ_PATH:
            segments += raw.FPDFPath_CountSegments(each.handle)
        elif each.kind == raw.FPDF_PAGEOBJ_IMAGE:
            a, b, c, d, _, _ = each.matrix.get()
            area += abs(a * d - b * c)
    return 1.0 if segments > 2000 else area / max(width * height, 1)


def strokes(drawn: list[Drawn]) -> Iterator[Box]:
    """Each stroked segment and each filled shape, as a box. The thin ones are rules."""
    for path in islice((each for each in drawn if each.kind == raw.FPDF_PAGEOBJ_PATH), _MOST_PATHS):
        stroked = _draw_mode(path)[1]
        for points in _outlines(path):
            for piece in [points[i : i + 2] for i in range(len(points) - 1)] if stroked else [points]:
                yield _around(*piece)


def can_cover(each: Drawn) -> bool:
    if each.kind == raw.FPDF_PAGEOBJ_TEXT or each.thickness <= THICKEST_RULE:
        return False
    return each.kind != raw.FPDF_PAGEOBJ_PATH or _draw_mode(each)[0]


def annotations(page: pdfium.PdfPage, *subtypes: int) -> list[Box]:
    """The boxes of a reviewer's marks of these kinds: one for each line of text that a mark follows."""
    boxes: list[Box] = []
    rect, quad, start, end = raw.FS_RECTF(), raw.FS_QUADPOINTSF(), raw.FS_POINTF(), raw.FS_POINTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        mark = raw.FPDFPage_GetAnnot(page.raw, index)
        if raw.FPDFAnnot_GetSubtype(mark) in subtypes:
            for line in range(lines := raw.FPDFAnnot_CountAttachmentPoints(mark)):
                raw.FPDFAnnot_GetAttachmentPoints(mark, line, quad)
                corners = (quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)
                boxes.append(_around(*corners))
            if raw.FPDFAnnot_GetLine(mark, start, end):
                boxes.append(_around((start.x, start.y), (end.x, end.y)))
            elif not lines and raw.FPDFAnnot_GetRect(mark, rect):
                boxes.append(_around((rect.left, rect.bottom), (rect.right, rect.top)))
        raw.FPDFPage_CloseAnnot(mark)
    return boxes


def letter_box(text: Any, index: int) -> Box:
    """The box around the ink of a letter, by its index in PDFium's `text`."""
    left, right, bottom, top = c_double(), c_double(), c_double(), c_double()
    raw.FPDFText_GetCharBox(text, index, left, right, bottom, top)
    return left.value, bottom.value, right.value, top.value


def letter_origin(text: Any, index: int) -> Point:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    return x.value, y.value


def shared(first: Box, second: Box) -> Box:
    """Where two boxes overlap. It has no `area` if they do not."""
    left, bottom = max(first[0], second[0]), max(first[1], second[1])
    return left, bottom, min(first[2], second[2]), min(first[3], second[3])


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def _around(*points: Point) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _flattened(handles: list[Any], outer: pdfium.PdfMatrix | None, depth: int) -> Iterator[Drawn]:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
            box = left.value, bottom.value, right.value, top.value
            yield Drawn(kind, handle, outer.on_rect(*box) if outer else box, outer)
        elif depth < _DEEPEST_FORM:
            held = [raw.FPDFFormObj_GetObject(handle, i) for i in range(raw.FPDFFormObj_CountObjects(handle))]
            yield from _flattened(held, _matrix(handle, outer), depth + 1)


def _matrix(handle: Any, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    matrix = pdfium.PdfMatrix.from_raw(own)
    return matrix.multiply(outer) if outer else matrix


def _draw_mode(path: Drawn) -> tuple[bool, bool]:
    """Whether the path is filled, and whether it is stroked."""
    fill, stroke = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path.handle, fill, stroke)
    return bool(fill.value), bool(stroke.value)


def _outlines(path: Drawn) -> list[list[Point]]:
    outlines: list[list[Point]] = []
    matrix, x, y = path.matrix, c_float(), c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path.handle), _MOST_PATHS)):
        segment = raw.FPDFPath_GetPathSegment(path.handle, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return outlines
