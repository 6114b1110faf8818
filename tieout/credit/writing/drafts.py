"""One section: Writer asks, drafts from the papers as they now stand, and the draft is tied out."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from tieout.bus import AgentMessage
from tieout.credit.agenda import current_drafts
from tieout.credit.analysis.capital import GENERAL
from tieout.credit.answers import excerpts_of, nearest, room_in
from tieout.credit.context import Context
from tieout.credit.current import deal_papers, passages_at, reference_papers, sources_with
from tieout.credit.deal.superseded import GAP
from tieout.credit.links import unlinked
from tieout.credit.papers import ENTRIES, WORKINGS
from tieout.credit.policy.records import CORRECTIONS
from tieout.credit.prose import Prose, checked, require_passages, tie
from tieout.credit.standing import standing_guidelines
from tieout.credit.writing.exhibits import EXHIBITS, exhibits_of, place_of, with_exhibits
from tieout.credit.writing.questions import choose_questions
from tieout.credit.writing.records import Section, SectionDraft
from tieout.errors import TieoutError
from tieout.evidence import Passage, Sources, figures_in
from tieout.models import Model, UnfitReply
from tieout.record import Record
from tieout.text.citations import MARK
from tieout.text.sentences import sentences

Ask = Callable[[Sequence[tuple[str, str]]], list[AgentMessage]]

# The passages that the embedded model chooses from, and the most that it takes.
_OFFERED, _TAKEN = 6, 3
_MOST_BREACHES = 8
# Headings and tables are code's to place.
_NOT_PROSE = re.compile(r"^\s*(?:[#|{]|```)", re.MULTILINE)


class _Draft(Record):
    text: str
    passages: list[str]


class _Mitigant(Record):
    breach: str
    text: str


class _Mitigants(Record):
    mitigants: list[_Mitigant] = []


def draft_section(
    section: Section,
    context: Context,
    model: Model,
    ask: Ask,
    tell: Callable[[str], None],
    instruction: str = "",
) -> SectionDraft:
    """A reply that is no draft raises `UnfitReply`, and so never takes a draft's place."""
    tell(f"Deciding what to ask for “{section.title}”")
    current = current_drafts(context)
    earlier = list(current[section.title].agent_queries) if section.title in current else []
    asked = [message.query for draft in current.values() for message in draft.agent_queries]
    questions = choose_questions(section, context, model, asked, instruction)
    questions = [each for each in questions if each not in [(old.to_agent, old.query) for old in earlier]]
    answers = [*earlier, *(ask(questions) if questions else ())]
    tell(f"Drafting “{section.title}”")
    write = _chosen if model.small else partial(_written, tell=tell)
    prose = write(section, context, model, answers, instruction)
    if not prose.linked and (last := context.drafts.get(section.title)) and last.prose and instruction:
        raise TieoutError(f"Writer found nothing to write for that, so “{section.title}” stays as it was.")
    holder = place_of("compliance", context.sections) or next(iter(context.sections), section).title
    found = mitigants(context, sources_for(context, answers), model) if section.title == holder else {}
    return assemble(section, context, prose, agent_queries=tuple(answers), mitigants=found)


def mitigants(context: Context, sources: Sources, model: Model) -> dict[str, Prose]:
    """What mitigates each breach, by its limit's id. The embedded model gives none: nothing could judge its words."""
    checks = context.matrix.checks if context.matrix else ()
    failed = [each for each in checks if each.status == "FAIL"][:_MOST_BREACHES]
    if model.small or not failed:
        return {}
    excerpts = excerpts_of(sources, room_in(model))
    shown = excerpts.shown(excerpts.choose([each.criterion for each in failed], (), set()))
    with suppress(UnfitReply):
        reply = model.ask(
            "credit/writer_mitigants", _Mitigants, max_tokens=2000, sources=shown, breaches=failed
        )
        texts = {each.breach: " ".join(each.text.split()) for each in reply.mitigants}
        ids = (each.limit_id for each in failed if texts.get(each.limit_id))
        return {id: checked(texts[id], sources, model) for id in ids}
    return {}


def assemble(section: Section, context: Context, prose: Prose, **fields: Any) -> SectionDraft:
    linked = with_exhibits(prose.linked, section, context)
    fields = {**dict(prose), "linked": linked, "content": unlinked(linked), **fields}
    return SectionDraft(name=section.title, prose=prose.linked, basis=basis_of(context), **fields)


def basis_of(context: Context) -> str:
    """A digest of all that a draft rests on."""
    texts = "\0".join(paper.text for paper in (*deal_papers(context), *standing_guidelines(context)))
    return hashlib.sha256(texts.encode(errors="replace")).hexdigest()[:16]


def sources_for(context: Context, answers: Iterable[AgentMessage]) -> Sources:
    """The deal, and the rules that the matrix or these answers cite."""
    matrix = context.matrix
    cited = [each.rule for each in matrix.checks] + [each.rule for each in matrix.approvers] if matrix else []
    cited += [citation for message in answers for citation in _answer_in(message).citations]
    return sources_with(deal_papers(context), reference_papers(context), cited)


