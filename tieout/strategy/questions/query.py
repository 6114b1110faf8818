"""All that an analyst's answer is drawn from. It is stored, so that a query can be answered again by itself."""

from typing import Any, Literal

from tieout.briefs import Briefs
from tieout.evidence import Finding
from tieout.record import Record
from tieout.strategy.personas import Persona
from tieout.strategy.stored_run import Workpaper, Workpapers

Task = Literal["answer", "challenge", "defend"]
"""Each is the name of a prompt."""


class Query(Record):
    briefs: Briefs
    papers: Workpapers
    persona: Persona
    task: Task
    move_id: str | None
    shown: tuple[str, ...]
    """The ids of the moves at issue."""
    said_before: tuple[Finding, ...]

    @property
    def moves(self) -> dict[str, Workpaper]:
        return {id: self.papers.moves[id] for id in self.shown}

    @property
    def findings(self) -> list[Finding]:
        """Of all that the answer may repeat."""
        return [*self.said_before, *(each for move in self.moves.values() for each in move.findings)]

    def values(self, question: str) -> dict[str, Any]:
        """For its prompt."""
        company = self.briefs.company or self.briefs.ticker
        return {"company": company, "persona": self.persona, "question": question, "move_id": self.move_id}
