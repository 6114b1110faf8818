"""A deal's facts and requirements, and what the user's entries do to them. No model is called here.

May import the desk's papers and prose.
"""

from tieout.credit.deal.entries import entry_for, known_term, with_entries
from tieout.credit.deal.requirements import refill
from tieout.credit.deal.teasers import require_teaser

__all__ = ["entry_for", "known_term", "refill", "require_teaser", "with_entries"]
