"""What a check found, and the text with that written into it."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, Self

from pydantic import computed_field

from tieout.evidence.proofs.records import Proof
from tieout.record import Record
from tieout.text.citations import MARK
from tieout.text.passages.passage import Passage
from tieout.text.sentences import Span

Kind = Literal["figure", "quote"]
Verdict = Literal["tied", "derived", "proposed", "unsupported"]
ClaimVerdict = Literal["supported", "contradicted", "unsupported", "opinion", "unchecked"]
CheckedBy = Literal["rules", "reader", "supplied"]


class Finding(Record):
    kind: Kind
    text: str
    start: int
    end: int
    verdict: Verdict
    reason: str
    passages: tuple[Passage, ...] = ()
    """Those that bear it out; if it is unsupported, the nearest."""
    proof: Proof | None = None
    """As it was given, whether or not it held."""
    checked_by: CheckedBy = "rules"
    """Who judged that this is the right number for its sentence."""

    @property
    def borne_out(self) -> bool:
        return self.verdict in ("tied", "derived")


class Claim(Record):
    """A sentence, with the reader's judgement of its words."""

    text: str
    start: int
    end: int
    verdict: ClaimVerdict
    reason: str
    passages: tuple[Passage, ...] = ()

    @property
    def flagged(self) -> bool:
        return self.verdict in ("contradicted", "unsupported")


class Score(Record):
    """How many figures got each verdict."""

    tied: int = 0
    derived: int = 0
    proposed: int = 0
    unsupported: int = 0

    @classmethod
    def of(cls, findings: Iterable[Finding], kind: Kind = "figure") -> Self:
        return cls.model_validate(Counter(finding.verdict for finding in findings if finding.kind == kind))

    def __add__(self, other: "Score") -> "Score":
        return Score(**{verdict: count + getattr(other, verdict) for verdict, count in self})

    def __str__(self) -> str:
        return _in_words(self, quotes=Score())


class Report(Record):
    findings: tuple[Finding, ...] = ()
    claims: tuple[Claim, ...] = ()
    """Every sentence, if a reader was asked."""
    fallback: str = ""
    """Why the rules checked the text, where a reader was asked for."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.unsupported and not self.flagged_claims

    @property
    def unsupported(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.verdict == "unsupported")

    @property
    def flagged_claims(self) -> tuple[Claim, ...]:
        return tuple(claim for claim in self.claims if claim.flagged)

    @property
    def score(self) -> str:
        """As "14 of 15 figures tie, 1 statement contradicted"."""
        counts = Counter(claim.verdict for claim in self.claims)
        statements = (
            f"{counts[verdict]} statement{'s' * (counts[verdict] > 1)} {verdict}"
            for verdict in ("contradicted", "unsupported", "unchecked")
            if counts[verdict]
        )
        return ", ".join([_in_words(Score.of(self.findings), Score.of(self.findings, "quote")), *statements])


def _in_words(figures: Score, quotes: Score) -> str:
    """A proposed figure has nothing to tie to, so it is counted apart."""
    proposed = f"{figures.proposed} proposed" if figures.proposed else ""
    parts = (_tally(figures, "figure") or "no figures to tie", _tally(quotes, "quote"), proposed)
    return ", ".join(filter(None, parts))


def _tally(score: Score, kind: Kind) -> str:
    borne_out = score.tied + score.derived
    checked = borne_out + score.unsupported
    return f"{borne_out} of {checked} {kind}{' ties' if checked == 1 else 's tie'}" if checked else ""


def mark_unverified(text: str, report: Report, within: Span | None = None) -> str:
    """The text, or a part of it, with " [unverified]" after each unsupported finding and flagged claim."""
    first, last = within or (0, len(text))
    ends = {finding.end + (finding.kind == "quote") for finding in report.unsupported}
    ends |= {claim.end for claim in report.flagged_claims if not claim.text.endswith(MARK)}
    # After a table row's last bar, Markdown would drop the mark.
    ends = {len(text[: end - 1].rstrip()) if text[end - 1 : end] == "|" else end for end in ends}
    unmarked = [end for end in sorted(ends) if first < end <= last and not text.startswith(MARK, end)]
    return MARK.join(text[start:end] for start, end in pairwise([first, *unmarked, last]))
