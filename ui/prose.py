"""A desk's Markdown as HTML. Its citations and figures lead to their sources; no other link or image is kept."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from urllib.parse import urlencode

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from tieout.credit.links import Target, target
from tieout.credit.papers import Citation
from tieout.evidence import Passage
from tieout.render.marked import render_marked
from tieout.text.citations import MARK

_CITED = r"\[(?:\\.|[^][\\])*\]\(#tie/cited/[\w%.~/-]*\)"
_BRACKETED = re.compile(rf"(?<!!)\(({_CITED}(?:; {_CITED})*)\)")
_STATUSES = {"PASS": "pass", "FAIL": "fail", "REVIEW": "review", "N/A": "none"}
UNVERIFIED = Markup(' <span class="flag">unverified</span>')


@lru_cache(maxsize=1024)
def render(markdown: str, viewer: str) -> Markup:
    """`viewer` is the address at which the sources are shown."""
    # A citation is drawn as a chip, which needs no brackets.
    chips = _BRACKETED.sub(lambda found: found[1].replace("); [", ") ["), markdown)
    return Markup("").join(_blocks(_parser().parse(chips), viewer))


def line(text: str) -> Markup:
    """A title or a reason, as a model wrote it and the tie-out marked it."""
    return render_marked(text, (), lambda piece, _: piece, "line").replace(MARK, UNVERIFIED)


def address_of(place: Target | Citation | Passage, viewer: str) -> str:
    fields = (place if isinstance(place, Target) else Target.of(place))._asdict()
    return f"{viewer}?{urlencode({name: value for name, value in fields.items() if value})}"


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "code"])


def _blocks(tokens: Sequence[Token], viewer: str) -> Iterator[Markup]:
    for before, token in zip([None, *tokens], tokens, strict=False):
        status = before and before.type == "td_open" and token.content.strip("*")
        if status and status in _STATUSES:
            yield Markup('<span class="badge {}">{}</span>').format(_STATUSES[status], status)
        elif token.children is not None:
            yield from _inline(token.children, viewer)
        elif token.type == "fence":
            yield Markup("<pre>{}</pre>").format(token.content)
        elif not token.hidden:
            yield _tag(token)


def _inline(tokens: Sequence[Token], viewer: str) -> Iterator[Markup]:
    place = None
    for token in tokens:
        if token.type == "link_open":
            place = target(str(token.attrs["href"]))
            yield link(place, viewer) if place else Markup()
        elif token.type == "link_close":
            yield Markup("</a>" if place else "")
        elif token.type in ("text", "image"):
            yield escape(token.content).replace(MARK, UNVERIFIED)
        elif token.type == "code_inline":
            yield Markup("<code>{}</code>").format(token.content)
        else:
            yield _tag(token)


def link(place: Target, viewer: str) -> Markup:
    kind = "cite" if place.verdict == "cited" else f"figure {place.verdict}"
    title = Markup(' title="{}"').format(place.reason) if place.reason else ""
    return Markup('<a class="{}" href="{}" data-source{}>').format(kind, address_of(place, viewer), title)


def _tag(token: Token) -> Markup:
    # Levels 1 and 2 are the page's own.
    tag = "h3" if token.tag in ("h1", "h2") else token.tag
    if token.nesting < 0:
        return Markup("</{}>" + "</div>" * (tag == "table")).format(tag)
    if tag == "table":
        return Markup('<div class="table"><table>')
    if tag != token.tag:
        return Markup('<h3 class="major">')
    if tag == "ol":
        return Markup('<ol start="{}">').format(token.attrs.get("start", 1))
    right = "right" in str(token.attrs.get("style", ""))
    return Markup("<{}" + ' scope="col"' * (tag == "th") + ' class="number"' * right + ">").format(tag)
