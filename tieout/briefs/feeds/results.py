"""Reading one feed, whatever becomes of it."""

from datetime import date, timedelta

from pydantic import TypeAdapter

from tieout.briefs.feeds import FEEDS
from tieout.briefs.feeds.base import Fetched, Item, Query
from tieout.briefs.memo import recalled, remembered_as
from tieout.briefs.records import FeedStatus
from tieout.briefs.sec.edgar import PASS_FILES
from tieout.briefs.web import MISSHAPEN, SourceError
from tieout.errors import TieoutError
from tieout.record import Record

_DAYS_TO_STAND_IN = 7


class FeedResult(Record):
    status: FeedStatus
    items: tuple[Item, ...] = ()
    fix: str = ""

    @property
    def warning(self) -> str:
        if self.status.status == "skipped" or not self.status.detail:
            return ""
        state = "was read in part" if self.status.status == "ok" else "is unavailable"
        return f"F2: the {self.status.name} feed {state}. {self.status.detail} {self.fix}".strip()


def read_feed(name: str, query: Query, *, fresh: bool = False) -> FeedResult:
    """Raises a `SourceError`, for the caller to retry or to pass to `unavailable`."""
    feed = FEEDS[name]
    if feed.days_back is not None and query.days_ago > feed.days_back:
        return FeedResult(
            status=FeedStatus(name=name, status="skipped", detail="It cannot look back to that day.")
        )
    if feed.kept_for:
        key = _key(query, query.as_of)
        age = 0 if fresh else feed.kept_for
        fetched = remembered_as(
            TypeAdapter(Fetched), query.cache, f"feeds/{name}", key, lambda: _fetch(name, query), age
        )
    else:
        fetched = _fetch(name, query)
    return FeedResult(status=FeedStatus(name=name, status="ok", detail=fetched.trouble), items=fetched.items)


def after_failure(name: str, query: Query, error: TieoutError) -> FeedResult:
    """The news of the last good reading, if there was one this week. Else the feed is unavailable."""
    for back in range(_DAYS_TO_STAND_IN + 1 if FEEDS[name].stands_in else 0):
        day = query.as_of - timedelta(back)
        if kept := recalled(query.cache, f"feeds/{name}", _key(query, day)):
            items = tuple(
                item for item in Fetched.model_validate_json(kept).items if query.is_recent(item.day)
            )
            detail = f"{error.problem} Its items are those read for {day}."
            return FeedResult(status=FeedStatus(name=name, status="ok", detail=detail), items=items)
    return unavailable(name, error)


def unavailable(name: str, error: TieoutError) -> FeedResult:
    # F2 is built though the SEC is of no use, so the way around the SEC is no fix here.
    fix = error.fix.replace(f", or {PASS_FILES}", "")
    status = FeedStatus(name=name, status="unavailable", detail=error.problem)
    return FeedResult(status=status, fix="" if PASS_FILES in fix else fix)


def _key(query: Query, day: date) -> object:
    return query.subject, day, query.sources.model_dump(exclude={"feeds", "feed_timeout"})


def _fetch(name: str, query: Query) -> Fetched:
    try:
        return FEEDS[name].fetch(query)
    except MISSHAPEN as error:
        # A service may change its replies any day, and no run should end over it.
        raise SourceError("It answered in a shape that tieout does not know.") from error
