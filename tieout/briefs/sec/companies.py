"""From a ticker to the company that files under it."""

from contextlib import suppress
from typing import Any

from rapidfuzz.distance import OSA

from tieout.briefs.memo import remembered_as
from tieout.briefs.sec.company_facts import facts_of, keep_the_same_books
from tieout.briefs.sec.edgar import PASS_FILES, Edgar, MissingError
from tieout.briefs.web import MISSHAPEN
from tieout.errors import InputError
from tieout.markdown import printable
from tieout.record import Record

TICKERS_PATH = "files/company_tickers.json"
_HALF_A_DAY = 12 * 3600

_Listing = dict[str, tuple[int, str]]


class Company(Record):
    """With no `cik`, a company that the SEC does not know."""

    ticker: str
    name: str = ""
    cik: int | None = None
    former_cik: int | None = None
    """Its number before a reorganisation."""


def find_company(ticker: str, edgar: Edgar, cik: int | None = None) -> Company:
    """By the SEC's list, or by the `cik` that the user names."""
    if not cik:
        return _listed_company(ticker, edgar, f"For a company that does not file with the SEC, {PASS_FILES}.")
    edgar.require_access()
    try:
        named = facts_of(cik, edgar)
    except MissingError:
        raise InputError(f"{edgar.name} has no company facts under CIK {cik}.", "Check the number.") from None
    with suppress(InputError):
        company = _listed_company(ticker, edgar)
        if company.cik == cik:
            return company
        if _succeeds(company, named, edgar):
            return company.model_copy(update={"former_cik": cik})
    return Company(ticker=ticker, name=printable(str(named.get("entityName", ""))), cik=cik)


def find_peer(ticker: str, edgar: Edgar) -> Company:
    return _listed_company(ticker, edgar, "A peer has to file with the SEC.")


def _succeeds(company: Company, former: dict[str, Any], edgar: Edgar) -> bool:
    """A ticker may also have passed to a stranger, whose figures must not be mixed in."""
    assert company.cik
    try:
        return keep_the_same_books(facts_of(company.cik, edgar), former)
    except (MissingError, *MISSHAPEN):
        return False


def _listed_company(ticker: str, edgar: Edgar, fix: str = "") -> Company:
    edgar.require_access()
    symbol = ticker.replace(".", "-")
    listing = remembered_as(
        _Listing, edgar.cache, "tickers", edgar.mirror, lambda: listed(edgar), _HALF_A_DAY
    )
    if symbol not in listing:
        # It may have been listed since the copy was kept.
        listing = listed(edgar)
    if symbol not in listing:
        near = " or ".join(
            f"{each.replace('-', '.')} ({listing[each][1]})" for each in _near(symbol, listing)
        )
        guess = f"Did you mean {near}? " if near else ""
        raise InputError(f"No company files with the SEC under the ticker {ticker}.", guess + fix)
    cik, name = listing[symbol]
    return Company(ticker=ticker, name=name, cik=cik)


def listed(edgar: Edgar) -> _Listing:
    """The SEC's list, which puts large companies first."""
    rows = edgar.json(TICKERS_PATH).values()
    try:
        return {
            row["ticker"].upper().replace(".", "-"): (int(row["cik_str"]), printable(row["title"] or ""))
            for row in rows
        }
    except MISSHAPEN:
        raise edgar.misshapen("its list of tickers") from None


def _near(typed: str, listing: _Listing) -> list[str]:
    """Those whose name was typed, then those one slip away. An exchange's suffix is no slip."""
    if len(typed.partition("-")[2]) > 1:
        return []
    named = [symbol for symbol, (_, name) in listing.items() if name.upper().startswith(typed)]
    slips = [symbol for symbol in listing if OSA.distance(typed, symbol, score_cutoff=1) <= 1]
    return list(dict.fromkeys(named[:1] + slips))[:3]
