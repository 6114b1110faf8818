"""What a feed is asked, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator

from tieout.briefs.feeds.subject import Subject
from tieout.briefs.rate_limit import RateLimit
from tieout.briefs.records import FeedState
from tieout.briefs.sources import Sources
from tieout.briefs.web import Deadline, Service
from tieout.markdown import printable
from tieout.record import Record
from tieout.store import Store

NEWS_DAYS = 14

# A service that shortens a headline may leave half of an emoji, which cannot be stored.
_Line = Annotated[str, AfterValidator(printable)]


class Item(Record):
    """All of its text is a stranger's, and none of it is Markdown."""

    day: date
    title: _Line
    source: _Line
    url: _Line
    passages: tuple[_Line, ...] = ()
    is_record: bool = False
    """A filing or a market, which is no repeat of another however alike their titles or links."""


class FeedResult(Record):
    items: tuple[Item, ...] = ()
    """The best first."""
    status: FeedState = "ok"
    detail: str = ""
    """Why it has no items, or what could not be fetched when the rest could."""
    fix: str = ""


@dataclass(frozen=True)
class Query:
    subject: Subject
    as_of: date
    sources: Sources
    cache: Store
    deadline: Deadline

    @property
    def since(self) -> date:
        return self.as_of - timedelta(days=NEWS_DAYS)

    def is_recent(self, day: date) -> bool:
        return self.since <= day <= self.as_of

    def service(self, name: str, site: str, interval: float, **headers: str) -> Service:
        return Service(name, RateLimit(f"{name} {site}", interval), self.deadline, headers)


@dataclass(frozen=True)
class Feed:
    title: str
    caution: str
    """What a reader should know before citing it."""
    fetch: Callable[[Query], FeedResult]
    """Raises a `SourceError`."""
    most_items: int
    days_back: int | None = None
    """How long ago a day may be for the feed to know of it."""
    kept_for: float = 3600
    """Seconds in which a rerun gets the same items, and so the same brief."""
    stands_in: bool = False
    """Whether the items of its last good reading are still worth having when it is down."""


def today() -> date:
    return datetime.now().astimezone().date()


def objects(value: object) -> list[dict[str, Any]]:
    """The objects of a JSON list. Services leave an empty list out, or send null."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
