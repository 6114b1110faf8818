"""One analyst's work on one company: a draft, its tie-out, and at most one repair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.briefs import Briefs
from tieout.errors import StorageError
from tieout.events import Listener, Notice
from tieout.evidence import Sources
from tieout.models import Gateway, ModelError, Reply, hint_for_provider_key
from tieout.store import Store
from tieout.strategy.dossier import Dossier, sources_of
from tieout.strategy.draft import LEVELS, Draft, Level
from tieout.strategy.memory.recall import Memory, Recall
from tieout.strategy.notebook import Notebook, load_notebook, notebook_key, save_notebook
from tieout.strategy.personas import Persona
from tieout.strategy.prompting import Prompter, Question
from tieout.strategy.review import Review, review, review_remark
from tieout.strategy.work import Work
from tieout.templates import Templates

# Raise it when code, and not a template, changes what a model is asked.
_REVISION = 1
EMBEDDED_MINUTES_AN_ANALYST = (2, 8)


@dataclass(frozen=True)
class Assignment:
    """What the analysts of one run share."""

    briefs: Briefs
    gateway: Gateway
    prompts: Templates
    cache: Store
    fresh: bool = False
    personas: Sequence[Persona] = ()
    """Who is at the table, so that no two are dealt one fact."""
    earlier: Dossier | None = None

    @cached_property
    def sources(self) -> Sources:
        return sources_of(self.briefs)

    @cached_property
    def prompter(self) -> Prompter:
        return Prompter(self.briefs, self.sources, self.gateway, self.prompts, self.personas)

    @cached_property
    def memory(self) -> Memory | None:
        if not self.earlier:
            return None
        return Memory(self.earlier, self.briefs, self.sources, self.gateway.model, self.fresh)

    def key(self, persona: Persona, recall: Recall) -> str:
        """The other personas are left out: a move is no worse for a change among them."""
        briefs = self.briefs.model_dump(include={"ticker", "company", "f1", "f2"})
        method = (self.prompts.digest, self.gateway.model.identity)
        return notebook_key(_REVISION, briefs, persona.outlook, *method, *recall.digest)


class Analyst:
    def __init__(self, persona: Persona, assignment: Assignment) -> None:
        self.persona = persona
        self.ticker = assignment.briefs.ticker
        self._assignment = assignment
        recall = assignment.memory.recall(persona) if assignment.memory else Recall()
        # A fresh start is filed where the next plain run of this day will look, so that it is not undone.
        self._key = assignment.key(persona, recall)
        self._recall = Recall() if assignment.fresh else recall
        notebook = Notebook() if assignment.fresh else load_notebook(assignment.cache, self._key)
        self._notebook = notebook.model_copy(update={"drafts": self._recall.held | notebook.drafts})
        self._replies: list[str] = []
        self._warnings: list[str] = []

    @property
    def needs_model(self) -> bool:
        return bool(self._notebook.unrepaired) or len(self._notebook.drafts) < len(LEVELS)

    @property
    def first_drafts(self) -> list[Draft]:
        """As they were before any repair."""
        return list((self._notebook.drafts | self._notebook.replaced).values())

    def work(self, on_repair: Callable[[Work], None] = lambda draft: None) -> Work:
        """Raises `ModelError` if the first call fails, and may then be called again."""
        if not self.needs_model:
            return self.hand_in().model_copy(update={"cached": True})
        if not self._notebook.unrepaired:
            self._draft([level for level in LEVELS if level not in self._notebook.drafts])
        draft = self.hand_in()
        faulty = [
            level for level in self._notebook.unrepaired if self._needs_repair(draft.reviews.get(level))
        ]
        if faulty:
            on_repair(draft)
            self._repair(faulty, draft.reviews)
        self._keep(unrepaired=())
        return self.hand_in() if faulty else draft

    def hand_in(self, failure: str = "") -> Work:
        notebook = self._notebook
        return Work(
            persona=self.persona,
            reviews={
                lv: self._review(draft, notebook.replaced.get(lv)) for lv, draft in notebook.drafts.items()
            },
            decisions={
                level: decision.model_copy(
                    update={"why": review_remark(decision.why, self._assignment.sources)}
                )
                for level, decision in notebook.decisions.items()
            },
            replies=tuple(self._replies),
            failure=failure,
            warnings=tuple(filter(None, (notebook.narrowing, *self._warnings))),
        )

    def _draft(self, levels: Sequence[Level]) -> None:
        prompter = self._assignment.prompter
        question = prompter.propose(self.persona, levels, self._recall)
        reply, earlier = self._ask(question), self._recall.moves
        decisions = {level: each for level, each in question.decisions(reply).items() if level in earlier}
        kept = {level: earlier[level].draft for level, each in decisions.items() if each.action == "keep"}
        written = {level: self._steadied(draft) for level, draft in question.read(reply).items()}
        self._keep(
            drafts=self._notebook.drafts | written | kept,
            decisions=self._notebook.decisions | decisions,
            unrepaired=tuple(levels),
            narrowing=prompter.narrowing,
        )

    def _steadied(self, draft: Draft) -> Draft:
        """The earlier move stays, unless there is a reason for this one."""
        earlier = self._recall.moves.get(draft.level)
        return earlier.draft if earlier and not self._recall.warrants(self._review(draft, None)) else draft

    def _needs_repair(self, move: Review | None) -> bool:
        return not move or (bool(move.faults) and not self._recall.stands(move.draft))

    def _repair(self, levels: Sequence[Level], before: dict[Level, Review]) -> None:
        question = self._assignment.prompter.repair(self.persona, levels, before, self._recall)
        try:
            rewritten = question.read(self._ask(question))
        except ModelError as error:
            self._warnings.append(f"The {self.persona.name}'s repair failed, so the draft stands. {error}")
            return
        drafts, replaced = dict(self._notebook.drafts), dict(self._notebook.replaced)
        for level, draft in rewritten.items():
            if level not in before:
                drafts[level] = self._steadied(draft)
            elif self._review(draft, drafts[level]).better_than(before[level]):
                replaced[level], drafts[level] = drafts[level], draft
        self._notebook = self._notebook.model_copy(update={"drafts": drafts, "replaced": replaced})

    def _ask(self, question: Question) -> Reply:
        reply = self._assignment.gateway.complete(question.request)
        self._replies.append(reply.text + ("\n[cut off at the length limit]" if reply.cut_off else ""))
        return reply

    def _review(self, draft: Draft, replaced: Draft | None) -> Review:
        sources = self._assignment.sources
        earlier = self._recall.moves.get(draft.level)
        refuted = earlier.refuted if earlier else ()
        if replaced:
            refuted += review(replaced, sources, refuted).unsupported
        return review(draft, sources, refuted)

    def _keep(self, **changes: object) -> None:
        self._notebook = self._notebook.model_copy(update=changes)
        if not self._notebook.drafts:
            return
        try:
            save_notebook(self._assignment.cache, self._key, self._notebook, fresh=self._assignment.fresh)
        except StorageError as error:
            self._warnings.append(f"The {self.persona.name}'s work could not be cached. {error}")


def brief_analysts(personas: Sequence[Persona], assignment: Assignment, tell: Listener) -> list[Analyst]:
    """The model is loaded, and its settings are checked, only if the cache leaves work to do."""
    analysts = [Analyst(persona, assignment) for persona in personas]
    if waiting := sum(analyst.needs_model for analyst in analysts):
        assignment.prompter.prepare()
        if assignment.gateway.model.embedded:
            tell(Notice(text=_forecast(waiting)))
    return analysts


def _forecast(analysts: int) -> str:
    least, most = (analysts * minutes for minutes in EMBEDDED_MINUTES_AN_ANALYST)
    hint = hint_for_provider_key() or "For stronger moves sooner, name a hosted model with --model."
    return f"The embedded model takes the analysts in turn: {least} to {most} minutes on 2 cores, less on more. {hint}"
