"""Markdown in which citations and figures lead to their passages.

The desk writes its Markdown once, with these links. The browser makes them clickable, and all else drops them.
A model's or a document's text is escaped before it gets here, so it cannot hold one.
"""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from tieout.credit.papers import REWRITTEN, Citation
from tieout.evidence import Passage
from tieout.markdown import inline

LINK = r"\[((?:\\.|[^][\\])*)\]\(#tie/[\w%.~/-]*\)"
CHART = re.compile(r"(?m)^!\[[^]]*\]\(#chart/([\w-]+)\)\n*")
_TARGET = re.compile(r"#tie/(\w+)/([^/]*)/(\d+)-(\d+)/([^/]*)/?(.*)")


class Target(NamedTuple):
    verdict: str
    """`cited` for a citation; for a figure or a quote, the tie-out's verdict."""
    source: str
    """Blank where no passage comes near."""
    start: int
    end: int
    reason: str = ""
    quote: str = ""
    """The words that were cited, where the source's lines may move."""

    @classmethod
    def of(cls, at: Citation | Passage, verdict: str = "cited", reason: str = "") -> "Target":
        return cls(verdict, at.source, at.start, at.end, reason, at.quote if at.source in REWRITTEN else "")


def link(words: str, citation: Citation | None, verdict: str = "cited", reason: str = "") -> str:
    """`words` are Markdown already."""
    to = Target.of(citation or Citation(source=""), verdict, reason)
    parts = [to.verdict, to.source, f"{to.start}-{to.end}", to.reason, *filter(None, [to.quote])]
    address = "/".join(quote(part, safe="") for part in parts)
    return "[" + re.sub(r"[][]", r"\\\g<0>", words) + f"](#tie/{address})"


def cite(citation: Citation | None) -> str:
    """As "(teaser.pdf, p. 2)". It is safe in a table's cell."""
    return f"({link(inline(citation.label).replace('|', '/'), citation)})" if citation else ""


def target(address: str) -> Target | None:
    if not (match := _TARGET.fullmatch(address)):
        return None
    verdict, source, start, end, reason, words = map(unquote, match.groups())
    return Target(verdict, source, int(start), int(end), reason, words)


def unlinked(markdown: str) -> str:
    def words(match: re.Match[str]) -> str:
        bare = re.sub(r"\\([][])(?![(:])", r"\1", match[1])
        # Directly before a bracket, "[unverified]" would be a link of its own.
        return bare + " " * (bare.endswith("]") and markdown.startswith("(", match.end()))

    markdown = CHART.sub("", markdown)
    return re.sub(LINK, words, markdown)
