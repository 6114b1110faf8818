"""Reading one feed, whatever becomes of it."""

from datetime import date, timedelta

from tieout.briefs.feeds import FEEDS
from tieout.briefs.feeds.base import FeedResult, Query, today
from tieout.briefs.memo import recalled, remembered_as
from tieout.briefs.sec.edgar import PASS_FILES
from tieout.briefs.web import MISSHAPEN, SourceError
from tieout.errors import TieoutError

_DAYS_TO_STAND_IN = 7


def read_feed(name: str, query: Query, *, fresh: bool = False) -> FeedResult:
    """Raises a `SourceError`, for the caller to retry or to pass to `after_failure`."""
    feed = FEEDS[name]
    if feed.days_back is not None and (today() - query.as_of).days > feed.days_back:
        return FeedResult(status="skipped", detail="It cannot look back to that day.")
    key, age = _key(query, query.as_of), 0 if fresh else feed.kept_for
    try:
        return remembered_as(FeedResult, query.cache, f"feeds/{name}", key, lambda: feed.fetch(query), age)
    except MISSHAPEN as error:
        # A service may change its replies any day, and no run should end over it.
        raise SourceError("It answered in a shape that tieout does not know.") from error


def after_failure(name: str, query: Query, error: TieoutError) -> FeedResult:
    """The news of the last good reading, if there was one this week. Else the feed is unavailable."""
    for back in range(_DAYS_TO_STAND_IN + 1 if FEEDS[name].stands_in else 0):
        day = query.as_of - timedelta(back)
        if kept := recalled(query.cache, f"feeds/{name}", _key(query, day)):
            items = (item for item in FeedResult.model_validate_json(kept).items if query.is_recent(item.day))
            return FeedResult(
                items=tuple(items), detail=f"{error.problem} Its items are those read for {day}."
            )
    return unavailable(error)


def unavailable(error: TieoutError) -> FeedResult:
    # F2 is built though the SEC is of no use, so the way around the SEC is no fix here.
    fix = error.fix.replace(f", or {PASS_FILES}", "")
    return FeedResult(status="unavailable", detail=error.problem, fix="" if PASS_FILES in fix else fix)


def _key(query: Query, day: date) -> object:
    return query.subject, day, query.sources.model_dump(exclude={"feeds", "feed_timeout"})
