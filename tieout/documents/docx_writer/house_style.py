"""An empty document: its page, styles, header, footer and properties."""

import re
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

Look = Literal["plain", "note", "highlight"]
Tone = Literal["good", "bad", "warning", "neutral"]

TEXT_WIDTH = Mm(170)
INK, GREY, RULE = "1F3552", "5F6B7A", "C9D0D9"
TONES: dict[Tone, tuple[str, str]] = {
    "good": ("1B5E20", "E2F1E3"),
    "bad": ("A11212", "FBE1E1"),
    "warning": ("7A4B00", "FFF1CC"),
    "neutral": ("4A5563", "EDEFF2"),
}
"""The colour of the words, and of the cell."""

_FONT = "Calibri"
# Size, and the space before and after, in points.
_PARAGRAPHS = {
    "Normal": (10, 0, 7),
    "Title": (20, 0, 10),
    "Heading 1": (14, 18, 6),
    "Heading 2": (11.5, 12, 4),
    "Heading 3": (10.5, 10, 3),
    "Quote": (10, 2, 8),
    "Header": (8.5, 0, 0),
    "Footer": (8.5, 0, 0),
    "Note": (8.5, 0, 1),
    "Table Text": (9, 2, 2),
    "Table Heading": (9, 3, 3),
}
# Word refuses a file that holds one of these, and a property that is longer.
_NOT_XML = re.compile("[^\t\n\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_LONGEST_PROPERTY = 255
_LONGEST_HEADER = 80


class Cover(NamedTuple):
    title: str
    status: str = ""
    """Beside the title at the head of each page."""
    author: str = ""
    subject: str = ""
    footer: str = ""


def legal(text: str) -> str:
    return _NOT_XML.sub("", text)


def element(tag: str, *children: Any, **attributes: object) -> Any:
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def blank(cover: Cover) -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.bottom_margin = Mm(20)
    page.top_margin = Mm(24)
    _set_styles(document)
    _set_properties(document, cover)
    _leave_template_behind(document)
    title = cover.title if len(cover.title) <= _LONGEST_HEADER else cover.title[:_LONGEST_HEADER] + "…"
    _margin_line(page.header.paragraphs[0], title, cover.status)
    _number_pages(_margin_line(page.footer.paragraphs[0], cover.footer, "Page "))
    return document


def _set_styles(document: Document) -> None:
    styles: Any = document.styles
    for name in ("Table Text", "Table Heading", "Note"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    for name, sizes in _PARAGRAPHS.items():
        _set_type(styles[name], *sizes)
    styles["Normal"].paragraph_format.line_spacing = 1.08
    styles["Table Text"].paragraph_format.line_spacing = 1
    styles["Table Heading"].font.bold = True
    styles.add_style("Note Number", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    colours = dict.fromkeys(("Title", "Heading 1", "Heading 2", "Heading 3"), INK)
    colours |= dict.fromkeys(("Header", "Footer", "Quote", "Note", "Note Number"), GREY) | {
        "Table Heading": "FFFFFF"
    }
    for name, colour in colours.items():
        styles[name].font.color.rgb = RGBColor.from_string(colour)
    for name in ("Header", "Footer"):
        styles[name].paragraph_format.tab_stops.clear_all()
        styles[name].paragraph_format.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)


def _set_type(style: Any, size: float, before: float, after: float) -> None:
    # A theme's font would win over the one that is named.
    for fonts in style.element.xpath(".//w:rFonts"):
        fonts.getparent().remove(fonts)
    style.font.name, style.font.size = _FONT, Pt(size)
    style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)


def _set_properties(document: Document, cover: Cover) -> None:
    properties = document.core_properties
    stated = {"title": cover.title, "subject": cover.subject, "content_status": cover.status, "comments": ""}
    for name, value in (stated | dict.fromkeys(("author", "last_modified_by"), cover.author)).items():
        setattr(properties, name, legal(value)[:_LONGEST_PROPERTY])
    properties.created = properties.modified = datetime.now(UTC)


def _leave_template_behind(document: Document) -> None:
    """python-docx starts from an old file, which has a thumbnail and opens in compatibility mode."""
    relations = document.part.package.rels
    for key in [key for key, each in relations.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[key]
    for mode in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")


def _margin_line(line: Paragraph, left: str, right: str) -> Paragraph:
    line.add_run(legal(f"{left}\t{right}"))
    return line


def _number_pages(line: Paragraph) -> None:
    for field, after in (("PAGE", " of "), ("NUMPAGES", "")):
        line.add_run()._r.append(element("fldChar", fldCharType="begin"))
        instruction = element("instrText")
        instruction.text = field
        line.add_run()._r.append(instruction)
        line.add_run()._r.append(element("fldChar", fldCharType="end"))
        line.add_run(after)
