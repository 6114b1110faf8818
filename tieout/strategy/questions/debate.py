"""One round for each short-listed move: another analyst challenges it, and its author answers."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import NamedTuple

from tieout.errors import TieoutError
from tieout.events import Caution, Listener, Progress
from tieout.strategy.checking import Checked
from tieout.strategy.committee.records import Committee, Debate
from tieout.strategy.personas import Persona
from tieout.strategy.questions.panel import Panel
from tieout.strategy.questions.statement import Statement
from tieout.strategy.stored_run import StoredRun

CHAIR = "Committee"


class Pairing(NamedTuple):
    move_id: str
    author: Persona
    challenger: Persona


class HeldDebate(NamedTuple):
    debate: Debate
    speeches: tuple[Checked, ...]


def hold_debates(panel: Panel, tell: Listener) -> list[HeldDebate]:
    """Side by side. One that fails is told of and left out: the moves are paid for, and must still be published."""
    if len(panel.stored_run.papers.personas) < 2:
        tell(Caution(text="There is no debate, because it takes two analysts."))
        return []
    pool = ThreadPoolExecutor()
    held = [
        pool.submit(copy_context().run, _attempt, panel, each, tell) for each in pairings(panel.stored_run)
    ]
    pool.shutdown(wait=False)
    return [debate for future in held if (debate := future.result())]


def pairings(stored_run: StoredRun) -> Iterator[Pairing]:
    """The challenger is one who proposed the opposite; else one who did not propose the same, and has spoken least."""
    committee, personas = stored_run.run.committee or Committee(), stored_run.papers.personas
    authors = {move.move_id: move.agent_id for move in stored_run.run.move_suggestions}
    turns: Counter[str] = Counter()
    debated = {each.move_id for each in committee.debates}
    for pick in (each for each in committee.short_list if each.move_id not in debated):
        seat = [persona.id for persona in personas].index(authors[pick.move_id])
        opposed, agreed = (
            {authors[move_id] for each in sets if pick.move_id in each.move_ids for move_id in each.move_ids}
            for sets in (committee.conflicts, committee.groups)
        )
        others = [*personas[seat + 1 :], *personas[:seat]]
        challenger = min(others, key=lambda each: (each.id not in opposed, each.id in agreed, turns[each.id]))
        turns[challenger.id] += 1
        yield Pairing(pick.move_id, personas[seat], challenger)


def _attempt(panel: Panel, pairing: Pairing, tell: Listener) -> HeldDebate | None:
    def say(text: str, finished: bool = False) -> None:
        ticker = panel.stored_run.run.ticker
        tell(Progress(ticker=ticker, analyst=f"debate on {pairing.move_id}", text=text, finished=finished))

    say(f"{pairing.challenger.name} challenges {pairing.author.name}")
    try:
        held = _exchange(panel, pairing)
    except TieoutError as error:
        say("not held", finished=True)
        tell(Caution(text=f"{pairing.move_id} was not debated. {error}"))
        return None
    say(f"{held.debate.outcome}; {held.debate.tie_out}", finished=True)
    return held


def _exchange(panel: Panel, pairing: Pairing) -> HeldDebate:
    move_id, author, challenger = pairing
    asked = panel.ask(CHAIR, challenger, f"What is the weakest point of {move_id}?", move_id, "challenge")
    challenge = Statement.model_validate(asked.data)
    answered = panel.ask(challenger.name, author, challenge.text, move_id, "defend", challenge.findings)
    answer = Statement.model_validate(answered.data)
    debate = Debate(
        move_id=move_id,
        challenger=challenger.name,
        challenge=challenge.text,
        answer=answer.text,
        tie_out=challenge.score + answer.score,
        outcome=answer.outcome,
        held=panel.stored_run.run.as_of,
    )
    return HeldDebate(debate, (challenge.checked, answer.checked))
