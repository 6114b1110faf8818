"""The filters of a run's moves. They are in the page's address, so a choice can be bookmarked."""

from collections.abc import Iterator
from urllib.parse import urlencode

from tieout.strategy.report.view import View
from tieout.strategy.run import Move
from tieout.ui.routing import Visit

NAMES = ("show", "risk", "analyst")


class Filters:
    def __init__(self, view: View, visit: Visit) -> None:
        self._view = view
        self.chosen = {name: visit[name] for name in NAMES}

    @property
    def moves(self) -> list[Move]:
        return [
            move
            for move in self._view.moves.values()
            if all(value in ("", *self._values(move)[name]) for name, value in self.chosen.items())
        ]

    def choices(self, name: str) -> Iterator[tuple[str, str]]:
        """Each value that some move has, after a blank for all, and the query that chooses it."""
        values = (value for move in self._view.moves.values() for value in self._values(move)[name])
        for value in dict.fromkeys(["", *values]):
            yield value, urlencode({key: each for key, each in (self.chosen | {name: value}).items() if each})

    def _values(self, move: Move) -> dict[str, list[str]]:
        change = self._view.move_changes.get(move.move_id)
        marks = ["Short list" for pick in self._view.committee.short_list if pick.move_id == move.move_id]
        marks += [change.outcome.capitalize()] if change else []
        marks += ["Needs review"] if move.status == "needs_review" else []
        return {"show": marks, "risk": [move.risk_level.capitalize()], "analyst": [move.persona]}
