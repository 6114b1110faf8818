"""One analyst's work on one company: a draft, its tie-out, and at most one repair.

The same briefs always lead to the same requests, so a rerun finds each reply that it has paid for in the cache.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.briefs import Briefs
from tieout.evidence import Sources
from tieout.models import Model, ModelError, Reply, UnfitReply
from tieout.strategy.dossier import Dossier, sources_of
from tieout.strategy.draft import LEVELS, Decision, Draft, Level
from tieout.strategy.memory.recall import Memory, Recall
from tieout.strategy.personas import Persona
from tieout.strategy.prompting import Prompter, Question
from tieout.strategy.review import Review, review, review_remark
from tieout.strategy.work import Work

EMBEDDED_MINUTES_AN_ANALYST = (2, 8)


@dataclass(frozen=True)
class Assignment:
    """What the analysts of one run share."""

    briefs: Briefs
    model: Model
    fresh: bool = False
    personas: Sequence[Persona] = ()
    """Who is at the table, so that no two are dealt one fact."""
    earlier: Dossier | None = None

    @cached_property
    def sources(self) -> Sources:
        return sources_of(self.briefs)

    @cached_property
    def prompter(self) -> Prompter:
        return Prompter(self.briefs, self.sources, self.model, self.personas)

    @cached_property
    def memory(self) -> Memory | None:
        if not self.earlier:
            return None
        return Memory(self.earlier, self.briefs, self.sources, self.model.settings, self.fresh)


class Analyst:
    def __init__(self, persona: Persona, assignment: Assignment) -> None:
        self.persona = persona
        self.ticker = assignment.briefs.ticker
        self._assignment = assignment
        self._recall = (
            assignment.memory.recall(persona) if assignment.memory and not assignment.fresh else Recall()
        )
        self._reviews = {level: self._review(draft) for level, draft in self._recall.held.items()}
        self._decisions: dict[Level, Decision] = {}
        self._replies: list[str] = []
        self._warnings: list[str] = []

    @property
    def missing(self) -> list[Level]:
        """The levels that have no move yet."""
        return [level for level in LEVELS if level not in self._reviews]

    def work(self, on_repair: Callable[[Work], None] = lambda draft: None) -> Work:
        """Raises `ModelError` if the first call fails. What fails after that is a warning."""
        if not (levels := self.missing):
            return self.hand_in()
        self._draft(levels)
        self._warnings.append(self._assignment.prompter.narrowing)
        try:
            if faulty := [level for level in levels if self._needs_repair(level)]:
                on_repair(self.hand_in())
                self._repair(faulty)
            # Each reply that counts brings a move, so this ends.
            while self.missing:
                self._draft(self.missing)
        except ModelError as error:
            self._warnings.append(f"The {self.persona.name}'s repair failed, so the draft stands. {error}")
        return self.hand_in()

    def hand_in(self, failure: str = "") -> Work:
        sources = self._assignment.sources
        return Work(
            persona=self.persona,
            reviews=dict(self._reviews),
            decisions={
                level: decision.model_copy(update={"why": review_remark(decision.why, sources)})
                for level, decision in self._decisions.items()
            },
            replies=tuple(self._replies),
            failure=failure,
            warnings=tuple(filter(None, self._warnings)),
        )

    def _draft(self, levels: Sequence[Level]) -> None:
        question = self._assignment.prompter.propose(self.persona, levels, self._recall)
        earlier = self._recall.moves

        def decisions(reply: Reply) -> dict[Level, Decision]:
            return {level: each for level, each in question.decisions(reply).items() if level in earlier}

        def drafts(reply: Reply) -> dict[Level, Draft]:
            kept = {lv: earlier[lv].draft for lv, each in decisions(reply).items() if each.action == "keep"}
            return question.read(reply) | kept

        reply = self._ask("draft", question, drafts)
        self._decisions |= decisions(reply)
        self._reviews |= {level: self._steadied(draft) for level, draft in drafts(reply).items()}

    def _repair(self, levels: Sequence[Level]) -> None:
        question = self._assignment.prompter.repair(self.persona, levels, self._reviews, self._recall)
        for level, draft in question.read(self._ask("repair", question, question.read)).items():
            if not (before := self._reviews.get(level)):
                self._reviews[level] = self._steadied(draft)
            elif (after := self._review(draft, before)).better_than(before):
                self._reviews[level] = after

    def _ask(self, step: str, question: Question, drafts: Callable[[Reply], dict[Level, Draft]]) -> Reply:
        def holding_a_move(reply: Reply) -> Reply:
            if not drafts(reply):
                raise ValueError("It holds no whole move at a level that was asked for.")
            return reply

        purpose = f"{self.persona.name}: {step}"
        try:
            reply = self._assignment.model.call(purpose, question.request, holding_a_move)
        except UnfitReply as error:
            self._replies.append(error.text)
            raise
        self._replies.append(reply.text + ("\n[cut off at the length limit]" if reply.cut_off else ""))
        return reply

    def _needs_repair(self, level: Level) -> bool:
        move = self._reviews.get(level)
        return not move or (bool(move.faults) and not self._recall.stands(move.draft))

    def _steadied(self, draft: Draft) -> Review:
        """The earlier move stays, unless there is a reason for this one."""
        move, earlier = self._review(draft), self._recall.moves.get(draft.level)
        return self._review(earlier.draft) if earlier and not self._recall.warrants(move) else move

    def _review(self, draft: Draft, replaced: Review | None = None) -> Review:
        """A wrong fact of an earlier version may not come back as a proposal."""
        earlier = self._recall.moves.get(draft.level)
        refuted = (earlier.refuted if earlier else ()) + (replaced.unsupported if replaced else ())
        return review(draft, self._assignment.sources, refuted)
