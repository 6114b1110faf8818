"""What an analyst said, tied out: each figure judged, and each citation put there by code."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tieout.bus import Answer
from tieout.evidence import Finding, Passage, Report, Score, Sources, mark_unverified
from tieout.markdown import paragraph
from tieout.record import Record
from tieout.text.citations import MARK, citations_in, cite, replace_citations
from tieout.text.sentences import sentences

DECLINED = "The briefs do not"


class Statement(Record):
    paragraphs: tuple[str, ...]
    """With citations by section and ` [unverified]` marks, and not yet escaped."""
    passages: tuple[Passage, ...] = ()
    """Those that it cites."""
    findings: tuple[Finding, ...] = ()
    """Of the paragraphs in turn. An offset counts in its own paragraph, without marks."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def declined(self) -> bool:
        return self.text.startswith((f"{DECLINED} say", f"{DECLINED} mention"))

    @property
    def score(self) -> Score:
        return Score.of(self.findings)

    def as_answer(self) -> Answer:
        return Answer(
            text=paragraph(self.text),
            sources=tuple(f"{passage.reading} {cite([passage])}" for passage in self.passages),
            data=self.model_dump(mode="json"),
        )


def tie_out(
    text: str, sources: Sources, said_before: Sequence[Finding] = (), rests_on: Sequence[Passage] = ()
) -> Statement:
    """An amount proposed in `said_before` may be repeated, and one that was unsupported there stays so.

    `rests_on` are the passages that the model chose for the whole. Code quotes those that no sentence cites.
    """
    paragraphs: list[str] = []
    passages: list[Passage] = []
    findings: list[Finding] = []
    for words in filter(None, map(str.strip, re.split(r"\n\s*\n", text.replace(MARK, "")))):
        ids = [*(each.id for each in rests_on), *(id for each in citations_in(words) for id in each.ids)]
        check = partial(sources.check, cited=ids, refuted=said_before, proposed=(*said_before, *findings))
        words, cited = _with_true_citations(words, sources, check)
        report = check(words)
        paragraphs.append(mark_unverified(words, report))
        passages += cited
        findings += report.findings
    paragraphs += [
        f"From the briefs: {each.reading} {cite([each])}" for each in rests_on if each not in passages
    ]
    distinct = dict.fromkeys([*passages, *rests_on])
    return Statement(paragraphs=tuple(paragraphs), passages=tuple(distinct), findings=tuple(findings))


def _with_true_citations(
    text: str, sources: Sources, check: Callable[[str], Report]
) -> tuple[str, list[Passage]]:
    findings = check(text).findings
    cited: list[Passage] = []
    for start, end in reversed(list(sentences(text))):
        own = [each for each in findings if start <= each.start < end and each.verdict != "proposed"]
        backing = list(_borne_out(own) if own else _named(text[start:end], sources))
        uncited = replace_citations(text[start:end], lambda citation: citation.as_source)
        text, cited = text[:start] + _citing(uncited, backing) + text[end:], backing + cited
    return text, cited


def _citing(sentence: str, passages: Sequence[Passage]) -> str:
    words = sentence.rstrip(".!?。")
    return f"{words} {cite(passages)}{sentence[len(words) :]}" if passages else sentence


def _borne_out(findings: Sequence[Finding]) -> Iterator[Passage]:
    for finding in findings:
        yield from {"tied": finding.passages[:1], "derived": finding.passages}.get(finding.verdict, ())


def _named(sentence: str, sources: Sources) -> Iterator[Passage]:
    """A sentence with nothing to check keeps the passages that it cites, if they exist."""
    return filter(None, (sources.get(id) for citation in citations_in(sentence) for id in citation.ids))
