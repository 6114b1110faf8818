"""The `committee` of `run.json`. Its texts are plain, to be escaped where they are shown, unless they say otherwise."""

from datetime import date
from typing import Literal

from tieout.evidence import Score
from tieout.record import Record

Outcome = Literal["new", "revised", "kept", "dropped"]


class Rubric(Record):
    """Each part is 0 to 3 points."""

    new_evidence: int = 0
    agreement: int = 0
    size: int = 0

    @property
    def total(self) -> int:
        return self.new_evidence + self.agreement + self.size


class Pick(Record):
    move_id: str
    plan: str = ""
    """The move's own sentence that says what to do."""
    rubric: Rubric
    reasons: list[str]


class Group(Record):
    """Moves that say the same thing."""

    move_ids: list[str]
    about: str


class Conflict(Record):
    """Two moves that pull one lever in opposite directions."""

    move_ids: tuple[str, str]
    about: str


class ChangedFigure(Record):
    source: str
    subject: str
    was: str
    now: str
    passage: str
    """As today's brief has it."""


class Event(Record):
    """A passage that the earlier briefs did not have."""

    source: str
    section: str
    text: str


class Fate(Record):
    """What became of a move. A dropped one has the id, persona and title that it had on the earlier day."""

    move_id: str
    persona: str
    title: str
    outcome: Outcome
    since: date | None = None
    """The day on which a kept move was written."""
    why: str = ""
    """Tied out, if a model wrote it."""
    earlier_title: str = ""
    """Of the move that a new or a revised one takes the place of."""
    in_doubt: bool = False
    """A kept move's evidence, or the model, has changed. `why` says how."""
    replaced: bool = False
    """A dropped move gave way to a new one of the same analyst."""


class Changes(Record):
    since: date
    """The earlier day."""
    figures: list[ChangedFigure] = []
    events: list[Event] = []
    """Both lists have first what bears most on the moves."""
    passages_gone: int = 0
    moves: list[Fate] = []

    def with_outcome(self, *outcomes: Outcome) -> list[Fate]:
        return [fate for fate in self.moves if fate.outcome in outcomes]

    @property
    def amount(self) -> tuple[int, int, int]:
        """To sort by: moves that are new or revised, then changed figures, then new events."""
        return len(self.with_outcome("new", "revised")), len(self.figures), len(self.events)

    @property
    def nothing(self) -> bool:
        return not (any(self.amount) or self.passages_gone or self.with_outcome("dropped"))


class Debate(Record):
    move_id: str
    challenger: str
    """The persona's name."""
    challenge: str
    answer: str
    """Both are Markdown paragraphs, tied out and marked, and not yet escaped."""
    tie_out: Score = Score()


class Committee(Record):
    short_list: list[Pick] = []
    """The best first."""
    groups: list[Group] = []
    conflicts: list[Conflict] = []
    changes: Changes | None = None
    """None if there is no earlier day to compare with."""
    debates: list[Debate] = []
