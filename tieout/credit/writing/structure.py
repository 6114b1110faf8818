"""The pack's sections: from the procedure, else the example, else a default.

Only this reads the example. Writer gets its titles and a description of its style, so that its facts cannot leak.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial

from tieout.credit.answers import room_in
from tieout.credit.context import Context
from tieout.credit.papers import Paper, having
from tieout.credit.writing.exhibits import EXHIBITS
from tieout.credit.writing.layout import FEWEST_SECTIONS, headed_sections, listed_sections
from tieout.credit.writing.records import Section, Structure
from tieout.evidence import figures_in
from tieout.markdown import printable
from tieout.models import Model
from tieout.record import Record

MOST_SECTIONS = 30
_LONGEST_TITLE, _LONGEST_DESCRIPTION = 120, 600
_DEFAULT = {
    "Executive summary": "Who is borrowing, how much, for what, and on what terms.",
    "Borrower and sponsor": "Who the borrower is, who owns and runs it, and their record.",
    "Financial analysis": "The income, and how well it covers the debt.",
    "Security": "The bank's security, and what it is worth.",
    "Risks and mitigants": "What could stop the loan from being repaid, and what reduces each risk.",
    "Policy compliance": "How the deal stands against each limit, and who may approve an exception.",
    "Recommendation": "What the committee is asked to decide, and what is still outstanding.",
}


class _Outline(Record):
    names: list[str] = []
    sections: list[Section]
    style: str = ""


def outline(context: Context, model: Model, tell: Callable[[str], None]) -> Structure:
    read = {}
    for paper in (*having(context.papers, "procedure"), *having(context.papers, "example")):
        tell(f"Reading the sections in {paper.name}")
        read[paper] = _read(paper, model)
    style = next((each.style for paper, each in read.items() if paper.role == "example"), "")
    notes = []
    for paper, found in read.items():
        if len(sections := _tidied(found.sections)) > MOST_SECTIONS:
            notes.append(f"{paper.name} has {len(sections)} sections. These are the first {MOST_SECTIONS}.")
        if len(sections) >= FEWEST_SECTIONS:
            return Structure(
                sections=sections[:MOST_SECTIONS], origin=paper.role, notes=tuple(notes), style=style
            )
        notes.append(f"No sections for a pack were found in {paper.name}.")
    default = _tidied(Section(title=title) for title in _DEFAULT)
    return Structure(sections=default, origin="default", notes=tuple(notes), style=style)


def _read(paper: Paper, model: Model) -> _Outline:
    if model.small:
        return _Outline(
            sections=(listed_sections if paper.role == "procedure" else headed_sections)(paper.text)
        )
    pieces = model.pieces(paper.text.splitlines(), str, beside=5000, most=room_in(model))
    cases = ({"document": "\n".join(lines)} for lines in pieces)
    replies = model.ask_each(
        "credit/writer_outline",
        _Outline,
        cases,
        max_tokens=4000,
        check=partial(_check, paper),
        role=paper.role,
        exhibits=EXHIBITS,
    )
    style = next((each.style for each in replies if each.style), "")
    return _Outline(sections=[section for each in replies for section in each.sections], style=style)


def _check(paper: Paper, reply: _Outline) -> None:
    if unknown := {name for each in reply.sections for name in each.exhibits or ()} - EXHIBITS.keys():
        raise ValueError(f"There is no exhibit called {', '.join(sorted(unknown))}.")
    if paper.role == "example":
        said = "\n".join([reply.style, *(f"{each.title}. {each.description}" for each in reply.sections)])
        facts = [name for name in reply.names if name and re.search(rf"\b{re.escape(name)}\b", said)]
        facts += [
            each.words for each in figures_in(said) if each.currency or each.kind in ("percent", "multiple")
        ]
        if facts:
            raise ValueError(
                f"Leave the example's own facts out of the sections and the style: {', '.join(facts)}."
            )


def _tidied(sections: Iterable[Section]) -> tuple[Section, ...]:
    """Drafts are kept by title, so no title comes twice."""
    tidy: dict[str, Section] = {}
    for section in sections:
        if title := printable(section.title)[:_LONGEST_TITLE]:
            covers = printable(section.description)[:_LONGEST_DESCRIPTION] or _DEFAULT.get(title, "")
            tidy.setdefault(
                title.casefold(), section.model_copy(update={"title": title, "description": covers})
            )
    return tuple(tidy.values())
