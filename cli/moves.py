"""`tieout moves`."""

import argparse
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from tieout.cli.brief_options import add_brief_options
from tieout.cli.model_options import add_model_options, add_reader_option, add_storage_options
from tieout.cli.watchlist_options import add_watchlist_options, at_once, watchlist_of
from tieout.errors import InputError

if TYPE_CHECKING:
    from datetime import date

    from tieout.store import Store
    from tieout.strategy.desk import Desk
    from tieout.watchlist import Entry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tickers", metavar="TICKER", nargs="*", help="a company's stock symbol")
    add_watchlist_options(parser)
    add_brief_options(parser)
    parser.add_argument(
        "--fresh", action="store_true", default=None, help="ignore the cache and the earlier moves"
    )
    parser.add_argument(
        "--debate",
        action="store_true",
        default=None,
        help="have each short-listed move challenged, and kept, revised or withdrawn",
    )
    parser.add_argument("--json", action="store_true", help="print run.json, on one line for each ticker")
    add_model_options(parser)
    add_reader_option(parser)
    add_storage_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from tieout.cli.brief_options import brief_request
    from tieout.cli.digest import leave_digest
    from tieout.cli.forecast import forecast
    from tieout.cli.progress import Terminal
    from tieout.cli.runtime import prefect_session
    from tieout.events import Notice, watching
    from tieout.options import resolve_options
    from tieout.prompts import DEFAULT_PERSONAS
    from tieout.strategy.desk import open_desk
    from tieout.strategy.personas import load_personas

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
    private = any(entry.f1 or entry.f2 or entry.notes or entry.thesis for entry in entries)
    with (
        prefect_session(partial(_load_ahead, entries[0], as_of, desk), private),
        Terminal() as terminal,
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


def _load_ahead(first: "Entry", as_of: "date", desk: "Desk") -> None:
    """A day that is already stored is likely to come from the cache, and then LiteLLM is never needed."""
    from tieout.models.litellm_loader import load_litellm
    from tieout.strategy.archive import Day

    import_module("tieout.flows.batch")
    if desk.fresh or not Day(desk.out, first.ticker, as_of).exists():
        load_litellm()


def _require_one_sound(entries: Sequence["Entry"], as_of: "date", cache: "Store") -> None:
    """A command in which nothing could work is refused before Prefect starts."""
    from tieout.briefs import BriefRequest, preflight
    from tieout.strategy.signposts.thesis import read_thesis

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
