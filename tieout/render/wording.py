"""Words that the terminal and the page share."""

from tieout.evidence import Passage

MEANINGS = {
    "tied": "a passage states it",
    "derived": "recomputed from tied figures",
    "proposed": "the size or target of a recommendation",
    "unsupported": "the sources do not bear it out",
}


def place(passage: Passage) -> str:
    """Where a passage stands: "report.pdf › Revenue › page 12 [R.40]". A reason calls it by that id."""
    section = passage.section if len(passage.section) <= 80 else f"{passage.section[:79]}…"
    steps = [passage.source, section, f"page {passage.page}" if passage.page else ""]
    return f"{' › '.join(filter(None, steps))} [{passage.id}]"
