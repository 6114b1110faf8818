"""A document of several parts, checked as one text by the reader or by the rules."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

from tieout.evidence import Claim, Finding, Report, Sources, mark_unverified
from tieout.evidence.reader.read import read_text
from tieout.models import Model
from tieout.record import Record
from tieout.text.citations import MARK, citations_in
from tieout.text.sentences import Span

BREAK = "\n\n"
# Tokens of the sources in a first reading. The reader searches further before it calls anything unsupported.
_OPENING, _FOUND = 8_000, 4_000


class Edit(NamedTuple):
    start: int
    end: int
    words: str


class Checked(Record):
    parts: tuple[str, ...]
    """Without marks."""
    report: Report = Report()
    """Its offsets count in `text`."""

    @classmethod
    def restored(
        cls,
        marked: Iterable[str],
        findings: Iterable[Finding],
        claims: Sequence[Claim] = (),
        fallback: str = "",
    ) -> Self:
        """From the marked parts, and `findings` as that property gives them."""
        parts, placed = tuple(part.replace(MARK, "") for part in marked), []
        at, taken = 0, set[tuple[int, str]]()
        spans = _spans(parts)
        for finding in findings:
            place = finding.start, finding.kind
            while at < len(parts) and (
                parts[at][finding.start : finding.end] != finding.text
                or place in taken
                or any(start > finding.start for start, _ in taken)
            ):
                at, taken = at + 1, set()
            if at < len(parts):
                taken.add(place)
                placed.append(_shifted(finding, spans[at][0]))
        return cls(
            parts=parts, report=Report(findings=tuple(placed), claims=tuple(claims), fallback=fallback)
        )

    @property
    def text(self) -> str:
        return BREAK.join(self.parts)

    @property
    def spans(self) -> list[Span]:
        return _spans(self.parts)

    @property
    def marked(self) -> tuple[str, ...]:
        """The parts, with ` [unverified]` after what is unsupported or contradicted."""
        return tuple(mark_unverified(self.text, self.report, span) for span in self.spans)

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Each with its offsets in its own part, as runs store them. A proof's still count in `text`."""
        return tuple(_shifted(each, -span[0]) for span in self.spans for each in self.findings_in(span))

    def findings_in(self, span: Span) -> list[Finding]:
        return [each for each in self.report.findings if span[0] <= each.start and each.end <= span[1]]

    def edited(self, edits: Iterable[Edit]) -> "Checked":
        """With other words in some places, such as citations, and every offset moved to match."""
        ordered, text = sorted(edits), self.text

        def move(offset: int) -> int:
            before = (each for each in ordered if each.end <= offset and each.start < offset)
            return offset + sum(len(each.words) - (each.end - each.start) for each in before)

        for start, end, words in reversed(ordered):
            text = text[:start] + words + text[end:]
        # What is put in at the very end of a part belongs to it.
        parts = tuple(text[move(start) : move(end + 1) - 1] for start, end in self.spans)
        return Checked(parts=parts, report=moved(self.report, move, text))


@dataclass(frozen=True)
class Checker:
    sources: Sources
    reader: Model | None = None

    def check(
        self,
        parts: Iterable[str],
        cited: Collection[str] = (),
        refuted: Sequence[Finding] = (),
        proposed: Sequence[Finding] = (),
    ) -> Checked:
        """`cited`, `refuted` and `proposed` are as for `Sources.check`."""
        plain = Checked(parts=tuple(part.replace(MARK, "") for part in parts))

        def rules(text: str) -> Report:
            findings: list[Finding] = []
            for part, (start, _) in zip(plain.parts, plain.spans, strict=True):
                own = [*cited, *_ids_in(part)]
                report = self.sources.check(part, own, refuted=refuted, proposed=(*proposed, *findings))
                findings += moved(report, start.__add__, text).findings
            return Report(findings=tuple(findings))

        if not self.reader:
            return Checked(parts=plain.parts, report=rules(plain.text))
        shown = {*cited, *_ids_in(plain.text)}
        report = read_text(
            plain.text, self.sources, self.reader, rules, room=_FOUND, opening=_OPENING, cited=shown
        )
        return Checked(parts=plain.parts, report=report)


def moved(report: Report, move: Callable[[int], int], text: str) -> Report:
    """The report with each offset where `move` puts it in `text`."""

    def place(each: Finding | Claim) -> dict[str, object]:
        start, end = move(each.start), move(each.end)
        return {"start": start, "end": end, "text": text[start:end]}

    def proof(finding: Finding) -> object:
        if not (old := finding.proof):
            return None
        inputs = {
            name: each if each.start is None else each.model_copy(update={"start": move(each.start)})
            for name, each in old.inputs.items()
        }
        return old.model_copy(update={"start": move(old.start), "inputs": inputs})

    return Report(
        findings=tuple(
            each.model_copy(update=place(each) | {"proof": proof(each)}) for each in report.findings
        ),
        claims=tuple(each.model_copy(update=place(each)) for each in report.claims),
        fallback=report.fallback,
    )


def _spans(parts: Sequence[str]) -> list[Span]:
    starts = accumulate((len(part) + len(BREAK) for part in parts), initial=0)
    return [(start, start + len(part)) for start, part in zip(starts, parts, strict=False)]


def _shifted(finding: Finding, by: int) -> Finding:
    return finding.model_copy(update={"start": finding.start + by, "end": finding.end + by})


def _ids_in(text: str) -> list[str]:
    return [id for citation in citations_in(text) for id in citation.ids]
