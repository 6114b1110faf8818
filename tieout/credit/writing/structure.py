"""The pack's sections: from the procedure, else the example, else a default."""

import re
from collections.abc import Callable, Iterable
from typing import Final

from tieout.credit.context import Context
from tieout.credit.papers import Paper
from tieout.credit.writing.example import Names, masked, names_in
from tieout.credit.writing.headings import FEWEST_SECTIONS, parts_of, unnumbered
from tieout.credit.writing.listings import listed_sections
from tieout.credit.writing.records import Section, Structure
from tieout.credit.writing.vocabulary import cue, roots, topics_in, vocabulary
from tieout.markdown import inline, printable
from tieout.models import Model, UnfitReply
from tieout.text.markup import plain
from tieout.text.sentences import sentences

MOST_SECTIONS = 30
_LONGEST_TITLE, _LONGEST_DESCRIPTION = 120, 300
# Characters of a document that the embedded model is shown.
_SMALL_ROOM = 1500
_ORIGINS: Final = ("procedure", "example")


def outline(context: Context, model: Model, tell: Callable[[str], None]) -> Structure:
    notes: list[str] = []
    for role in _ORIGINS:
        if not (paper := context.paper(role)):
            continue
        tell(f"Reading the sections in {paper.name}")
        try:
            sections = _tidied((_of_procedure if role == "procedure" else _of_example)(paper, model))
        except UnfitReply:
            notes.append(f"The model could not read the sections in {paper.name}.")
            continue
        if len(sections) > MOST_SECTIONS:
            notes.append(f"{paper.name} has {len(sections)} sections. These are the first {MOST_SECTIONS}.")
        if len(sections) >= FEWEST_SECTIONS:
            return Structure(sections=sections[:MOST_SECTIONS], origin=role, notes=tuple(notes))
        notes.append(f"No sections for a pack were found in {paper.name}.")
    default = _tidied(Section(title=title) for title in vocabulary()["default_sections"])
    return Structure(sections=default, origin="default", notes=tuple(notes))


def _of_procedure(paper: Paper, model: Model) -> list[Section]:
    if sections := listed_sections(paper.text):
        return sections
    if not (text := _on_the_pack(paper.text) if model.small else paper.text):
        return []
    # A title is taken only if the procedure has its words.
    return [each for each in _by_model(text, "procedure", model) if roots(each.title) <= roots(text)]


def _on_the_pack(procedure: str) -> str:
    paragraphs = [plain(each) for each in re.split(r"\n\s*\n", procedure) if not each.startswith("#")]
    telling = (each for each in paragraphs if cue("pack").search(each) or cue("parts").search(each))
    return "\n".join(each for each in telling if len(topics_in(each)) > 1)


def _of_example(paper: Paper, model: Model) -> list[Section]:
    names = names_in(paper.text)
    if parts := parts_of(paper.text):
        return [
            Section(title=names.cleaned(title), description=_directions(body, names)) for title, body in parts
        ]
    return [Section(title=each.title) for each in _by_model(masked(paper.text), "example", model)]


def _directions(body: str, names: Names) -> str:
    """What a template tells its user to write. Whatever else stands under a heading may be a fact."""
    lines = (unnumbered(re.sub(r"^\[(.*)]$", r"\1", plain(line).lstrip("#- "))) for line in body.splitlines())
    first = (line[slice(*next(sentences(line)))] for line in lines if cue("directive").match(line))
    stating = re.compile(r"\d|:|\b(?:is|are|was|were|has|have|had|shows?|showed|found)\b")
    return " ".join(
        f"{each.removesuffix(', and').rstrip('.,;')}."
        for each in first
        if not (stating.search(each) or names.found_in(each))
    )


def _by_model(text: str, role: str, model: Model) -> list[Section]:
    room = _SMALL_ROOM if model.small else model.gateway.context_window * 2
    return model.ask_text(
        "credit/writer_outline",
        _read_sections,
        max_tokens=200 if model.small else 2000,
        grammar=model.prompts.render("credit/writer_outline_grammar"),
        lines=[inline(line) for line in text[:room].splitlines() if line.strip()],
        role=role,
    )


def _read_sections(reply: str) -> list[Section]:
    items = re.findall(r"^\s*(?:[-*]|\d+[.)]) +([^:\n]+):?(.*)$", reply, re.MULTILINE)
    if not items and not re.match(r"\W*none\b", reply, re.IGNORECASE):
        raise ValueError("no list")
    return [Section(title=unnumbered(plain(title)), description=plain(covers)) for title, covers in items]


def _tidied(sections: Iterable[Section]) -> tuple[Section, ...]:
    """Drafts are kept by title, so no title comes twice."""
    tidy: dict[str, Section] = {}
    for section in sections:
        title = _shortened(
            section.title.capitalize() if section.title.isupper() else section.title, _LONGEST_TITLE
        )
        title = section.title if len(section.title) <= 4 else title
        purpose = section.description or _purpose(title)
        if title:
            tidy.setdefault(
                title.casefold(), Section(title=title, description=_shortened(purpose, _LONGEST_DESCRIPTION))
            )
    return tuple(tidy.values())


def _purpose(title: str) -> str:
    """Of each thing that it names, as "Property and security" does two."""
    firsts = (topic for part in re.split(r" and | & ", title) for topic in topics_in(part)[:1])
    return " ".join(dict.fromkeys(topic.purpose for topic in firsts))


def _shortened(text: str, most: int) -> str:
    text = printable(text)
    if len(text) <= most:
        return text
    whole = max((end for _, end in sentences(text) if end <= most), default=0)
    return text[:whole] or text[:most].rpartition(" ")[0] + "…"
