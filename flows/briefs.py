"""Gathering a company's two briefs: those supplied are read, and the others are built."""

from typing import TYPE_CHECKING, TypeVar

from prefect import flow
from prefect.futures import PrefectFuture

from tieout.briefs import BriefRequest, Briefs, read_supplied
from tieout.briefs.f1.chart import chart
from tieout.briefs.f1.write import Material, with_peers, write_f1
from tieout.briefs.f2 import with_f2, with_notes
from tieout.briefs.feeds.base import FeedResult, Query
from tieout.briefs.feeds.results import after_failure, unavailable
from tieout.briefs.feeds.subject import Subject
from tieout.briefs.financials import Peer
from tieout.briefs.markup import plain
from tieout.briefs.sec.companies import Company
from tieout.briefs.sec.edgar import Edgar, MissingError, or_pass_files
from tieout.briefs.sec.reports import reports_to_read
from tieout.briefs.sources import Sources
from tieout.briefs.web import Deadline, SourceError
from tieout.errors import InputError
from tieout.flows.history import BRIEFS_FLOW
from tieout.store import Store, writable_store
from tieout.strategy.archive import Day
from tieout.tasks import briefs as tasks
from tieout.tasks.artifacts import publish_briefs

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

    from tieout.blocks import FeedsBlock

T = TypeVar("T")

# With F1 supplied, the SEC is asked only for a name, and the feeds wait for it.
_SECONDS_FOR_A_NAME = 10


@flow(name=BRIEFS_FLOW, flow_run_name="{request.ticker} {request.as_of}", persist_result=False)
def build_briefs(request: BriefRequest, out: str, cache: str, fresh: bool = False) -> tuple[Briefs, str]:
    """Build, publish and save a company's briefs. Returns them, and the address of their folder."""
    store = writable_store(out)
    briefs = gather_briefs(request, cache=writable_store(cache), fresh=fresh)
    folder = Day(store, briefs.ticker, briefs.as_of).add_briefs(briefs.files())
    publish_briefs(briefs)
    return briefs, store.url(folder)


def gather_briefs(
    request: BriefRequest,
    *,
    cache: Store,
    feeds: "FeedsBlock | None" = None,
    s3: "S3Client | None" = None,
    fresh: bool = False,
) -> Briefs:
    """Call it inside a flow. `fresh` asks the feeds again, though they were read within the hour."""
    supplied = read_supplied(request, s3)
    if supplied.f1 and supplied.f2 and not request.peers:
        f2_text = with_notes(supplied.f2, supplied.notes)
        return Briefs(
            ticker=request.ticker, as_of=request.as_of, f1=supplied.f1, f2=f2_text, warnings=supplied.warnings
        )

    sources = feeds.sources() if feeds else Sources.from_settings()
    names = () if supplied.f2 else sources.chosen(request.feeds)
    edgar = Edgar(sources, cache)
    company = Company(ticker=request.ticker)
    unknown: dict[str, FeedResult] = {}
    if not supplied.f1:
        with or_pass_files():
            company = tasks.find_company(request.ticker, edgar, request.cik)
    elif names:
        company, unknown = _look_up(request, sources, cache)

    subject = Subject.of(company, supplied.f1)
    queries = {
        name: Query(subject, request.as_of, sources, cache, Deadline(sources.feed_timeout))
        for name in names
        if name not in unknown
    }
    pending = {
        name: tasks.read_feed.with_options(task_run_name=f"read {name}").submit(name, query, fresh=fresh)
        for name, query in queries.items()
    }
    briefs = _supplied_f1(supplied.f1, request, edgar) if supplied.f1 else _build_f1(company, request, edgar)
    warnings = supplied.warnings + briefs.warnings
    briefs = briefs.model_copy(update={"company": company.name, "cik": company.cik, "warnings": warnings})
    if supplied.f2:
        return briefs.model_copy(update={"f2": with_notes(supplied.f2, supplied.notes)})
    results = {name: unknown.get(name) or _feed_result(name, queries[name], pending[name]) for name in names}
    return with_f2(briefs, results, supplied.notes)


def _build_f1(company: Company, request: BriefRequest, edgar: Edgar) -> Briefs:
    """The figures are a must. Without a report's text the brief goes on, and says what it lacks."""
    troubles: list[str] = []
    with or_pass_files():
        financials = tasks.fetch_financials(company, request.as_of, edgar)
    listings = [tasks.list_filings.submit(cik, request.as_of, edgar) for cik in financials.ciks]
    filings = [filing for listing in listings for filing in _or_else(listing, (), troubles)]
    filings.sort(key=lambda filing: filing.filed, reverse=True)
    pending = [tasks.read_report.submit(wanted, edgar) for wanted in reports_to_read(filings)]
    png = chart(company.ticker, financials, edgar.cache)
    reports = [report for future in pending for report in _or_else(future, [], troubles)]
    material = Material(company, financials, filings, reports, *_peers(request, edgar))
    briefs = write_f1(material, request.as_of, edgar.cache, request.room)
    return briefs.model_copy(update={"chart": png, "warnings": (*briefs.warnings, *dict.fromkeys(troubles))})


def _supplied_f1(text: str, request: BriefRequest, edgar: Edgar) -> Briefs:
    peers, troubles = _peers(request, edgar)
    f1, warnings = with_peers(text, peers), tuple(f"F1: {trouble}" for trouble in troubles)
    return Briefs(ticker=request.ticker, as_of=request.as_of, f1=f1, f2="", warnings=warnings)


def _peers(request: BriefRequest, edgar: Edgar) -> tuple[list[Peer], list[str]]:
    """The peers, and why any is missing. One at a time, since a company's facts take tens of megabytes."""
    peers, troubles = [], []
    for ticker in request.peers:
        try:
            if ticker != request.ticker:
                peers.append(tasks.fetch_peer(ticker, request.as_of, edgar))
        except (InputError, SourceError) as error:
            troubles.append(f"The peer {ticker} is left out. {plain(error.problem)}")
    return peers, troubles


def _look_up(request: BriefRequest, sources: Sources, cache: Store) -> tuple[Company, dict[str, FeedResult]]:
    """The company, or else its bare ticker and the reason why the sec feed cannot be read."""
    deadline = Deadline(min(_SECONDS_FOR_A_NAME, sources.feed_timeout))
    try:
        return tasks.find_company(request.ticker, Edgar(sources, cache, deadline), request.cik), {}
    except (InputError, SourceError) as error:
        return Company(ticker=request.ticker), {"sec": unavailable(error)}


def _feed_result(name: str, query: Query, future: PrefectFuture[FeedResult]) -> FeedResult:
    try:
        return future.result()
    except SourceError as error:
        return after_failure(name, query, error)


def _or_else(future: PrefectFuture[T], default: T, troubles: list[str]) -> T:
    try:
        return future.result()
    except MissingError:
        return default
    except SourceError as error:
        troubles.append(f"F1: {error}")
        return default
