"""Gathering a company's two briefs: those supplied are read, and the others are built."""

from datetime import date
from typing import TYPE_CHECKING, TypeVar

from prefect import flow
from prefect.futures import PrefectFuture

from tieout.briefs import BriefRequest, Briefs, read_supplied
from tieout.briefs.f1.chart import chart
from tieout.briefs.f1.excerpts import reports_to_read
from tieout.briefs.f1.note import FinancialBrief, write_f1
from tieout.briefs.f2 import TrendBrief, with_notes, write_f2
from tieout.briefs.feeds.base import Query
from tieout.briefs.feeds.reading import Reading, unavailable
from tieout.briefs.feeds.subject import Subject
from tieout.briefs.sec.companies import Company
from tieout.briefs.sec.edgar import Edgar, MissingError, or_pass_files
from tieout.briefs.sources import Sources
from tieout.briefs.web import Deadline, SourceError
from tieout.errors import InputError
from tieout.flows.history import BRIEFS_FLOW
from tieout.flows.record_flow import Threads
from tieout.store import Store
from tieout.strategy.archive import Day
from tieout.tasks import briefs as tasks
from tieout.tasks.artifacts import publish_briefs

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

    from tieout.blocks import FeedsBlock

T = TypeVar("T")

# With F1 supplied, the SEC is asked only for a name, and the feeds wait for it.
_SECONDS_FOR_A_NAME = 10


def run_brief(request: BriefRequest, *, out: Store, cache: Store, fresh: bool = False) -> tuple[Briefs, str]:
    """Build, publish and save the briefs as a flow run. Returns them, and the address of their folder."""

    # Stores hold clients, so they are no flow parameters.
    @flow(name=BRIEFS_FLOW, flow_run_name="{ticker} {as_of}", task_runner=Threads(), persist_result=False)
    def briefs_flow(ticker: str, as_of: date) -> tuple[Briefs, str]:
        briefs = gather_briefs(request, cache=cache, fresh=fresh)
        folder = Day(out, briefs.ticker, briefs.as_of).add_briefs(briefs.files())
        publish_briefs(briefs)
        return briefs, out.url(folder)

    return briefs_flow(request.ticker, request.as_of)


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
    if supplied.f1 and supplied.f2:
        f2_text = with_notes(supplied.f2, supplied.notes)
        return Briefs(
            ticker=request.ticker, as_of=request.as_of, f1=supplied.f1, f2=f2_text, warnings=supplied.warnings
        )

    sources = feeds.sources() if feeds else Sources.from_settings()
    names = () if supplied.f2 else sources.chosen(request.feeds)
    edgar = Edgar(sources, cache)
    company = Company(ticker=request.ticker)
    unknown: dict[str, Reading] = {}
    if not supplied.f1:
        with or_pass_files():
            company = tasks.find_company(request.ticker, edgar)
    elif names:
        company, unknown = _look_up(request.ticker, sources, cache)

    subject = Subject.of(company, supplied.f1)
    pending = {
        name: tasks.read_feed.with_options(task_run_name=f"read {name}").submit(
            name, Query(subject, request.as_of, sources, cache, Deadline(sources.feed_timeout)), fresh
        )
        for name in names
        if name not in unknown
    }
    f1 = FinancialBrief(supplied.f1) if supplied.f1 else _build_f1(company, request.as_of, edgar)
    readings = [unknown.get(name) or _reading(name, pending[name]) for name in names]
    if supplied.f2:
        f2 = TrendBrief(with_notes(supplied.f2, supplied.notes))
    else:
        f2 = write_f2(company, readings, supplied.notes)
    return Briefs(
        ticker=request.ticker,
        company=company.name,
        cik=company.cik,
        as_of=request.as_of,
        f1=f1.text,
        f2=f2.text,
        chart=f1.chart,
        currency=f1.currency,
        periods=f1.periods,
        trailing=f1.trailing,
        feeds=f2.feeds,
        warnings=supplied.warnings + f1.warnings + f2.warnings,
    )


def _build_f1(company: Company, as_of: date, edgar: Edgar) -> FinancialBrief:
    """The figures are a must. Without a report's text the brief goes on, and says what it lacks."""
    assert company.cik
    troubles: list[str] = []
    listing = tasks.list_filings.submit(company.cik, as_of, edgar)
    with or_pass_files():
        financials = tasks.fetch_financials(company, as_of, edgar)
    filings = _or_else(listing, (), troubles)
    reports = [tasks.read_report.submit(report, edgar) for report in reports_to_read(filings)]
    png = chart(company.ticker, financials, edgar.cache)
    excerpts = [excerpt for report in reports for excerpt in _or_else(report, [], troubles)]
    brief = write_f1(company, as_of, financials, filings, excerpts)
    return brief._replace(chart=png, warnings=(*brief.warnings, *dict.fromkeys(troubles)))


def _look_up(ticker: str, sources: Sources, cache: Store) -> tuple[Company, dict[str, Reading]]:
    """The company, or else its bare ticker and the reason why the sec feed cannot be read."""
    deadline = Deadline(min(_SECONDS_FOR_A_NAME, sources.feed_timeout))
    try:
        return tasks.find_company(ticker, Edgar(sources, cache, deadline)), {}
    except (InputError, SourceError) as error:
        return Company(ticker=ticker), {"sec": unavailable("sec", error)}


def _reading(name: str, future: PrefectFuture[Reading]) -> Reading:
    try:
        return future.result()
    except SourceError as error:
        return unavailable(name, error)


def _or_else(future: PrefectFuture[T], default: T, troubles: list[str]) -> T:
    try:
        return future.result()
    except MissingError:
        return default
    except SourceError as error:
        troubles.append(f"F1: {error}")
        return default
