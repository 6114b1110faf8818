"""The company's own recent events and earnings releases."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from tieout.briefs.feeds.base import Feed, FeedResult, Item, Query
from tieout.briefs.memo import remembered_as
from tieout.briefs.sec.edgar import Edgar, MissingError
from tieout.briefs.sec.events import account, headline
from tieout.briefs.sec.filings import EVENT_FORMS, Filing, list_filings
from tieout.briefs.web import SourceError

_MOST_ITEMS = 8
_A_QUARTER = timedelta(days=100)
_TOO_OLD = timedelta(days=365)


def fetch(query: Query) -> FeedResult:
    edgar = Edgar(query.sources, query.cache, query.deadline)
    if (cik := query.subject.company.cik) is None:
        raise SourceError("The SEC does not know this company.")
    try:
        filings = list_filings(cik, query.as_of, edgar)
    except MissingError:
        raise SourceError(f"{edgar.name} has no list of this company's filings.") from None
    events = [f for f in filings if f.form in EVENT_FORMS and query.as_of - f.filed <= _TOO_OLD]
    with ThreadPoolExecutor(max_workers=4) as pool:
        read = list(pool.map(lambda filing: _read(filing, edgar), _latest(events)))
    trouble = next((trouble for _, trouble in read if trouble), "")
    return FeedResult(items=tuple(item for item, _ in read), detail=trouble)


def _latest(events: list[Filing]) -> list[Filing]:
    """Counted back from the newest, not from today, so that only a new filing changes the brief."""
    recent = [event for event in events if events[0].filed - event.filed <= _A_QUARTER]
    results = [event for event in events if "2.02" in event.items][:1]
    return (results + [event for event in recent if event not in results])[:_MOST_ITEMS]


def _read(filing: Filing, edgar: Edgar) -> tuple[Item, str]:
    item = Item(day=filing.filed, title=headline(filing), source=filing.form, url=filing.url, is_record=True)
    key = (edgar.mirror, filing.path)
    try:
        said = remembered_as(list[str], edgar.cache, "events", key, lambda: account(filing, edgar))
    except SourceError as error:
        return item, error.problem
    return item.model_copy(update={"passages": tuple(said)}), ""


FEED = Feed(
    title="Company filings",
    caution="Events and earnings releases that the company filed with the SEC.",
    fetch=fetch,
    most_items=_MOST_ITEMS,
    kept_for=0,
)
