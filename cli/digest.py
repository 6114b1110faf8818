"""`tieout digest`."""

import argparse
from datetime import date
from pathlib import Path

from tieout.cli.exits import Exit
from tieout.cli.inputs import chosen, read_day
from tieout.cli.progress import Terminal
from tieout.cli.runtime import prefect_session
from tieout.errors import TieoutError
from tieout.events import Caution, Listener, Notice
from tieout.flows.server import server_faults
from tieout.options import resolve_options
from tieout.store import Store, writable_store
from tieout.strategy.digest import as_text
from tieout.watchlist import Watchlist, gather


def run(arguments: argparse.Namespace) -> int:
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


def leave_digest(watchlist: Watchlist, as_of: date, out: Store, tell: Listener) -> None:
    """After a batch. Its runs are stored by now, so a failure here is only a warning."""
    from tieout.flows.digest import watchlist_digest

    try:
        with server_faults():
            digest = watchlist_digest([entry.ticker for entry in watchlist.entries], as_of, out=out.url())
    except TieoutError as error:
        tell(Caution(text=f"The digest was not finished. {error}"))
    else:
        tell(Notice(text=f"Digest: {out.url(digest.key)}"))


def _tickers(arguments: argparse.Namespace, tell: Listener) -> list[str]:
    named = arguments.watchlist if arguments.tickers else chosen(arguments, "watchlist")
    watchlist = gather(arguments.tickers, Path(named) if named else None)
    if watchlist.rejected and not watchlist.entries:
        raise watchlist.rejected[0].refusal()
    for rejected in watchlist.rejected:
        tell(Caution(text=f"{rejected.problem} It is left out."))
    return [entry.ticker for entry in watchlist.entries]
