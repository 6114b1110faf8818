"""What a check found, and the text with that written into it."""

from typing import Literal

from pydantic import computed_field

from tieout.evidence.passages.citations import MARK, citations_in, cite
from tieout.evidence.passages.passage import Passage
from tieout.evidence.text.sentences import sentences
from tieout.record import Record

Verdict = Literal["tied", "derived", "proposed", "unsupported"]


class Finding(Record):
    kind: Literal["figure", "quote"]
    text: str
    start: int
    end: int
    verdict: Verdict
    reason: str
    passages: tuple[Passage, ...] = ()
    """Those that bear it out; if it is unsupported, the nearest."""


class Report(Record):
    findings: tuple[Finding, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.unsupported

    @property
    def unsupported(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.verdict == "unsupported")

    @property
    def score(self) -> str:
        """As "14 of 15 figures tie". A proposed figure has nothing to tie to, so it is counted apart."""
        checked = [finding for finding in self.findings if finding.verdict != "proposed"]
        parts = [
            _tally(kind, [each for each in checked if each.kind == kind]) for kind in ("figure", "quote")
        ]
        proposed = len(self.findings) - len(checked)
        counted = [parts[0] or "no figures to tie", parts[1], f"{proposed} proposed" if proposed else ""]
        return ", ".join(filter(None, counted))


def _tally(kind: str, findings: list[Finding]) -> str:
    tied = sum(finding.verdict != "unsupported" for finding in findings)
    return (
        f"{tied} of {len(findings)} {f'{kind} ties' if len(findings) == 1 else f'{kind}s tie'}"
        if findings
        else ""
    )


def mark_unverified(text: str, report: Report) -> str:
    """The text with " [unverified]" directly after each unsupported finding that lacks it."""
    ends = {finding.end + (finding.kind == "quote") for finding in report.unsupported}
    return _edited(text, [(end, end, MARK) for end in sorted(ends) if not text.startswith(MARK, end)])


def correct_citations(text: str, report: Report) -> str:
    """The text with the right citation after each right figure that had a wrong one.

    Offsets move, so check the result again before marking it.
    """
    edits = []
    for start, end in sentences(text):
        for citation in citations_in(text, start, end):
            covered = [each for each in report.findings if start <= each.start and each.end <= citation.start]
            backed = [each for each in covered if each.verdict in ("tied", "derived") and each.passages]
            if text[citation.start] in "([" and not all(
                any(map(citation.covers, each.passages)) for each in backed
            ):
                passages = [passage for finding in backed for passage in finding.passages]
                edits.append((citation.start, citation.end, cite(passages, by_id=not citation.sections)))
            start = citation.end
    return _edited(text, edits)


def _edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    pieces, at = [], 0
    for start, end, words in edits:
        pieces += [text[at:start], words]
        at = end
    return "".join([*pieces, text[at:]])
