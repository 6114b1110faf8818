"""A draft after the tie-out: its quotes printed from the briefs, its figures judged, and what fails marked."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Literal

from tieout.evidence import Finding, Passage, Score, Sources, correct_citations, mark_unverified
from tieout.record import Record
from tieout.strategy.draft import Draft
from tieout.strategy.reply_markdown import PASSAGE_ID
from tieout.text.citations import Citation, cite, replace_citations

_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?")
# A word or two is found in any brief, and supports nothing.
_SHORTEST_QUOTE = 8


class Quote(Record):
    source: str
    words: str
    columns: str = ""


class Review(Record):
    draft: Draft
    marked: Draft
    """As it is published: citations by section, and ` [unverified]` after what is unsupported."""
    passages: tuple[Passage, ...]
    """Its evidence."""
    not_found: tuple[str, ...]
    """What the analyst offered as evidence, and the briefs do not hold."""
    findings: tuple[Finding, ...]

    @property
    def evidence(self) -> tuple[Quote, ...]:
        quotes = (Quote(source=p.source, words=p.quote, columns=p.columns) for p in self.passages)
        return tuple(dict.fromkeys(quotes))

    @property
    def unsupported(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.verdict == "unsupported")

    @property
    def flaws(self) -> int:
        """What a reader would find wrong with the published move."""
        return len(self.unsupported) + (not self.evidence) + (not self.draft.downsides)

    @property
    def faults(self) -> int:
        """What the analyst would be asked to repair."""
        return self.flaws + len(self.not_found)

    @property
    def status(self) -> Literal["ok", "needs_review"]:
        return "needs_review" if self.flaws else "ok"

    @property
    def score(self) -> Score:
        return Score.of(self.findings)

    def better_than(self, other: "Review") -> bool:
        lost_evidence = other.evidence and not self.evidence
        return not lost_evidence and (self.flaws, self.faults) < (other.flaws, other.faults)


def review(draft: Draft, sources: Sources, refuted: Sequence[Finding] = ()) -> Review:
    """`refuted` is what was unsupported in the draft that this one replaces."""
    found = {cited: _look_up(cited, sources) for cited in draft.evidence}
    passages = list({passage.id: passage for group in found.values() for passage in group}.values())
    findings: list[Finding] = []

    def tie_out(text: str) -> str:
        cited = [*(passage.id for passage in passages), *PASSAGE_ID.findall(text)]
        check = partial(sources.check, cited=cited, refuted=refuted, proposed=tuple(findings))
        text = _cite_by_section(text, sources)
        report = check(text)
        if (corrected := correct_citations(text, report)) != text:
            text, report = corrected, check(corrected)
        findings.extend(report.findings)
        return mark_unverified(text, report)

    marked = draft.reworded(tie_out).model_copy(update={"evidence": ()})
    return Review(
        draft=draft,
        marked=marked,
        passages=tuple(passages),
        not_found=tuple(cited for cited, group in found.items() if not group),
        findings=tuple(findings),
    )


def review_remark(text: str, sources: Sources) -> str:
    """A sentence that stands outside any move, as it is published."""
    return review(Draft(level="low", title="", paragraphs=(text,)), sources).marked.paragraphs[0]


def reason_for(finding: Finding) -> str:
    """A reader has no use for a passage's id, so only its brief is named."""
    return PASSAGE_ID.sub(lambda found: found[0].partition(".")[0], finding.reason)


def _look_up(cited: str, sources: Sources) -> tuple[Passage, ...]:
    if PASSAGE_ID.fullmatch(cited):
        return tuple(filter(None, [sources.get(cited)]))
    # Whole passages are printed, so words that an ellipsis left out come back.
    pieces = [piece.strip() for piece in _ELLIPSIS.split(cited) if piece.strip()]
    groups = [sources.find_quote(piece) or sources.find_quote(piece.rstrip(".,;")) for piece in pieces]
    if len(cited.encode()) < _SHORTEST_QUOTE or not all(groups):
        return ()
    return tuple({passage.id: passage for group in groups for passage in group}.values())


def _cite_by_section(text: str, sources: Sources) -> str:
    """`(F1.3)` means nothing to a reader, and becomes `(F1: Revenue)`. An id that does not exist is dropped."""

    def by_section(citation: Citation) -> str | None:
        if not any(map(PASSAGE_ID.fullmatch, citation.ids)):
            return None
        passages = list(filter(None, map(sources.get, citation.ids)))
        return cite(passages) if passages and citation.bracketed else citation.as_source

    return replace_citations(text, by_section)
