"""Where sentences begin and end."""

import re
from collections.abc import Iterator

from tieout.text.citations import citations_in
from tieout.text.months import MONTH, SHORT_MONTH

Span = tuple[int, int]

# Longer than any sentence that people write; a cut keeps the work on each one bounded.
LONGEST = 1200
_CITATION = r"(?:[ \t]*[(\[][A-Z]{1,6}\d{0,3}[.:][^()\[\]\n]{1,80}[)\]](?!\w))*"
_END = re.compile(rf"""[.!?](?:["'”’)*_]{{0,4}}){_CITATION}(?=\s)|[。！？](?:[”’」）*]{{0,3}})""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:inc|corp|co|ltd|no|nos|nr|vs|approx|ca|est|mr|mrs|ms|dr|st|fig|pp?|art|rs|mio|mrd|mld|tsd|bzw|avg|"
    rf"{SHORT_MONTH}|incl|excl|cf|e\.g|i\.e)|(?<![\w&$])(?:[a-z]\.)*[a-z])$",
    re.IGNORECASE,
)
_ORDINAL = re.compile(rf"(?<![\d.,])\d{{1,2}}\.\s+(?:Quartal|Halbjahr|(?i:{MONTH}))")
_NEXT = re.compile(r"\s*(\S)")


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The sentences of text[start:end], without the white space around them."""
    end = len(text) if end is None else end
    cited = {at for citation in citations_in(text, start, end) for at in range(citation.start, citation.end)}
    for stop in _END.finditer(text, start, end):
        if stop.start() not in cited and _closes(text, stop, end):
            yield from _bounded(text, start, stop.end())
            start = stop.end()
    yield from _bounded(text, start, end)


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    left = start + len(piece) - len(piece.lstrip())
    return left, max(left, start + len(piece.rstrip()))


def _closes(text: str, stop: re.Match[str], end: int) -> bool:
    at = stop.start()
    if text[at] != ".":
        return True
    following = _NEXT.match(text, stop.end(), end)
    if following and following[1].islower() and not text[following.end() : following.end() + 1].isupper():
        return False
    ordinal = _ORDINAL.search(text, max(0, at - 2), at + 12)
    return not _ABBREVIATION.search(text, max(0, at - 8), at) and not (ordinal and ordinal.start() < at)


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    start, end = trimmed(text, start, end)
    while end - start > LONGEST:
        breaks = (text.rfind(mark, start + LONGEST // 4, start + LONGEST) for mark in ("; ", ", ", "，", " "))
        cut = next((at + 1 for at in breaks if at > 0), start + LONGEST)
        yield trimmed(text, start, cut)
        start = trimmed(text, cut, min(end, cut + LONGEST))[0]
    if text[start:end].strip():
        yield trimmed(text, start, end)
