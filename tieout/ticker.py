"""Ticker symbols, in the one spelling that names folders and artifacts."""

import re
import unicodedata

from tieout.errors import InputError

_SYMBOL = re.compile(r"[A-Z0-9][A-Z0-9&]{0,11}(?:[.-][A-Z0-9]{1,6}){0,2}")
_SHARE_CLASS = re.compile(r"([A-Z]{1,5})[-/ ]([A-Z])")
# Word makes a dash of the hyphen.
_DASHES = str.maketrans("‐‑–—", "----")


def normal_ticker(text: str) -> str:
    """`brk/b`, `BRK-B` and `$BRK.B` all give `BRK.B`."""
    symbol = unicodedata.normalize("NFKC", text).translate(_DASHES).strip().removeprefix("$").upper()
    if share_class := _SHARE_CLASS.fullmatch(symbol):
        symbol = ".".join(share_class.groups())
    if not _SYMBOL.fullmatch(symbol):
        raise InputError(f"{text[:40]!r} is not a ticker.", "Use a symbol such as AAPL, BRK.B or 0700.HK.")
    return symbol
