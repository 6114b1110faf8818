"""All that a reader must know before relying on the pack, the gravest first."""

from collections.abc import Iterator
from typing import Literal, get_args

from tieout.credit import agenda
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.context import Context
from tieout.credit.deal.records import Conflict, Term
from tieout.credit.links import cite, link
from tieout.credit.writing.exhibits import open_requirements
from tieout.markdown import inline
from tieout.record import Record

Kind = Literal[
    "breach",
    "review",
    "dispute",
    "wording",
    "unverified",
    "figures",
    "requirement",
    "out_of_date",
    "missing",
    "not_assessed",
    "reading",
]

_LONGEST_LIST = 240
_NOT_IN_FORCE = "It is not in force here. Carry it over under **Review the limits**."
_NO_LIMITS = "No limit was found in the guidelines, so the deal has been checked against none."


class OpenPoint(Record):
    kind: Kind
    text: str
    """Markdown."""


def open_points(context: Context) -> list[OpenPoint]:
    """With the links of `tieout.credit.links`."""
    finders = (_limits, _analysis, _drafts, _requirements, _unfinished, _unread)
    points = (OpenPoint(kind=kind, text=text) for finder in finders for kind, text in finder(context))
    return sorted(points, key=lambda point: get_args(Kind).index(point.kind))


def _limits(context: Context) -> Iterator[tuple[Kind, str]]:
    if not (matrix := context.compliance):
        why = "" if context.paper("guidelines") else ", because no guidelines are loaded"
        yield "not_assessed", f"The deal has not been checked against any limit{why}."
        return
    for offer in matrix.offers:
        yield "review", f"{inline(offer.text)} {_NOT_IN_FORCE}"
    for check in sorted(matrix.checks, key=lambda each: (each.status != "FAIL", each.level != "MUST")):
        name, limit = (
            f"**{inline(check.criterion)}**",
            f"The policy: {inline(check.limit)} {cite(check.rule)}",
        )
        if check.status == "FAIL":
            yield "breach", f"{name} is {inline(check.value)}. {limit}."
        elif check.status == "REVIEW":
            yield "review", f"{name} could not be decided. {limit}. {inline(check.reason)}".strip()
    if not matrix.checks:
        yield "not_assessed", _NO_LIMITS
    if named := "; ".join(inline(part).rstrip(".") for part in matrix.not_assessed):
        which = named if len(named) <= _LONGEST_LIST else "those listed under the matrix"
        yield "not_assessed", f"Parts of the guidelines are not in the matrix: {which}."


def _analysis(context: Context) -> Iterator[tuple[Kind, str]]:
    if not (analysis := context.analysis):
        return
    for conflict in analysis.conflicts:
        sides = " against ".join(_sourced(side, conflict) for side in conflict.sides)
        yield "dispute", f"**{inline(conflict.label)}**: {sides}. {inline(conflict.note)}".strip()
    for finding in (each for point in (*analysis.strengths, *analysis.risks) for each in point.unverified):
        yield "unverified", f"Among the strengths and risks, {_highlighted(finding)}."
    if analysis.notes:
        yield "reading", " ".join(map(inline, analysis.notes))
    yield from (("figures", inline(words)) for words in Appraisal(context).lacks)


def _sourced(side: Term, conflict: Conflict) -> str:
    label = "" if side.label == conflict.sides[0].label else f"{side.label} "
    return f"{inline(label + side.value)} {cite(side.citation)}"


def _drafts(context: Context) -> Iterator[tuple[Kind, str]]:
    for draft in filter(None, (context.drafts.get(section.title) for section in context.sections)):
        for finding in (each for prose in draft.mitigants.values() for each in prose.unverified):
            yield "unverified", f"Among the mitigants, {_highlighted(finding)}."
        if draft.unread:
            yield "wording", f"In **{inline(draft.name)}**: {inline(draft.unread)}"
        for finding in draft.unverified:
            yield "unverified", f"In **{inline(draft.name)}**, {_highlighted(finding)}."


def _highlighted(finding: str) -> str:
    words, _, reason = finding.partition(": ")
    return f"{link(inline(words), None, 'unsupported', reason)}: {inline(reason).rstrip('.')}"


def _requirements(context: Context) -> Iterator[tuple[Kind, str]]:
    names: dict[str, list[str]] = {}
    for requirement in open_requirements(context):
        names.setdefault(requirement.priority, []).append(inline(requirement.name))
    for priority, each in names.items():
        yield "requirement", f"**{priority.capitalize()}**: {'; '.join(each)}."


def _unfinished(context: Context) -> Iterator[tuple[Kind, str]]:
    titles = [section.title for section in context.sections]
    if stale := [agenda.name_of(each) for each in agenda.reached(context) if each in context.out_of_date]:
        yield "out_of_date", f"Made before the last change to the deal: {inline('; '.join(stale))}."
    if steps := [
        each for each in ("analysis", "requirements", "structure") if getattr(context, each) is None
    ]:
        yield "missing", f"Not made yet: {'; '.join(map(agenda.name_of, steps))}."
    if undrafted := [f"“{inline(title)}”" for title in titles if title not in context.drafts]:
        yield "missing", f"Not drafted yet: {'; '.join(undrafted)}."
    drafts = filter(None, map(context.drafts.get, titles))
    if empty := [f"“{inline(draft.name)}”" for draft in drafts if not draft.linked]:
        yield "missing", f"Left for the analyst to write: {'; '.join(empty)}."


def _unread(context: Context) -> Iterator[tuple[Kind, str]]:
    for paper in context.papers:
        yield from (("reading", inline(f"{paper.name}: {caution}")) for caution in paper.cautions)
