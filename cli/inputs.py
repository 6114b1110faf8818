"""The tickers, the day and the briefs that a command is given, by its flags or by `TIEOUT_<NAME>`."""

import argparse
import os
import re
from datetime import date, datetime
from pathlib import Path

from tieout.briefs import BriefRequest
from tieout.briefs.records import peer_tickers
from tieout.briefs.sources import parse_feeds
from tieout.briefs.supplied import refuse_future
from tieout.documents.files import expanded
from tieout.errors import InputError
from tieout.settings import setting
from tieout.store import is_s3
from tieout.watchlist import Watchlist, gather

_MOST_AT_ONCE = 64


def chosen(arguments: argparse.Namespace, name: str) -> str:
    """From its flag, else from `TIEOUT_<NAME>`. Blank if neither gives it."""
    return getattr(arguments, name) or setting(name) or ""


def at_once(arguments: argparse.Namespace) -> int | None:
    text = chosen(arguments, "at_once")
    if text and not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= _MOST_AT_ONCE):
        raise InputError(f"--at-once cannot be {text[:40]!r}.", f"Give a number from 1 to {_MOST_AT_ONCE}.")
    return int(text) if text else None


def watchlist_of(arguments: argparse.Namespace, **timing: object) -> Watchlist | None:
    """None if no ticker is named. The command's settings hold for each ticker that has none of its own."""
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
    parse_feeds(feeds := chosen(arguments, "feeds"))
    thesis = chosen(arguments, "thesis")
    given = {
        "f1": chosen(arguments, "f1"),
        "f2": chosen(arguments, "f2"),
        "feeds": feeds,
        "notes": _notes(arguments),
        "thesis": thesis and (thesis if is_s3(thesis) else str(expanded(thesis).absolute()),),
        "peers": peer_tickers(getattr(arguments, "peers", None) or ()),
        "cik": read_cik(getattr(arguments, "cik", None)),
    }
    return {name: value for name, value in given.items() if value}


def brief_request(arguments: argparse.Namespace, ticker: str) -> BriefRequest:
    feeds = chosen(arguments, "feeds")
    return BriefRequest(
        ticker=ticker,
        as_of=read_day(chosen(arguments, "as_of")),
        feeds=parse_feeds(feeds) if feeds else None,
        notes=_notes(arguments),
        peers=tuple(arguments.peers or ()),
        cik=read_cik(arguments.cik),
    )


def read_cik(text: str | None) -> int | None:
    if text and not re.fullmatch(r"0*[1-9][0-9]{0,9}", text.strip()):
        raise InputError(
            f"{text[:40]!r} is not a CIK.", "Give --cik the company's number at the SEC, as in 34088."
        )
    return int(text) if text else None


def read_day(text: str | None) -> date:
    today = datetime.now().astimezone().date()
    try:
        day = date.fromisoformat(text.strip()) if text else today
    except ValueError:
        raise InputError(f"{str(text)[:40]!r} is not a date.", "Give --as-of as YYYY-MM-DD.") from None
    refuse_future(day, today)
    return day


def _notes(arguments: argparse.Namespace) -> tuple[str, ...]:
    """The variable is a list like PATH, in which the colon of `s3://` separates nothing."""
    listed = re.split(rf"{os.pathsep}(?!//)", setting("notes") or "")
    return tuple(arguments.notes or filter(str.strip, listed))
