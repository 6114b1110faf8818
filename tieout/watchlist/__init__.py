"""Watchlists: the tickers to follow, from a text, CSV, Excel or YAML file as people keep them.

May import `tieout.documents` and `tieout.briefs`. Imports no Prefect.
"""

from tieout.watchlist.entries import Entry, Rejected, Timing, Watchlist, validated
from tieout.watchlist.load import gather, read_watchlist

__all__ = ["Entry", "Rejected", "Timing", "Watchlist", "gather", "read_watchlist", "validated"]
