"""The digest: how each ticker of a watchlist stands on one day, and which of them deserve a reader's time.

May import the rest of the strategy desk. What a scheduler knows of the runs is handed to it.
"""

from tieout.strategy.digest.gather import SchedulerStatus, gather_digest
from tieout.strategy.digest.page import as_markdown, as_message, as_text, save_digest
from tieout.strategy.digest.records import Digest, Standing
from tieout.strategy.digest.timing import time_after

__all__ = [
    "Digest",
    "SchedulerStatus",
    "Standing",
    "as_markdown",
    "as_message",
    "as_text",
    "gather_digest",
    "save_digest",
    "time_after",
]
