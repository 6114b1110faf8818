"""A paper's passages as code reads them: line by line or sentence by sentence, each under its headings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tieout.credit.papers import Paper, sources_of
from tieout.evidence import Passage
from tieout.text.markup import plain
from tieout.text.sentences import sentences

LABELLED = re.compile(
    r"[\W\d]{0,8}(?P<label>[^\W\d][^:\t\n]{1,60}?)(?::\s|\s?\.{2,}\s|\s{3,}|\t)\s*(?P<value>\S[\s\S]*)"
)
RUN_IN = re.compile(r"\*\*[\d. ]*(?P<label>[^*\n]{2,60}?)(?:\.\*\*|\*\*\.)\s+")
"""A heading in bold that opens its paragraph."""
_CAPTION = re.compile(r"[\d. ]*(?P<words>[A-Z](?:[^\W\d]|[ &/,'’()-]){2,60}):?")
_STRUCK = re.compile(r"~~.*?~~")


class Line(NamedTuple):
    """A labelled line, a sentence, or a table's row."""

    words: str
    passage: Passage
    start: int
    end: int
    above: tuple[str, ...]
    """Its headings below the paper's title, the last line that looks like one, and any lead-in."""


def lines_of(paper: Paper, counts: Callable[[str], object] = bool) -> Iterator[Line]:
    """A line that looks like a heading holds until the next, of those that `counts` accepts.

    One that recurs is a subheading, and leaves the one above it in force.
    """
    passages = sources_of((paper,)).passages
    plain_lines = (line.replace("*", "").strip() for line in paper.text.splitlines())
    title = plain(paper.text.lstrip().partition("\n")[0]) if not re.match(r"\s*(?:##|\d)", paper.text) else ""
    times = Counter(each["words"] for each in map(_CAPTION.fullmatch, plain_lines) if each)
    caption, subheading, headings = "", "", passages[0].headings if passages else ()
    for passage in passages:
        if passage.headings != headings:
            caption, subheading, headings = "", "", passage.headings
        run_in = RUN_IN.match(passage.text)
        for start, end in [(0, len(passage.text))] if passage.cells else _spans(passage.text):
            words = _STRUCK.sub("", passage.text[start:end]).replace("*", "").strip()
            at = passage.start + start
            opening = paper.text[max(at - 8, 0) : at].rpartition("\n")[2]
            match = re.fullmatch(r"(?:\d+\. +)?", opening) and _CAPTION.fullmatch(words)
            if match and words != title and counts(name := match["words"]):
                caption, subheading = (caption, name) if times[name] > 1 else (name, "")
            above = (
                *(each for each in headings if each != title.lstrip("# ")),
                caption,
                subheading,
                "" if caption and passage.lead == title else passage.lead,
                passage.group,
                run_in["label"] if run_in else "",
            )
            yield Line(words, passage, at, passage.start + end, tuple(dict.fromkeys(filter(None, above))))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Lines of prose are joined, since a sentence may wrap."""
    start = 0
    for line in re.finditer(r".+", text):
        words, rest = line[0].replace("*", "").strip(), text[line.end() :].lstrip()
        if (LABELLED.fullmatch(words) or _CAPTION.fullmatch(words)) and not rest[:1].islower():
            yield from sentences(text, start, line.start())
            yield line.span()
            start = line.end()
    yield from sentences(text, start, len(text))
