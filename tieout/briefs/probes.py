"""Trying each source once, for `tieout doctor`."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tieout.briefs.feeds.base import Query, today
from tieout.briefs.feeds.results import read_feed
from tieout.briefs.feeds.subject import Subject
from tieout.briefs.sec.companies import Company, listed
from tieout.briefs.sec.edgar import Edgar
from tieout.briefs.sources import Sources
from tieout.briefs.web import Deadline
from tieout.errors import TieoutError
from tieout.record import Record
from tieout.store import Folder, Store

_SAMPLE = Company(ticker="AAPL", name="Apple Inc.")


class Probe(Record):
    """How one source answered."""

    name: str
    ok: bool
    detail: str
    fix: str = ""


def probe_sources(feeds: tuple[str, ...] | None = None) -> list[Probe]:
    """The SEC, which F1 needs, and each feed in use."""
    sources = Sources.from_settings()
    names = dict.fromkeys(("sec", *sources.chosen(feeds)))
    with tempfile.TemporaryDirectory() as empty, ThreadPoolExecutor(len(names)) as pool:
        return list(pool.map(lambda name: _probe(name, sources, Folder(Path(empty))), names))


def _probe(name: str, sources: Sources, cache: Store) -> Probe:
    deadline = Deadline(sources.feed_timeout)
    try:
        if name == "sec":
            edgar = Edgar(sources, cache, deadline)
            return Probe(name=name, ok=True, detail=f"{edgar.name} lists {len(listed(edgar)):,} tickers.")
        trouble = read_feed(name, Query(Subject.of(_SAMPLE), today(), sources, cache, deadline)).detail
    except TieoutError as error:
        return Probe(name=name, ok=False, detail=error.problem, fix=error.fix or _fix(name))
    return Probe(
        name=name, ok=not trouble, detail=trouble or "It answers.", fix=_fix(name) if trouble else ""
    )


def _fix(name: str) -> str:
    if name == "sec":
        return "Check TIEOUT_SEC_URL and the network. Briefs passed with --f1 and --f2 need neither."
    return f"Try again later, or leave {name} out of TIEOUT_FEEDS. A run goes on without it."
