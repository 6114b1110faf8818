"""Refusing a bad request in a second, before Prefect takes ten to start."""

from contextlib import suppress

from tieout.briefs.records import BriefRequest
from tieout.briefs.sec.companies import find_company, find_peer
from tieout.briefs.sec.edgar import Edgar
from tieout.briefs.sources import Sources
from tieout.briefs.supplied import read_supplied
from tieout.briefs.web import Deadline, SourceError
from tieout.store import Store


def preflight(request: BriefRequest, cache: Store) -> None:
    """Raises `InputError` for a bad file, feed, date, setting or ticker, or for want of an SEC contact."""
    supplied = read_supplied(request)
    if supplied.f1 and not request.peers:
        return
    edgar = Edgar(Sources.from_settings(), cache, Deadline(5))
    # An SEC that is down is left to the flow, which retries.
    with suppress(SourceError):
        if not supplied.f1:
            find_company(request.ticker, edgar, request.cik)
        for peer in request.peers:
            find_peer(peer, edgar)
