"""The words of one paragraph, each stretch with its look."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from docx.enum.text import WD_COLOR_INDEX
from docx.text.paragraph import Paragraph
from markdown_it.tree import SyntaxTreeNode

from tieout.documents.docx_writer.house_style import Look, legal

LookOf = Callable[[str], Look]


class Span(NamedTuple):
    text: str = ""
    bold: bool = False
    italic: bool = False
    look: Look = "plain"


def spans_of(node: SyntaxTreeNode, look_of: LookOf, notes: dict[str, int]) -> list[Span]:
    """`notes` holds the number of each note so far, by its words, and gains the new ones."""
    spans = _joined(list(_numbered(_joined(list(_walk(node, Span(), look_of))), notes)))
    return [_once(span) if span.look == "note" else span for span in spans]


def add_spans(paragraph: Paragraph, spans: Sequence[Span]) -> None:
    for span in spans:
        # Directly after a figure, a raised number would read as a power.
        run = paragraph.add_run(f"[{span.text}]" if span.look == "note" else span.text)
        if span.bold or span.italic:
            run.bold, run.italic = span.bold or None, span.italic or None
        if span.look == "note":
            # By id: python-docx searches every style for a name.
            run._r.style = "NoteNumber"
        elif span.look == "highlight":
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW


def _walk(node: SyntaxTreeNode, style: Span, look_of: LookOf) -> Iterator[Span]:
    match node.type:
        case "strong":
            style = style._replace(bold=True)
        case "em":
            style = style._replace(italic=True)
        case "link":
            style = style._replace(look=look_of(str(node.attrs["href"])))
        case "softbreak" | "hardbreak":
            yield style._replace(text=" " if node.type == "softbreak" else "\n")
        case "text" | "text_special" | "code_inline" | "code_block" | "fence":
            yield style._replace(text=legal(node.content.rstrip("\n")))
    for child in node.children:
        yield from _walk(child, style, look_of)


def _joined(spans: Sequence[Span]) -> list[Span]:
    alike = groupby((span for span in spans if span.text), lambda span: span._replace(text=""))
    return [style._replace(text="".join(span.text for span in group)) for style, group in alike]


def _numbered(spans: Sequence[Span], notes: dict[str, int]) -> Iterator[Span]:
    """Each note gives way to its number, and the brackets and semicolons around it go."""
    for before, span, after in zip([Span(), *spans], spans, [*spans[1:], Span()], strict=False):
        follows, precedes = before.look == "note", after.look == "note"
        if span.look == "note":
            yield Span(f"{notes.setdefault(span.text, len(notes) + 1)},", look="note")
        elif not (follows and precedes and span.text in ("; ", ") (")):
            text = span.text.removeprefix(")") if follows else span.text
            yield span._replace(text=text.removesuffix("(").rstrip() if precedes else text)


def _once(span: Span) -> Span:
    numbers = sorted(set(span.text.split(",")) - {""}, key=int)
    return span._replace(text=",".join(numbers))
