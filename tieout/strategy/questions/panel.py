"""A run's analysts as responders on the bus. Each speaks from that day's briefs and from the moves at issue."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

from tieout.briefs import Briefs
from tieout.bus import AgentBus, AgentMessage, Answer
from tieout.errors import InputError
from tieout.evidence import Finding, Passage
from tieout.models import Model
from tieout.record import Record
from tieout.strategy.checking import Checker
from tieout.strategy.committee.records import DebateOutcome
from tieout.strategy.personas import Persona
from tieout.strategy.questions.narrowing import Narrowing, closeness, words_of
from tieout.strategy.questions.statement import DECLINED, PROPOSALS, Statement, tie_out
from tieout.strategy.relevance import terms
from tieout.strategy.run import Run
from tieout.strategy.stored_run import KeptFiling, StoredRun, Workpaper, Workpapers, sources_of
from tieout.text.citations import MARK
from tieout.text.ranking import Ranker
from tieout.text.sentences import sentences

Task = Literal["answer", "challenge", "defend"]
"""Each is the name of a prompt."""

_REPLY_TOKENS = 1_500
_SMALL_REPLY_TOKENS = 260
_SMALL_FACTS = 3
_LONGEST_FACT = 420
_MOST_BRIEF_TOKENS = 60_000
_FILING_TOKENS = 8_000
_STANDS = "I stand by"
"""How the grammar has the embedded model keep its move."""
_NARROWED = "(The briefs were narrowed to fit the model.)"
_GUIDED = re.compile(r"Fact: (?:none|(?P<fact>\d)\n(?P<words>.+))", re.DOTALL)


class _Said(Record):
    paragraphs: list[str]
    status: Literal["answered", "not_in_the_sources", "refused"]


class _Defence(_Said):
    outcome: DebateOutcome


@dataclass(frozen=True)
class _Matter:
    task: Task
    persona: Persona
    question: str
    moves: Mapping[str, Workpaper]
    move_id: str | None
    said_before: Sequence[Finding]


class QueryContext(Record):
    """All that an answer is drawn from. It is stored, so that a query can be answered again by itself."""

    run: Run
    briefs: Briefs
    papers: Workpapers
    persona: Persona
    task: Task
    move_id: str | None
    said_before: tuple[Finding, ...]


class Panel:
    def __init__(
        self, stored_run: StoredRun, model: Model, bus: AgentBus, reader: Model | None = None
    ) -> None:
        self.stored_run = stored_run
        self._bus = bus
        for persona in stored_run.papers.personas:
            bus.register_responder(persona.name, partial(respond, model, reader))

    def ask(
        self,
        asker: str,
        persona: Persona,
        question: str,
        move_id: str | None = None,
        task: Task = "answer",
        said_before: Sequence[Finding] = (),
    ) -> AgentMessage:
        """The message's `data` is a `Statement`."""
        briefs = self.stored_run.briefs
        context = QueryContext(
            run=self.stored_run.run,
            # A debate is over what the analysts were shown, so only a question searches the filings.
            briefs=briefs.model_copy(update={"chart": None, "filings": briefs.filings * (task == "answer")}),
            papers=self.stored_run.papers,
            persona=persona,
            task=task,
            move_id=move_id,
            said_before=tuple(said_before),
        )
        return self._bus.query_all([(asker, persona.name, question)], dict(context))[0]


def respond(model: Model, reader: Model | None, question: str, context: Mapping[str, Any]) -> Answer:
    """Answers as the analyst that the context names. It has the fields of a `QueryContext`."""
    asked = QueryContext.model_validate(context)
    stored_run = StoredRun(asked.run, asked.briefs, asked.papers)
    own = [move.move_id for move in stored_run.moves_of(asked.persona)]
    shown = own if asked.task == "answer" or asked.move_id is None else [asked.move_id]
    moves = {each: stored_run.papers.moves[each] for each in shown}
    said_before = [*asked.said_before, *(each for move in moves.values() for each in move.findings)]
    matter = _Matter(asked.task, asked.persona, question, moves, asked.move_id, said_before)
    return _Respondent(stored_run, model, reader, moves).speak(matter).as_answer()


