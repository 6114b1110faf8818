"""Markdown in which citations and figures lead to their passages.

The desk writes its Markdown once, with these links. The browser makes them clickable, and all else drops them.
A model's or a document's text is escaped before it gets here, so it cannot hold one.
"""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from tieout.credit.papers import Citation
from tieout.markdown import inline

LINK = r"\[((?:\\.|[^][\\])*)\]\(#tie/[\w%.~/-]*\)"
CHART = re.compile(r"(?m)^!\[[^]]*\]\(#chart/([\w-]+)\)\n*")
_ADDRESS = re.compile(r"#tie/(\w+)/([^/]*)/(\d+)-(\d+)/([^/]*)/?(.*)")


class Link(NamedTuple):
    to: Citation
    """Its source is blank where no passage comes near."""
    verdict: str
    """`cited` for a citation; for a figure or a quote, the tie-out's verdict."""
    reason: str


def link(words: str, citation: Citation | None, verdict: str = "cited", reason: str = "") -> str:
    """`words` are Markdown already."""
    to = citation or Citation(source="")
    parts = [verdict, to.source, f"{to.start}-{to.end}", reason, *filter(None, [to.anchor])]
    address = "/".join(quote(part, safe="") for part in parts)
    return "[" + re.sub(r"[][]", r"\\\g<0>", words) + f"](#tie/{address})"


def cite(citation: Citation | None) -> str:
    """As "(teaser.pdf, p. 2)". It is safe in a table's cell."""
    return f"({link(inline(citation.label).replace('|', '/'), citation)})" if citation else ""


def link_at(address: str) -> Link | None:
    if not (match := _ADDRESS.fullmatch(address)):
        return None
    verdict, source, start, end, reason, words = map(unquote, match.groups())
    return Link(Citation(source=source, start=int(start), end=int(end), quote=words), verdict, reason)


def unlinked(markdown: str) -> str:
    def words(match: re.Match[str]) -> str:
        bare = re.sub(r"\\([][])(?![(:])", r"\1", match[1])
        # Directly before a bracket, "[unverified]" would be a link of its own.
        return bare + " " * (bare.endswith("]") and markdown.startswith("(", match.end()))

    markdown = CHART.sub("", markdown)
    return re.sub(LINK, words, markdown)
