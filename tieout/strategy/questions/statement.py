"""What an analyst said, tied out: each figure judged, and each citation put there by code."""

import re
from collections.abc import Iterator, Sequence
from typing import Self

from tieout.bus import Answer
from tieout.evidence import Claim, Finding, Passage, Report, Score, Sources
from tieout.markdown import paragraph
from tieout.record import Record
from tieout.strategy.checking import BREAK, Checked, Checker, Edit
from tieout.strategy.committee.records import DebateOutcome
from tieout.text.citations import citations_in, cite
from tieout.text.sentences import Span, sentences

DECLINED = "The briefs do not"
PROPOSALS = "Proposals"
"""The name of a source that tells the reader what the moves at issue propose. It bears nothing out."""


class Statement(Record):
    paragraphs: tuple[str, ...]
    """With citations by section and ` [unverified]` marks, and not yet escaped."""
    passages: tuple[Passage, ...] = ()
    """Those that it cites."""
    findings: tuple[Finding, ...] = ()
    """Of the paragraphs in turn. An offset counts in its own paragraph, without marks."""
    claims: tuple[Claim, ...] = ()
    fallback: str = ""
    """Why only the rules checked it, where a reader should have."""
    outcome: DebateOutcome | None = None
    """Of an author's answer in a debate."""

    @property
    def text(self) -> str:
        return BREAK.join(self.paragraphs)

    @property
    def checked(self) -> Checked:
        return Checked.restored(self.paragraphs, self.findings, self.claims, self.fallback)

    @property
    def declined(self) -> bool:
        return self.text.startswith((f"{DECLINED} say", f"{DECLINED} mention"))

    @property
    def score(self) -> Score:
        return Score.of(self.findings)

    @property
    def flagged(self) -> list[Finding | Claim]:
        report = Report(findings=self.findings, claims=self.claims)
        return [*report.unsupported, *report.flagged_claims]

    def followed_by(self, *notes: str) -> Self:
        """With paragraphs of code's own at its end."""
        return self.model_copy(update={"paragraphs": (*self.paragraphs, *notes)})

    def as_answer(self) -> Answer:
        return Answer(
            text=paragraph(self.text),
            sources=tuple(f"{passage.reading} {cite([passage])}" for passage in self.passages),
            data=self.model_dump(mode="json"),
        )


def tie_out(
    text: str, checker: Checker, said_before: Sequence[Finding] = (), rests_on: Sequence[Passage] = ()
) -> Statement:
    """An amount proposed in `said_before` may be repeated, and one that was unsupported there stays so.

    `rests_on` are the passages that the model chose for the whole. Code quotes those that no sentence cites.
    """
    parts = filter(None, map(str.strip, re.split(r"\n\s*\n", text)))
    proposals = [each for each in checker.sources.passages if each.source == PROPOSALS]
    checked = _not_by_proposals(
        checker.check(parts, [each.id for each in (*rests_on, *proposals)], said_before, said_before)
    )
    spans = [span for part in checked.spans for span in sentences(checked.text, *part)]
    backing = {span: list(_backing(checked, span, checker.sources)) for span in spans}
    checked = checked.edited(edit for span in spans for edit in _citing(checked.text, span, backing[span]))
    cited = [passage for passages in backing.values() for passage in passages]
    statement = Statement(
        paragraphs=checked.marked,
        passages=tuple(dict.fromkeys([*cited, *rests_on])),
        findings=checked.findings,
        claims=checked.report.claims,
        fallback=checked.report.fallback,
    )
    quoted = [f"From the briefs: {each.reading} {cite([each])}" for each in rests_on if each not in cited]
    return statement.followed_by(*quoted, *filter(None, [statement.fallback and f"({statement.fallback})"]))


def _not_by_proposals(checked: Checked) -> Checked:
    """What only a move says is its author's own, however exactly it is repeated."""

    def demoted(judged: Finding | Claim) -> dict[str, object]:
        real = tuple(passage for passage in judged.passages if passage.source != PROPOSALS)
        if real == judged.passages or judged.verdict in ("unsupported", "contradicted", "unchecked"):
            return {"passages": real}
        if isinstance(judged, Claim):
            return {"passages": real, "verdict": judged.verdict if real else "opinion"}
        reason = "It comes from a move's own proposal or estimate."
        return {"passages": real, "verdict": "proposed", "reason": reason, "proof": None}

    report = checked.report
    findings = tuple(each.model_copy(update=demoted(each)) for each in report.findings)
    claims = tuple(each.model_copy(update=demoted(each)) for each in report.claims)
    return Checked(
        parts=checked.parts, report=Report(findings=findings, claims=claims, fallback=report.fallback)
    )


def _backing(checked: Checked, span: Span, sources: Sources) -> Iterator[Passage]:
    """Its figures' passages; else the reader's; else, with nothing to check, those that it cites."""
    own = [each for each in checked.findings_in(span) if each.verdict != "proposed"]
    claim = next((each for each in checked.report.claims if each.start <= span[0] < each.end), None)
    if own:
        for finding in own:
            yield from {"tied": finding.passages[:1], "derived": finding.passages}.get(finding.verdict, ())
    elif claim and claim.verdict == "supported":
        yield from claim.passages
    elif not (claim and claim.flagged):
        yield from filter(
            None, (sources.get(id) for each in citations_in(checked.text, *span) for id in each.ids)
        )


def _citing(text: str, span: Span, passages: Sequence[Passage]) -> Iterator[Edit]:
    """Takes a sentence's own citations out, and puts these at its end."""
    start, end = span
    for citation in citations_in(text, start, end):
        words = citation.as_source
        yield Edit(
            citation.start if words else start + len(text[start : citation.start].rstrip()),
            citation.end,
            words,
        )
        start = citation.end
    if passages:
        stop = start + len(text[start:end].rstrip(".!?。"))
        yield Edit(stop, stop, f" {cite(passages)}")
