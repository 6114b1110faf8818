"""What Writer and the agents are shown, and what their text is tied to."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tieout.credit.analysis.capital import general_reference
from tieout.credit.analysis.report import worked_out
from tieout.credit.context import Context
from tieout.credit.papers import WORKINGS, Citation, Paper
from tieout.credit.policy.records import CORRECTIONS
from tieout.credit.prose import DealSources
from tieout.credit.standing import policy_of, standing_guidelines, standing_sources
from tieout.evidence import Passage, Sources
from tieout.markdown import inline

_BLOCK = re.compile(r"(?:.*\S.*\n?)+")


def deal_papers(context: Context) -> tuple[Paper, ...]:
    """The deal's files, the user's entries, and what code worked out from them. Never the example."""
    return tuple(paper for paper in (*standing_sources(context), workings(context)) if paper.text.strip())


def reference_papers(context: Context) -> tuple[Paper, ...]:
    """The guidelines, and what the published standards say in general."""
    return (*standing_guidelines(context), general_reference())


def policy_stands(context: Context) -> bool:
    """Whether the rules are still those of the last check, so that its readings can be used again."""
    return bool(context.matrix or (context.policy and policy_of(context).rules == context.policy.rules))


def workings(context: Context) -> Paper:
    """What code worked out, and what it found to be open. Nothing that is out of date."""
    if not context.analysis or "analysis" in context.out_of_date:
        return Paper(name=WORKINGS, role="workings", text="")
    matrix = context.matrix
    lines = [f"The documents disagree on: {each.label}." for each in context.analysis.conflicts]
    lines += [f"Still needed: {each.name}." for each in context.requirements or () if each.status == "open"]
    if matrix:
        lines += [
            f"{each.criterion} is undecided. {each.reason}"
            for each in matrix.checks
            if each.status == "REVIEW"
        ]
    else:
        lines.append("The deal as it now stands has not been checked against any policy.")
    still_open = "".join(f"- {inline(line)}\n" for line in lines)
    text = context.workings.text + (f"\n## Open points\n\n{still_open}" if lines else "")
    text += "\n" + re.sub(r"(?m)^###", "##", worked_out(context))
    return Paper(name=WORKINGS, role="workings", text=text)


def sources_with(deal: Sequence[Paper], rules: Sequence[Paper], cited: Sequence[Citation]) -> Sources:
    """The deal, and the cited rules. In a whole rulebook almost any figure would find its like."""
    parts = (paper if paper.name == CORRECTIONS else _cited_part(paper, cited) for paper in rules)
    return _sources(tuple(paper for paper in (*deal, *parts) if paper.text.strip()))


@lru_cache(maxsize=16)
def _sources(papers: tuple[Paper, ...]) -> DealSources:
    return DealSources(papers)


def passages_at(citations: Iterable[Citation], sources: Sources) -> list[Passage]:
    found = (
        passage
        for citation in citations
        for passage in sources.passages
        if passage.source == citation.source and passage.start < citation.end and citation.start < passage.end
    )
    return list(dict.fromkeys(found))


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
