"""DOCX, as it reads with every tracked change accepted.

The XML is walked here, since python-docx skips insertions, content controls, text boxes and footnotes.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from tieout.documents.blocks import Block, Cell, Grid, Paragraph, Row, Style, shared_style
from tieout.documents.formats import damaged, refusing_damage
from tieout.documents.markdown import to_markdown
from tieout.documents.office import Element, child, name_of, parse_xml, text_in
from tieout.documents.reading import Reading
from tieout.documents.running_headers import declares_unit
from tieout.documents.tabbed_tables import with_cells, with_tables
from tieout.documents.text import cell_text, in_font, paragraph, raised, tidy
from tieout.documents.visibility import Unseen
from tieout.documents.word_colours import Backdrop
from tieout.documents.word_styles import (
    Numbering,
    Styles,
    attribute,
    heading_level,
    inherited,
    is_on,
    look,
    number,
)

_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, etree.XMLSyntaxError)
# Fallback repeats a text box for older programs.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# An equation's parts would run together, and make 12 of a half.
_AROUND = {"num": ("(", ")"), "den": ("/(", ")"), "sup": ("^(", ")")}


def read(data: bytes, reading: Reading) -> str:
    with refusing_damage(reading.name, *_BROKEN), zipfile.ZipFile(io.BytesIO(data)) as archive:
        body = child(_part(archive, "document"), "body")
        if body is None:
            raise damaged(reading.name)
        _spell_equations(body)
        _join_paragraphs(body)
        blocks = list(with_tables(_Document(archive, body, reading).blocks(body)))
    if embedded := sum(1 for _ in body.iter("{*}OLEObject", "{*}altChunk")):
        reading.warn(f"embedded sheets and documents are not read ({embedded}). Pass them too.")
    return to_markdown(blocks)


def _part(archive: zipfile.ZipFile, stem: str) -> Element | None:
    # Word Online numbers its main part: document2.xml.
    names = [name for name in archive.namelist() if re.fullmatch(rf"word/{stem}\d*(\.xml)?", name)]
    return parse_xml(archive.read(min(names))) if names else None


def _margins(archive: zipfile.ZipFile) -> dict[str | None, Element]:
    """The pages' headers and footers, by the ids that sections know them by."""
    names = set(archive.namelist())
    lists = sorted(name for name in names if name.startswith("word/_rels/document"))
    return {
        link.get("Id"): parse_xml(archive.read(name))
        for link in (parse_xml(archive.read(lists[0])) if lists else ())
        if link.get("Type", "").endswith(("/header", "/footer"))
        and (name := f"word/{link.get('Target', '').removeprefix('/word/')}") in names
    }


def _join_paragraphs(body: Element) -> None:
    """Where a paragraph's end is a tracked deletion, what is left of it goes on in the next."""
    for element in list(body.iter("{*}p")):
        following = element.getnext()
        is_deleted = child(element, "pPr", "rPr", "del") is not None
        if is_deleted and following is not None and name_of(following) == "p":
            at = int(child(following, "pPr") is not None)
            following[at:at] = list(_within(element, "r"))


def _within(element: Element, *names: str) -> Iterator[Element]:
    """The nearest descendants with these names, through content controls, links and insertions."""
    for each in element:
        if name_of(each) in names:
            yield each
        elif name_of(each) not in _UNSEEN and child(each, "sdtPr", "showingPlcHdr") is None:
            yield from _within(each, *names)


class _Run(NamedTuple):
    text: str
    style: Style
    rise: float

    def is_mark_after(self, before: "_Run") -> bool:
        """Whether it is a footnote mark that was raised by hand, and not set as a superscript."""
        stands_out = self.style.size < before.style.size or before.text[-1:].isdigit()
        return stands_out and self.rise - before.rise >= 1.5


