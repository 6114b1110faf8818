"""Plain text and Markdown, which are kept as they are but for what a viewer would not show as text."""

import re
from pathlib import PurePath

from tieout.documents.encoding import decode
from tieout.documents.reading import Reading
from tieout.documents.visibility import Unseen

# Pasted from a web page or a chat, it would keep a heading or a list item from being one.
_MARK_THEN_NO_BREAK = re.compile(r"^( {0,8}(?:#{1,6}|[-*+]|\d{1,3}[.)]))\xa0(?!\d{3})", re.M)
# Left in, a terminal's code for green would read as 32 million.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# Code comes first, since marks mean nothing within it. No part can run past the start of another like it.
_MARKED = re.compile(
    r"^(?P<fence>```|~~~).*?^(?P=fence)|`[^`\n]+`|\\."
    r"|(?<!~)~~(?P<struck>[^\s~](?:(?!~~|\n\n).)*+)(?<=\S)~~"
    r"|<!--(?P<comment>(?:(?!<!--|-->).)*+)-->"
    r"|(?P<tag><(?P<name>s|del|strike|span|font|p|div)\b[^<>]*+>)(?P<held>(?:(?!</?(?P=name)\b).)*+)</(?P=name)>",
    re.M | re.S | re.I,
)
_FILLED = re.compile("background|bgcolor", re.I)


def read(data: bytes, reading: Reading) -> str:
    text = _MARK_THEN_NO_BREAK.sub(r"\1 ", _COLOUR_CODE.sub("", decode(data, reading.name)))
    is_markdown = {".md", ".markdown"} & set(PurePath(reading.name.lower()).suffixes[-2:])
    if not is_markdown or ("~~" not in text and "<" not in text):
        return text
    return _MARKED.sub(lambda found: _as_seen(found, reading), text)


def _as_seen(found: re.Match[str], reading: Reading) -> str:
    why = Unseen.STRUCK if found["struck"] else Unseen.HIDDEN if found["comment"] else None
    if found["tag"]:
        from lxml import etree

        from tieout.documents.css_paint import Paint, paint_of

        element = etree.HTML(found["tag"]).find("body/*")
        # An outer tag may give it a dark fill.
        before = found.string[max(found.start() - 2000, 0) : found.start()]
        ground = Paint(ground=None) if _FILLED.search(before) else Paint()
        paint = ground if element is None else paint_of(element, ground)
        why = paint.removed or (None if "<" in found["held"] else paint.unseen)
    words = found["struck"] or found["comment"] or found["held"] or ""
    return found[0] if reading.unless(why, words) == words else ""
