"""The documents that the desk works from, and the places in them that can be cited."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import Literal

from tieout.evidence import Passage, Sources
from tieout.record import Record
from tieout.text.markup import plain

Role = Literal["teaser", "deal", "guidelines", "procedure", "example", "entries", "workings"]

FACTS: tuple[Role, ...] = ("teaser", "deal", "entries")
"""The roles that can say something about the deal. An example pack never can."""
ENTRIES = "your entries"
WORKINGS = "workings"
REWRITTEN = (ENTRIES, WORKINGS)
"""The papers that the desk writes anew at each change, so that their lines move."""


class Paper(Record):
    name: str
    """Unique within a deal."""
    role: Role
    text: str
    """Markdown. In a source that has pages, each ends with a form feed."""
    cautions: tuple[str, ...] = ()
    """What was left out of the file, or may be misread."""


class Citation(Record):
    source: str
    page: int | None = None
    section: str = ""
    quote: str = ""
    """The source's own words."""
    start: int = 0
    end: int = 0
    """Where the passage lies in the paper's text."""

    @classmethod
    def of(cls, passage: Passage) -> "Citation":
        return cls(quote=passage.quote, **passage.model_dump(include={*cls.model_fields} - {"quote"}))

    @property
    def label(self) -> str:
        """As "teaser.pdf, p. 2". A source without pages is cited by section."""
        return ", ".join(filter(None, (self.source, f"p. {self.page}" if self.page else self.section)))

    @property
    def anchor(self) -> str:
        """The words to find it by, in a paper whose lines move. Blank in any other."""
        return self.quote if self.source in REWRITTEN else ""


class Entry(Record):
    """A value that the user typed. It is a source too, and it settles what the files dispute."""

    name: str
    """That of a term or of a requirement."""
    label: str
    value: str


def entries_paper(entries: Mapping[str, Entry]) -> Paper:
    lines = (f"- {entry.label}: {' '.join(entry.value.split())}\n" for entry in entries.values())
    return Paper(name=ENTRIES, role="entries", text="".join(lines))


def having(papers: Iterable[Paper], *roles: Role) -> tuple[Paper, ...]:
    return tuple(paper for paper in papers if paper.role in roles)


@lru_cache(maxsize=16)
def sources_of(papers: tuple[Paper, ...]) -> Sources:
    return Sources({paper.name: paper.text for paper in papers})


def place_of(quote: str, paper: Paper) -> tuple[int, int] | None:
    """Where a line of a paper that is `REWRITTEN` stands now. None if a word of it has changed."""
    passages = (each for each in sources_of((paper,)).passages if each.quote == quote)
    lines = (each.span(1) for each in re.finditer(r"^- (.+)", paper.text, re.M) if plain(each[1]) == quote)
    return next(chain(((each.start, each.end) for each in passages), lines), None)