class _Document:
    def __init__(self, archive: zipfile.ZipFile, body: Element, reading: Reading) -> None:
        self._reading = reading
        self._styles = Styles(_part(archive, "styles"))
        self._margins = _margins(archive)
        self._backdrop = Backdrop(body, list(self._margins.values()), self._styles)
        self._numbering = Numbering(_part(archive, "numbering"))
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            if (part := _part(archive, f"{kind}s")) is not None
            for note in part
        }
        self._cited = 0
        self._waiting: list[Block] = []

    def blocks(self, container: Element) -> Iterator[Block]:
        """A note or a text box follows the paragraph or table that it is anchored in, under the same heading."""
        sections = container.iter("{*}sectPr")
        sections = (each for each in sections if not any(True for _ in each.iterancestors("{*}sectPr")))
        yield from self._units(next(sections, None))
        for element in _within(container, "p", "tbl"):
            yield from self._block(element)
            waiting, self._waiting = self._waiting, []
            yield from waiting
            if child(element, "pPr", "sectPr") is not None:
                yield from self._units(next(sections, None))

    def _units(self, section: Element | None) -> list[Block]:
        """The lines of a section's headers and footers that give the scale of its figures."""
        ids = (value for each in (() if section is None else section) for value in each.values())
        lines = (line for each in ids if each in self._margins for line in self._margins[each].iter("{*}p"))
        texts = [
            each.text for line in lines if declares_unit(text_in(line)) for each in self._paragraph(line)
        ]
        self._waiting = []
        return [Paragraph(text) for text in dict.fromkeys(texts) if declares_unit(text)]

    def _block(self, element: Element) -> list[Block]:
        return list(self._paragraph(element)) if name_of(element) == "p" else self._table(element)

    def _content(self, container: Element) -> list[Block]:
        return [block for element in _within(container, "p", "tbl") for block in self._block(element)]

    def _paragraph(self, element: Element) -> Iterator[Paragraph]:
        lineage = self._styles.lineage(element, "pPr", "pStyle")
        level = heading_level(lineage)
        lines: list[list[tuple[str, Style]]] = [[]]
        before = _Run("", Style(), 0)
        for each in _within(element, "r"):
            run = self._run(each, lineage)
            text, style = raised(run.text) if run.is_mark_after(before) else run.text, run.style
            before = run if run.text else before
            first, *rest = (text.replace("\n", " ") if level else text).split("\n")
            lines[-1].append((first, style))
            lines += [[(line, style)] for line in rest]
        lines = [line for line in lines if tidy("".join(text for text, _ in line))]
        marker = self._numbering.next_marker(lineage) if lines else ""
        centred = attribute(inherited(lineage, "pPr", "jc")) == "center"
        for index, line in enumerate(lines):
            typed, style = "".join(text for text, _ in line), shared_style(line)._replace(centred=centred)
            block = paragraph(typed, style, level, "" if index else marker)
            yield with_cells(block, typed) if "\t" in typed and not _is_contents(lineage) else block

    def _run(self, run: Element, lineage: list[Element]) -> _Run:
        settings = self._styles.of_run(run, lineage)
        struck = is_on(settings.get("strike")) or is_on(settings.get("dstrike"))
        if struck or is_on(settings.get("vanish")):
            self._reading.leave_out(Unseen.STRUCK if struck else Unseen.HIDDEN, text_in(run))
            return _Run("", Style(), 0)
        font = attribute(settings.get("rFonts"), "ascii") or ""
        text = "".join(self._piece(piece, font) for piece in run)
        text = self._reading.unless(self._backdrop.hides(run, settings, lineage), text)
        text = raised(text) if attribute(settings.get("vertAlign")) == "superscript" else text
        return _Run(text, look(settings), number(settings.get("position"), 0) / 2)

    def _piece(self, piece: Element, font: str) -> str:
        if (note := self._notes.pop((name_of(piece), attribute(piece, "id")), None)) is not None:
            self._cited += 1
            mark = raised(str(self._cited))
            text = cell_text(_paragraphs(self._content(note)))
            self._waiting.append(Paragraph(f"{mark} {text}"))
            return mark
        for box in _within(piece, "txbxContent"):
            self._waiting += self._content(box)
        return _characters(piece, font)

    def _table(self, table: Element) -> list[Block]:
        lines = [row for row in _within(table, "tr") if child(row, "trPr", "del") is None]
        boxes = [[(cell, self._content(cell)) for cell in _within(line, "tc")] for line in lines]
        content = [block for row in boxes for _, blocks in row for block in blocks]
        if all(len(row) < 2 for row in boxes):
            return content
        rows: list[Row] = []
        for line, row in zip(lines, boxes, strict=True):
            rows.append(_row(line, row, rows[-1] if rows else []))
        return [Grid(rows), *(block for block in content if isinstance(block, Grid))]


def _is_contents(lineage: list[Element]) -> bool:
    return any((attribute(child(style, "name")) or "").lower().startswith("toc ") for style in lineage[1:])


def _paragraphs(blocks: list[Block]) -> list[Paragraph]:
    return [block for block in blocks if isinstance(block, Paragraph)]


def _row(line: Element, boxes: list[tuple[Element, list[Block]]], above: Row) -> Row:
    row: Row = []
    start = number(child(line, "trPr", "gridBefore"), 0)
    header = is_on(child(line, "trPr", "tblHeader"))
    for box, blocks in boxes:
        end = start + max(number(child(box, "tcPr", "gridSpan"), 1), 1)
        merge = child(box, "tcPr", "vMerge")
        if merge is not None and attribute(merge) != "restart":
            row += [cell for cell in above if cell.start == start]
        elif texts := _paragraphs(blocks):
            row.append(Cell(cell_text(texts), start, end, all(each.style.bold for each in texts), header))
        start = end
    return row


def _characters(piece: Element, font: str) -> str:
    name = name_of(piece)
    if name == "t":
        return in_font(piece.text or "", font)
    if name == "sym":
        return _symbol(piece)
    if name == "fldChar":
        return _filled_in(child(piece, "ffData"))
    return _CHARACTERS.get(name, "")


def _spell_equations(body: Element) -> None:
    for equation in body.iter("{*}oMath"):
        for part in equation.iter(*(f"{{*}}{name}" for name in _AROUND)):
            if texts := list(part.iter("{*}t")):
                before, after = _AROUND[name_of(part)]
                texts[0].text = before + (texts[0].text or "")
                texts[-1].text = (texts[-1].text or "") + after


def _symbol(piece: Element) -> str:
    try:
        sign = chr(0xF000 | int(attribute(piece, "char") or "", 16) & 0xFF)
    except ValueError:
        return " "
    drawn = in_font(sign, attribute(piece, "font") or "Symbol")
    return " " if drawn == sign else drawn


def _filled_in(field: Element | None) -> str:
    """An old form's tick boxes and drop-down lists keep their state apart from the text."""
    if (box := child(field, "checkBox")) is not None:
        state = child(box, "checked")
        return "☒" if is_on(child(box, "default") if state is None else state) else "☐"
    if (choices := child(field, "ddList")) is not None:
        entries = [attribute(entry) or "" for entry in choices.iterchildren("{*}listEntry")]
        chosen = number(child(choices, "result"), number(child(choices, "default"), 0))
        return "".join(entries[chosen : chosen + 1])
    return ""
