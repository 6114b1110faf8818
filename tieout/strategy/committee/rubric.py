"""Points for each move, and the short list by them where there is no chair. They forecast nothing."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass

from tieout.evidence import figures_in
from tieout.evidence.proofs.quantity import same_currency
from tieout.strategy.committee.records import PLACES, Group, Pick, Rubric
from tieout.strategy.company_size import CompanySize
from tieout.strategy.run import Move
from tieout.strategy.stored_run import Workpaper
from tieout.text.citations import cite
from tieout.text.stems import stem, words_in

_MOST_POINTS = 3
_SHARES_OF_REVENUE = (0.01, 0.05, 0.2)
_SAME_WORDS = 0.8

_Part = tuple[int, str]


def near_identical(moves: Mapping[str, Workpaper]) -> list[Group]:
    """The moves whose titles differ by no more than an added word or two. One other word could reverse a move."""
    titles = {id: set(map(stem, words_in(paper.text.title))) for id, paper in moves.items()}

    def alike(one: str, other: str) -> bool:
        shorter, longer = sorted((titles[one], titles[other]), key=len)
        return shorter <= longer and len(shorter) >= _SAME_WORDS * len(longer) > 0

    groups: list[list[str]] = []
    for id in moves:
        if home := next((group for group in groups if all(alike(each, id) for each in group)), None):
            home.append(id)
        else:
            groups.append([id])
    return [Group(move_ids=ids, about="They have nearly the same title") for ids in groups if ids[1:]]


@dataclass(frozen=True)
class Scorer:
    moves: Mapping[str, Move]
    papers: Mapping[str, Workpaper]
    groups: Sequence[Group]
    size: CompanySize | None
    news: Set[str] | None
    """The ids of the passages that are new or changed. None on a first day, when all are."""

    def short_list(self, eligible: Collection[str]) -> list[Pick]:
        chosen: list[Pick] = []
        for pick in sorted(map(self.pick, eligible), key=self._rank, reverse=True):
            if not any(other.move_id in self._group(pick.move_id) for other in chosen):
                chosen.append(pick)
        return chosen[:PLACES]

    def pick(self, id: str) -> Pick:
        parts = {"new_evidence": self._evidence(id), "agreement": self._agreement(id), "size": self._size(id)}
        return Pick(
            move_id=id,
            plan=self.papers[id].text.plan,
            rubric=Rubric(**{name: min(points, _MOST_POINTS) for name, (points, _) in parts.items()}),
            reasons=[reason for _, reason in parts.values() if reason] or ["Its evidence is not new."],
        )

    def _rank(self, pick: Pick) -> tuple[int, int, int]:
        score = self.moves[pick.move_id].tie_out
        return pick.rubric.total, pick.rubric.new_evidence, score.tied + score.derived

    def _evidence(self, id: str) -> _Part:
        new = [p for p in self.papers[id].passages if self.news is None or p.id in self.news]
        kind = "" if self.news is None else "new or changed "
        reason = f"It rests on {len(new)} {kind}passage{'s' * (len(new) > 1)} {cite(new)}."
        return len(new), reason if new else ""

    def _agreement(self, id: str) -> _Part:
        alike = (self.moves[each] for each in self._group(id))
        others = {move.persona: move.move_id for move in alike if move.agent_id != self.moves[id].agent_id}
        named = ", ".join(f"the {persona} ({move_id})" for persona, move_id in others.items())
        return len(others), f"Also proposed by {named}." if others else ""

    def _size(self, id: str) -> _Part:
        """By its payoff, or else by the largest amount that it proposes."""
        if not (size := self.size):
            return 0, ""
        paper = self.papers[id]
        estimates = filter(None, (paper.payoff.cost, paper.payoff.yearly_effect) if paper.payoff else ())
        proposed = (
            figure
            for each in paper.findings
            if each.verdict == "proposed"
            for figure in figures_in(each.text)
        )
        shares = [abs(each.share_of_revenue or 0) for each in estimates] or [
            float(each.size) / size.revenue
            for each in proposed
            if each.currency and same_currency(each.currency, size.currency)
        ]
        share = max(shares, default=0)
        reason = f"It is about {share:.0%} of a year's revenue in size." if share >= 0.01 else ""
        return sum(share >= step for step in _SHARES_OF_REVENUE), reason

    def _group(self, id: str) -> list[str]:
        return next((group.move_ids for group in self.groups if id in group.move_ids), [])
