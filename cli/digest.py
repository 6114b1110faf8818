"""`tieout digest`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.cli.exits import Exit
from tieout.errors import TieoutError

if TYPE_CHECKING:
    from datetime import date

    from tieout.events import Listener
    from tieout.store import Store
    from tieout.watchlist import Watchlist


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tickers",
        metavar="TICKER",
        nargs="*",
        help="(default: those with a schedule, else all in the output)",
    )
    parser.add_argument("--watchlist", metavar="FILE", help="tickers in a text, CSV or YAML file")
    parser.add_argument("--as-of", metavar="YYYY-MM-DD", help="the day to report on (default: today)")
    parser.add_argument(
        "--out", metavar="DIR|s3://BUCKET/PREFIX", help="where the runs are (default: artifacts)"
    )
    parser.add_argument(
        "--notify", metavar="TYPE/NAME", help="a Prefect notification block to send it through"
    )
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(arguments: argparse.Namespace) -> int:
    from tieout.cli.brief_options import read_day
    from tieout.cli.progress import Terminal
    from tieout.cli.runtime import prefect_session
    from tieout.options import resolve_options
    from tieout.store import writable_store
    from tieout.strategy.digest import as_text

    tickers, as_of = _tickers(arguments, Terminal()), read_day(arguments.as_of) if arguments.as_of else None
    store = writable_store(resolve_options(vars(arguments)).out)
    with prefect_session():
        from tieout.blocks import AlertsBlock
        from tieout.flows.digest import watchlist_digest

        if arguments.notify:
            AlertsBlock().digest_channel(arguments.notify)
        digest = watchlist_digest(tickers, as_of, out=store.url(), notify=arguments.notify or "")
    print(digest.model_dump_json() if arguments.json else f"{as_text(digest)}\nFile: {store.url(digest.key)}")
    return Exit.DONE


def leave_digest(watchlist: "Watchlist", as_of: "date", out: "Store", tell: "Listener") -> None:
    """After a batch. Its runs are stored by now, so a failure here is only a warning."""
    from tieout.events import Caution, Notice
    from tieout.flows.digest import watchlist_digest
    from tieout.flows.server import server_faults

    try:
        with server_faults():
            digest = watchlist_digest([entry.ticker for entry in watchlist.entries], as_of, out=out.url())
    except TieoutError as error:
        tell(Caution(text=f"The digest was not finished. {error}"))
    else:
        tell(Notice(text=f"Digest: {out.url(digest.key)}"))


def _tickers(arguments: argparse.Namespace, tell: "Listener") -> list[str]:
    from tieout.cli.watchlist_options import chosen
    from tieout.events import Caution
    from tieout.watchlist import gather

    named = arguments.watchlist if arguments.tickers else chosen(arguments, "watchlist")
    watchlist = gather(arguments.tickers, Path(named) if named else None)
    if watchlist.rejected and not watchlist.entries:
        raise watchlist.rejected[0].refusal()
    for rejected in watchlist.rejected:
        tell(Caution(text=f"{rejected.problem} It is left out."))
    return [entry.ticker for entry in watchlist.entries]