def words_of(markdown: str, context: Context) -> str:
    """Without the escapes, marks and citations that are code's to give, as "(teaser.pdf, p. 2; policy.md, Limits)"."""
    sources = (ENTRIES, WORKINGS, CORRECTIONS, GENERAL, *(paper.name for paper in context.papers))
    names = "|".join(map(re.escape, sources))
    text = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", unlinked(markdown))
    return re.sub(rf" ?\((?:{names})(?:[,;](?:[^()\n]|\([^()\n]*\))*)?\)", "", text).replace(MARK, "")


def _written(
    section: Section,
    context: Context,
    model: Model,
    answers: Sequence[AgentMessage],
    instruction: str,
    tell: Callable[[str], None],
) -> Prose:
    sources, current = sources_for(context, answers), current_drafts(context)
    excerpts = excerpts_of(sources, room_in(model))
    behind = passages_at((each for message in answers for each in _answer_in(message).citations), sources)
    own = (each for each in sources.passages if each.source in (ENTRIES, WORKINGS))
    query, first = (
        f"{section.title} {section.description} {instruction}",
        {each.id for each in (*behind, *own)},
    )
    others = {title: each for title, each in current.items() if title != section.title}
    last = context.drafts.get(section.title) if instruction else None
    previous = words_of(last.prose, context) if last else ""
    write = partial(
        model.ask,
        "credit/writer_draft",
        _Draft,
        max_tokens=3000,
        check=partial(_check, sources),
        sources=excerpts.shown(excerpts.choose([query], (), first)),
        section=section,
        titles=[each.title for each in context.sections],
        exhibits=[EXHIBITS[name].about for name in exhibits_of(section, context)],
        style=context.structure.style if context.structure else "",
        answers=[(each.query, words_of(each.response, context)) for each in answers if not each.failed],
        others=[(title, words_of(each.prose, context)) for title, each in others.items()],
        previous=previous if section.title in current else _without_figures(previous),
        instruction=instruction,
    )
    text = write(faults=()).text
    tell(f"Checking “{section.title}” against the sources")
    prose = checked(text, sources, model)
    # What only the rules doubt is too often right to be sent back.
    if prose.unverified and prose.checked_by == "reader":
        tell("Sending back what did not hold")
        with suppress(UnfitReply):
            again = checked(write(draft=text, faults=prose.unverified).text, sources, model)
            is_no_worse = len(again.unverified) <= len(prose.unverified)
            if again.linked and again.checked_by == "reader" and is_no_worse:
                return again
    return prose


def _check(sources: Sources, reply: _Draft) -> None:
    if _NOT_PROSE.search(reply.text) or GAP in reply.text:
        raise ValueError(f"The text must be prose or a list, with no heading, table, code or {GAP}.")
    if reply.text.strip():
        require_passages(reply.text, reply.passages, sources)


def _chosen(
    section: Section, context: Context, model: Model, answers: Sequence[AgentMessage], instruction: str
) -> Prose:
    """Nothing can judge the embedded model's words, so it only chooses among the documents' own sentences."""
    sources, files = sources_for(context, answers), {paper.name for paper in context.facts}
    others = (each for title, each in current_drafts(context).items() if title != section.title)
    told = passages_at((citation for each in others for citation in each.citations), sources)
    prose = (each for each in sources.passages if each.source in files and not each.cells)
    stated = [each for each in prose if each.quote.endswith(".")]
    wanted = nearest(instruction, stated)[:1] if instruction else []
    fresh = [each for each in stated if each not in told and each not in wanted]
    behind = passages_at((each for message in answers for each in _answer_in(message).citations[:1]), sources)
    ranked = nearest(f"{section.title}. {section.description}", fresh)
    offered = list(dict.fromkeys([*ranked[: _OFFERED - 2], *(each for each in behind if each in fresh)]))
    if offered:
        wanted += model.ask_text(
            "credit/writer_choice",
            lambda reply: [offered[int(at) - 1] for at in re.findall(rf"[1-{len(offered)}]", reply)],
            max_tokens=12,
            grammar=f'root ::= [1-{len(offered)}] (", " [1-{len(offered)}]){{0,{_TAKEN - 1}}}',
            section=section,
            passages=offered,
        )
    return tie("\n\n".join(map(_with_its_id, dict.fromkeys(wanted))), sources)


def _with_its_id(passage: Passage) -> str:
    quote = passage.quote
    return " ".join(f"{quote[start:end].rstrip('.')} ({passage.id})." for start, end in sentences(quote))


def _answer_in(message: AgentMessage) -> Prose:
    return Prose.model_validate(message.data) if message.data else Prose(linked="")


def _without_figures(text: str) -> str:
    for figure in reversed(figures_in(text)):
        text = text[: figure.start] + GAP + text[figure.end :]
    return text
