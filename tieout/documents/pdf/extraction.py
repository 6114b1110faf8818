"""The words and rules that a PDF page draws, through PDFium's low-level calls."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_double, c_float, c_int, create_string_buffer
from functools import lru_cache
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.documents.blocks import Style
from tieout.documents.pdf.geometry import Page, Rule, Word, lines_of
from tieout.documents.symbols import in_font

Point = tuple[float, float]
Box = tuple[float, float, float, float]

_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|-medi\b|-bd", re.I)
_ITALIC = re.compile(rb"italic|oblique|-it\b|cmti", re.I)
_PICTURE_FONT = re.compile(rb"Symbol|Wingdings(?:[- ]?\d)?")
# PDFium's marks for a hyphen that ends a line.
_HYPHENS = {0x02, 0xFFFE, 0xAD}
_THICKEST_RULE = 2.5
# Past this a page is a map or a chart, whose strokes are no table's.
_MOST_PATHS = 6000


def extract(page: pdfium.PdfPage) -> Page:
    """The page, turned so that most of its text is upright. Slanted text is a watermark, and is left out."""
    bounds = page.get_bbox()
    turns: defaultdict[int, list[Word]] = defaultdict(list)
    text = page.get_textpage()
    for turn, word in _words(text.raw, bounds):
        turns[turn].append(word)
    text.close()
    main = max(turns, key=lambda turn: len(turns[turn]), default=0)
    result = Page(_upright(bounds, main, bounds)[3], turns.pop(main, []))
    result.asides = [line.text for words in turns.values() for line in lines_of(words)]
    for box in _strokes(page):
        left, top, right, bottom = _upright(box, main, bounds)
        if bottom - top <= _THICKEST_RULE < right - left:
            result.across.append(Rule((top + bottom) / 2, left, right))
        elif right - left <= _THICKEST_RULE < bottom - top:
            result.down.append(Rule((left + right) / 2, top, bottom))
    return result


def pictured_share(page: pdfium.PdfPage) -> float:
    """How much of the page images cover. Letters drawn as outlines count as an image of the whole."""
    width, height = page.get_size()
    area, paths = 0.0, 0
    for each in islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]), _MOST_PATHS):
        if each.type == raw.FPDF_PAGEOBJ_PATH:
            paths += raw.FPDFPath_CountSegments(each.raw)
        else:
            a, b, c, d, _, _ = _placement(each).get()
            area += abs(a * d - b * c)
    return 1.0 if paths > 2000 else area / max(width * height, 1)


def _upright(box: Box, turn: int, page: Box) -> Box:
    left, bottom, right, top = box
    if turn == 0:
        return left - page[0], page[3] - top, right - page[0], page[3] - bottom
    if turn == 1:
        return bottom - page[1], left - page[0], top - page[1], right - page[0]
    if turn == 2:
        return page[2] - right, bottom - page[1], page[2] - left, top - page[1]
    return page[3] - top, page[2] - right, page[3] - bottom, page[2] - left


def _words(text: object, bounds: Box) -> Iterator[tuple[int, Word]]:
    rect = raw.FS_RECTF()
    letters: list[str] = []
    word, turn, spaced, last = None, 0, False, bounds
    for index in range(raw.FPDFText_CountChars(text)):
        letter = _letter(raw.FPDFText_GetUnicode(text, index))
        letter = _drawn(letter, text, index) if "\uf020" <= letter <= "\uf0ff" else letter
        if letter.isspace():
            spaced = spaced or not raw.FPDFText_IsGenerated(text, index)
            box = None
        else:
            raw.FPDFText_GetLooseCharBox(text, index, rect)
            box = (rect.left, rect.bottom, rect.right, rect.top)
        if word and box and _follows(last, here := _upright(box, turn, bounds), word.style.size):
            letters.append(letter)
            last = here
            continue
        if word:
            yield turn, word._replace(text=_spelled(letters), right=max(last[2], word.right))
        word = None
        if box and (started := _start(text, index, box, bounds)):
            turn, last, base, style = started
            word, letters, spaced = Word("", last[0], last[2], base, style, spaced), [letter], False
    if word:
        yield turn, word._replace(text=_spelled(letters), right=max(last[2], word.right))


@lru_cache(maxsize=8192)
def _letter(code: int) -> str:
    if code in _HYPHENS:
        return "-"
    if code in (0xFFFC, 0x200B, 0xFEFF):
        return " "
    if 0xFB00 <= code <= 0xFB06:
        return unicodedata.normalize("NFKC", chr(code))
    return chr(code) if 0x20 <= code <= 0x10FFFF or code in (9, 10, 13) else "\ufffd"


def _drawn(letter: str, text: object, index: int) -> str:
    font = _PICTURE_FONT.search(_font(text, index))
    return in_font(letter, font[0].decode().replace("-", "")) if font else letter


def _font(text: object, index: int) -> bytes:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return name.value


def _spelled(letters: list[str]) -> str:
    """PDFium gives a character beyond U+FFFF as its two surrogates."""
    return "".join(letters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _follows(last: Box, box: Box, size: float) -> bool:
    level = abs(box[3] - last[3]) < 0.15 * size
    return level and last[0] - 0.1 * size <= box[0] < last[2] + 0.2 * size


def _start(text: object, index: int, box: Box, bounds: Box) -> tuple[int, Box, float, Style] | None:
    """The direction, box, baseline and style of a word's first letter."""
    matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(text, index, matrix)
    quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    if abs(quarters - round(quarters)) > 0.15:
        return None
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    turn = round(quarters) % 4
    upright = _upright(box, turn, bounds)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    # A Type 3 font states no true size.
    size = size if size > 2 else max(upright[3] - upright[1], 1)
    base = _upright((x.value, y.value, x.value, y.value), turn, bounds)[1]
    return turn, upright, base, _style(_font(text, index), round(size, 1))


@lru_cache(maxsize=1024)
def _style(font: bytes, size: float) -> Style:
    return Style(size, bold=bool(_BOLD.search(font)), italic=bool(_ITALIC.search(font)))


def _strokes(page: pdfium.PdfPage) -> Iterator[Box]:
    """Each stroked segment and each filled shape, as a box. The thin ones are rules."""
    fill, stroke = c_int(), c_int()
    for path in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), _MOST_PATHS):
        raw.FPDFPath_GetDrawMode(path.raw, fill, stroke)
        for points in _outlines(path):
            pieces = [points[i : i + 2] for i in range(len(points) - 1)] if stroke.value else [points]
            for piece in pieces:
                xs, ys = zip(*piece, strict=True)
                yield min(xs), min(ys), max(xs), max(ys)


def _outlines(path: pdfium.PdfObject) -> list[list[Point]]:
    outlines: list[list[Point]] = []
    matrix, x, y = _placement(path), c_float(), c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path.raw), _MOST_PATHS)):
        segment = raw.FPDFPath_GetPathSegment(path.raw, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return outlines


def _placement(drawn: pdfium.PdfObject) -> pdfium.PdfMatrix:
    matrix = drawn.get_matrix()
    while (drawn := drawn.container) is not None:
        matrix = matrix.multiply(drawn.get_matrix())
    return matrix
