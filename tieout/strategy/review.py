"""A draft after the tie-out: its quotes printed from the briefs, its facts judged, and what fails marked."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from tieout.evidence import Claim, Finding, Passage, Score, Sources
from tieout.models import Model
from tieout.record import Record
from tieout.strategy.checking import Checked, Checker, Edit
from tieout.strategy.draft import Draft
from tieout.strategy.payoff import Payoff, compute_payoff
from tieout.strategy.reply_markdown import PASSAGE_ID
from tieout.text.citations import Citation, citations_in, cite
from tieout.text.sentences import sentences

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
    checked: Checked
    passages: tuple[Passage, ...]
    """Its evidence."""
    not_found: tuple[str, ...] = ()
    """What the analyst offered as evidence, and the briefs do not hold."""
    payoff: Payoff | None = None

    @property
    def evidence(self) -> tuple[Quote, ...]:
        quotes = (Quote(source=p.source, words=p.quote, columns=p.columns) for p in self.passages)
        return tuple(dict.fromkeys(quotes))

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.checked.report.findings

    @property
    def unsupported(self) -> tuple[Finding, ...]:
        return self.checked.report.unsupported

    @property
    def errors(self) -> tuple[Finding | Claim, ...]:
        """What the analyst is asked to correct. Where the rules stood in for a reader, their flags are only marked."""
        report = self.checked.report
        return () if report.fallback else (*report.unsupported, *report.flagged_claims)

    @property
    def flaws(self) -> int:
        """How much a person would find wrong with the published move."""
        return len(self.unsupported) + len(self.checked.report.flagged_claims) + self._gaps

    @property
    def faults(self) -> int:
        """How much the analyst would be asked to repair."""
        return len(self.errors) + self._gaps + len(self.not_found) + bool(self.payoff and self.payoff.faulty)

    @property
    def status(self) -> Literal["ok", "needs_review"]:
        return "needs_review" if self.flaws else "ok"

    @property
    def score(self) -> Score:
        return Score.of(self.findings)

    def better_than(self, other: "Review") -> bool:
        """A version that the reader could not read never displaces one in which it found an error."""
        lost_evidence = other.evidence and not self.evidence
        unread = self.checked.report.fallback and other.errors
        return not (lost_evidence or unread) and (self.flaws, self.faults) < (other.flaws, other.faults)

    @property
    def _gaps(self) -> int:
        return (not self.evidence) + (not self.draft.downsides)


def review(
    draft: Draft, sources: Sources, refuted: Sequence[Finding] = (), reader: Model | None = None
) -> Review:
    """`refuted` is what was unsupported in the draft that this one replaces."""
    cited = [passage.id for each in draft.evidence for passage in _look_up(each, sources)]
    return review_of(draft, Checker(sources, reader).check(draft.parts, cited, refuted), sources)


def review_of(draft: Draft, checked: Checked, sources: Sources) -> Review:
    """The review of a draft whose parts have been checked."""
    found = {cited: _look_up(cited, sources) for cited in draft.evidence}
    published = with_true_citations(checked, sources)
    return Review(
        draft=draft,
        marked=draft.with_parts(published.marked).model_copy(update={"evidence": ()}),
        checked=published,
        passages=tuple({passage.id: passage for group in found.values() for passage in group}.values()),
        not_found=tuple(cited for cited, group in found.items() if not group),
        payoff=draft.sizing and compute_payoff(draft.sizing, published),
    )


def check_remark(text: str, checker: Checker, moves: Sequence[Finding] = ()) -> Checked:
    """A sentence that stands outside any move. It may repeat what the `moves` propose."""
    cited = [passage.id for finding in moves if finding.borne_out for passage in finding.passages]
    return with_true_citations(checker.check([text], cited, moves, moves), checker.sources)


def with_true_citations(checked: Checked, sources: Sources) -> Checked:
    """`(F1.3)` means nothing to a person, and becomes `(F1: Revenue)`. One that leads nowhere is dropped."""
    return checked.edited(_citation_edits(checked, sources))


def reason_for(judged: Finding | Claim) -> str:
    """A person has no use for a passage's id, so only its brief is named."""
    return re.sub(r"\b(F\d)\.\d+\b", r"\1", judged.reason)


def _look_up(cited: str, sources: Sources) -> tuple[Passage, ...]:
    if PASSAGE_ID.fullmatch(cited):
        return tuple(filter(None, [sources.get(cited)]))
    # Whole passages are printed, so words that an ellipsis left out come back.
    pieces = [piece.strip() for piece in _ELLIPSIS.split(cited) if piece.strip()]
    groups = [sources.find_quote(piece) or sources.find_quote(piece.rstrip(".,;")) for piece in pieces]
    if len(cited.encode()) < _SHORTEST_QUOTE or not all(groups):
        return ()
    return tuple({passage.id: passage for group in groups for passage in group}.values())


def _citation_edits(checked: Checked, sources: Sources) -> Iterator[Edit]:
    text = checked.text
    for part in checked.spans:
        for start, end in sentences(text, *part):
            for citation in citations_in(text, start, end):
                backed = [each for each in checked.findings_in((start, citation.start)) if each.borne_out]
                if (words := _true_citation(citation, backed, sources)) is not None:
                    before = text[start : citation.start]
                    yield Edit(start + len(before if words else before.rstrip()), citation.end, words)
                start = citation.end


def _true_citation(citation: Citation, backed: Sequence[Finding], sources: Sources) -> str | None:
    """None leaves it as it is. `backed` are the figures that it follows."""
    if not citation.sections and not any(map(PASSAGE_ID.fullmatch, citation.ids)):
        return None
    if not citation.bracketed:
        return citation.as_source
    if not all(any(map(citation.covers, each.passages)) for each in backed if each.passages):
        return cite([passage for each in backed for passage in each.passages])
    if citation.sections:
        return None if any(map(citation.covers, sources.passages)) else ""
    named = list(filter(None, map(sources.get, citation.ids)))
    return cite(named) if named else ""
