"""A source, opened at a passage: the printed page where there is one, and the text as the desk read it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.responses import Response

from tieout.errors import TieoutError
from tieout.render.marked import render_marked
from tieout.render.wording import MEANINGS
from tieout.ui import pdf_page
from tieout.ui.routing import NotFoundError, Visit, download

# A text without pages is shown in parts of about this many characters.
_PART = 60_000


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    original: bytes | None = None
    note: str = ""
    cited: tuple[int, int] | None = None
    """Where the passage is now, if the text is no longer the one that was cited. Empty if it is gone."""

    @property
    def pdf(self) -> bytes | None:
        return (
            self.original
            if self.original and b"%PDF-" in self.original[:1024] and "\f" in self.text
            else None
        )


def show(visit: Visit, find: Callable[[str], Source | None], note: str = "") -> Response:
    """The query names a source, a passage and a view: the `text`, the `picture` alone, or the `original` file.

    `note` is the HTML that says how a figure or a statement was checked.
    """
    source = find(visit["source"]) if visit["source"] else None
    if visit["view"] in ("picture", "original"):
        return _file(visit, source)
    return visit.page(
        "source",
        name=source.name if source else visit["source"],
        note=note,
        verdict=visit["verdict"] if visit["verdict"] in MEANINGS else "",
        reason=visit["reason"],
        meanings=MEANINGS,
        sheet=source and _Sheet(source, visit),
        varied=lambda **changes: (
            f"{visit.request.url.path}?{urlencode({**visit.request.query_params, **changes})}"
        ),
    )


def _file(visit: Visit, source: Source | None) -> Response:
    if source and source.original and visit["view"] == "original":
        return download(source.name, source.original)
    if source and source.pdf and visit.number("page"):
        return Response(pdf_page.picture(source.pdf, visit.number("page")), media_type="image/png")
    raise NotFoundError("There is no such file.")


class _Sheet:
    """One page or part of a source, with as much of the passage as lies on it."""

    def __init__(self, source: Source, visit: Visit) -> None:
        self.source, self.paged = source, "\f" in source.text
        starts = _starts(source.text)
        start, end = source.cited or (visit.number("start"), visit.number("end"))
        self.count = len(starts)
        self.cited_at = bisect_right(starts, start) if start < end else None
        self.number = min(visit.number("page") or self.cited_at or 1, self.count)
        first, last = [*starts, len(source.text)][self.number - 1 : self.number + 1]
        self._text = source.text[first:last].rstrip("\f")
        self._span = max(start - first, 0), max(min(end - first, len(self._text)), 0)
        self.holds_passage = self._span[0] < self._span[1]
        self.layout: pdf_page.Layout | None = None
        self.trouble = ""
        if source.pdf and visit["view"] != "text":
            self._draw(source.pdf, insist=visit["view"] == "page")

    @property
    def marked(self) -> Markup:
        spans = [self._span] if self.holds_passage else []
        return render_marked(self._text, spans, lambda piece, _: Markup("<mark>{}</mark>").format(piece))

    def _draw(self, pdf: bytes, insist: bool) -> None:
        try:
            layout = pdf_page.layout(pdf, self.number, self._text, *self._span)
        except TieoutError as error:
            self.trouble = f"{error} This is its text."
            return
        if self.holds_passage and not layout.marks:
            self.trouble = "The passage could not be placed on the printed page. It is marked in the text."
        self.layout = layout if insist or not self.trouble else None


def _starts(text: str) -> list[int]:
    if "\f" in text:
        return [0, *(feed.end() for feed in re.finditer("\f", text) if feed.end() < len(text))]
    starts = [0]
    while len(text) - starts[-1] > _PART * 1.5:
        at = starts[-1] + _PART
        gaps = (text.find(gap, at, at + _PART // 2) for gap in ("\n\n", "\n"))
        starts.append(next((gap for gap in gaps if gap > 0), at))
    return starts
