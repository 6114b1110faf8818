"""The letters of a PDF page that a reader cannot see, or sees struck out.

Text can be hidden by its colour, a clip, a layer, a mask or a box over it. All of them have one effect, which is
what is tested: the page looks the same when it is painted without that text.
"""

import math
from collections import defaultdict
from ctypes import c_float, c_uint, c_void_p, cast
from enum import IntEnum
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.documents.pdf.drawing import (
    THICKEST_RULE,
    Box,
    Drawn,
    annotations,
    area,
    can_cover,
    letter_box,
    letter_origin,
    shared,
)
from tieout.documents.pdf.pixels import Picture, show
from tieout.documents.visibility import SMALLEST_POINTS, Unseen

_OPAQUE_MARKS = (
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_HIGHLIGHT,
)
_LAST_LATIN = "\u024f"


class Ink(IntEnum):
    DARK = 1
    LIGHT = 2
    NONE = 3


class Sight:
    """What can be seen of one page's text. Runs of text are known by their place in `_runs`."""

    def __init__(self, page: pdfium.PdfPage, drawn: list[Drawn], text: str) -> None:
        self._page, self._bounds = page, page.get_bbox()
        self._runs = [each for each in drawn if each.kind == raw.FPDF_PAGEOBJ_TEXT]
        self._boxes = np.array([run.box for run in self._runs]).reshape(-1, 4)
        self._covers = self._covers_by_run(drawn)
        self._scans = _scans(page, drawn)
        self._is_latin = not any(letter > _LAST_LATIN and letter.isalpha() for letter in set(text))
        # The page with all of its text, without the runs that something overlaps, and with no text.
        self._whole = self._uncovered = self._ground = Picture(page)
        self._unpainted = self._paint_without_text()
        self._unseen = self._tiny() | self._hidden()

    def overwritten(self) -> dict[Unseen, list[Drawn]]:
        """The unseen runs that lie where seen ones do. PDFium would mix their letters, or keep the wrong copy."""
        seen = np.delete(self._boxes, list(self._unseen), axis=0)
        found = defaultdict(list)
        for number, why in self._unseen.items():
            run = self._runs[number]
            if (_overlaps(seen, run.box) > run.thickness / 2).any():
                found[why].append(run)
        return found

    def omitted(self, text: Any, rules: list[Box]) -> dict[int, Unseen]:
        """Why each letter that is to be left out is, by its index in PDFium's `text`."""
        lines = [*rules, *annotations(self._page, raw.FPDF_ANNOT_LINE)]
        crossing = [(line, runs) for line in lines if (runs := self._crossed_by(line))]
        marked = annotations(self._page, raw.FPDF_ANNOT_STRIKEOUT)
        if not (self._unseen or self._covers or crossing or marked):
            return {}
        letters = self._letters(text)
        struck = [
            index for line, runs in crossing for index in _struck(text, line, _letters_of(runs, letters))
        ]
        for box in marked:
            near = _letters_of(np.flatnonzero(_overlaps(self._boxes, box) > 0).tolist(), letters)
            struck += [index for index in near if _is_under(letter_box(text, index), box, 0.5)]
        omitted = dict.fromkeys(struck, Unseen.STRUCK)
        for run in self._covers.keys() - self._unpainted:
            omitted |= {index: Unseen.COVERED for index in letters[run] if self._is_covered(text, index, run)}
        return omitted | {index: why for run, why in self._unseen.items() for index in letters[run]}

    def _covers_by_run(self, drawn: list[Drawn]) -> dict[int, list[Box]]:
        """What is painted later over a part of each run. It may yet be transparent."""
        later, count = [], 0
        for each in drawn:
            count += each.kind == raw.FPDF_PAGEOBJ_TEXT
            later += [(each.box, count)] if count and can_cover(each) else []
        later += [(box, count) for box in annotations(self._page, *_OPAQUE_MARKS)]
        heights = (self._boxes[:, 2:] - self._boxes[:, :2]).min(axis=1)
        covers = defaultdict(list)
        for box, before in later:
            for run in np.flatnonzero(_overlaps(self._boxes[:before], box) > heights[:before] / 4).tolist():
                covers[run].append(box)
        return dict(covers)

    def _paint_without_text(self) -> set[int]:
        """The runs that change nothing. Text is taken away in layers, since hidden text may lie under other text."""
        layers = defaultdict(list)
        for number, run in enumerate(self._runs):
            layers[0 if number in self._covers else _ink(run)].append(number)
        unpainted: set[int] = set()
        for layer, numbers in sorted(layers.items()):
            show((self._runs[number] for number in numbers), False)
            before, self._ground = self._ground, Picture(self._page)
            self._uncovered = self._uncovered if layer else self._ground
            unpainted |= {each for each in numbers if not before.differs(self._ground, self._runs[each].box)}
        show(self._runs, True)
        return unpainted

    def _hidden(self) -> dict[int, Unseen]:
        boxes = {each: self._runs[each].box for each in self._unpainted}
        on_scan = {
            each for each, box in boxes.items() if any(area(shared(box, scan)) for scan in self._scans)
        }
        if len(on_scan) >= 0.8 * len(self._runs):
            return {}
        reasons = {each: self._why(each, each in on_scan) for each in sorted(self._unpainted)}
        return {each: why for each, why in reasons.items() if why}

    def _why(self, number: int, on_scan: bool) -> Unseen | None:
        """Why a run that paints nothing is unseen. It is not, if a scan or outlines show its letters instead."""
        run, is_covered = self._runs[number], number in self._covers
        ink = _ink(run)
        if not area(run.box) or (
            (on_scan or ink is Ink.NONE or not is_covered) and self._ground.has_writing(run.box)
        ):
            return None
        if not area(shared(run.box, self._bounds)):
            return Unseen.OFF_PAGE
        if is_covered:
            return Unseen.COVERED
        if ink is Ink.DARK and not (
            self._is_latin or raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(run.handle))
        ):
            # This machine may lack the font.
            return None
        return Unseen.FAINT if ink is Ink.LIGHT else Unseen.HIDDEN

    def _tiny(self) -> dict[int, Unseen]:
        """A Type 3 font states no true size, so all of the runs that are set alike must be thin too."""
        thin = {each for each, run in enumerate(self._runs) if run.thickness < SMALLEST_POINTS}
        small = {each for each in thin - self._unpainted if _setting(self._runs[each])[1] < SMALLEST_POINTS}
        legible = (
            {_setting(run) for each, run in enumerate(self._runs) if each not in thin} if small else set()
        )
        return {each: Unseen.TINY for each in small if _setting(self._runs[each]) not in legible}

    def _crossed_by(self, line: Box) -> list[int]:
        """The runs that a thin line passes through, if it can be seen."""
        thickness, length = sorted([line[2] - line[0], line[3] - line[1]])
        if not thickness <= THICKEST_RULE < length:
            return []
        runs: list[int] = np.flatnonzero(_overlaps(self._boxes, line) >= 0).tolist()
        runs = [run for run in runs if run not in self._unpainted]
        return runs if runs and not self._ground.is_blank(shared(line, self._runs[runs[0]].box)) else []

    def _is_covered(self, text: Any, index: int, run: int) -> bool:
        box = letter_box(text, index)
        # A glyph snaps to a row of pixels, which may be the next.
        padded = (box[0], box[1] - 1, box[2], box[3] + 1) if box[3] - box[1] < SMALLEST_POINTS else box
        return any(
            _is_under(box, cover, 0.7)
            and not self._whole.differs(self._uncovered, shared(padded, _inside(cover)), 0)
            for cover in self._covers[run]
        )

    def _letters(self, text: Any) -> defaultdict[int, list[int]]:
        numbers = {_address(run.handle): number for number, run in enumerate(self._runs)}
        letters = defaultdict(list)
        for index in range(raw.FPDFText_CountChars(text)):
            letters[numbers.get(_address(raw.FPDFText_GetTextObject(text, index)), -1)].append(index)
        return letters


