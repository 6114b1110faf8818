"""The options that say which briefs to build, shared by `brief` and `moves`."""

import argparse
import os
import re
from datetime import date, datetime
from typing import TYPE_CHECKING

from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.briefs import BriefRequest


def add_brief_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--as-of", metavar="DATE", help="use only what was public on this day (default: today)"
    )
    parser.add_argument(
        "--feeds",
        metavar="LIST|none",
        help="any of sec, gdelt, wikipedia, polymarket, reddit and rss, with commas (default: all that are set up)",
    )
    parser.add_argument(
        "--notes",
        metavar="FILE",
        nargs="+",
        action="extend",
        help="your own documents, added to F2 as sections that can be cited",
    )
    parser.add_argument(
        "--peers",
        metavar="TICKER",
        nargs="+",
        action="extend",
        help="companies to compare it with, in a table in F1",
    )
    parser.add_argument(
        "--cik", metavar="NUMBER", help="its number at the SEC, if the ticker leads elsewhere"
    )


def brief_request(arguments: argparse.Namespace, ticker: str, f1: str = "", f2: str = "") -> "BriefRequest":
    """Each option comes from its flag, else from `TIEOUT_<NAME>`, else its default."""
    from tieout.briefs import BriefRequest
    from tieout.briefs.sources import parse_feeds
    from tieout.settings import setting

    feeds = arguments.feeds or setting("feeds")
    return BriefRequest(
        ticker=ticker,
        as_of=read_day(arguments.as_of or setting("as_of")),
        f1=f1,
        f2=f2,
        feeds=parse_feeds(feeds) if feeds else None,
        notes=tuple(arguments.notes or listed_places(setting("notes") or "")),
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
    from tieout.briefs.supplied import refuse_future

    today = datetime.now().astimezone().date()
    try:
        day = date.fromisoformat(text.strip()) if text else today
    except ValueError:
        raise InputError(f"{str(text)[:40]!r} is not a date.", "Give --as-of as YYYY-MM-DD.") from None
    refuse_future(day, today)
    return day


def listed_places(text: str) -> list[str]:
    """A list like PATH, in which the colon of `s3://` separates nothing."""
    return [place for place in re.split(rf"{os.pathsep}(?!//)", text) if place.strip()]
