"""The parts that the committee's page is made of, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Tag(NamedTuple):
    words: str
    tone: Literal["pass", "fail", "review", "info", "none"] = "none"


class Line(NamedTuple):
    label: str
    text: str
    """May be a model's, with its emphasis, citations and marks."""


class Quote(NamedTuple):
    """A passage's own words."""

    source: str
    section: str
    words: str


@dataclass(frozen=True)
class Entry:
    title: str = ""
    move_id: str = ""
    """The move that the title leads to."""
    tags: Sequence[Tag] = ()
    byline: str = ""
    lines: Sequence[Line] = ()
    quote: Quote | None = None
    moves: Sequence[str] = ()
    """The ids of the moves that it is about."""
    cells: Sequence[str] = ()
    """In a table, those after the title's."""


@dataclass(frozen=True)
class Section:
    id: str
    heading: str
    entries: Sequence[Entry] = ()
    note: str = ""
    columns: Sequence[str] = ()
    """If it has any, it is a table."""
    most: int | None = None
    """How many entries show until the rest are asked for."""
    minor: bool = False
    """It is a part of the section before it."""

    @property
    def first(self) -> Sequence[Entry]:
        return self.entries[: self.most]

    @property
    def rest(self) -> Sequence[Entry]:
        return self.entries[len(self.first) :]
