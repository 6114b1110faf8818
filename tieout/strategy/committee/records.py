"""The `committee` of `run.json`. Its texts are plain, to be escaped where they are shown, unless they say otherwise."""

from datetime import date
from typing import Literal

from tieout.evidence import Score
from tieout.record import Record
from tieout.strategy.signposts.records import TrackRecord, Watched

PLACES = 3
"""On the short list."""

Outcome = Literal["new", "revised", "kept", "dropped"]
DebateOutcome = Literal["stands", "revised", "withdrawn"]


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
    """The chair's one sentence, tied out and marked; or how the points came about."""


class Group(Record):
    """Moves that say the same thing."""

    move_ids: list[str]
    about: str


class Conflict(Record):
    """Two moves that cannot both be made."""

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


class MoveChange(Record):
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
    moves: list[MoveChange] = []

    def with_outcome(self, *outcomes: Outcome) -> list[MoveChange]:
        return [change for change in self.moves if change.outcome in outcomes]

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
    outcome: DebateOutcome | None = None
    """The author's own word."""
    rewritten: bool = False
    """The move is published as its author revised it."""
    held: date | None = None
    """A debate stays with its move for as long as that is kept."""

    @property
    def conceded(self) -> bool:
        """Whether its author no longer stands by the move as it is published."""
        return self.outcome in ("revised", "withdrawn") and not self.rewritten


class _Related(Record):
    move_ids: list[str]
    reason: str


class _Picked(Record):
    move_id: str
    reason: str


class Ruling(Record):
    # The chair's reply, in the order in which it is best thought of.
    groups: list[_Related]
    conflicts: list[_Related]
    short_list: list[_Picked]


class Minutes(Record):
    agenda: str
    """A digest of what the chair ruled on."""
    ruling: Ruling


class Committee(Record):
    short_list: list[Pick] = []
    """The best first."""
    groups: list[Group] = []
    conflicts: list[Conflict] = []
    changes: Changes | None = None
    """None if there is no earlier day to compare with."""
    debates: list[Debate] = []
    chaired: bool = False
    """A model chose the short list, the groups and the conflicts. Otherwise points did."""
    signposts: list[Watched] = []
    track_records: list[TrackRecord] = []

    @property
    def broken(self) -> list[Watched]:
        """The user's own first."""
        return [each for each in self.signposts if each.status == "broken"]
