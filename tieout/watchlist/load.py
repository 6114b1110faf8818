"""From a file, or from symbols that were typed, to a list in which each ticker stands once."""

from collections.abc import Iterable
from pathlib import Path

from tieout.documents.files import as_text, read_bytes
from tieout.documents.formats import Format, identify
from tieout.errors import InputError
from tieout.watchlist import plain, structured, workbook
from tieout.watchlist.entries import Entry, Mention, Rejected, Watchlist
from tieout.watchlist.symbols import ticker_of

MOST_BYTES = 5_000_000


def read_watchlist(path: Path) -> Watchlist:
    watchlist = _collect(_mentions(path))
    if not watchlist.entries:
        rejected = (str(each.refusal()) for each in watchlist.rejected)
        fix = next(rejected, "Write one symbol a line, such as AAPL.")
        raise InputError(f"{path} lists no tickers.", fix)
    return watchlist


def gather(symbols: Iterable[str], path: Path | None = None) -> Watchlist:
    """The symbols of a command line, and then those of its file."""
    listed = read_watchlist(path) if path else Watchlist(entries=())
    typed = _collect(Mention(symbol) for word in symbols for symbol in word.strip(",").split(","))
    entries = {entry.ticker: entry for entry in (*typed.entries, *listed.entries)}
    return Watchlist(entries=tuple(entries.values()), rejected=typed.rejected + listed.rejected)


def _mentions(path: Path) -> Iterable[Mention]:
    data = read_bytes(path, MOST_BYTES)
    if len(data) > MOST_BYTES:
        raise InputError(
            f"{path} is over 5 MB, the limit for a watchlist.", "Keep only its column of symbols."
        )
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf")) and identify(data, str(path)) is Format.XLSX:
        return workbook.mentions(data, path)
    text = as_text(data, str(path)).replace("\xa0", " ")
    return structured.mentions(text, path) if structured.claims(text, path) else plain.mentions(text, path)


def _collect(mentions: Iterable[Mention]) -> Watchlist:
    fields: dict[str, dict[str, object]] = {}
    for_all: dict[str, object] = {}
    rejected = {}
    for symbol, place, own, shared, is_heading in mentions:
        try:
            if is_heading:
                fix = "Put # before a heading, or write a ticker in capitals."
                raise InputError(f"{symbol[:40]!r} looks like a heading.", fix)
            ticker = ticker_of(symbol)
        except InputError as error:
            rejected[symbol] = Rejected(ticker=symbol[:40], problem=place + error.problem, fix=error.fix)
            continue
        known, for_all = fields.setdefault(ticker, {}), shared.given()
        for name, value in own.given().items():
            if known.setdefault(name, value) != value:
                raise InputError(
                    f"{place}{ticker} is listed twice, with another {name}.", "Keep one of them."
                )
    entries = (
        Entry.model_validate({"ticker": ticker, **for_all, **given}) for ticker, given in fields.items()
    )
    return Watchlist(entries=tuple(entries), rejected=tuple(rejected.values()))