def is_recognised_scan(page: pdfium.PdfPage, drawn: list[Drawn]) -> bool:
    """Whether the page is a picture whose only text is the unpainted layer that OCR gave it."""
    runs = (each for each in drawn if each.kind == raw.FPDF_PAGEOBJ_TEXT)
    return bool(_scans(page, drawn)) and all(_ink(run) is Ink.NONE for run in runs)


def _scans(page: pdfium.PdfPage, drawn: list[Drawn]) -> list[Box]:
    half = area(page.get_bbox()) / 2
    return [each.box for each in drawn if each.kind == raw.FPDF_PAGEOBJ_IMAGE and area(each.box) > half]


def _letters_of(runs: list[int], letters: dict[int, list[int]]) -> list[int]:
    return [index for run in runs for index in letters[run]]


def _struck(text: Any, line: Box, letters: list[int]) -> list[int]:
    """The letters that a line strikes out. A chart's or a table's line goes on far beyond the text that it meets."""
    along = int(line[3] - line[1] > line[2] - line[0])
    start, end, level = line[along], line[along + 2], (line[1 - along] + line[3 - along]) / 2
    matrix = raw.FS_MATRIX()
    struck, centres, size = [], [], 0.0
    for index in letters:
        raw.FPDFText_GetMatrix(text, index, matrix)
        up = raw.FPDFText_GetFontSize(text, index) * (matrix.c if along else matrix.d)
        box = letter_box(text, index)
        centre = (box[along] + box[along + 2]) / 2
        if (
            up
            and 0.15 < (level - letter_origin(text, index)[1 - along]) / up < 0.52
            and start <= centre <= end
        ):
            struck.append(index)
            centres.append(centre)
            size = abs(up)
    return struck if struck and max(min(centres) - start, end - max(centres)) < 2.5 * size else []


def _overlaps(boxes: Any, box: Box) -> Any:
    """How far each of `boxes` overlaps `box`, across or down, whichever is less."""
    return (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).min(axis=1)


def _is_under(letter: Box, cover: Box, share: float) -> bool:
    return area(shared(letter, cover)) > share * area(letter) > 0


def _inside(box: Box) -> Box:
    return box[0] + 0.5, box[1] + 0.7, box[2] - 0.5, box[3] - 0.7


def _ink(run: Drawn) -> Ink:
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
    raw.FPDFPageObj_GetFillColor(run.handle, red, green, blue, alpha)
    mode = raw.FPDFTextObj_GetTextRenderMode(run.handle)
    if not alpha.value or mode in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP):
        return Ink.NONE
    return Ink.LIGHT if min(red.value, green.value, blue.value) > 200 else Ink.DARK


def _setting(run: Drawn) -> tuple[int | None, float]:
    """The run's font, and its size on the page."""
    size, matrix = c_float(), run.matrix
    raw.FPDFTextObj_GetFontSize(run.handle, size)
    points = round(abs(size.value) * math.hypot(matrix.c, matrix.d), 2)
    return _address(raw.FPDFTextObj_GetFont(run.handle)), points


def _address(handle: Any) -> int | None:
    return cast(handle, c_void_p).value
