"""A paper in pieces of a size to search. None runs past the end of a section or of a page."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from tieout.credit.search.words import is_heading_of
from tieout.evidence import Passage, split_passages
from tieout.record import Record
from tieout.text.markup import MARKER, plain
from tieout.text.passages.blocks import Block, blocks

# With its headings, about what the encoder reads.
LENGTH = 900
_NUMBERED = re.compile(
    r"(?:\d+|[A-Z]|[IVX]+)[.)]|\d+ |(?:annex|appendix|article|chapter|part|section) \w", re.I
)
Standing = Literal["rules", "commentary", "contents", "heading"]


class Chunk(Record):
    section: str = ""
    """From the nearest numbered heading down, as "2.1 Property > Offices"."""
    above: str = ""
    """The two headings over that one: "4.1 Limits" says little without "4 Shipping"."""
    page: int | None = None
    text: str
    start: int = 0
    end: int = 0
    """Where it lies in the paper's text."""
    standing: Standing = "rules"

    @property
    def searched(self) -> str:
        return "\n".join(filter(None, (self.above, self.section, self.text)))


class _Sections:
    """A text's headings with their numbers, which a passage's own lack."""

    def __init__(self, text: str) -> None:
        found = blocks(text)
        self.paged = "\f" in text
        self._starts = [-1]
        self._paths: list[list[tuple[int, str]]] = [[]]
        self.childless: list[Block] = []
        """Headings with nothing under them. A rule in capitals or in bold looks like one."""
        for block, following in zip_longest(found, found[1:]):
            if block.kind == "heading":
                outer = [each for each in self._paths[-1] if each[0] < block.depth]
                words = plain(text[block.start : block.end]).strip("#:： ")[:200]
                self._starts.append(block.start)
                self._paths.append([*outer, (block.depth, words)])
                if not following or (following.kind == "heading" and following.depth <= block.depth):
                    self.childless.append(block)

    def at(self, offset: int) -> tuple[str, str]:
        """The `above` and the `section` of a place."""
        path = [words for _, words in self._paths[bisect_right(self._starts, offset) - 1]]
        first = max((at for at, words in enumerate(path) if _NUMBERED.match(words)), default=-1)
        return " > ".join(path[:first][-2:]), " > ".join(path[first:])


def standing_of(passage: Passage) -> Standing:
    if any(is_heading_of("commentary", each) for each in passage.headings):
        return "commentary"
    return "contents" if is_heading_of("contents", passage.section) else "rules"


def chunks_of(text: str) -> list[Chunk]:
    sections, passages = _Sections(text), split_passages("", text)
    chunks = [
        _chunk(text, sections, run[0].start, run[-1].end, _words(text, run), standing_of(run[0]))
        for run in _runs(text, passages, sections)
    ]
    starts = {passage.start for passage in passages}
    for block in sections.childless:
        if block.start not in starts:
            words = plain(text[block.start : block.end])
            chunks.append(_chunk(text, sections, block.start, block.end, words, "heading"))
    return sorted(chunks, key=lambda chunk: chunk.start)


def _chunk(text: str, sections: _Sections, start: int, end: int, words: str, standing: Standing) -> Chunk:
    above, section = sections.at(start)
    page = text.count("\f", 0, start) + 1 if sections.paged else None
    return Chunk(section=section, above=above, page=page, text=words, start=start, end=end, standing=standing)


def _runs(text: str, passages: Sequence[Passage], sections: _Sections) -> Iterator[list[Passage]]:
    run: list[Passage] = []
    for passage in passages:
        if run:
            first, length = run[0], passage.end - run[0].start
            moved = (sections.at(first.start), first.page) != (sections.at(passage.start), passage.page)
            # Better to cut early, before a clause, than in the middle of one.
            opens = _marker_of(text, passage)[:1].isdigit() and run[-1].end - first.start > LENGTH // 3
            if moved or opens or length > LENGTH:
                yield run
                run = []
        run.append(passage)
    if run:
        yield run


def _marker_of(text: str, passage: Passage) -> str:
    """A list item's bullet or a clause's number."""
    before = re.split(r"[\n\f]", text[max(0, passage.start - 20) : passage.start])[-1]
    return before.lstrip() if MARKER.fullmatch(before) else ""


def _words(text: str, run: Sequence[Passage]) -> str:
    """A piece that starts inside a table or a list gets the headers or the lead-in."""
    first = run[0]
    lines = (_marker_of(text, first) + text[first.start : run[-1].end].replace("\f", " ")).splitlines()
    above = [] if first.lead in first.text else [first.lead]
    return "\n".join(filter(None, map(plain, [*above, first.columns, *lines])))
