"""The pack as a record. It can be made at any stage of a deal, and says what it lacks."""

import hashlib
from collections.abc import Iterator
from typing import Literal

from tieout.bus import AgentMessage
from tieout.credit import agenda
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.capital import Capital
from tieout.credit.analysis.decision import Recommendation, recommend
from tieout.credit.analysis.rating import Rated
from tieout.credit.analysis.schedule import DebtYear
from tieout.credit.analysis.sheet import Figures
from tieout.credit.analysis.sizing import Sizing
from tieout.credit.context import Approval, Context
from tieout.credit.deal.records import Conflict, Requirement, Term
from tieout.credit.links import unlinked
from tieout.credit.papers import Citation, Role
from tieout.credit.policy.records import Check, Compliance, Ratio, Sensitivity
from tieout.credit.writing.edits import as_it_stands
from tieout.credit.writing.exhibits import with_exhibits
from tieout.credit.writing.open_points import OpenPoint, open_points
from tieout.credit.writing.records import Section
from tieout.evidence import Proof
from tieout.evidence.report import CheckedBy
from tieout.markdown import printable
from tieout.models import Usage
from tieout.record import Record

FORMAT = 1


class PackSection(Record):
    name: str
    status: agenda.Standing
    content: str
    """Markdown: the prose, and then the tables that code placed."""
    citations: tuple[Citation, ...] = ()
    unverified: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    """Those that Writer asked for it. The answers are among the pack's `messages`."""
    edited: bool = False
    notes: tuple[str, ...] = ()
    words: str = ""
    """The prose as it was checked, into which `proofs` point."""
    proofs: tuple[Proof, ...] = ()
    checked_by: CheckedBy = "rules"


class Source(Record):
    name: str
    role: Role


class Pack(Record):
    """pack.json. Fields are only ever added."""

    format: int = FORMAT
    title: str
    status: Literal["complete", "partial"]
    """Partial while a step or a section is missing or out of date."""
    approved: bool
    """The analyst approved every step and section. It is no decision on the loan."""
    model: str
    small_model: bool
    open_points: tuple[OpenPoint, ...]
    terms: tuple[Term, ...]
    conflicts: tuple[Conflict, ...]
    ratios: tuple[Ratio, ...]
    requirements: tuple[Requirement, ...]
    compliance_checks: tuple[Check, ...]
    sensitivities: tuple[Sensitivity, ...]
    not_assessed: tuple[str, ...]
    sections: tuple[PackSection, ...]
    sources: tuple[Source, ...]
    frameworks: tuple[str, ...]
    approvals: tuple[Approval, ...]
    messages: tuple[AgentMessage, ...]
    usage: Usage
    teaser_sha256: str = ""
    """Of the teaser's text. It tells one deal's pack from another's."""
    recommendation: Recommendation | None = None
    spreads: tuple[Figures, ...] = ()
    debt_schedule: tuple[DebtYear, ...] = ()
    debt_model: Figures | None = None
    sizing: Sizing = Sizing()
    rating: Rated = Rated()
    capital: Capital | None = None


def pack_of(context: Context) -> Pack:
    """Its open points and sections still hold the links of `tieout.credit.links`."""
    drafts = {each.title: draft for each in context.sections if (draft := as_it_stands(each, context))}
    context = context.model_copy(update={"drafts": {**context.drafts, **drafts}})
    appraisal, complete, teaser = Appraisal(context), agenda.finished(context), context.paper("teaser")
    compliance, papers = context.compliance or Compliance(checks=()), (*context.facts, *context.papers)
    return Pack(
        title=printable(context.title),
        status="complete" if complete else "partial",
        approved=complete and not agenda.unapproved(context),
        model=", ".join(context.models),
        small_model=context.small_model,
        open_points=tuple(open_points(context)),
        terms=appraisal.analysis.terms,
        conflicts=appraisal.analysis.conflicts,
        ratios=context.ratios,
        requirements=context.requirements or (),
        compliance_checks=compliance.checks,
        sensitivities=compliance.sensitivities,
        not_assessed=compliance.not_assessed,
        sections=tuple(_section(section, context) for section in context.sections),
        sources=tuple(Source(name=paper.name, role=paper.role) for paper in dict.fromkeys(papers)),
        frameworks=context.frameworks,
        approvals=context.approvals,
        messages=tuple(_messages(context)),
        usage=context.usage,
        teaser_sha256=hashlib.sha256(teaser.text.encode(errors="replace")).hexdigest() if teaser else "",
        recommendation=recommend(appraisal) if context.analysis else None,
        spreads=tuple(each.figures for each in appraisal.spreads),
        debt_schedule=appraisal.debt.years if appraisal.debt else (),
        debt_model=appraisal.debt.figures if appraisal.debt else None,
        sizing=appraisal.sizing,
        rating=appraisal.rating.summary,
        capital=appraisal.capital,
    )


def _section(section: Section, context: Context) -> PackSection:
    """Its tables are placed afresh, so that they show the deal and follow the structure as both now stand."""
    if not (draft := context.drafts.get(section.title)):
        return PackSection(name=section.title, status="missing", content=with_exhibits("", section, context))
    return PackSection(
        name=section.title,
        status=agenda.standing(context, agenda.draft_checkpoint(section.title)),
        content=with_exhibits(draft.prose, section, context),
        questions=tuple(message.query for message in draft.agent_queries),
        **{name: value for name, value in draft if name not in ("name", "content")},
    )


def _messages(context: Context) -> Iterator[AgentMessage]:
    for_drafts = (message for draft in context.drafts.values() for message in draft.agent_queries)
    asked = (*context.messages, *for_drafts)
    distinct = {(each.timestamp.timestamp(), each.to_agent, each.query): each for each in asked}
    for _, message in sorted(distinct.items()):
        yield message.model_copy(update={"data": None, "response": unlinked(message.response)})
