"""A desk's Markdown as HTML. It keeps no link but those to its sources, and no image but its charts."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlencode

from markupsafe import Markup

from tieout.credit.links import CHART, LINK, Target, target
from tieout.credit.papers import Citation
from tieout.evidence import Passage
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
UNVERIFIED = Markup(' <span class="flag">unverified</span>')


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
    targets = list(places.values())

    def wrap(piece: Markup, covering: Sequence[int]) -> Markup:
        words = UNVERIFIED if piece == MARK.strip() else piece
        if targets[covering[0]].verdict == "cited":
            words = Markup('<span class="mark" title="{0}"><span class="unseen">{0}</span></span>').format(
                words
            )
        return link(targets[covering[0]], viewer) + words + Markup("</a>")

    html = str(render_marked(text, list(places), wrap))
    html = _STATUS_CELL.sub(
        lambda cell: f'<td><span class="badge {_STATUSES[cell[1]]}">{cell[1]}</span></td>', html
    )
    for tag, ours in _TAGS.items():
        html = re.sub(tag, ours, html)
    return Markup(html).replace(MARK, UNVERIFIED)


def address_of(place: Target | Citation | Passage, viewer: str) -> str:
    fields = (place if isinstance(place, Target) else Target.of(place))._asdict()
    return f"{viewer}?{urlencode({name: value for name, value in fields.items() if value})}"


def link(place: Target, viewer: str) -> Markup:
    kind = "cite" if place.verdict == "cited" else f"figure {place.verdict}"
    title = Markup(' title="{}"').format(place.reason.replace(MARK, "")) if place.reason else ""
    return Markup('<a class="{}" href="{}" data-source{}>').format(kind, address_of(place, viewer), title)


def _without_links(markdown: str) -> tuple[str, dict[Span, Target]]:
    """The text with each link's words in its place, and where each of them leads."""
    text, places, done = "", {}, 0
    for found in _LINK_OR_FENCE.finditer(markdown):
        if not found["fence"] and (place := target(markdown[found.end(1) + 2 : found.end() - 1])):
            text += markdown[done : found.start()]
            places[len(text), len(text) + len(found[1])] = place
            text, done = text + found[1], found.end()
    return text + markdown[done:], places
