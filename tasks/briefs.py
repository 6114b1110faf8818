"""The fetching behind the briefs. The library keeps its own cache, so Prefect's is off."""

from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from tieout.briefs import financials
from tieout.briefs.feeds import results
from tieout.briefs.sec import companies, filings, reports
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


find_company = _fetching(companies.find_company)
fetch_peer = _fetching(financials.fetch_peer)
fetch_financials = _fetching(financials.fetch_financials)
list_filings = _fetching(filings.list_filings)
read_report = _fetching(reports.read_report)
read_feed = _fetching(results.read_feed)
