"""Citations in a text: passage ids such as "(F1.12)", and sections such as "(F1: Revenue)"."""

import re
from collections.abc import Callable, Iterator, Sequence
from textwrap import shorten
from typing import NamedTuple

from tieout.text.passages.passage import Passage

MARK = " [unverified]"
PASSAGE_ID = r"[A-Z]{1,6}\d{0,3}\.\d{1,6}"
_LONGEST_SECTION = 100
_SECTION = r"F\d{1,2}: ?(?:[^()\[\]\n]|\([^()\n]{0,60}\)){0,160}"
_CITATION = re.compile(
    rf"[(\[](?P<ids>{PASSAGE_ID}(?:[,;] ?(?:and )?{PASSAGE_ID}){{0,20}})[)\]]"
    rf"|[(\[](?P<section>{_SECTION})[)\]]|\bF\d{{1,2}}\.\d{{1,6}}\b"
)


class Citation(NamedTuple):
    start: int
    end: int
    ids: tuple[str, ...]
    sections: tuple[str, ...]
    """Each as "F1: Revenue"."""
    bracketed: bool
    """Otherwise it is a word of its sentence, as in "F1.3 shows"."""

    @property
    def as_source(self) -> str:
        """What is left without its ids: the "F1" of "F1.3 shows", and nothing of "(F1.3)"."""
        return "" if self.bracketed else self.ids[0].partition(".")[0]

    def covers(self, passage: Passage) -> bool:
        return passage.id in self.ids or any(_same(each, passage) for each in self.sections)


def citations_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Citation]:
    for match in _CITATION.finditer(text, start, len(text) if end is None else end):
        sections = re.split(r"[;,] ?(?=F\d{1,2}:)", match["section"]) if match["section"] else []
        ids = re.findall(PASSAGE_ID, match[0])
        yield Citation(*match.span(), tuple(ids), tuple(sections), bracketed=match[0][0] in "([")


def replace_citations(text: str, replacement: Callable[[Citation], str | None]) -> str:
    """None leaves a citation as it is, and "" takes it out with the space before it."""
    for citation in reversed(list(citations_in(text))):
        if (words := replacement(citation)) is not None:
            before = text[: citation.start]
            text = f"{before if words else before.rstrip()}{words}{text[citation.end :]}"
    return text


def without_citations(text: str) -> str:
    """With spaces in their place, and in that of our own mark."""
    return _CITATION.sub(lambda match: " " * len(match[0]), text).replace(MARK, " " * len(MARK))


def cite(passages: Sequence[Passage]) -> str:
    """As "(F1: Revenue; F2: Rates)"."""
    return f"({'; '.join(dict.fromkeys(map(_by_section, passages)))})"


def _by_section(passage: Passage) -> str:
    section = passage.section
    # A risk factor's heading is a whole sentence, too long to read as a citation or to be known for one.
    if len(section) > _LONGEST_SECTION:
        section = shorten(section.partition("(")[0], _LONGEST_SECTION // 2, placeholder="…")
    return f"{passage.id.partition('.')[0]}: {section}" if section else passage.id


def _same(cited: str, passage: Passage) -> bool:
    prefix, _, section = cited.partition(":")
    section = section.strip().removesuffix("…").casefold()
    return passage.id.startswith(f"{prefix}.") and any(
        section in each.casefold() for each in passage.headings
    )
