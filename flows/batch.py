"""Several tickers now, in one process, so that they share a budget and load Prefect and LiteLLM once."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from tieout.errors import TieoutError
from tieout.flows.desk import working_at
from tieout.flows.server import server_faults
from tieout.flows.strategy import strategy_moves
from tieout.models import Budget, Usage
from tieout.strategy.desk import Desk
from tieout.strategy.personas import load_personas
from tieout.strategy.run import Run
from tieout.watchlist import Entry


class Failure(NamedTuple):
    """Of a ticker that left no record."""

    error: TieoutError
    usage: Usage = Usage()


def run_entry(entry: Entry, as_of: date, desk: Desk) -> Run:
    """The entry's own cap holds within the desk's."""
    own = replace(
        desk,
        budget=Budget(entry.max_cost, entry.token_budget, within=desk.budget),
        personas=load_personas(Path(entry.personas)) if entry.personas else desk.personas,
    )
    shown: dict[str, Any] = {"model": desk.model.name, "out": desk.out.url(), "fresh": desk.fresh}
    with working_at(own):
        run: Run = strategy_moves(as_of=as_of, **entry.parameters(), **shown)
    return run


def run_batch(
    entries: Sequence[Entry],
    as_of: date,
    desk: Desk,
    at_once: int,
    report: Callable[[str, Run | Failure], None],
) -> None:
    """Reports each in the order of the list. One ticker's failure never stops the others."""
    pool = ThreadPoolExecutor(at_once)
    try:
        futures = deque(pool.submit(copy_context().run, _outcome, e, as_of, desk) for e in entries)
        for entry in entries:
            report(entry.ticker, futures.popleft().result())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _outcome(entry: Entry, as_of: date, desk: Desk) -> Run | Failure:
    meter = Budget(within=desk.budget)
    try:
        with server_faults():
            return run_entry(entry, as_of, replace(desk, budget=meter))
    except TieoutError as error:
        return Failure(error, meter.spent)
    except Exception as error:
        crash = TieoutError(f"The run crashed: {error!r}", "Its log is in the Prefect dashboard.")
        return Failure(crash, meter.spent)
