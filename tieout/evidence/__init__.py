"""The tie-out: sources split into passages, and a text's figures and quotes checked against them.

Start at `sources`. Each part imports only those after it: verdicts and quotes, arithmetic, matching, mentions, proofs.
May import tieout.text and tieout.models.
"""

from tieout.evidence.proofs.records import Proof
from tieout.evidence.report import Claim, Finding, Report, Score, mark_unverified
from tieout.evidence.sources import Sources
from tieout.text.figures import Figure, figures_in
from tieout.text.passages.passage import Passage
from tieout.text.passages.split import split_passages

__all__ = [
    "Claim",
    "Figure",
    "Finding",
    "Passage",
    "Proof",
    "Report",
    "Score",
    "Sources",
    "figures_in",
    "mark_unverified",
    "split_passages",
]
