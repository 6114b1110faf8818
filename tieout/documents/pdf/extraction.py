"""The words and rules that a PDF page draws, through PDFium's low-level calls."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import closing
from ctypes import create_string_buffer
from functools import lru_cache
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.documents.blocks import Style
from tieout.documents.pdf.drawing import (
    THICKEST_RULE,
    Box,
    Drawn,
    drawn_on,
    letter_box,
    letter_origin,
    strokes,
)
from tieout.documents.pdf.geometry import Page, Rule, Word, lines_of
from tieout.documents.pdf.pixels import discard
from tieout.documents.pdf.unseen import Sight, is_recognised_scan
from tieout.documents.reading import MEANINGFUL
from tieout.documents.text import in_font
from tieout.documents.visibility import Unseen

_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|-medi\b|-bd", re.I)
_ITALIC = re.compile(rb"italic|oblique|-it\b|cmti", re.I)
_PICTURE_FONT = re.compile(rb"Symbol|Wingdings(?:[- ]?\d)?")
# A font with no map to Unicode gives these in place of letters.
UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff]")
# PDFium's marks for a hyphen that ends a line.
_HYPHENS = {0x02, 0xFFFE, 0xAD}


def extract(page: pdfium.PdfPage) -> Page:
    """The page, turned so that most of its text is upright. Slanted text is a watermark, and is left out."""
    bounds, drawn = page.get_bbox(), drawn_on(page)
    rules = list(strokes(drawn))
    words, left_out = _seen_words(page, drawn, rules)
    turns: defaultdict[int, list[Word]] = defaultdict(list)
    for turn, word in words:
        turns[turn].append(word)
    main = max(turns, key=lambda turn: len(turns[turn]), default=0)
    result = Page(_upright(bounds, main, bounds)[3], turns.pop(main, []), left_out=left_out)
    result.asides = [line.text for words in turns.values() for line in lines_of(words)]
    for box in rules:
        left, top, right, bottom = _upright(box, main, bounds)
        if bottom - top <= THICKEST_RULE < right - left:
            result.across.append(Rule((top + bottom) / 2, left, right))
        elif right - left <= THICKEST_RULE < bottom - top:
            result.down.append(Rule((left + right) / 2, top, bottom))
    return result


def _seen_words(
    page: pdfium.PdfPage, drawn: list[Drawn], rules: list[Box]
) -> tuple[list[tuple[int, Word]], list[tuple[Unseen, str]]]:
    """The words that a reader sees, each with its direction, and what is left out."""
    with closing(page.get_textpage()) as text:
        before = text.get_text_range()
        if not before or is_recognised_scan(page, drawn):
            return list(_words(text.raw, page.get_bbox(), ())), []
    sight, left_out = Sight(page, drawn, before), []
    for why, runs in sight.overwritten().items():
        discard(runs)
        with closing(page.get_textpage()) as text:
            after = text.get_text_range()
        left_out.append((why, " ".join((Counter(before.split()) - Counter(after.split())).elements())))
        before = after
    with closing(page.get_textpage()) as text:
        reasons, omitted = sight.omitted(text.raw, rules), set[int]()
        for reason, run in groupby(range(text.count_chars()) if reasons else (), reasons.get):
            indexes = list(run) if reason else []
            words = "".join(_letter(raw.FPDFText_GetUnicode(text.raw, index)) for index in indexes)
            if reason and MEANINGFUL.search(words):
                left_out.append((reason, words))
                omitted.update(indexes)
        return _closed_up(_words(text.raw, page.get_bbox(), omitted)), left_out


def _closed_up(words: Iterable[tuple[int, Word]]) -> list[tuple[int, Word]]:
    """Without the words that were left out. Their neighbours take the room, or a sentence would read as columns."""
    kept: list[tuple[int, Word]] = []
    for turn, word in words:
        if word.text:
            kept.append((turn, word))
        elif kept and kept[-1][0] == turn:
            last = kept[-1][1]
            level = abs(last.base - word.base) < 0.3 * last.style.size
            if level and -1 < word.left - last.right < 0.8 * last.style.size:
                kept[-1] = (turn, last._replace(right=word.right))
    return kept


def _upright(box: Box, turn: int, page: Box) -> Box:
    left, bottom, right, top = box
    if turn == 0:
        return left - page[0], page[3] - top, right - page[0], page[3] - bottom
    if turn == 1:
        return bottom - page[1], left - page[0], top - page[1], right - page[0]
    if turn == 2:
        return page[2] - right, bottom - page[1], page[2] - left, top - page[1]
    return page[3] - top, page[2] - right, page[3] - bottom, page[2] - left


def _words(text: object, bounds: Box, omitted: Container[int]) -> Iterator[tuple[int, Word]]:
    rect = raw.FS_RECTF()
    letters: list[str] = []
    word, turn, spaced, last = None, 0, False, bounds
    for index in range(raw.FPDFText_CountChars(text)):
        letter = _letter(raw.FPDFText_GetUnicode(text, index))
        letter = _drawn(letter, text, index) if "\uf020" <= letter <= "\uf0ff" else letter
        letter = "−" if UNMAPPED.match(letter) and _is_dash(text, index) else letter
        if letter.isspace():
            spaced = spaced or not raw.FPDFText_IsGenerated(text, index)
            box = None
        else:
            raw.FPDFText_GetLooseCharBox(text, index, rect)
            box = (rect.left, rect.bottom, rect.right, rect.top)
        letter = "" if index in omitted else letter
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


def _is_dash(text: object, index: int) -> bool:
    """Whether a glyph that the file gives no meaning is a flat bar above the baseline, and so a minus sign."""
    left, bottom, right, top = letter_box(text, index)
    width, height, rise = right - left, top - bottom, bottom - letter_origin(text, index)[1]
    return 0 < 2 * height < width and height < rise < 1.5 * width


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
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    if abs(quarters - round(quarters)) > 0.15:
        return None
    x, y = letter_origin(text, index)
    turn = round(quarters) % 4
    upright = _upright(box, turn, bounds)
    size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    # A Type 3 font states no true size.
    size = size if size > 2 else max(upright[3] - upright[1], 1)
    base = _upright((x, y, x, y), turn, bounds)[1]
    return turn, upright, base, _style(_font(text, index), round(size, 1))


@lru_cache(maxsize=1024)
def _style(font: bytes, size: float) -> Style:
    return Style(size, bold=bool(_BOLD.search(font)), italic=bool(_ITALIC.search(font)))
