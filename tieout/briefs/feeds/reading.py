"""Reading one feed, whatever becomes of it."""

from pydantic import TypeAdapter

from tieout.briefs.feeds import FEEDS
from tieout.briefs.feeds.base import Haul, Item, Query
from tieout.briefs.memo import remembered_as
from tieout.briefs.records import FeedStatus
from tieout.briefs.sec.edgar import PASS_FILES
from tieout.briefs.web import MISSHAPEN, SourceError
from tieout.errors import TieoutError
from tieout.record import Record


class Reading(Record):
    status: FeedStatus
    items: tuple[Item, ...] = ()
    fix: str = ""

    @property
    def warning(self) -> str:
        if self.status.status == "skipped" or not self.status.detail:
            return ""
        state = "was read in part" if self.status.status == "ok" else "is unavailable"
        return f"F2: the {self.status.name} feed {state}. {self.status.detail} {self.fix}".strip()


def read_feed(name: str, query: Query, *, fresh: bool = False) -> Reading:
    """Raises a `SourceError`, for the caller to retry or to pass to `unavailable`."""
    feed = FEEDS[name]
    if feed.days_back is not None and query.days_ago > feed.days_back:
        return Reading(
            status=FeedStatus(name=name, status="skipped", detail="It cannot look back to that day.")
        )
    if feed.kept_for:
        key = (query.subject, query.as_of, query.sources.model_dump(exclude={"feeds", "feed_timeout"}))
        age = 0 if fresh else feed.kept_for
        haul = remembered_as(
            TypeAdapter(Haul), query.cache, f"feeds/{name}", key, lambda: _fetch(name, query), age
        )
    else:
        haul = _fetch(name, query)
    return Reading(status=FeedStatus(name=name, status="ok", detail=haul.trouble), items=haul.items)


def unavailable(name: str, error: TieoutError) -> Reading:
    # F2 is built though the SEC is of no use, so the way around the SEC is no fix here.
    fix = error.fix.replace(f", or {PASS_FILES}", "")
    status = FeedStatus(name=name, status="unavailable", detail=error.problem)
    return Reading(status=status, fix="" if PASS_FILES in fix else fix)


def _fetch(name: str, query: Query) -> Haul:
    try:
        return FEEDS[name].fetch(query)
    except MISSHAPEN as error:
        # A service may change its replies any day, and no run should end over it.
        raise SourceError("It answered in a shape that tieout does not know.") from error
