"""The record of a run: `run.json`, and what the flow returns. Its fields are only ever added to."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal

from tieout.evidence import Score
from tieout.models import Usage
from tieout.record import Record
from tieout.strategy.committee.records import Committee
from tieout.strategy.draft import Level
from tieout.strategy.payoff import Payoff
from tieout.strategy.signposts.records import Watched

FORMAT = 1

MoveStatus = Literal["ok", "needs_review", "parsing_failed", "failed"]
RunStatus = Literal["complete", "partial", "failed"]


class Move(Record):
    move_id: str
    agent_id: str
    persona: str
    risk_level: Level
    title: str
    content: str
    ticker: str
    status: MoveStatus
    parsing_failed: bool
    tie_out: Score = Score()
    error: str = ""
    """Why the move is missing."""
    payoff: Payoff | None = None

    @property
    def exists(self) -> bool:
        return self.status in ("ok", "needs_review")


class AgentComplete(Record):
    event: Literal["agent_complete"] = "agent_complete"
    layer: int = 2
    agent_id: str
    persona: str
    move_count: int


class LayerComplete(Record):
    event: Literal["layer_complete"] = "layer_complete"
    layer: int = 2
    status: Literal["done"] = "done"
    artifacts: list[str]
    total_moves: int


class Run(Record):
    format: int = FORMAT
    id: str
    """The folder under `runs/` that holds this run's files."""
    ticker: str
    company: str = ""
    as_of: date
    finished: datetime
    status: RunStatus
    model: str
    small_model: bool = False
    reader: str = "rules"
    """The model that checked the moves, if any did."""
    move_suggestions: list[Move]
    status_updates: list[AgentComplete | LayerComplete]
    usage: Usage
    committee: Committee | None = None
    warnings: list[str] = []
    files: dict[str, str] = {}
    """The SHA-256 of each file, by name."""

    @property
    def missing(self) -> list[Move]:
        return [move for move in self.move_suggestions if not move.exists]

    @property
    def total_moves(self) -> int:
        return len(self.move_suggestions) - len(self.missing)

    @property
    def needing_review(self) -> list[Move]:
        return [move for move in self.move_suggestions if move.status == "needs_review"]

    @property
    def tie_out(self) -> Score:
        return sum((move.tie_out for move in self.move_suggestions), Score())

    @property
    def just_broken(self) -> list[Watched]:
        """The signposts that broke on this day."""
        return [
            each for each in (self.committee.broken if self.committee else ()) if each.since == self.as_of
        ]

    def cautions(self) -> Iterator[str]:
        """Its warnings, and why any moves are missing."""
        yield from self.warnings
        for error in dict.fromkeys(move.error for move in self.missing):
            ids = [move.move_id for move in self.missing if move.error == error]
            yield f"{', '.join(ids)} {'is' if len(ids) == 1 else 'are'} missing. {error}"
