"""HTML, from a plain page to an inline-XBRL filing."""

import re
from collections.abc import Iterator

from lxml import etree

from tieout.documents.blocks import Block, Cell, Grid, PageEnd, Paragraph, Row, Style, shared_style
from tieout.documents.css import Look, breaks_page, class_styles, declarations, look_of
from tieout.documents.css_paint import apply_sheets, paint_of
from tieout.documents.encoding import decode
from tieout.documents.limits import refuse_past_cells
from tieout.documents.markdown import to_markdown
from tieout.documents.reading import Reading
from tieout.documents.running_headers import declares_unit, find_running
from tieout.documents.text import cell_text, in_font, paragraph, raised, tidy
from tieout.errors import InputError

Element = etree._Element

_NOT_TEXT = {
    *("title", "script", "style", "template", "noscript", "svg", "select", "nav"),
    *("ix:header", "ix:hidden"),
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("p", "div", "center", "blockquote", "pre", "hr", "address", "form", "body", "details", "summary"),
    *("section", "article", "aside", "header", "footer", "main", "figure", "figcaption"),
    *("ul", "ol", "li", "dl", "dt", "table", "caption", "tr", "td", "th", *_HEADINGS),
}
# The parser would drop what follows an early end tag. The rest is EDGAR's wrapper around an exhibit.
_WRAPPING = re.compile(r"</(?:body|html)\s*>|\A\s*<DOCUMENT>.{0,1000}?<TEXT>|<\?xml[^>]{0,200}>", re.I | re.S)
_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]+)", re.I)
_WIDEST_SPAN = 1000
_EDGE = 3


def read(data: bytes, reading: Reading) -> str:
    declared = _CHARSET.search(data[:4096])
    return from_text(decode(data, reading.name, declared[1].decode() if declared else ""), reading)


def from_text(page: str, reading: Reading) -> str:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_WRAPPING.sub("", page).replace("\0", "").encode() or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise InputError(
            f"{reading.name} nests its tags too deeply to read.", "Open it in a browser and save it again."
        )
    if root is None:
        return ""
    if root.find(".//frameset") is not None:
        raise InputError(
            f"{reading.name} only frames other pages, as a workbook saved as a web page does.",
            "Pass the workbook itself, or the pages in the folder beside this file.",
        )
    apply_sheets(root)
    _apply_classes(root)
    return to_markdown(_without_running(_Flow(reading).through(root, Look())))


def _apply_classes(root: Element) -> None:
    styles = class_styles(re.sub(r"<!--|-->", "", sheet.text or "") for sheet in root.iter("style"))
    for element in root.iterfind(".//*[@class]") if styles else ():
        if shared := "".join(styles.get(name, "") for name in element.get("class", "").split()):
            element.set("style", tidy(shared + element.get("style", "")))


class _Flow:
    """Gathers text into paragraphs, as a browser lays it out."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._points = 0.0
        self._blocks: list[Block] = []
        self._runs: list[tuple[str, Style]] = []
        self._level = 0
        self._marker = ""
        self._counters: list[int | None] = []

    def through(self, root: Element, look: Look) -> list[Block]:
        looks = [look]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                looks.append(_look(element, looks[-1], self._reading))
                if looks[-1].hidden or not self._open(element, looks[-1]):
                    walk.skip_subtree()
                continue
            if not looks.pop().hidden:
                self._close(element)
            if element is not root:
                self._write(element.tail, looks[-1])
        self._end_paragraph()
        return self._blocks

    def _open(self, element: Element, look: Look) -> bool:
        """Whether the element's children are still to be read."""
        tag, css = element.tag, element.get("style", "")
        if tag in _BLOCKS:
            self._end_paragraph()
        if breaks_page(css, "before"):
            self._end_page()
        if tag == "table" and _holds_data(element):
            self._blocks += _table(element, look, self._reading)
            return False
        if tag == "br":
            self._break_line()
        elif tag in ("ul", "ol"):
            self._counters.append(_number(element, "start") if tag == "ol" else None)
        elif tag == "li":
            self._marker = self._next_marker()
        elif tag == "dd" or "padding-left" in declarations(css):
            self._write(" ", look)
        self._level = _HEADINGS.get(tag, self._level)
        self._write(element.text, look)
        return True

    def _close(self, element: Element) -> None:
        if element.tag in _BLOCKS:
            self._end_paragraph()
        if element.tag in _HEADINGS:
            self._level = 0
        elif element.tag in ("ul", "ol"):
            self._counters.pop()
        elif element.tag == "li":
            self._marker = ""
        if breaks_page(element.get("style", ""), "after"):
            self._end_page()

    def _next_marker(self) -> str:
        if not self._counters or (count := self._counters[-1]) is None:
            return "-"
        self._counters[-1] = count + 1
        return f"{count}."

    def _write(self, text: str | None, look: Look) -> None:
        if not text:
            return
        text = self._reading.unless(look.paint.unseen, in_font(text, look.font))
        is_mark = look.raised or (look.paint.lifted and look.paint.points < self._points)
        self._points = look.paint.points if text.strip() and not is_mark else self._points
        for index, line in enumerate(text.split("\n") if look.preformatted else [text]):
            if index:
                self._end_paragraph()
            self._runs.append((raised(line) if is_mark else line, look.style))

    def _break_line(self) -> None:
        if self._level:
            self._runs.append((" ", Style()))
        else:
            self._end_paragraph()

    def _end_paragraph(self) -> None:
        if text := tidy("".join(text for text, _ in self._runs)):
            self._blocks.append(paragraph(text, shared_style(self._runs), self._level, self._marker))
            self._marker = ""
        self._runs, self._points = [], 0

    def _end_page(self) -> None:
        self._end_paragraph()
        self._blocks.append(PageEnd())