class _Respondent:
    def __init__(
        self, stored_run: StoredRun, model: Model, reader: Model | None, moves: Mapping[str, Workpaper]
    ) -> None:
        self.stored_run = stored_run
        self._model = model
        briefs = stored_run.briefs
        filings = {
            kept.source: each.text
            for kept, each in zip(KeptFiling.all_of(briefs), briefs.filings, strict=True)
        }
        proposals = {PROPOSALS: _proposals(moves)} if reader and moves else {}
        self._checker = Checker(sources_of(briefs, **filings, **proposals), reader)
        passages = self._checker.sources.passages
        self._briefs = [each for each in passages if each.source in ("F1", "F2")]
        self._filings = [each for each in passages if each.source in filings]

    def speak(self, matter: _Matter) -> Statement:
        return self._guided(matter) if self._model.small else self._free(matter)

    def _free(self, matter: _Matter) -> Statement:
        values: dict[str, Any] = self._values(matter) | {"moves": matter.moves, "found": self._found(matter)}
        passages = self._as_many_as_fit(matter, values)
        said: _Said = self._model.ask(
            f"ask/{matter.task}",
            _Defence if matter.task == "defend" else _Said,
            max_tokens=self._reply_tokens,
            check=partial(_require_an_answer, matter.task),
            passages=passages,
            **values,
        )
        text = "\n\n".join(said.paragraphs)
        if said.status == "not_in_the_sources" and not text.startswith(f"{DECLINED} say"):
            text = f"{DECLINED} say. {text}"
        statement = tie_out(text, self._checker, matter.said_before)
        statement = statement.model_copy(
            update={"outcome": said.outcome if isinstance(said, _Defence) else None}
        )
        return statement if len(passages) == len(self._briefs) else statement.followed_by(_NARROWED)

    def _found(self, matter: _Matter) -> list[Passage]:
        """The filings' passages that are nearest to the question and not in the briefs, each with the one after it."""
        known = {each.reading for each in self._briefs}
        others = [each for each in self._filings if each.reading not in known]
        if not others:
            return []
        query = " ".join([matter.question, matter.moves[matter.move_id].text.title if matter.move_id else ""])
        best = Ranker([f"{each.section} {each.lead} {each.reading}" for each in others]).best(query)
        room, chosen = min(_FILING_TOKENS, self._model.context_window // 8), []
        for at in dict.fromkeys(near for hit in best for near in (hit, hit + 1) if near < len(others)):
            if (room := room - self._model.count_tokens(f"{others[at].section} {others[at].reading}")) < 0:
                break
            chosen.append(at)
        return [others[at] for at in sorted(chosen)]

    def _guided(self, matter: _Matter) -> Statement:
        """A small model answers anything, so code declines what it can; and it chooses its fact before it argues."""
        if matter.task == "answer" and (unknown := self._narrowing.unmentioned(matter.question)):
            return Statement(paragraphs=(f"{DECLINED} mention {', '.join(unknown)}.",))
        moves, facts = self._few(matter)
        values: dict[str, Any] = self._values(matter) | {"moves": moves, "passages": facts, "found": ()}
        grammar = self._model.prompts.render("ask/grammar", task=matter.task, facts=len(facts))
        read = partial(_fact_and_words, facts)
        fact, words = self._model.ask_text(
            f"ask/{matter.task}", read, max_tokens=_SMALL_REPLY_TOKENS, grammar=grammar, **values
        )
        if fact is None:
            return Statement(paragraphs=(f"{DECLINED} say, in the passages nearest to the question.",))
        statement = tie_out(words, self._checker, matter.said_before, rests_on=[fact])
        outcome = "stands" if words.startswith(_STANDS) else "revised"
        return statement.model_copy(update={"outcome": outcome if matter.task == "defend" else None})

    def _few(self, matter: _Matter) -> tuple[dict[str, Workpaper], list[Passage]]:
        """The move that the matter is most about, and the few facts that bear on it."""
        subject = self._narrowing.subject(matter.question)
        named = [
            each for each in matter.moves if each == matter.move_id or _names(matter.question, each, matter)
        ]
        nearest = max(matter.moves, key=lambda each: closeness(matter.moves[each], subject), default=None)
        chosen = named[:1] or ([nearest] if subject and nearest else list(matter.moves))
        evidence = [
            passage for each in chosen for passage in matter.moves[each].passages[: 2 if named else 1]
        ]
        if matter.task == "challenge":
            subject = terms(words_of(matter.moves[chosen[0]]))
        ranked = self._narrowing.ranked(subject)
        facts = dict.fromkeys([*evidence, *ranked] if named else [*ranked[:_SMALL_FACTS], *evidence])
        short = [passage for passage in facts if len(passage.reading) <= _LONGEST_FACT]
        shown = short or list(facts)[:1] or self._briefs
        return {each: matter.moves[each] for each in chosen}, list(shown[:_SMALL_FACTS])

    def _as_many_as_fit(self, matter: _Matter, values: dict[str, Any]) -> list[Passage]:
        beside = self._model.count_tokens(
            self._model.prompts.render(f"ask/{matter.task}", small=False, passages=(), **values)
        )
        room = min(_MOST_BRIEF_TOKENS, (self._model.context_window - self._reply_tokens - beside) * 9 // 10)
        evidence = [passage for move in matter.moves.values() for passage in move.passages]
        ranked = self._narrowing.ranked(self._narrowing.subject(matter.question))
        first = [*ranked[:_SMALL_FACTS], *evidence, *ranked]
        fitting = self._narrowing.fitting(
            first, room, lambda p: self._model.count_tokens(f"[{p.id}] {p.reading}\n")
        )
        if not fitting:
            problem = f"A context of {self._model.context_window:,} tokens leaves no room for the briefs."
            raise InputError(problem, "Use a model with 4,096 or more.")
        return fitting

    def _values(self, matter: _Matter) -> dict[str, Any]:
        return {
            "company": self._company,
            "persona": matter.persona,
            "question": matter.question,
            "move_id": matter.move_id,
        }

    @property
    def _company(self) -> str:
        return self.stored_run.briefs.company or self.stored_run.briefs.ticker

    @property
    def _reply_tokens(self) -> int:
        return min(_REPLY_TOKENS, self._model.context_window // 4)

    @cached_property
    def _narrowing(self) -> Narrowing:
        return Narrowing(self.stored_run, self._briefs + self._filings * self._model.small)


def _names(question: str, move_id: str, matter: _Matter) -> bool:
    """As "m12" or as "your high-risk move"."""
    level = matter.moves[move_id].text.level
    return bool(re.search(rf"\b(?:{move_id}|{level}[- ]risk)\b", question, re.IGNORECASE))


def _proposals(moves: Mapping[str, Workpaper]) -> str:
    """What the moves propose and estimate, without any sentence that did not tie out."""
    lines = []
    for id, move in moves.items():
        draft, sizing = move.text, move.text.sizing
        texts = [
            draft.title,
            *draft.paragraphs[1:],
            *(f"{each.risk} Mitigation: {each.mitigation}" for each in draft.downsides),
            *(
                f"{a.name}, {a.what}: low {a.low}, base {a.base}, high {a.high}."
                for a in (sizing.assumptions if sizing else ())
            ),
            move.payoff.summary if move.payoff else "",
            f"Its effect is computed as {sizing.yearly_effect}" if sizing and sizing.yearly_effect else "",
            draft.signpost.text if draft.signpost else "",
        ]
        sound = (text[slice(*span)] for text in texts for span in sentences(text))
        lines += [f"# What the move {id} proposes", *(each for each in sound if MARK not in each)]
    return "\n\n".join(lines)


def _require_an_answer(task: Task, said: _Said) -> None:
    if said.status == "refused" or (said.status != "answered" and task != "answer"):
        raise ValueError("It does not do what was asked.")
    if not any(map(str.isalnum, "".join(said.paragraphs))):
        raise ValueError("It has no words.")


def _fact_and_words(facts: Sequence[Passage], reply: str) -> tuple[Passage | None, str]:
    found = _GUIDED.fullmatch(reply.strip())
    if not found or not 0 < int(found["fact"] or 1) <= len(facts):
        raise ValueError("The reply does not keep to the grammar.")
    return (
        (facts[int(found["fact"]) - 1], found["words"].removeprefix("Answer: "))
        if found["fact"]
        else (None, "")
    )
