"""Tidying the text of one paragraph or cell."""

import re
from collections.abc import Iterable

from tieout.documents.blocks import Paragraph, Style
from tieout.documents.vocabulary import BULLET, ENUMERATOR, PERIOD, SENTENCE_END

_RAISED = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_CUT_NUMBER = re.compile(r"\S{10}\D\d[.,]$")
_TWO_NUMBERS = re.compile(r"\d \d{3}(?!\d)")
# The signs that Office sets in a picture font, where "£" is drawn as ≤ and "þ" as a ticked box.
_SIGNS = {
    "symbol": {0x2D: "−", 0xA0: "€", 0xA3: "≤", 0xB3: "≥", 0xB4: "×", 0xB7: "•", 0xB9: "≠", 0xBB: "≈"}
    | {ord(same): same for same in " %()+,./0123456789<=>°±"},
    "wingdings": {0x6F: "☐", 0x71: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFB: "✗", 0xFC: "✓"},
    "wingdings2": {0xA3: "☐", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"},
}
_PRIVATE = 0xF000


def tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def raised(text: str) -> str:
    """Superscript as such, or the footnote mark in 1,234¹ would become its last digit."""
    return text.translate(_RAISED) if re.fullmatch(r"[\d(),\s]+", text) else text


def in_font(text: str, font: str) -> str:
    """`text` as `font` draws it. Files hold such a sign as its byte, or as that byte in the private use area."""
    signs = _SIGNS.get(font.lower().replace(" ", ""))
    if not signs:
        return text
    return "".join(signs.get(ord(each)) or signs.get(ord(each) - _PRIVATE) or each for each in text)


def is_callout(text: str, size: float, label: str, label_size: float) -> bool:
    """Whether `text` is a key figure in large type, and `label` the words that say what it is."""
    is_figure = len(text) <= 24 and any(map(str.isdigit, text)) and not PERIOD.search(text)
    return is_figure and size >= 1.4 * label_size > 0 and sum(map(str.isalpha, label)) > 1


def paragraph(text: str, style: Style, level: int = 0, marker: str = "") -> Paragraph:
    """A paragraph that starts with a typed bullet is a list item too."""
    text = tidy(text)
    if not level and (bullet := BULLET.match(text)) and text[bullet.end() :]:
        return Paragraph(text[bullet.end() :], style, marker="-")
    return Paragraph(text, style, level, marker)


def unwrap(lines: Iterable[str]) -> str:
    parts: list[str] = []
    for line in filter(None, lines):
        parts += [_joint(parts[-1], line), line] if parts else [line]
    return "".join(parts)


def cell_text(paragraphs: Iterable[Paragraph]) -> str:
    """A cell's paragraphs on one line, with 100 above 200 kept from reading as 100 200."""
    parts: list[str] = []
    for each in paragraphs:
        if parts:
            parts.append("; " if _TWO_NUMBERS.match(f"{parts[-1][-1]} {each.text}") else " ")
        parts.append(f"{each.marker.replace('-', '•')} {each.text}".strip())
    return "".join(parts)


def lines_in_a_cell(text: str) -> str:
    """`cell_text` for a spreadsheet, where Alt+Enter breaks the line."""
    if "\n" not in text:
        return tidy(text)
    return cell_text(Paragraph(line) for line in map(tidy, text.split("\n")) if line)


def runs_on(before: Paragraph, after: Paragraph) -> bool:
    """Whether the end of a page or column fell inside one paragraph."""
    if before.level or after.level or after.marker or before.style.size != after.style.size:
        return False
    if ENUMERATOR.fullmatch(after.text.split()[0]):
        return False
    return not SENTENCE_END.search(before.text) and (after.text[0].islower() or len(before.text) > 150)


def _joint(before: str, after: str) -> str:
    # The hyphen stays: only a dictionary could tell "long-term" from "obli-gations".
    hyphenated = before[-1] in "-–" and before[-2:-1].isalnum() and after[0].isalnum()
    # A cell too narrow for "4.00x/3.75x/3.50x" breaks it anywhere.
    cut = _CUT_NUMBER.search(before[-14:]) and after[0].isdigit()
    return "" if hyphenated or cut or _UNSPACED.match(before[-1] + after[0]) else " "
