"""One analyst's work on one company: a draft, its tie-out, and at most one repair.

The same briefs always lead to the same requests, so a rerun finds each reply that it has paid for in the cache.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock

from tieout.briefs import Briefs
from tieout.evidence import Sources
from tieout.models import Model, ModelError, Reply, UnfitReply
from tieout.models.exchange import OnText
from tieout.strategy.checking import Checked, Checker
from tieout.strategy.committee.records import Committee, Debate
from tieout.strategy.company_size import CompanySize, company_size
from tieout.strategy.draft import LEVELS, Decision, Draft, Level
from tieout.strategy.guided import GuidedPrompter
from tieout.strategy.memory.recall import Memory, Recall
from tieout.strategy.personas import Persona
from tieout.strategy.prompting import Prompter, Question
from tieout.strategy.review import Review, check_remark, review
from tieout.strategy.signposts.watch import Watch
from tieout.strategy.stored_run import StoredRun, sources_of
from tieout.strategy.work import Work

EMBEDDED_MINUTES_AN_ANALYST = (1, 4)


@dataclass(frozen=True)
class Assignment:
    """What the analysts of one run share."""

    briefs: Briefs
    model: Model
    fresh: bool = False
    personas: Sequence[Persona] = ()
    """Who is at the table, so that no two are dealt one fact."""
    earlier: StoredRun | None = None
    reader: Model | None = None
    """It checks what the analysts write, chairs the committee and watches the signposts. None leaves all to code."""
    thesis: Sequence[str] = ()
    turn: Lock = field(default_factory=Lock, repr=False, compare=False)
    """Analysts take turns at the embedded model, which then reads each persona once."""

    @cached_property
    def sources(self) -> Sources:
        return sources_of(self.briefs)

    @cached_property
    def prompter(self) -> Prompter | GuidedPrompter:
        return (GuidedPrompter if self.model.small else Prompter)(
            self.briefs, self.sources, self.model, self.personas
        )

    @cached_property
    def size(self) -> CompanySize | None:
        return company_size(self.briefs, self.sources)

    @cached_property
    def watch(self) -> Watch:
        """The signposts, tested. The author of a move whose signpost has just broken is told so."""
        watch, memory = Watch(self.briefs, self.sources, self.reader), self.memory
        earlier = (self.earlier and self.earlier.run.committee) or Committee()
        watch.test(
            earlier.signposts, earlier.track_records, self.thesis, memory.difference.news if memory else ()
        )
        for move_id, broken in watch.just_broken.items():
            if memory:
                memory.doubt(move_id, f"Its signpost broke: “{broken.signpost.text}” {broken.why}")
        return watch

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
        # The watch goes first, since a broken signpost reopens a move.
        memory = assignment.watch and assignment.memory
        self._recall = memory.recall(persona) if memory and not assignment.fresh else Recall()
        self._reviews = {level: move.review for level, move in self._recall.held.items()}
        self._decisions: dict[Level, Decision] = {}
        self._reasons: list[Checked] = []
        self._replies: list[str] = []
        self._warnings: list[str] = []

    @property
    def missing(self) -> list[Level]:
        """The levels that have no move yet."""
        return [level for level in LEVELS if level not in self._reviews]

    def work(
        self,
        on_repair: Callable[[Work], None] = lambda draft: None,
        on_draft: Callable[[Sequence[Draft]], None] = lambda unchecked: None,
    ) -> Work:
        """Raises `ModelError` if the draft fails. What fails after that is a warning."""
        if not (levels := self.missing):
            return self.hand_in()
        with self._assignment.turn if self._assignment.model.small else nullcontext():
            self._draft(levels, on_draft)
            self._warnings.append(self._assignment.prompter.narrowing)
            try:
                if faulty := [level for level in levels if self._needs_repair(level)]:
                    on_repair(self.hand_in())
                    self._repair(faulty)
                # Each reply that counts brings a move, so this ends.
                while self.missing:
                    self._draft(self.missing, on_draft)
            except ModelError as error:
                self._warnings.append(
                    f"The {self.persona.name}'s repair failed, so the draft stands. {error}"
                )
        return self.hand_in()

    def revise(self, level: Level, debate: Debate) -> bool:
        """Writes a move again, as it promised in the debate. The revision is taken only if it needs no review."""
        before = self._reviews[level]
        assert isinstance(self._assignment.prompter, Prompter), "The embedded model revises nothing."
        question = self._assignment.prompter.revise(self.persona, before, debate)
        try:
            after = self._review(question.read(self._ask("revision", question, question.read))[level])
        except ModelError as error:
            self._warnings.append(f"{debate.move_id} could not be revised after its debate. {error}")
            return False
        if after.flaws:
            self._warnings.append(f"The revision of {debate.move_id} did not tie out, and was not taken.")
            return False
        self._reviews[level] = after
        self._decisions[level] = Decision(action="revise", why="It was revised in debate.")
        return True

    def hand_in(self, failure: str = "") -> Work:
        size = self._assignment.size
        return Work(
            persona=self.persona,
            reviews={
                level: each.model_copy(update={"payoff": each.payoff and each.payoff.against(size)})
                for level, each in self._reviews.items()
            },
            decisions=dict(self._decisions),
            reasons=tuple(self._reasons),
            replies=tuple(self._replies),
            failure=failure,
            warnings=tuple(filter(None, self._warnings)),
        )

    def _draft(self, levels: Sequence[Level], on_draft: Callable[[Sequence[Draft]], None]) -> None:
        for question in self._assignment.prompter.propose(self.persona, levels, self._recall):
            self._answer(question, on_draft)

    def _answer(self, question: Question, on_draft: Callable[[Sequence[Draft]], None]) -> None:
        earlier = self._recall.moves

        def decisions(reply: Reply) -> dict[Level, Decision]:
            return {level: each for level, each in question.decisions(reply).items() if level in earlier}

        def drafts(reply: Reply) -> dict[Level, Draft]:
            kept = {lv: earlier[lv].draft for lv, each in decisions(reply).items() if each.action == "keep"}
            return question.read(reply) | kept

        def show(written: Iterable[Draft]) -> None:
            if new := [each for each in written if all(each != move.draft for move in earlier.values())]:
                on_draft(new)

        reply, reviews = self._ask_and_check("draft", question, drafts, self._steadied, show)
        self._reviews |= reviews
        self._decisions |= {level: self._tied_out(level, each) for level, each in decisions(reply).items()}

    def _repair(self, levels: Sequence[Level]) -> None:
        def better(draft: Draft) -> Review:
            if not (before := self._reviews.get(draft.level)):
                return self._steadied(draft)
            after = self._review(draft, before)
            return after if after.better_than(before) else before

        for question in self._assignment.prompter.repair(self.persona, levels, self._reviews, self._recall):
            self._reviews |= self._ask_and_check("repair", question, question.read, better)[1]

    def _ask_and_check(
        self,
        step: str,
        question: Question,
        drafts: Callable[[Reply], dict[Level, Draft]],
        check: Callable[[Draft], Review],
        on_draft: Callable[[Sequence[Draft]], None] = lambda unchecked: None,
    ) -> tuple[Reply, dict[Level, Review]]:
        """Each move is shown and checked as soon as it has been written. Only the whole reply says which count."""
        checks: dict[Draft, Future[Review]] = {}

        def begin(written: Iterable[Draft]) -> None:
            if new := [each for each in written if each not in checks]:
                on_draft(new)
                checks.update({each: pool.submit(check, each) for each in new})

        with ThreadPoolExecutor(len(LEVELS)) as pool:
            reply = self._ask(step, question, drafts, lambda text: begin(question.read_so_far(text)))
            begin((final := drafts(reply)).values())
            return reply, {level: checks[each].result() for level, each in final.items()}

    def _ask(
        self,
        step: str,
        question: Question,
        drafts: Callable[[Reply], dict[Level, Draft]],
        on_text: OnText | None = None,
    ) -> Reply:
        def holding_a_move(reply: Reply) -> Reply:
            if not drafts(reply):
                raise ValueError("It holds no whole move at a level that was asked for.")
            return reply

        purpose = f"{self.persona.name}: {step}"
        try:
            reply = self._assignment.model.call(purpose, question.request, holding_a_move, on_text)
        except UnfitReply as error:
            self._replies.append(error.text)
            raise
        self._replies.append(reply.text + ("\n[cut off at the length limit]" if reply.cut_off else ""))
        return reply

    def _needs_repair(self, level: Level) -> bool:
        move = self._reviews.get(level)
        return not move or (bool(move.faults) and not self._recall.stands(move))

    def _steadied(self, draft: Draft) -> Review:
        """The earlier move stays, unless there is a reason for this one."""
        earlier = self._recall.moves.get(draft.level)
        if not earlier or (draft != earlier.draft and self._recall.warrants(draft, self._assignment.sources)):
            return self._review(draft)
        if not (earlier.unread and self._assignment.reader):
            return earlier.review
        again = self._review(earlier.draft)
        return earlier.review if again.checked.report.fallback else again

    def _review(self, draft: Draft, replaced: Review | None = None) -> Review:
        """With the rules, a wrong fact of an earlier version may not come back as a proposal."""
        earlier = self._recall.moves.get(draft.level)
        refuted = (earlier.review.unsupported if earlier else ()) + (replaced.unsupported if replaced else ())
        return review(draft, self._assignment.sources, refuted, self._assignment.reader)

    def _tied_out(self, level: Level, decision: Decision) -> Decision:
        """Its reason speaks of the move more than of the briefs, so the rules check it."""
        move = self._reviews.get(level)
        why = check_remark(decision.why, Checker(self._assignment.sources), move.findings if move else ())
        self._reasons.append(why)
        return decision.model_copy(update={"why": why.marked[0]})
