"""What an analyst hands in, and each move's place in a run."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.record import Record
from tieout.strategy.checking import Checked
from tieout.strategy.draft import LEVELS, Decision, Level
from tieout.strategy.personas import Persona
from tieout.strategy.review import Review


class Work(Record):
    """A level that is not in `reviews` is a missing move."""

    persona: Persona
    reviews: dict[Level, Review]
    decisions: dict[Level, Decision] = {}
    """On its earlier moves. Their reasons are tied out."""
    reasons: tuple[Checked, ...] = ()
    """Those reasons, with what the check found."""
    replies: tuple[str, ...] = ()
    """As they came, to be shown beside a move that could not be read."""
    failure: str = ""
    """Why no reply came."""
    warnings: tuple[str, ...] = ()


class MovePosition(NamedTuple):
    move_id: str
    work: Work
    level: Level

    @property
    def review(self) -> Review | None:
        return self.work.reviews.get(self.level)


def positions_of(works: Sequence[Work]) -> list[MovePosition]:
    """A persona's place in `works` fixes its moves' ids, whatever became of the others."""
    places = [(work, level) for work in works for level in LEVELS]
    return [MovePosition(f"m{number}", work, level) for number, (work, level) in enumerate(places, 1)]
