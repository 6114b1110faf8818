"""`tieout up`."""

import argparse
from contextlib import ExitStack, suppress
from pathlib import Path
from zoneinfo import available_timezones

from tzlocal import get_localzone_name

from tieout.cli.exits import Exit
from tieout.cli.inputs import at_once, chosen, watchlist_of
from tieout.cli.signals import finish_undisturbed, stop_on_signals
from tieout.errors import InputError
from tieout.options import reader_of, resolve_options
from tieout.strategy.personas import load_personas
from tieout.ui.access import Access
from tieout.watchlist import Timing, Watchlist, validated


def run(arguments: argparse.Namespace) -> int:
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


def _watchlist(arguments: argparse.Namespace) -> Watchlist | None:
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
    with suppress(LookupError, ValueError, OSError):
        if (zone := get_localzone_name()) in available_timezones() - {"localtime"}:
            return zone
    return "UTC"
