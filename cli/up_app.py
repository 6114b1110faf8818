"""The browser app under `tieout up`, where both desks go by the blocks, as scheduled runs do."""

from functools import partial

from tieout.blocks import FeedsBlock, saved_block
from tieout.ui.desks import Desks
from tieout.watchlist import Entry, Watchlist


def deployed_desks(watchlist: Watchlist | None, dashboard: str) -> Desks:
    """The command's model options are the strategy desk's alone."""
    listed = tuple(each.ticker for each in watchlist.entries) if watchlist else ()
    return Desks({"blocks": True}, {"blocks": True}, dashboard, partial(_entry, watchlist), listed)


def _entry(watchlist: Watchlist | None, ticker: str) -> Entry:
    listed = (each for each in (watchlist.entries if watchlist else ()) if each.ticker == ticker)
    entry = next(listed, Entry(ticker=ticker))
    return entry.model_copy(update={"feeds": entry.feeds or saved_block(FeedsBlock).feeds})
