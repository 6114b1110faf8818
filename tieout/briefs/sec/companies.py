"""From a ticker to the company that files under it."""

import json

from rapidfuzz.distance import OSA

from tieout.briefs.memo import remembered
from tieout.briefs.sec.edgar import PASS_FILES, Edgar
from tieout.briefs.web import MISSHAPEN, SourceDownError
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


def find_company(ticker: str, edgar: Edgar) -> Company:
    edgar.require_access()
    symbol = ticker.replace(".", "-")
    listing: _Listing = json.loads(
        remembered(
            edgar.cache, "tickers", edgar.mirror, lambda: json.dumps(listed(edgar)).encode(), _HALF_A_DAY
        )
    )
    if symbol not in listing:
        # It may have been listed since the copy was kept.
        listing = listed(edgar)
    if symbol not in listing:
        raise _unknown(ticker, listing)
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
        raise SourceDownError(
            f"{edgar.name} answered with something other than its list of tickers."
        ) from None


def _unknown(ticker: str, listing: _Listing) -> InputError:
    near = [f"{symbol.replace('-', '.')} ({listing[symbol][1]})" for symbol in _near(ticker, listing)]
    guess = f"Did you mean {' or '.join(near)}? " if near else ""
    return InputError(
        f"No company files with the SEC under the ticker {ticker}.",
        f"{guess}For a company that does not file with the SEC, {PASS_FILES}.",
    )


def _near(ticker: str, listing: _Listing) -> list[str]:
    """Those whose name was typed, then those one slip away. An exchange's suffix is no slip."""
    typed = ticker.replace(".", "-")
    if len(typed.partition("-")[2]) > 1:
        return []
    named = [symbol for symbol, (_, name) in listing.items() if name.upper().startswith(typed)]
    slips = [symbol for symbol in listing if OSA.distance(typed, symbol, score_cutoff=1) <= 1]
    return list(dict.fromkeys(named[:1] + slips))[:3]
