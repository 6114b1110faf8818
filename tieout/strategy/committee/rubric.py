"""The short list. It ranks what deserves reading, and forecasts nothing."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal

from tieout.strategy.committee.ideas import Idea
from tieout.strategy.committee.records import Group, Pick, Rubric
from tieout.strategy.committee.size import Revenue, stake_of
from tieout.strategy.dossier import Workpaper
from tieout.strategy.run import Move
from tieout.text.citations import cite

_PLACES = 3
_MOST_POINTS = 3
_SHARES_OF_REVENUE = (Decimal("0.01"), Decimal("0.05"), Decimal("0.2"))

_Part = tuple[int, str]


@dataclass(frozen=True)
class Jury:
    moves: Sequence[Move]
    papers: Mapping[str, Workpaper]
    ideas: Mapping[str, Idea]
    groups: Sequence[Group]
    revenue: Revenue | None
    news: Set[str] | None
    """The ids of the passages that are new or changed. None on a first day, when all are."""

    def short_list(self) -> list[Pick]:
        picks = {move.move_id: (move, self._pick(move)) for move in self.moves if move.status == "ok"}
        chosen: list[Pick] = []
        for move, pick in sorted(picks.values(), key=lambda each: self._rank(*each), reverse=True):
            if not any(other.move_id in self._group(move) for other in chosen):
                chosen.append(pick)
        return chosen[:_PLACES]

    def _rank(self, move: Move, pick: Pick) -> tuple[bool, int, int, int]:
        tied = move.tie_out.tied + move.tie_out.derived
        return not self.ideas[move.move_id].vague, pick.rubric.total, pick.rubric.new_evidence, tied

    def _pick(self, move: Move) -> Pick:
        idea = self.ideas[move.move_id]
        if idea.vague:
            reasons = ["It names no action on anything in its evidence, so it scores nothing."]
            return Pick(move_id=move.move_id, plan=idea.plan, rubric=Rubric(), reasons=reasons)
        parts = {
            "new_evidence": self._evidence(move),
            "agreement": self._agreement(move),
            "size": self._size(move),
        }
        return Pick(
            move_id=move.move_id,
            plan=idea.plan,
            rubric=Rubric(**{name: min(points, _MOST_POINTS) for name, (points, _) in parts.items()}),
            reasons=[reason for _, reason in parts.values() if reason] or ["Its evidence is not new."],
        )

    def _evidence(self, move: Move) -> _Part:
        new = [p for p in self.papers[move.move_id].passages if self.news is None or p.id in self.news]
        kind = "" if self.news is None else "new or changed "
        reason = f"It rests on {len(new)} {kind}passage{'s' * (len(new) > 1)} {cite(new)}."
        return len(new), reason if new else ""

    def _agreement(self, move: Move) -> _Part:
        alike = [m for m in self.moves if m.move_id in self._group(move) and not self.ideas[m.move_id].vague]
        others = {other.persona: other.move_id for other in alike if other.agent_id != move.agent_id}
        named = ", ".join(f"the {persona} ({id})" for persona, id in others.items())
        return len(others), f"Also proposed by {named}." if others else ""

    def _size(self, move: Move) -> _Part:
        stake = stake_of(self.papers[move.move_id], self.ideas[move.move_id])
        if not (self.revenue and stake and (share := self.revenue.share(stake[0]))):
            return 0, ""
        (amount, proposed), revenue = stake, self.revenue
        reason = (
            f"It {'proposes' if proposed else 'acts on'} {amount}, "
            f"against revenue of {revenue.amount} {cite([revenue.passage])}."
        )
        return sum(share >= step for step in _SHARES_OF_REVENUE), reason

    def _group(self, move: Move) -> list[str]:
        return next((group.move_ids for group in self.groups if move.move_id in group.move_ids), [])
