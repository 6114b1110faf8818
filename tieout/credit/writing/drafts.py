"""One section: Writer asks, drafts from the answers, and code decides what may stand."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from typing import Any

from tieout.bus import AgentMessage
from tieout.credit.context import Context
from tieout.credit.links import unlinked
from tieout.credit.papers import Citation
from tieout.credit.prose import Prose
from tieout.credit.writing import exhibits
from tieout.credit.writing.briefing import Briefing
from tieout.credit.writing.evidence import answer_in, passages_at, sources_for, uncited
from tieout.credit.writing.pruning import barred, doubtful, pruned
from tieout.credit.writing.questions import choose_questions
from tieout.credit.writing.records import Section, SectionDraft
from tieout.credit.writing.vetting import Sentence, Vetter, sentences_in
from tieout.credit.writing.vocabulary import cue
from tieout.evidence import Passage, figures_in
from tieout.markdown import inline
from tieout.models import Model, UnfitReply
from tieout.text.markup import plain

Ask = Callable[[Sequence[tuple[str, str]]], list[AgentMessage]]

# Characters of passages in a prompt.
_SMALL_ROOM, _HOSTED_ROOM = 750, 30_000
_MATERIAL = ("passages", "terms", "ratios", "checks", "requirements")
_OPENING = re.compile(r"[^\W\d][\w'’-]*,?(?: [^\W\d][\w'’-]*,?(?= )){0,2}")
# Headings and tables are code's to place.
_NOT_PROSE = re.compile(r"\s*(?:[#|]|```|</?\w+>\s*$)")


def draft_section(
    section: Section,
    context: Context,
    model: Model,
    ask: Ask,
    tell: Callable[[str], None],
    instruction: str = "",
) -> SectionDraft:
    briefing = Briefing(section, context, model.small, instruction.strip())
    if briefing.topics == {"attachments"} and not instruction and exhibits.exhibits_of(section, context):
        return assemble(section, context, Prose(linked=""))
    notes: list[str] = []
    tell(f"Deciding what to ask for “{section.title}”")
    try:
        questions = choose_questions(briefing, model)
    except UnfitReply:
        questions, notes = [], ["The model's questions could not be read, so none was asked."]
    answers = [*briefing.earlier_answers, *(ask(questions) if questions else ())]
    tell(f"Drafting “{section.title}”")
    try:
        prose, left_out = _write(briefing, [each for each in answers if not each.failed], model, tell)
    except UnfitReply:
        # A redraft that fails must not take the place of the draft.
        if section.title in context.drafts:
            raise
        prose, left_out = Prose(linked=""), ["The model's draft could not be read."]
    return assemble(section, context, prose, agent_queries=tuple(answers), notes=(*notes, *left_out))


def assemble(section: Section, context: Context, prose: Prose, **fields: Any) -> SectionDraft:
    placed = exhibits.render(exhibits.exhibits_of(section, context), context)
    linked = f"{prose.linked}\n\n{placed}".strip()
    return SectionDraft(
        name=section.title,
        content=unlinked(linked),
        linked=linked,
        prose=prose.linked,
        citations=prose.citations,
        unverified=prose.unverified,
        **fields,
    )


def _write(
    briefing: Briefing, answers: Sequence[AgentMessage], model: Model, tell: Callable[[str], None]
) -> tuple[Prose, list[str]]:
    sources = sources_for(briefing.context, answers)
    room = _SMALL_ROOM if model.small else min(_HOSTED_ROOM, model.gateway.context_window)
    passages = briefing.passages(answers, sources, room)
    values = briefing.known() | briefing.for_drafting(room) | _material(answers, passages, briefing.context)
    if model.small and not any(values[kind] for kind in _MATERIAL):
        return Prose(linked=""), []
    passages += passages_at((term.citation for term in briefing.terms), sources)
    vetter = Vetter(briefing.context, sources, passages)
    text = _ask(model, "credit/writer_draft", briefing, values)
    if model.small:
        sentences, told = vetter.read(text), model.prompts.render("credit/writer_draft", small=True, **values)
        earlier = [] if briefing.instruction else [briefing.words_of(draft) for draft in briefing.others]
        reasons = doubtful(sentences, told, earlier, has_tables=bool(values["exhibits"]))
    else:
        text = _repaired(text, vetter, partial(_ask, model, "credit/writer_repair", briefing, values), tell)
        reasons = barred(sentences := vetter.read(text))
    text, notes = pruned(text, sentences, reasons)
    return vetter.tied(text), notes


def _material(
    answers: Iterable[AgentMessage], passages: Sequence[Passage], context: Context
) -> dict[str, Any]:
    return {
        "answers": [(each.query, _gist(each, context)) for each in answers],
        "passages": [(each.id, inline(Citation.of(each).label), inline(_reading(each))) for each in passages],
        "openings": list(dict.fromkeys(_openings(passages))),
    }


def _openings(passages: Iterable[Passage]) -> Iterator[str]:
    """The first words of each sentence that can stand alone."""
    for passage in passages:
        for sentence in passage.cells[:1] or sentences_in(passage.quote):
            if (words := _OPENING.match(sentence)) and not cue("pronoun").match(sentence):
                yield words[0]


def _reading(passage: Passage) -> str:
    """The header of a table's only column of values is often no more than "Details"."""
    labelled = len(passage.cells) == 2 and not passage.unit and not re.search(r"\d", passage.columns)
    return ": ".join(passage.cells) if labelled and not figures_in(passage.quote) else passage.reading


def _gist(message: AgentMessage, context: Context) -> str:
    """Blank for an answer that rests on nothing, or holds a figure that did not tie."""
    answer = answer_in(message)
    return inline(uncited(plain(answer.text), context)) if answer.citations and not answer.unverified else ""


def _ask(model: Model, prompt: str, briefing: Briefing, values: dict[str, Any], **more: Any) -> str:
    def read(reply: str) -> str:
        title = briefing.section.title.casefold()
        lines = (line for line in reply.splitlines() if plain(line).strip(":").casefold() != title)
        if not (text := uncited("\n".join(filterfalse(_NOT_PROSE.match, lines)), briefing.context).strip()):
            raise ValueError("no prose")
        return "" if re.fullmatch(r"\W*nothing\W*", text, re.IGNORECASE) else text

    form = {"bullets": cue("bullets").search(briefing.instruction), "most": 5 if briefing.instruction else 3}
    grammar = model.prompts.render("credit/writer_draft_grammar", **values, **form)
    return model.ask_text(
        prompt, read, max_tokens=400 if model.small else 2000, grammar=grammar, **values, **more
    )


def _repaired(text: str, vetter: Vetter, repair: Callable[..., str], tell: Callable[[str], None]) -> str:
    if not (faults := _faults(vetter.read(text))):
        return text
    tell("Sending back what did not tie")
    with suppress(UnfitReply):
        again = repair(draft=text, faults=faults)
        if again and len(_faults(vetter.read(again))) <= len(faults):
            return again
    return text


def _faults(sentences: Iterable[Sentence]) -> list[tuple[str, str]]:
    return [(each.text, fault) for each in sentences for fault in (each.barred, *each.untied) if fault]
