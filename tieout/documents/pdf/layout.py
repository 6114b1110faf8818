"""Pages of words to blocks."""

from collections.abc import Hashable
from dataclasses import replace

from tieout.documents.blocks import Block, PageEnd, Paragraph, Style
from tieout.documents.pdf.alignment import align
from tieout.documents.pdf.callouts import lift_callouts
from tieout.documents.pdf.geometry import Line, Page, Word, lines_of
from tieout.documents.pdf.order import in_reading_order
from tieout.documents.pdf.prose import Measure, paragraphs
from tieout.documents.pdf.ruled import Boxed, lift_tables
from tieout.documents.pdf.unruled import find_tables
from tieout.documents.running_headers import find_running
from tieout.documents.text import paragraph, runs_on, unwrap

_MARGIN = 0.14
_MOST_MARGIN_LINES = 4
# A ruled table takes its place in the reading order as a line that holds only this and its number.
_TABLE = "\ufffc"


class Sheet:
    """A page with its ruled tables and key figures lifted out, and the rest in lines."""

    def __init__(self, page: Page) -> None:
        self.tables, words = lift_tables(page)
        callouts, lines = lift_callouts(lines_of(words))
        self.tables += callouts
        marks = [_mark(number, table) for number, table in enumerate(self.tables)]
        self.lines = sorted(lines + marks, key=lambda line: line.base)
        self.height, self.rules, self.asides = page.height, page.across, page.asides
        self.notice = ""


def lay_out(sheets: list[Sheet]) -> list[Block]:
    margins = [_margins(sheet) for sheet in sheets]
    running = find_running([_candidates(*pair) for pair in zip(sheets, margins, strict=True)])
    blocks: list[Block] = []
    for number, (sheet, margin) in enumerate(zip(sheets, margins, strict=True)):
        lines = [line for line in sheet.lines if line not in margin or (number, line.text) not in running]
        blocks += _blocks(lines, sheet)
        blocks += [paragraph(text, Style()) for text in sheet.asides if (number, text) not in running]
        blocks += [Paragraph(sheet.notice), PageEnd()] if sheet.notice else [PageEnd()]
    return blocks


def _mark(number: int, table: Boxed) -> Line:
    return Line([Word(f"{_TABLE}{number}", table.left, table.right, table.top + 1, Style(1))])


def _candidates(sheet: Sheet, margin: list[Line]) -> list[tuple[str, Hashable]]:
    return [*((line.text, round(line.size)) for line in margin), *((text, None) for text in sheet.asides)]


def _margins(sheet: Sheet) -> list[Line]:
    top = _set_apart(sheet.lines, 0, sheet.height)
    return top + _set_apart(sheet.lines[::-1], sheet.height, sheet.height)


def _set_apart(lines: list[Line], edge: float, height: float) -> list[Line]:
    """The lines near an edge that a gap parts from the body. A table's repeated header has no such gap."""
    count = 0
    for index, line in enumerate(lines[:_MOST_MARGIN_LINES]):
        if abs(line.base - edge) > _MARGIN * height or line.text.startswith(_TABLE):
            break
        inner = lines[index + 1] if index + 1 < len(lines) else None
        columned = inner and len(line.phrases) > 1 and 0 <= len(inner.phrases) - len(line.phrases) <= 1
        if (
            inner is None
            or line.text.isdigit()
            or abs(inner.base - line.base) > (3 if columned else 1.6) * line.size
        ):
            count = index + 1
    return lines[:count]


def _blocks(lines: list[Line], sheet: Sheet) -> list[Block]:
    blocks: list[Block] = []
    for stretch in in_reading_order(lines):
        more = _stretch(stretch, sheet)
        before, after = blocks[-1] if blocks else None, more[0]
        if isinstance(before, Paragraph) and isinstance(after, Paragraph) and runs_on(before, after):
            blocks[-1] = replace(before, text=unwrap([before.text, after.text]))
            more = more[1:]
        blocks += more
    return blocks


def _stretch(lines: list[Line], sheet: Sheet) -> list[Block]:
    measure = Measure(lines)
    blocks: list[Block] = []
    start = 0
    for index, line in enumerate(lines):
        if marks := [phrase for phrase in line.phrases if phrase.text.startswith(_TABLE)]:
            beside = [phrase for phrase in line.phrases if phrase not in marks]
            blocks += _text_and_tables(
                lines[start:index] + ([Line(beside)] if beside else []), measure, sheet
            )
            blocks += [sheet.tables[int(mark.text[1:])].grid for mark in marks]
            start = index + 1
    return blocks + _text_and_tables(lines[start:], measure, sheet)


def _text_and_tables(lines: list[Line], measure: Measure, sheet: Sheet) -> list[Block]:
    blocks: list[Block] = []
    done = 0
    for start, end in find_tables(lines):
        blocks += [*paragraphs(lines[done:start], measure), align(lines[start:end], sheet.rules)]
        done = end
    return [*blocks, *paragraphs(lines[done:], measure)]
