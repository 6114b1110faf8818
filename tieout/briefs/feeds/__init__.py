"""The feeds of the trend brief, one file each. To add one, list it here and in `sources.FEED_NAMES`.

May import `tieout.briefs.sec` and the modules at the top of `tieout.briefs`.
"""

from tieout.briefs.feeds import gdelt, polymarket, reddit, rss, sec, wikipedia
from tieout.briefs.feeds.base import Feed

FEEDS: dict[str, Feed] = {
    "sec": sec.FEED,
    "gdelt": gdelt.FEED,
    "wikipedia": wikipedia.FEED,
    "polymarket": polymarket.FEED,
    "reddit": reddit.FEED,
    "rss": rss.FEED,
}
