"""The bank's guidelines: read from files and folders, searched, and the frameworks that they name.

May import the desk's papers, and models, evidence, documents and the store.
"""

from tieout.credit.search.files import read_guidelines
from tieout.credit.search.governance import Governance, find_governance
from tieout.credit.search.rulebook import Hit, Rulebook

__all__ = ["Governance", "Hit", "Rulebook", "find_governance", "read_guidelines"]
