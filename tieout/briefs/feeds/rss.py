"""The user's own RSS and Atom feeds."""

import io
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Any
from urllib.parse import quote, urlsplit

from markupsafe import Markup

from tieout.briefs.feeds.base import Feed, FeedResult, Item, Query
from tieout.briefs.sec.outline import sentences_of
from tieout.briefs.web import SourceDownError, SourceError

INTERVAL = 0.5


def fetch(query: Query) -> FeedResult:
    """One address that is down does not cost the others."""
    if not query.sources.rss:
        raise SourceError("No RSS address is set.", "List them in TIEOUT_RSS.")
    with ThreadPoolExecutor(max_workers=16) as pool:
        reads = [pool.submit(_read, address, query) for address in query.sources.rss]
    errors = [error for read in reads if isinstance(error := read.exception(), SourceError)]
    if len(errors) == len(reads):
        raise errors[0]
    items = [item for read in reads if read.exception() not in errors for item in read.result()]
    items.sort(key=lambda item: item.day, reverse=True)
    return FeedResult(items=tuple(items), detail=" ".join(error.problem for error in errors))


def _read(address: str, query: Query) -> list[Item]:
    import feedparser

    host = _host(address)
    name = f"The feed at {host}" if host else "An RSS feed"
    body = query.service(name, host, INTERVAL).fetch(
        address.replace("{ticker}", quote(query.subject.company.ticker))
    )
    # Given bytes or text, feedparser would try them as a file name or an address first.
    parsed = feedparser.parse(io.BytesIO(body))
    if not parsed.get("version"):
        raise SourceDownError(f"{name} is neither RSS nor Atom.")
    items = [item for entry in parsed.entries for item in _item(entry, host) if query.is_recent(item.day)]
    if "{ticker}" in address:
        return items
    return [item for item in items if any(map(query.subject.is_in, (item.title, *item.passages)))]


def _host(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _item(entry: Any, host: str) -> Iterator[Item]:
    """An entry with no date is left out: it might be from after the day asked for."""
    moment = entry.get("published_parsed") or entry.get("updated_parsed")
    title = _text(entry.get("title_detail"))
    if moment and title:
        summary = " ".join(s for s in sentences_of(_text(entry.get("summary_detail")))[:2] if len(s) <= 400)
        url = entry.get("link", "")
        passages = (summary,) if summary and not summary.startswith(title) else ()
        yield Item(day=date(*moment[:3]), title=title, source=_host(url) or host, url=url, passages=passages)


def _text(detail: dict[str, str] | None) -> str:
    if not detail or "html" not in detail["type"]:
        return detail["value"] if detail else ""
    # Without a space, the words on each side of these tags would be run together.
    return Markup(re.sub(r"<(?=(?:p|br|div|li|td)\b)", " <", detail["value"])).striptags()


FEED = Feed(
    title="Your feeds",
    caution="From your RSS feeds. Each is its publisher's claim.",
    fetch=fetch,
    most_items=20,
)
