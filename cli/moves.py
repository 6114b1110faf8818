"""`tieout moves`."""

import argparse
from collections.abc import Sequence
from datetime import date
from functools import partial
from importlib import import_module

from tieout.briefs import BriefRequest, preflight
from tieout.cli.digest import leave_digest
from tieout.cli.forecast import forecast
from tieout.cli.inputs import at_once, brief_request, watchlist_of
from tieout.cli.progress import Terminal
from tieout.cli.runtime import prefect_session
from tieout.errors import InputError
from tieout.events import Notice, watching
from tieout.flows.connection import brings_documents
from tieout.models.litellm_loader import load_litellm
from tieout.options import resolve_options
from tieout.prompts import DEFAULT_PERSONAS
from tieout.store import Store
from tieout.strategy.archive import Day
from tieout.strategy.desk import Desk, open_desk
from tieout.strategy.personas import load_personas
from tieout.strategy.signposts.thesis import read_thesis
from tieout.watchlist import Entry


def run(arguments: argparse.Namespace) -> int:
    watchlist, together = watchlist_of(arguments), at_once(arguments)
    if not watchlist:
        raise InputError(
            "No ticker was given.", "Name one, as in tieout moves AAPL, or pass --watchlist FILE."
        )
    entries = watchlist.entries
    as_of = brief_request(arguments, entries[0].ticker).as_of
    options = resolve_options(vars(arguments))
    desk = open_desk(options, load_personas(DEFAULT_PERSONAS))
    _require_one_sound(entries, as_of, desk.cache)
    private = any(brings_documents(entry.parameters()) for entry in entries)
    with (
        prefect_session(partial(_load_ahead, entries[0], as_of, desk), private),
        Terminal(drafts=desk.model.embedded) as terminal,
        watching(terminal),
    ):
        from tieout.cli.results import Results
        from tieout.flows.batch import Failure, run_batch, run_entry
        from tieout.flows.run_settings import parameters_for

        shared = parameters_for("strategy", options) | options.model_dump(include={"personas", "debate"})
        shared |= {"out": desk.out.url(), "cache": desk.cache.url()}
        results = Results(desk, as_of, terminal, as_json=arguments.json)
        for rejected in watchlist.rejected:
            results.add(rejected.ticker, Failure(rejected.refusal()))
        if len(entries) == 1 and not watchlist.rejected:
            results.add(entries[0].ticker, run_entry(entries[0], as_of, shared))
        else:
            together = together or (1 if desk.model.embedded else 4)
            terminal(Notice(text=forecast(len(entries), desk, together)))
            run_batch(entries, as_of, shared, together, results.add)
        if arguments.watchlist or not arguments.tickers:
            leave_digest(watchlist, as_of, desk.out, terminal)
    return results.close()


def _load_ahead(first: Entry, as_of: date, desk: Desk) -> None:
    """A day that is already stored is likely to come from the cache, and then LiteLLM is never needed."""
    import_module("tieout.flows.batch")
    if desk.fresh or not Day(desk.out, first.ticker, as_of).exists():
        load_litellm()


def _require_one_sound(entries: Sequence[Entry], as_of: date, cache: Store) -> None:
    """A command in which nothing could work is refused before Prefect starts."""
    errors = []
    for entry in entries:
        try:
            read_thesis(entry.thesis, entry.ticker)
            return preflight(
                BriefRequest(
                    as_of=as_of, **entry.model_dump(include={"ticker", "f1", "f2", "notes", "peers", "cik"})
                ),
                cache,
            )
        except InputError as error:
            errors.append(error)
    others = f"None of the {len(errors)} tickers can be run. " if errors[1:] else ""
    raise InputError(others + errors[0].problem, errors[0].fix)
