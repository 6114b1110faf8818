"""The tie-out: sources split into passages, and a text's figures and quotes checked against them.

It imports only tieout.record and tieout.errors: no model, network, Prefect or document reader.
"""

from tieout.evidence.passages.passage import Passage
from tieout.evidence.passages.split import split_passages
from tieout.evidence.report import Finding, Report, correct_citations, mark_unverified
from tieout.evidence.sources import Sources, check
from tieout.evidence.text.figures import Figure, figures_in

__all__ = [
    "Figure",
    "Finding",
    "Passage",
    "Report",
    "Sources",
    "check",
    "correct_citations",
    "figures_in",
    "mark_unverified",
    "split_passages",
]
