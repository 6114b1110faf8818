"""A run's analysts as responders on the bus. Each speaks from that day's briefs and from the moves at issue."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from tieout.bus import AgentBus, AgentMessage, Answer
from tieout.errors import InputError
from tieout.evidence import Finding, Passage
from tieout.models import Model
from tieout.record import Record
from tieout.strategy.checking import Checker
from tieout.strategy.committee.records import DebateOutcome
from tieout.strategy.personas import Persona
from tieout.strategy.questions.embedded import guided_answer
from tieout.strategy.questions.query import Query, Task
from tieout.strategy.questions.statement import DECLINED, PROPOSALS, Statement, tie_out
from tieout.strategy.search import Search
from tieout.strategy.stored_run import KeptFiling, StoredRun, Workpaper, sources_of
from tieout.text.citations import MARK
from tieout.text.sentences import sentences

_REPLY_TOKENS = 1_500
_MOST_BRIEF_TOKENS = 60_000
_FILING_TOKENS = 8_000
_NARROWED = "(The briefs were narrowed to fit the model.)"


class _Said(Record):
    paragraphs: list[str]
    status: Literal["answered", "not_in_the_sources", "refused"]


class _Defence(_Said):
    outcome: DebateOutcome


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
        briefs, own = self.stored_run.briefs, [move.move_id for move in self.stored_run.moves_of(persona)]
        query = Query(
            # A debate is over what the analysts were shown, so only a question searches the filings.
            briefs=briefs.model_copy(update={"chart": None, "filings": briefs.filings * (task == "answer")}),
            papers=self.stored_run.papers,
            persona=persona,
            task=task,
            move_id=move_id,
            shown=tuple(own if task == "answer" or not move_id else [move_id]),
            said_before=tuple(said_before),
        )
        return self._bus.query_all([(asker, persona.name, question)], dict(query))[0]


def respond(model: Model, reader: Model | None, question: str, context: Mapping[str, Any]) -> Answer:
    """Answers as the analyst that the context names. It has the fields of a `Query`."""
    query = Query.model_validate(context)
    kept = zip(KeptFiling.all_of(query.briefs), query.briefs.filings, strict=True)
    texts = {each.source: filing.text for each, filing in kept}
    if reader and query.shown:
        texts[PROPOSALS] = _proposals(query.moves)
    checker = Checker(sources_of(query.briefs, **texts), reader)
    return (guided_answer if model.small else _free_answer)(question, query, model, checker).as_answer()


def _free_answer(question: str, query: Query, model: Model, checker: Checker) -> Statement:
    prompt, reply_tokens = f"ask/{query.task}", min(_REPLY_TOKENS, model.context_window // 4)
    briefs = [each for each in checker.sources.passages if each.source in ("F1", "F2")]
    known = {each.reading for each in briefs}
    filings = [p for p in checker.sources.passages if p.source != PROPOSALS and p.reading not in known]
    sought = f"{question} {query.moves[query.move_id].text.title if query.move_id else ''}"
    values = query.values(question) | {"moves": query.moves, "found": _of_filings(filings, sought, model)}
    beside = model.count_tokens(model.prompts.render(prompt, small=False, passages=(), **values))
    passages = _of_briefs(briefs, sought, query, model, beside + reply_tokens)
    shape, check = _Defence if query.task == "defend" else _Said, partial(_require_an_answer, query.task)
    said = model.ask(prompt, shape, max_tokens=reply_tokens, check=check, passages=passages, **values)
    text = "\n\n".join(said.paragraphs)
    if said.status == "not_in_the_sources" and not text.startswith(f"{DECLINED} say"):
        text = f"{DECLINED} say. {text}"
    outcome = said.outcome if isinstance(said, _Defence) else None
    statement = tie_out(text, checker, query.findings).model_copy(update={"outcome": outcome})
    return statement if passages == briefs else statement.followed_by(_NARROWED)


def _of_filings(filings: Sequence[Passage], sought: str, model: Model) -> list[Passage]:
    """The nearest passages, each with the one after it."""
    following = dict(pairwise(filings))
    near = (each for hit in Search(filings).best(sought) for each in (hit, following.get(hit, hit)))
    return _fitting(filings, near, min(_FILING_TOKENS, model.context_window // 8), model)


def _of_briefs(
    briefs: Sequence[Passage], sought: str, query: Query, model: Model, beside: int
) -> list[Passage]:
    """All of them, or else the nearest and those that the moves cite."""
    ranked = Search(briefs).best(sought)
    evidence = (passage for move in query.moves.values() for passage in move.passages)
    room = min(_MOST_BRIEF_TOKENS, (model.context_window - beside) * 9 // 10)
    if not (fitting := _fitting(briefs, (*ranked[:3], *evidence, *ranked, *briefs), room, model)):
        problem = f"A context of {model.context_window:,} tokens leaves no room for the briefs."
        raise InputError(problem, "Use a model with 4,096 or more.")
    return fitting


def _fitting(
    passages: Sequence[Passage], wanted: Iterable[Passage], room: int, model: Model
) -> list[Passage]:
    """As many of the `wanted` as fit, taken in turn; in the order of `passages`."""
    chosen = set()
    for passage in dict.fromkeys(wanted):
        if (room := room - model.count_tokens(f"[{passage.id}] {passage.reading}\n")) < 0:
            break
        chosen.add(passage.id)
    return [passage for passage in passages if passage.id in chosen]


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
