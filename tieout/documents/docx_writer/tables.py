"""A table whose columns fit what they hold, and whose header repeats on each page."""

from collections.abc import Mapping, Sequence
from typing import Any

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Emu, Pt, RGBColor
from docx.table import _Cell, _Row

from tieout.documents.docx_writer.house_style import INK, RULE, TEXT_WIDTH, TONES, Tone, element
from tieout.documents.docx_writer.spans import Span, add_spans

Cells = Sequence[Sequence[Span]]

# In points: an average character of table text, and a cell's two margins.
_AVERAGE, _MARGINS = 4.9, 10
# Bold, in DejaVu Sans: the widest font that takes Calibri's place where that is not installed.
_WIDTHS = dict.fromkeys("ijltfr,.:;()[]'’-", 4.0) | dict.fromkeys("mwMW%@", 9.6)
# Only a longer string, such as a web address, may be broken.
_LONGEST_WORD = 32
_SIZE, _SMALLEST = 9, 6
_SHORT_TABLE = 16
# A row that is longer may be taller than what is left of any page.
_LONGEST_WHOLE_ROW = 900


def add_table(
    document: Document, rows: Sequence[Cells], right: Sequence[bool], tones: Mapping[str, Tone]
) -> None:
    """The first row is the header. `right` says which columns are aligned right."""
    table = document.add_table(0, len(right))
    table.autofit = False
    _rule(table._tbl.tblPr)
    texts = [[_text(cell) for cell in row] for row in rows]
    widths = column_widths(texts, TEXT_WIDTH.pt)
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Emu(Pt(width))
    for index, cells in enumerate(rows):
        if index or any(cells):
            _add_row(table.add_row(), cells, right, None if index == 0 else tones)
    margins = _MARGINS * len(right)
    size = max(
        _SMALLEST, int(2 * _SIZE * (TEXT_WIDTH.pt - margins) / (sum(_least_widths(texts)) - margins)) / 2
    )
    is_short = len(rows) <= _SHORT_TABLE and sum(len(cell) for row in texts for cell in row) < 1200
    for at, row in enumerate(table.rows if is_short or size < _SIZE else (), 1):
        for paragraph in (cell.paragraphs[0] for cell in row.cells):
            if is_short and at < len(table.rows):
                paragraph.paragraph_format.keep_with_next = True
            # Where the columns cannot all have their longest word, smaller type keeps the words whole.
            for run in paragraph.runs if size < _SIZE else ():
                run.font.size = Pt(size)


def column_widths(rows: Sequence[Sequence[str]], total: float) -> list[float]:
    """Each column gets room for its longest word. Short ones then get one line, and long ones share the rest."""
    columns = list(zip(*rows, strict=True))
    least = _least_widths(rows)
    lines = [max(map(len, column)) * _AVERAGE + _MARGINS for column in columns]
    wants = [max(0.0, line - floor) for line, floor in zip(lines, least, strict=True)]
    spare = max(0.0, total - sum(least))
    weights = [want**0.8 for want in wants]
    widths = list(least)
    for index in sorted(range(len(wants)), key=wants.__getitem__):
        if wants[index]:
            share = min(wants[index], spare * weights[index] / sum(weights))
            widths[index], spare, weights[index] = widths[index] + share, spare - share, 0
    return [width * total / sum(widths) for width in widths]


def _least_widths(rows: Sequence[Sequence[str]]) -> list[float]:
    def width(word: str) -> float:
        return sum(_WIDTHS.get(each, 7.2 if each.isupper() else 6.3) for each in word[:_LONGEST_WORD])

    return [
        max(map(width, " ".join(column).split()), default=6) + _MARGINS for column in zip(*rows, strict=True)
    ]


def _text(cell: Sequence[Span]) -> str:
    return "".join(span.text for span in cell)


def _rule(properties: Any) -> None:
    lines = (element(side, val="single", sz=4, space=0, color=RULE) for side in ("top", "bottom", "insideH"))
    margins = (element(side, w=_MARGINS * 10, type="dxa") for side in ("left", "right"))
    # Word wants these in the schema's order.
    properties.replace(properties.xpath("w:tblW")[0], element("tblW", w=TEXT_WIDTH.twips, type="dxa"))
    layout = properties.xpath("w:tblLayout")[0]
    layout.addprevious(element("tblBorders", *lines))
    layout.addnext(element("tblCellMar", *margins))


def _add_row(row: _Row, cells: Cells, right: Sequence[bool], tones: Mapping[str, Tone] | None) -> None:
    """A header has no `tones`."""
    properties = row._tr.get_or_add_trPr()
    if sum(len(_text(cell)) for cell in cells) <= _LONGEST_WHOLE_ROW:
        properties.append(element("cantSplit"))
    if tones is None:
        properties.append(element("tblHeader"))
    for cell, spans, aligned in zip(row.cells, cells, right, strict=True):
        paragraph = cell.paragraphs[0]
        paragraph._p.style = "TableHeading" if tones is None else "TableText"
        add_spans(paragraph, spans)
        if aligned:
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        if tones is None:
            paragraph.paragraph_format.keep_with_next = True
            _colour(cell, "FFFFFF", INK)
        elif tone := tones.get(_text(spans).strip()):
            _colour(cell, *TONES[tone])


def _colour(cell: _Cell, words: str, fill: str) -> None:
    cell._tc.get_or_add_tcPr().append(element("shd", val="clear", color="auto", fill=fill))
    for run in cell.paragraphs[0].runs:
        run.bold, run.font.color.rgb = True, RGBColor.from_string(words)
