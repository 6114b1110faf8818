"""The options that say which tickers to run and on what, shared by `moves` and `up`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.cli.brief_options import listed_places, read_cik
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.watchlist import Watchlist

_MOST_AT_ONCE = 64


def add_watchlist_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--watchlist", metavar="FILE", help="tickers in a text, CSV, Excel or YAML file")
    parser.add_argument(
        "--f1",
        metavar="FILE",
        help="the financial brief; may hold {ticker} (default: built from SEC filings)",
    )
    parser.add_argument("--f2", metavar="FILE", help="the trend brief (default: built from the feeds)")
    parser.add_argument(
        "--thesis", metavar="FILE", help="sentences that must stay true, to be watched; may hold {ticker}"
    )
    parser.add_argument("--personas", metavar="FILE", help="a YAML or JSON list of analysts of your own")
    parser.add_argument(
        "--at-once", metavar="N", help="tickers at work together (default: 4, or fewer on the embedded model)"
    )


def chosen(arguments: argparse.Namespace, name: str) -> str:
    """From its flag, else from `TIEOUT_<NAME>`. Blank if neither gives it."""
    from tieout.settings import setting

    return getattr(arguments, name) or setting(name) or ""


def at_once(arguments: argparse.Namespace) -> int | None:
    text = chosen(arguments, "at_once")
    if text and not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= _MOST_AT_ONCE):
        raise InputError(f"--at-once cannot be {text[:40]!r}.", f"Give a number from 1 to {_MOST_AT_ONCE}.")
    return int(text) if text else None


def watchlist_of(arguments: argparse.Namespace, **timing: object) -> "Watchlist | None":
    """None if no ticker is named. The command's settings hold for each ticker that has none of its own."""
    from tieout.watchlist import gather

    typed = getattr(arguments, "tickers", [])
    named = arguments.watchlist if typed else chosen(arguments, "watchlist")
    if not typed and not named:
        return None
    watchlist = gather(typed, Path(named) if named else None)
    if not watchlist.entries:
        raise watchlist.rejected[0].refusal()
    shared = _briefs(arguments) | timing
    f1 = str(shared.get("f1", "{ticker}"))
    if "{ticker}" not in f1 and sum(not entry.f1 for entry in watchlist.entries) > 1:
        raise InputError(
            "--f1 names one brief, which would give several companies the same figures.",
            "Put {ticker} in its path, as in briefs/{ticker}/f1.md.",
        )
    if "cik" in shared and len(watchlist.entries) > 1:
        raise InputError(
            "--cik names one company, and there are several.", "Give each its cik: in a watchlist."
        )
    entries = (
        entry.model_copy(update={name: shared[name] for name in shared.keys() - entry.model_fields_set})
        for entry in watchlist.entries
    )
    return watchlist.model_copy(update={"entries": tuple(entries)})


def _briefs(arguments: argparse.Namespace) -> dict[str, object]:
    from tieout.briefs.records import peer_tickers
    from tieout.briefs.sources import parse_feeds
    from tieout.documents.files import expanded
    from tieout.store import is_s3

    parse_feeds(feeds := chosen(arguments, "feeds"))
    notes = tuple(arguments.notes or listed_places(chosen(arguments, "notes")))
    thesis = chosen(arguments, "thesis")
    given = {
        "f1": chosen(arguments, "f1"),
        "f2": chosen(arguments, "f2"),
        "feeds": feeds,
        "notes": notes,
        "thesis": thesis and (thesis if is_s3(thesis) else str(expanded(thesis).absolute()),),
        "peers": peer_tickers(getattr(arguments, "peers", None) or ()),
        "cik": read_cik(getattr(arguments, "cik", None)),
    }
    return {name: value for name, value in given.items() if value}
