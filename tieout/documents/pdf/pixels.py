"""A page as it is painted, to be looked at a box at a time."""

import math
from collections.abc import Iterable

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from tieout.documents.pdf.drawing import Box, Drawn
from tieout.documents.visibility import LEAST_CONTRAST, SMALLEST_POINTS

_SCALE = 1.5
_LONGEST_SIDE = 2000


class Picture:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._bounds = page.get_bbox()
        self._scale = min(_SCALE, _LONGEST_SIDE / max(*page.get_size(), 1))
        self._bitmap = page.render(
            scale=self._scale, rotation=-page.get_rotation() % 360, prefer_bgrx=True, no_smoothimage=True
        )
        self._pixels: NDArray[np.uint8] = self._bitmap.to_numpy()
        # PDFium rounds the picture's size up, and stretches the page to fill it.
        left, bottom, right, top = self._bounds
        self._across = self._pixels.shape[1] / max(right - left, 1)
        self._down = self._pixels.shape[0] / max(top - bottom, 1)

    def differs(self, other: "Picture", box: Box, margin: int = 1) -> bool:
        """Whether a reader would see a difference in the box. A dot or a dash makes only a slight one."""
        ours, theirs = self._patch(box, margin), other._patch(box, margin)
        is_mark = min(box[2] - box[0], box[3] - box[1]) < SMALLEST_POINTS
        change = (np.maximum(ours, theirs) - np.minimum(ours, theirs)).max(initial=0)
        return bool(change >= (3 if is_mark else LEAST_CONTRAST))

    def is_blank(self, box: Box) -> bool:
        patch = self._patch(box, 2)
        return not patch.size or bool(np.ptp(patch, axis=(0, 1)).max() < LEAST_CONTRAST)

    def has_writing(self, box: Box) -> bool:
        """Letters have edges all along their line. A fill or a rule has few."""
        edges = np.abs(np.diff(self._patch(box, 0).astype(np.int16), axis=1)) >= LEAST_CONTRAST
        return bool(edges.size and edges.any(axis=(0, 2)).mean() > 0.25)

    def _patch(self, box: Box, margin: int) -> NDArray[np.uint8]:
        """The whole pixels in the box, and a margin."""
        left, right = ((x - self._bounds[0]) * self._across for x in (box[0], box[2]))
        top, bottom = ((self._bounds[3] - y) * self._down for y in (box[3], box[1]))
        if not math.isfinite(left + right + top + bottom):
            return self._pixels[:0]
        first = min(math.ceil(left), int((left + right) / 2))
        columns = slice(max(first - margin, 0), max(max(int(right), first + 1) + margin, 0))
        rows = slice(max(int(top) - margin, 0), max(math.ceil(bottom) + margin, 0))
        return self._pixels[rows, columns]


def discard(objects: list[Drawn]) -> None:
    """Take runs out of the page's text. PDFium skips a copy even of a run that is not shown, so they are moved too."""
    show(objects, False)
    for each in objects:
        raw.FPDFPageObj_Transform(each.handle, 1, 0, 0, 1, 0, 1e5)


def show(objects: Iterable[Drawn], shown: bool) -> None:
    for each in objects:
        raw.FPDFPageObj_SetIsActive(each.handle, shown)
