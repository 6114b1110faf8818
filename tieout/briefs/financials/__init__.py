"""From the SEC's company facts to fiscal years and quarters, as they were known on a day.

May import `tieout.briefs.sec` and the modules at the top of `tieout.briefs`.
"""

from tieout.briefs.financials.statements import Financials, Peer, fetch_financials, fetch_peer

__all__ = ["Financials", "Peer", "fetch_financials", "fetch_peer"]
