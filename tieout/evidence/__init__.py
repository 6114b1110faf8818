"""The tie-out: sources split into passages, and a text's figures and quotes checked against them.

Start at `sources`. Each subpackage imports only those after it: verdicts and quotes, arithmetic, matching, mentions,
passages, text, vocabulary. From outside come only tieout.record and tieout.errors.
"""

from tieout.evidence.passages.passage import Passage
from tieout.evidence.passages.split import split_passages
from tieout.evidence.report import Finding, Report, Score, correct_citations, mark_unverified
from tieout.evidence.sources import Sources, check
from tieout.evidence.text.figures import Figure, figures_in

__all__ = [
    "Figure",
    "Finding",
    "Passage",
    "Report",
    "Score",
    "Sources",
    "check",
    "correct_citations",
    "figures_in",
    "mark_unverified",
    "split_passages",
]
