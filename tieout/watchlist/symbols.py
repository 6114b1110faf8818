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
    decorated = _DECORATED.fullmatch(symbol)
    return normal_ticker(next(filter(None, decorated.groups())) if decorated else symbol)


def is_decorated(symbol: str) -> bool:
    return bool(_DECORATED.fullmatch(symbol))
