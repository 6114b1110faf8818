"""Words that the terminal and the page share."""

from tieout.evidence import Claim, Finding, Passage

MEANINGS = {
    "tied": "a passage states it",
    "derived": "code computed it from stated figures",
    "proposed": "the author's own proposal or assumption",
    "unsupported": "the sources do not bear it out",
}
_JUDGES = {
    "rules": "The rules judged that it is the right one for its sentence, with no model.",
    "reader": "A model, as reader, judged that it is the right one for its sentence.",
    "supplied": "Whoever supplied the proof judged that it is the right one for its sentence.",
}
_NAMES = {"rules": "the rules", "reader": "a model, as reader", "supplied": "the supplied proofs"}


def label(judged: Finding | Claim) -> str:
    """Its verdict, with an assumption told from a proposal."""
    is_assumed = isinstance(judged, Finding) and judged.proof and judged.proof.basis == "assumed"
    return "assumed" if is_assumed and judged.verdict == "proposed" else judged.verdict


def judge(judged: Finding | Claim) -> str:
    """What code checked, and whose judgement the rest is."""
    if isinstance(judged, Claim):
        return "" if judged.verdict == "unchecked" else "A model, as reader, judged these words."
    if judged.kind == "quote":
        return "Code looked these words up."
    if judged.borne_out:
        checked = (
            "found the number" if judged.verdict == "tied" else "found the inputs and did the arithmetic"
        )
        return f"Code {checked}. {_JUDGES[judged.checked_by]}"
    if judged.verdict == "proposed":
        return f"That it is the author's own rests on {_NAMES[judged.checked_by]}. No code can check that."
    return f"Checked by {_NAMES[judged.checked_by]}."


def place(passage: Passage) -> str:
    """Where a passage stands: "report.pdf › Revenue › page 12 [R.40]". A reason calls it by that id."""
    section = passage.section if len(passage.section) <= 80 else f"{passage.section[:79]}…"
    steps = [passage.source, section, f"page {passage.page}" if passage.page else ""]
    return f"{' › '.join(filter(None, steps))} [{passage.id}]"
