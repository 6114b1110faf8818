"""Markdown's blocks, one by one, as Word's."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from docx.document import Document
from docx.shared import Pt
from docx.text.paragraph import Paragraph
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tieout.documents.docx_writer.house_style import TEXT_WIDTH, Cover, Tone, blank, legal
from tieout.documents.docx_writer.spans import LookOf, add_spans, spans_of
from tieout.documents.docx_writer.tables import add_table

_HEADINGS = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2"}
_LISTS = {"bullet_list": "List Bullet", "ordered_list": "List Number"}
_DEPTHS = ("", " 2", " 3")


def write_docx(
    markdown: str,
    cover: Cover,
    look_of: LookOf = lambda address: "plain",
    tones: Mapping[str, Tone] | None = None,
    pictures: Mapping[str, bytes] | None = None,
) -> bytes:
    """`#` is the document's title, and `##` its first level of heading. Nothing in it can link or load.

    `look_of` says how to set a link's words, by its address. `tones` colours the cells that hold just its words.
    A link that is a note becomes a number, and is listed at the end. `pictures` holds PNGs, by their addresses.
    A rule starts a new page.
    """
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)
    body = _Body(blank(cover), look_of, tones or {}, pictures or {})
    for node in SyntaxTreeNode(tokens).children:
        body.add(node)
    body.list_notes()
    saved = io.BytesIO()
    body.document.save(saved)
    return saved.getvalue()


@dataclass
class _Body:
    document: Document
    look_of: LookOf
    tones: Mapping[str, Tone]
    pictures: Mapping[str, bytes]
    notes: dict[str, int] = field(default_factory=dict)

    def add(self, node: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
        if node.type == "heading":
            self._paragraph(node, _HEADINGS.get(node.tag, "Heading 3"))
        elif node.type == "table":
            self._table(node)
        elif node.type in _LISTS:
            self._list(node, min(depth, len(_DEPTHS) - 1))
        elif node.type == "blockquote":
            for child in node.children:
                self.add(child, "Quote", depth)
        elif image := next(
            (each for each in node.walk() if each.type == "image" and each.attrs["src"] in self.pictures),
            None,
        ):
            png = io.BytesIO(self.pictures[str(image.attrs["src"])])
            self.document.add_picture(png, width=TEXT_WIDTH)._inline.docPr.set("descr", legal(image.content))
        elif node.type != "hr":
            self._paragraph(node, style)

    def list_notes(self) -> None:
        if self.notes:
            self.document.add_paragraph("Notes", style="Heading 2")
        for words, number in self.notes.items():
            self.document.add_paragraph(f"[{number}] {words}", style="Note")

    def _paragraph(self, node: SyntaxTreeNode, style: str | None) -> Paragraph:
        paragraph = self.document.add_paragraph(style=style)
        add_spans(paragraph, spans_of(node, self.look_of, self.notes))
        block = node.parent.parent if node.parent and node.parent.type == "list_item" else node
        before = block and block.previous_sibling
        if before and before.type == "hr":
            paragraph.paragraph_format.page_break_before = True
        if node.type != "heading" and before and before.type == "table":
            paragraph.paragraph_format.space_before = Pt(8)
        if (after := node.next_sibling) and after.type in ("table", *_LISTS) and paragraph.text.endswith(":"):
            paragraph.paragraph_format.keep_with_next = True
        return paragraph

    def _list(self, node: SyntaxTreeNode, depth: int) -> None:
        style = _LISTS[node.type] + _DEPTHS[depth]
        count = self._count(style, int(node.attrs.get("start", 1))) if node.type == "ordered_list" else None
        for item in node.children:
            for index, child in enumerate(item.children):
                if index or child.type != "paragraph":
                    self.add(child, "List Continue" + _DEPTHS[depth], depth + 1)
                    continue
                paragraph: Any = self._paragraph(child, style)
                if count is not None:
                    numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
                    numbering.get_or_add_ilvl().val, numbering.get_or_add_numId().val = 0, count

    def _count(self, style: str, start: int) -> int:
        """A numbering of the list's own, or it would go on from the list before."""
        numbering = self.document.part.numbering_part.element
        shared = numbering.num_having_numId(self.document.styles[style].element.pPr.numPr.numId.val)
        own = numbering.add_num(shared.abstractNumId.val)
        own.add_lvlOverride(0).add_startOverride(start)
        return int(own.numId)

    def _table(self, node: SyntaxTreeNode) -> None:
        if (before := node.previous_sibling) and before.type == "table":
            # Word joins tables that touch.
            self.document.add_paragraph(style="Table Text")
        rows = [row.children for part in node.children for row in part.children]
        right = [cell.attrs.get("style") == "text-align:right" for cell in rows[0]]
        cells = [[spans_of(cell, self.look_of, self.notes) for cell in row] for row in rows]
        add_table(self.document, cells, right, self.tones)
