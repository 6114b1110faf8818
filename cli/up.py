"""`tieout up`."""

import argparse
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.cli.app_options import add_app_options
from tieout.cli.exits import Exit
from tieout.cli.model_options import add_model_options, add_reader_option, add_storage_options
from tieout.cli.signals import finish_undisturbed, stop_on_signals
from tieout.cli.watchlist_options import add_watchlist_options, at_once, chosen, watchlist_of
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.watchlist import Watchlist


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_watchlist_options(parser)
    parser.add_argument(
        "--feeds", metavar="LIST|none", help="any of sec, gdelt, wikipedia, polymarket, reddit and rss"
    )
    parser.add_argument("--notes", metavar="FILE", nargs="+", action="extend", help="documents to add to F2")
    parser.add_argument("--time", metavar="HH:MM", help="when each day's runs start (default: 06:00)")
    parser.add_argument(
        "--timezone", metavar="ZONE", help="such as America/New_York (default: this machine's)"
    )
    parser.add_argument(
        "--notify", metavar="TYPE/NAME", help="a Prefect notification block, told of runs that do not succeed"
    )
    parser.add_argument(
        "--no-worker", action="store_true", help="only register, on the server at PREFECT_API_URL, and exit"
    )
    add_app_options(parser)
    add_model_options(parser, spender="a day's runs together")
    add_reader_option(parser)
    add_storage_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from tieout.options import reader_of, resolve_options
    from tieout.strategy.personas import load_personas
    from tieout.ui.access import Access

    watchlist, together, options = _watchlist(arguments), at_once(arguments), resolve_options(vars(arguments))
    reader_of(options)
    if options.personas:
        load_personas(Path(options.personas))
    stop_on_signals()
    access = None if arguments.no_worker else Access.from_settings(vars(arguments))
    with ExitStack() as stack:
        port = access and stack.enter_context(access.open())
        from tieout.cli.services import Services

        services = Services(stack, with_worker=not arguments.no_worker)
        services.set_up(arguments, options, together)
        services.schedule(watchlist)
        if port:
            services.serve(port, watchlist)
            with suppress(KeyboardInterrupt):
                services.work()
            finish_undisturbed()
            print("Stopping. Runs under way are taken up again at the next start.", flush=True)
    return Exit.DONE


def _watchlist(arguments: argparse.Namespace) -> "Watchlist | None":
    from tieout.watchlist import Timing, validated

    zone = chosen(arguments, "timezone") or _local_zone()
    timing = validated(Timing, {"time": chosen(arguments, "time") or "06:00", "timezone": zone}, "--")
    # Feeds go to their block, where an edit counts.
    watchlist = watchlist_of(arguments, **dict(timing), feeds="")
    if not watchlist:
        if flag := next(
            (name for name in ("f1", "f2", "notes", "time", "timezone") if getattr(arguments, name)), None
        ):
            raise InputError(f"--{flag} is for the tickers of a watchlist.", "Add --watchlist FILE.")
        return None
    return watchlist.model_copy(update={"entries": tuple(e.anchored(Path.cwd()) for e in watchlist.entries)})


def _local_zone() -> str:
    from zoneinfo import available_timezones

    from tzlocal import get_localzone_name

    with suppress(LookupError, ValueError, OSError):
        if (zone := get_localzone_name()) in available_timezones() - {"localtime"}:
            return zone
    return "UTC"
