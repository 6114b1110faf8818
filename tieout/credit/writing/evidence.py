"""What a section's prose is tied out against: the facts, the workings, and the rules that were cited."""

import re
from collections.abc import Iterable, Sequence

from tieout.bus import AgentMessage
from tieout.credit.context import Context
from tieout.credit.papers import ENTRIES, WORKINGS, Citation, Paper, having, sources_of
from tieout.credit.prose import Prose
from tieout.credit.writing.exhibits import standing_terms
from tieout.evidence import Passage, Sources
from tieout.text.citations import MARK

_BLOCK = re.compile(r"(?:.*\S.*\n?)+")


def ratio_values(context: Context) -> dict[str, list[float]]:
    """What code worked out; where it could not, what the documents state."""
    stated: dict[str, list[float]] = {}
    for term in standing_terms(context):
        if term.kind == "value" and term.number is not None:
            stated.setdefault(term.name, []).append(float(term.number))
    return stated | {ratio.name: [ratio.value] for ratio in context.ratios if ratio.value is not None}


def answer_in(message: AgentMessage) -> Prose:
    return Prose.model_validate(message.data) if message.data else Prose(linked="")


def sources_for(context: Context, messages: Iterable[AgentMessage]) -> Sources:
    """The example is never among them. Nor is a whole rulebook, where almost any figure would find its like."""
    matrix = context.matrix
    cited = (
        [check.rule for check in matrix.checks] + [each.rule for each in matrix.approvers] if matrix else []
    )
    cited += [citation for message in messages for citation in answer_in(message).citations]
    rules = (_cited_part(paper, cited) for paper in having(context.papers, "guidelines"))
    papers = (*context.facts, context.workings, *rules)
    return sources_of(tuple(paper for paper in papers if paper.text.strip()))


def passages_at(citations: Iterable[Citation], sources: Sources) -> list[Passage]:
    found = (
        passage
        for citation in citations
        for passage in sources.passages
        if passage.source == citation.source and passage.start < citation.end and citation.start < passage.end
    )
    return list(dict.fromkeys(found))


def uncited(text: str, context: Context) -> str:
    """Without the marks and citations that are code's to give, as "(teaser.pdf, p. 2; policy.md, Limits (retail))"."""
    names = "|".join(map(re.escape, (ENTRIES, WORKINGS, *(paper.name for paper in context.papers))))
    return re.sub(rf" ?\((?:{names})(?:[,;](?:[^()\n]|\([^()\n]*\))*)?\)", "", text).replace(MARK, "")


def _cited_part(paper: Paper, citations: Sequence[Citation]) -> Paper:
    """All but the cited paragraphs and the headings is blanked, so that pages and offsets still hold."""
    spans = [(each.start, each.end) for each in citations if each.source == paper.name]

    def kept(block: re.Match[str]) -> str:
        if any(start < block.end() and block.start() < end for start, end in spans):
            return block[0]
        lines = block[0].split("\n")
        return "\n".join(
            line if line.lstrip("\f").startswith("#") else re.sub("[^\f]", " ", line) for line in lines
        )

    return paper.model_copy(update={"text": _BLOCK.sub(kept, paper.text) if spans else ""})
