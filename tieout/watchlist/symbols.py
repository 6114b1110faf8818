"""A symbol as a terminal, a broker or Excel leaves it."""

import re

from tieout.errors import InputError
from tieout.text.months import MONTH
from tieout.ticker import normal_ticker

# Only US listings: elsewhere the same letters are another company. Excel's Stocks type gives the name first.
_DECORATED = re.compile(
    r"(?:NASDAQ|NYSE|NYSEARCA|AMEX|BATS|CBOE): ?(.+)|(\S+) US(?: Equity)?|.*\((?:XNAS|XNYS|ARCX|XASE):(\S+)\)"
    r"|(\d+)\.0",
    re.IGNORECASE,
)
_CONVERTED = re.compile(
    rf"\d\d?[-. ]{MONTH}(?:-\d\d)?|{MONTH}-\d\d|\d+[-./]\d+[-./]\d+.*|[\d.,]+E\+\d+", re.I
)


def ticker_of(symbol: str) -> str:
    if _CONVERTED.fullmatch(symbol):
        raise InputError(
            f"{symbol[:40]!r} looks like a ticker that a spreadsheet took for a date or a number.",
            "Format the column as text, and type it again.",
        )
    if re.fullmatch(r"[1-9]\d{0,2}(\.0)?", symbol):
        raise InputError(
            f"{symbol!r} is a number, or a ticker that has lost its leading zeros.",
            "Write it in full, as in 0700.HK, in a column formatted as text.",
        )
    if has_exchange_code(symbol) and not is_decorated(symbol):
        raise InputError(
            f"{symbol[:40]!r} may be one company with its exchange's code, or two.",
            "Write one as in MC.PA, or put a comma between two.",
        )
    decorated = _DECORATED.fullmatch(symbol)
    return normal_ticker(next(filter(None, decorated.groups())) if decorated else symbol)


def has_exchange_code(symbol: str) -> bool:
    """As a terminal writes MC FP for LVMH in Paris."""
    return bool(re.fullmatch(r"\S+ [A-Z]{2}( Equity)?", symbol, re.IGNORECASE))


def is_decorated(symbol: str) -> bool:
    return bool(_DECORATED.fullmatch(symbol))
