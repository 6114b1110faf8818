"""Changes to a deal. Each marks what rested on the old state as out of date, and withdraws its approval."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from tieout.credit import agenda
from tieout.credit.context import Approval, Context
from tieout.credit.deal import refill, with_entries
from tieout.credit.papers import Entry, Paper, Role
from tieout.credit.policy import work_out
from tieout.credit.search import find_governance
from tieout.credit.writing.records import Section, SectionDraft, Structure
from tieout.errors import InputError
from tieout.markdown import printable

MOST_SECTIONS = 40

_DRAFTS = "draft:"
_RESTS_ON: dict[str, tuple[str, ...]] = {
    "teaser": ("analysis", "requirements", "compliance", _DRAFTS),
    "deal": ("analysis", "requirements", "compliance", _DRAFTS),
    "guidelines": ("compliance", _DRAFTS),
    "procedure": ("requirements", "structure"),
    "example": ("structure",),
    "entry": ("compliance", _DRAFTS),
    "limits": ("compliance", _DRAFTS),
    "analysis": ("requirements", "compliance", _DRAFTS),
    "requirements": (_DRAFTS,),
    "compliance": (_DRAFTS,),
}


def changed(context: Context, what: str) -> Context:
    kinds = _RESTS_ON.get(what, ())
    stale = [each for each in agenda.reached(context) if each.startswith(kinds)]
    if context.structure and context.structure.origin == "user":
        stale = [each for each in stale if each != "structure"]
    return outdated(context, stale)


def with_result(context: Context, checkpoint: str, **fields: object) -> Context:
    """A step's result. What rests on it stays current if it came out as before."""
    revised = context.model_copy(update=fields)
    if revised != context:
        revised = changed(outdated(revised, [checkpoint]), checkpoint)
    stale = tuple(each for each in revised.out_of_date if each != checkpoint)
    return revised.model_copy(update={"out_of_date": stale})


def with_draft(context: Context, title: str, draft: SectionDraft) -> Context:
    """The one before it is kept among its earlier versions. The drafts are in the order of their last writing."""
    others = {name: each for name, each in context.drafts.items() if name != title}
    if last := context.drafts.get(title):
        same = last.version == draft.version
        earlier = last.earlier if same else (*last.earlier, last.model_copy(update={"earlier": ()}))
        draft = draft.model_copy(update={"earlier": earlier})
    return with_result(context, agenda.draft_checkpoint(title), drafts={**others, title: draft})


def with_paper(context: Context, paper: Paper) -> Context:
    if paper in context.papers:
        return context
    replaced: list[Role] = [each.role for each in context.papers if each.name == paper.name]
    return _with_papers(context, [*_others(context, paper.name), paper], [paper.role, *replaced])


def without_paper(context: Context, name: str) -> Context:
    roles = [each.role for each in context.papers if each.name == name]
    if not roles:
        raise InputError(f"No file called {name} is loaded.", "Check its name.")
    revised = _with_papers(context, _others(context, name), roles)
    if revised.paper("guidelines"):
        return revised
    # Nothing could bring this matrix up to date.
    stale = tuple(each for each in revised.out_of_date if each != "compliance")
    ratios = work_out(revised.analysis) if revised.analysis else ()
    return revised.model_copy(update={"compliance": None, "ratios": ratios, "out_of_date": stale})


def with_entry(context: Context, entry: Entry) -> Context:
    if context.entries.get(entry.name) == entry:
        return context
    return _with_entries(context, {**context.entries, entry.name: entry})


def without_entry(context: Context, name: str) -> Context:
    return _with_entries(context, {key: entry for key, entry in context.entries.items() if key != name})


def _with_entries(context: Context, entries: dict[str, Entry]) -> Context:
    fields: dict[str, object] = {"entries": entries}
    if context.analysis:
        analysis = with_entries(context.analysis, entries)
        requirements = context.requirements and refill(context.requirements, analysis, entries)
        fields |= {"analysis": analysis, "ratios": work_out(analysis), "requirements": requirements}
    return changed(context.model_copy(update=fields), "entry")


def with_corrections(context: Context, digest: str) -> Context:
    """All deals share a policy's limits, so another deal may have corrected one."""
    return changed(context, "limits") if context.matrix and digest != context.corrections else context


def with_sections(context: Context, sections: Sequence[Section], were: Sequence[str] = ()) -> Context:
    """`were` holds each one's title until now. A section that is taken out keeps its draft, under its title."""
    tidy = [each.model_copy(update={"title": printable(each.title)[:200]}) for each in sections]
    titles = [each.title.casefold() for each in tidy]
    if not 0 < len(titles) <= MOST_SECTIONS or not all(titles):
        raise InputError(f"A pack has 1 to {MOST_SECTIONS} sections, each with a title.", "Mend the list.")
    if twice := next((each.title for each in tidy if titles.count(each.title.casefold()) > 1), None):
        raise InputError(f"Two sections are called “{twice}”.", "Give each a title of its own.")
    renames = {old: each.title for old, each in zip(were, tidy, strict=False) if old and old != each.title}
    style = context.structure.style if context.structure else ""
    return with_structure(
        _renamed(context, renames), Structure(sections=tuple(tidy), origin="user", style=style)
    )


def _renamed(context: Context, renames: Mapping[str, str]) -> Context:
    """Each draft goes with its section. One that a removed section left under the new title gets the old one."""
    freed = (old for old in renames if old not in renames.values())
    titles = {
        **renames,
        **dict(zip((new for new in renames.values() if new not in renames), freed, strict=False)),
    }
    points = {agenda.draft_checkpoint(old): agenda.draft_checkpoint(new) for old, new in titles.items()}
    drafts = {titles.get(title, title): draft for title, draft in context.drafts.items()}
    sections = [
        each.model_copy(update={"title": renames.get(each.title, each.title)}) for each in context.sections
    ]
    fields = {
        "drafts": {title: draft.model_copy(update={"name": title}) for title, draft in drafts.items()},
        "structure": context.structure and context.structure.model_copy(update={"sections": tuple(sections)}),
        "out_of_date": tuple(points.get(each, each) for each in context.out_of_date),
        "approvals": tuple(each for each in context.approvals if each.checkpoint not in points),
    }
    return outdated(context.model_copy(update=fields), ["structure"]) if renames else context


def with_structure(context: Context, structure: Structure) -> Context:
    known = [(each.title, each.description) for each in context.sections]
    new = [each for each in structure.sections if (each.title, each.description) not in known]
    stale = [agenda.draft_checkpoint(each.title) for each in new if each.title in context.drafts]
    return outdated(with_result(context, "structure", structure=structure), stale)


def approved(context: Context, checkpoints: Iterable[str]) -> Context:
    now = datetime.now().astimezone()
    given = (Approval(checkpoint=checkpoint, at=now) for checkpoint in checkpoints)
    return context.model_copy(update={"approvals": (*context.approvals, *given)})


def outdated(context: Context, checkpoints: Sequence[str]) -> Context:
    return context.model_copy(
        update={
            "out_of_date": tuple(dict.fromkeys((*context.out_of_date, *checkpoints))),
            "approvals": tuple(each for each in context.approvals if each.checkpoint not in checkpoints),
        }
    )


def _others(context: Context, name: str) -> list[Paper]:
    return [each for each in context.papers if each.name != name]


def _with_papers(context: Context, papers: Sequence[Paper], roles: Iterable[Role]) -> Context:
    frameworks = find_governance(tuple(papers)).frameworks
    context = context.model_copy(update={"papers": tuple(papers), "frameworks": frameworks})
    for role in roles:
        context = changed(context, role)
    return context
