"""Several tickers now, in one process, so that they share a budget and load Prefect and LiteLLM once."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import date
from typing import Any, NamedTuple

from tieout.errors import TieoutError
from tieout.flows.server import server_faults
from tieout.flows.strategy import strategy_moves
from tieout.models import Usage
from tieout.models.exchange import usage_before
from tieout.strategy.run import Run
from tieout.watchlist import Entry


class Failure(NamedTuple):
    """Of a ticker that left no record."""

    error: TieoutError
    usage: Usage = Usage()


def run_entry(entry: Entry, as_of: date, shared: Mapping[str, Any]) -> Run:
    """`shared` has the parameters of all the batch's runs. The entry's own caps hold within its budget."""
    run: Run = strategy_moves(as_of=as_of, **{**shared, **entry.parameters()})
    return run


def run_batch(
    entries: Sequence[Entry],
    as_of: date,
    shared: Mapping[str, Any],
    at_once: int,
    report: Callable[[str, Run | Failure], None],
) -> None:
    """Reports each in the order of the list. One ticker's failure never stops the others."""
    pool = ThreadPoolExecutor(at_once)
    try:
        futures = deque(pool.submit(copy_context().run, _outcome, e, as_of, shared) for e in entries)
        for entry in entries:
            report(entry.ticker, futures.popleft().result())
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _outcome(entry: Entry, as_of: date, shared: Mapping[str, Any]) -> Run | Failure:
    try:
        with server_faults():
            return run_entry(entry, as_of, shared)
    except TieoutError as error:
        return Failure(error, usage_before(error))
    except Exception as error:
        crash = TieoutError(f"The run crashed: {error!r}", "Its log is in the Prefect dashboard.")
        return Failure(crash, usage_before(error))
