"""Markdown with the links of `tieout.credit.links`, as HTML. It keeps no other link, and no image but its charts."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlencode

from markupsafe import Markup

from tieout.credit.links import CHART, LINK, Link, link_at
from tieout.credit.papers import Citation
from tieout.render.marked import render_marked
from tieout.text.citations import MARK
from tieout.text.sentences import Span

_CITED = r"\[(?:\\.|[^][\\])*\]\(#tie/cited/[\w%.~/-]*\)"
_BRACKETED = re.compile(rf"(?<!!)\(({_CITED}(?:; {_CITED})*)\)")
_LINK_OR_FENCE = re.compile(rf"(?<![\\!]){LINK}|^(?P<fence>`{{3,}})(?s:.*?)^(?P=fence)$", re.MULTILINE)
_STATUSES = {"PASS": "pass", "FAIL": "fail", "REVIEW": "review", "N/A": "none"}
# Text is escaped by then, so these match nothing but the renderer's own tags.
_STATUS_CELL = re.compile(rf"<td>(?:<strong>)?({'|'.join(_STATUSES)})(?:</strong>)?</td>")
_TAGS = {r"<h[12]>": '<h3 class="major">', r"</h[12]>": "</h3>", r"<th\b": '<th scope="col"'}
_UNVERIFIED = Markup(' <span class="flag">unverified</span>')
_FIGURE = Markup('<a class="figure {verdict}" href="{address}" data-source{title}>{words}</a>')
_CITATION = Markup(
    '<a class="cite" href="{address}" data-source>'
    '<span class="mark" title="{words}"><span class="unseen">{words}</span></span></a>'
)


@lru_cache(maxsize=1024)
def render(markdown: str, viewer: str) -> Markup:
    """`viewer` is the address at which the sources are shown."""
    first, *rest = CHART.split(markdown)
    charts = (
        _chart(name, viewer) + _text(after, viewer) for name, after in zip(rest[::2], rest[1::2], strict=True)
    )
    return _text(first, viewer) + Markup("").join(charts)


def _chart(name: str, viewer: str) -> Markup:
    """It shows the deal as it is now, so it has no place in an earlier turn."""
    here, _, when = viewer.rpartition("/source/")
    image = Markup('<img class="chart" src="{}/chart/{}" alt="A chart of the figures below">')
    return image.format(here, name) if when == "now" else Markup()


def _text(markdown: str, viewer: str) -> Markup:
    # A citation is drawn as a small mark, which needs no brackets.
    text, places = _without_links(_BRACKETED.sub(lambda found: found[1].replace("); [", ") ["), markdown))
    links = list(places.values())

    def wrap(piece: Markup, covering: Sequence[int]) -> Markup:
        link, words = links[covering[0]], _UNVERIFIED if piece == MARK.strip() else piece
        address = address_of(link.to, viewer, link.verdict, link.reason)
        if link.verdict == "cited":
            return _CITATION.format(address=address, words=words)
        title = Markup(' title="{}"').format(link.reason.replace(MARK, "")) if link.reason else ""
        return _FIGURE.format(verdict=link.verdict, address=address, title=title, words=words)

    html = str(render_marked(text, list(places), wrap))
    html = _STATUS_CELL.sub(
        lambda cell: f'<td><span class="badge {_STATUSES[cell[1]]}">{cell[1]}</span></td>', html
    )
    for tag, ours in _TAGS.items():
        html = re.sub(tag, ours, html)
    return Markup(html).replace(MARK, _UNVERIFIED)


def address_of(at: Citation, viewer: str, verdict: str = "cited", reason: str = "") -> str:
    place = {"source": at.source, "start": at.start, "end": at.end}
    fields = {"verdict": verdict, **place, "reason": reason, "quote": at.anchor}
    return f"{viewer}?{urlencode({name: value for name, value in fields.items() if value})}"


def _without_links(markdown: str) -> tuple[str, dict[Span, Link]]:
    """The text with each link's words in its place, and where each of them leads."""
    text, places, done = "", {}, 0
    for found in _LINK_OR_FENCE.finditer(markdown):
        if not found["fence"] and (place := link_at(markdown[found.end(1) + 2 : found.end() - 1])):
            text += markdown[done : found.start()]
            places[len(text), len(text) + len(found[1])] = place
            text, done = text + found[1], found.end()
    return text + markdown[done:], places
