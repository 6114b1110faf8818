"""The fetching behind the briefs. The library keeps its own cache, so Prefect's is off."""

from datetime import date
from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from tieout.briefs import financials
from tieout.briefs.feeds import results
from tieout.briefs.feeds.base import FeedResult, Query
from tieout.briefs.sec import companies, filings, reports
from tieout.briefs.sec.edgar import Edgar
from tieout.briefs.web import SourceDownError


def _may_pass(_task: object, _run: object, state: State[Any]) -> bool:
    return isinstance(state.data, SourceDownError)


# A Retry-After is waited out on top of these delays, by every run on the machine.
_fetching = task(
    cache_policy=NO_CACHE,
    persist_result=False,
    retries=2,
    retry_delay_seconds=[0.5, 2],
    retry_jitter_factor=0.3,
    retry_condition_fn=_may_pass,
)


@_fetching
def find_company(ticker: str, edgar: Edgar, cik: int | None = None) -> companies.Company:
    return companies.find_company(ticker, edgar, cik)


@_fetching
def fetch_peer(ticker: str, as_of: date, edgar: Edgar) -> financials.Peer:
    return financials.fetch_peer(ticker, as_of, edgar)


@_fetching
def fetch_financials(company: companies.Company, as_of: date, edgar: Edgar) -> financials.Financials:
    return financials.fetch_financials(company, as_of, edgar)


@_fetching
def list_filings(cik: int, as_of: date, edgar: Edgar) -> tuple[filings.Filing, ...]:
    return filings.list_filings(cik, as_of, edgar)


@_fetching
def read_report(wanted: list[filings.Filing], edgar: Edgar) -> list[reports.Report]:
    return reports.read_report(wanted, edgar)


@_fetching
def read_feed(name: str, query: Query, fresh: bool) -> FeedResult:
    return results.read_feed(name, query, fresh=fresh)