def _look(element: Element, parent: Look, reading: Reading) -> Look:
    # LibreOffice writes the header and footer of the printed page once, like this.
    is_margin = element.tag == "div" and element.get("title") in ("header", "footer")
    is_comment = element.get("class") in ("msocomanchor", "MsoCommentText")
    if element.tag in _NOT_TEXT or is_comment or (is_margin and not declares_unit(_words(element))):
        return Look(hidden=True)
    face = element.tag == "font" and element.get("face")
    look = look_of(element.tag, element.get("style", ""), parent._replace(font=face) if face else parent)
    paint = paint_of(element, parent.paint)
    if paint.removed and not look.hidden:
        reading.leave_out(paint.removed, _words(element))
    return look._replace(paint=paint, hidden=look.hidden or bool(paint.removed))


def _words(element: Element) -> str:
    words, walk = [], etree.iterwalk(element, events=("start",))
    for _, each in walk:
        if each.tag in _NOT_TEXT:
            walk.skip_subtree()
        words += ["" if each.tag in _NOT_TEXT else each.text, "" if each is element else each.tail]
    return " ".join(filter(None, words))


def _number(element: Element, attribute: str) -> int:
    found = re.match(r"\s*(\d{1,6})", element.get(attribute, ""))
    return max(int(found[1]), 1) if found else 1


def _holds_data(table: Element) -> bool:
    """A table around other tables, or with one cell to a row, only lays out the page."""
    nests = table.find(".//table") is not None
    return not nests and any(len(list(row.iter("td", "th"))) > 1 for row in table.iter("tr"))


def _table(table: Element, look: Look, reading: Reading) -> list[Block]:
    captions = [block for each in table.iter("caption") for block in _Flow(reading).through(each, look)]
    rows: list[Row] = []
    hanging: list[tuple[Cell, int]] = []
    size = 0
    groups: dict[Element | None, Look] = {
        each: _look(each, look, reading) for each in table.iter("thead", "tbody", "tfoot")
    }
    # A footer may stand before the body in the file.
    for line in sorted(table.iter("tr"), key=lambda line: any(True for _ in line.iterancestors("tfoot"))):
        group = groups.get(line.getparent(), look)
        row_look = group if group.hidden else _look(line, look._replace(paint=group.paint), reading)
        if row_look.hidden:
            continue
        spanned = sorted(
            [*hanging, *_cells(line, row_look, hanging, reading)], key=lambda each: each[0].start
        )
        rows.append([cell for cell, _ in spanned if cell.text])
        hanging = [(cell, height - 1) for cell, height in spanned if height > 1]
        refuse_past_cells(size := size + len(spanned), reading.name)
    return [*captions, Grid(rows)]


def _cells(
    line: Element, look: Look, hanging: list[tuple[Cell, int]], reading: Reading
) -> Iterator[tuple[Cell, int]]:
    """Each cell with the number of rows that it covers, placed around those hanging from above."""
    taken = {cell.start: cell.end for cell, _ in hanging}
    in_head = any(True for _ in line.iterancestors("thead"))
    column = 0
    for element in line.iter("td", "th"):
        blocks = _Flow(reading).through(element, look) if len(element) or element.text else []
        # A cell that is struck out or invisible still takes up its column.
        if not blocks and paint_of(element, look.paint).collapsed:
            continue
        while column in taken:
            column = taken[column]
        paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
        end = column + min(_number(element, "colspan"), _WIDEST_SPAN)
        bold = all(each.style.bold or not any(map(str.isalnum, each.text)) for each in paragraphs)
        header = in_head or element.tag == "th"
        yield Cell(cell_text(paragraphs), column, end, bold, header), _number(element, "rowspan")
        column = end


def _without_running(blocks: list[Block]) -> list[Block]:
    """A filing keeps the headers and footers of its printed pages."""
    pages: list[list[Block]] = [[]]
    for block in blocks:
        pages[-1].append(block)
        pages += [[]] if isinstance(block, PageEnd) else []
    edges = [page[:_EDGE] + page[-_EDGE:] for page in pages]
    running = find_running([[(text, None) for block in edge if (text := _line(block))] for edge in edges])
    return [
        block
        for number, page in enumerate(pages)
        for index, block in enumerate(page)
        if _EDGE <= index < len(page) - _EDGE or (number, _line(block)) not in running
    ]


def _line(block: Block) -> str:
    if isinstance(block, Grid) and len(rows := [row for row in block.rows if row]) == 1:
        return " ".join(cell.text for cell in rows[0])
    return block.text if isinstance(block, Paragraph) else ""
