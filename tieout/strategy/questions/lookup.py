"""From what the user typed to one analyst of one stored run. A refusal lists what there is."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from tieout.errors import InputError
from tieout.markdown import printable
from tieout.store import Store
from tieout.strategy.archive import Day, days, tickers
from tieout.strategy.personas import Persona
from tieout.strategy.run import Run
from tieout.strategy.stored_run import StoredRun
from tieout.ticker import normal_ticker

LONGEST_QUESTION = 2_000
_MOST_LISTED = 12


class Addressee(NamedTuple):
    stored_run: StoredRun
    persona: Persona
    move_id: str | None = None
    """The move that the question is about, if the analyst was named by it."""


def checked_question(text: str) -> str:
    question = printable(text)
    if not any(map(str.isalnum, question)):
        raise InputError("The question is empty.", 'Put it in quotes, as in "What could go wrong?".')
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"The question is over {LONGEST_QUESTION:,} characters long.", "Ask it in parts.")
    return question


def find_analyst(store: Store, ticker: str, analyst: str, as_of: date | None = None) -> Addressee:
    """`analyst` is a persona's name or a part of it, an analyst's id, or a move's."""
    ticker = normal_ticker(ticker)
    day, run = _stored(store, ticker, as_of)
    stored_run, typed = day.with_filings(day.stored_run(run)), _plain(analyst)
    personas = stored_run.papers.personas
    if exact := [each for each in personas if typed in (_plain(each.name), _plain(each.id))]:
        return Addressee(stored_run, exact[0])
    if move := next((each for each in run.move_suggestions if typed == each.move_id), None):
        if not move.exists:
            fix = f"Run that day again, or ask {move.agent_id} about the briefs."
            raise InputError(f"{move.move_id} is missing from {ticker}'s run of {run.as_of}.", fix)
        return Addressee(stored_run, stored_run.author_of(move), move.move_id)
    near = [each for each in personas if typed and f" {typed} " in f" {_plain(each.name)} "]
    if len(near) != 1:
        raise InputError(
            f"{ticker}'s run of {run.as_of} has {'more than one' if near else 'no'} analyst {analyst[:60]!r}.",
            f"Choose among {', '.join(f'{each.name} ({each.id})' for each in personas)}; "
            f"or name a move, m1 to {run.move_suggestions[-1].move_id}.",
        )
    return Addressee(stored_run, near[0])


def _stored(store: Store, ticker: str, as_of: date | None) -> tuple[Day, Run]:
    """A damaged latest day is an error: an answer from the day before would pass for today's."""
    known = days(store, ticker)
    if not known:
        others = f", or ask about one of {_some(found)}" if (found := tickers(store)) else ""
        raise InputError(
            f"{store.url()} holds no run of {ticker}.",
            f"Run tieout moves {ticker} first, name another --out{others}.",
        )
    if as_of and as_of not in known:
        raise InputError(f"There is no run of {ticker} on {as_of}.", f"Choose --as-of among {_some(known)}.")
    chosen = as_of or known[0]
    day = Day(store, ticker, chosen)
    if run := day.current():
        return day, run
    others = f", or choose --as-of among {_some(rest)}" if (rest := [d for d in known if d != chosen]) else ""
    raise InputError(f"{store.url(day.key)} has a damaged run.json.", f"Run that day again{others}.")


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split()).removeprefix("the ")


def _some(things: Iterable[object]) -> str:
    names = list(map(str, things))
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more
