"""Markdown as HTML, with chosen stretches of its text wrapped in elements of our own.

Markdown parsers forget offsets. So each place where a stretch starts or ends is marked in the text with
private-use characters, which pass through the parser like letters, and are read back from its tokens.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from tieout.markdown import visible
from tieout.text.sentences import Span

Wrapper = Callable[[Markup, Sequence[int]], Markup]
Form = Literal["document", "prose", "line"]
"""Prose has only paragraphs, lists and emphasis, so it cannot pose as a part of the page. A line has only emphasis."""

_OURS = re.compile("[\ue000-\ue002]")
_SIGNAL = re.compile("\ue000(\\d+)\ue001|\ue002")
_TABLE = re.compile(r"^\|.*\n\|[-:| ]+$\n?(?:\|.*\n?)*", re.M)
_PIPE = re.compile(r"(?<!\\)\|")
_SYNTAX = "|*_`#> \t\n\f"
_NUMBER = re.compile(r"[-−–+(~$€£¥ ]{0,4}\d[\d., ]{0,20}\)? ?[%A-Za-z]{0,3}\)?|\$?[-–—]|n/a")


def render_marked(text: str, spans: Sequence[Span], wrap: Wrapper, form: Form = "document") -> Markup:
    """`wrap` gets each piece of text that lies in any of `spans`, and the indexes of those that it lies in.

    Raw HTML is shown as text, a link as its words, and an image as its description: nothing is loaded.
    """
    text = visible(_OURS.sub("\ufffd", text))
    cuts, covers = _cuts([_trimmed(text, *span) for span in spans])
    pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    signalled = pieces[0] + "".join(f"\ue000{index}\ue001{piece}" for index, piece in enumerate(pieces[1:]))
    signalled = re.sub(r"(?m)^\f", "\n\ue002\n\n", signalled.rstrip("\f")).replace("\f", "\ue002")
    parse = _parser(form).parseInline if form == "line" else _parser(form).parse
    tokens = parse(_TABLE.sub(_widened, signalled) if form == "document" else signalled)
    return Markup("").join(_Writer(covers, wrap).write(tokens))


@cache
def _parser(form: Form) -> MarkdownIt:
    if form == "document":
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "code"])
    else:
        parser = MarkdownIt("zero").enable(["list", "emphasis", "newline"])
    # A parser puts its rules in order at its first use, which two threads must not do at once.
    parser.parse("*a*")
    return parser


def _trimmed(text: str, start: int, end: int) -> Span:
    """A signal must not come between Markdown's marks and the edge of a line, or they would lose their force."""
    inner = text[start:end]
    first = start + len(inner) - len(inner.lstrip(_SYNTAX))
    last = max(first, start + len(inner.rstrip(_SYNTAX)))
    return first - (text[first - 1 : first] == "\\"), last


def _widened(table: re.Match[str]) -> str:
    """Markdown drops the cells that lie past a table's header, and a figure may be in one."""
    header, _, *rows = (line.rstrip().removesuffix("|") for line in table[0].rstrip("\n").split("\n"))
    width = max(len(_PIPE.findall(line)) for line in (header, *rows))
    padded = header + "|" * (width - len(_PIPE.findall(header)) + 1)
    return "\n".join([padded, "|-" * width + "|", *(f"{row}|" for row in rows), ""])


def _cuts(spans: list[Span]) -> tuple[list[int], list[list[int]]]:
    """Every edge of a span, in order, and the spans that cover the text after each."""
    cuts = sorted({edge for span in spans for edge in span})
    position = {cut: index for index, cut in enumerate(cuts)}
    covers: list[list[int]] = [[] for _ in cuts]
    for index, (start, end) in enumerate(spans):
        for cover in covers[position[start] : position[end]]:
            cover.append(index)
    return cuts, covers


class _Writer:
    def __init__(self, covers: list[list[int]], wrap: Wrapper) -> None:
        self._covers, self._wrap = covers, wrap
        self._cover: list[int] = []
        self._pages = count(2)

    def write(self, tokens: Sequence[Token]) -> Iterator[Markup]:
        numeric = _numeric_cells(tokens)
        for index, token in enumerate(tokens):
            if token.children is not None:
                yield from self.write(token.children)
            elif token.type == "text":
                yield from self._text(token.content)
            elif token.type in ("code_inline", "fence"):
                tag = "code" if token.type == "code_inline" else "pre"
                yield Markup("<{0}>{1}</{0}>").format(tag, Markup("").join(self._text(token.content)))
            elif token.type in ("softbreak", "hardbreak"):
                yield Markup("<br>")
            elif token.tag not in ("", "a") and not token.hidden:
                yield _tag(token, numeric=index in numeric)

    def _text(self, text: str) -> Iterator[Markup]:
        done = 0
        for signal in _SIGNAL.finditer(text):
            yield self._piece(text[done : signal.start()])
            done = signal.end()
            if signal[1] is None:
                yield Markup('<span class="page-start">page {}</span>').format(next(self._pages))
            elif int(signal[1]) < len(self._covers):
                self._cover = self._covers[int(signal[1])]
        yield self._piece(text[done:])

    def _piece(self, text: str) -> Markup:
        return self._wrap(escape(text), self._cover) if text and self._cover else escape(text)


def _numeric_cells(tokens: Sequence[Token]) -> set[int]:
    """The indexes of the tokens that open a cell in a column of numbers."""
    numeric: set[int] = set()
    columns: defaultdict[int, list[int]] = defaultdict(list)
    column = 0
    for index, token in enumerate(tokens):
        column = 0 if token.type == "tr_open" else column + (token.type in ("th_open", "td_open"))
        if token.type in ("th_open", "td_open") and column > 1:
            columns[column].append(index)
        elif token.type == "table_close":
            for cells in columns.values():
                texts = [text for cell in cells[1:] if (text := _SIGNAL.sub("", tokens[cell + 1].content))]
                numeric.update(cells if all(_NUMBER.fullmatch(text.strip("*")) for text in texts) else [])
            columns.clear()
    return numeric


def _tag(token: Token, *, numeric: bool) -> Markup:
    if token.nesting < 0:
        return Markup("</{}>" + "</div>" * (token.tag == "table")).format(token.tag)
    if token.tag == "table":
        return Markup('<div class="table"><table>')
    if numeric:
        return Markup('<{} class="number">').format(token.tag)
    if token.tag == "ol":
        return Markup('<ol start="{}">').format(token.attrs.get("start", 1))
    return Markup("<{}>").format(token.tag)
