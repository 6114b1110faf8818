"""ProcessAnalyst and ComplianceAdvisor as responders on the bus. All that they know comes in a query's context."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from tieout.bus import Answer, Responder
from tieout.credit.answers import answer_on_deal, answer_on_rules
from tieout.credit.context import Context
from tieout.credit.deal.records import Analysis, Requirement
from tieout.credit.papers import Paper, having
from tieout.credit.policy.records import Compliance
from tieout.credit.prose import Prose
from tieout.credit.search import Rulebook
from tieout.models import Model
from tieout.record import Record

PROCESS_ANALYST = "ProcessAnalyst"
COMPLIANCE_ADVISOR = "ComplianceAdvisor"
WRITER = "Writer"
USER = "User"


class QueryContext(Record):
    """All that an answer is drawn from. It is stored, so that a query can be answered again by itself."""

    files: tuple[Paper, ...]
    analysis: Analysis | None
    requirements: tuple[Requirement, ...]
    matrix: Compliance | None
    workings: Paper | None
    guidelines: tuple[Paper, ...]
    governance: str

    @classmethod
    def of(cls, context: Context, governance: str) -> Self:
        """No answer is drawn from a result that is out of date."""
        stale = context.out_of_date
        return cls(
            files=context.facts,
            analysis=None if "analysis" in stale else context.analysis,
            requirements=() if "requirements" in stale else context.requirements or (),
            matrix=context.matrix,
            workings=None if "analysis" in stale else context.workings,
            guidelines=having(context.papers, "guidelines"),
            governance=governance,
        )


def responders(model: Model, tell: Callable[[str], None]) -> dict[str, Responder]:
    """Each takes the fields of a `QueryContext`."""

    def process_analyst(query: str, context: Mapping[str, Any]) -> Answer:
        deal = QueryContext.model_validate(context)
        agent = model.told(agent=PROCESS_ANALYST, governance=deal.governance)
        return _answer(
            answer_on_deal(query, deal.files, agent, deal.analysis, deal.requirements, deal.workings)
        )

    def compliance_advisor(query: str, context: Mapping[str, Any]) -> Answer:
        deal = QueryContext.model_validate(context)
        agent = model.told(agent=COMPLIANCE_ADVISOR, governance=deal.governance)
        rules = Rulebook(deal.guidelines, notify=tell)
        return _answer(answer_on_rules(query, rules, agent, deal.matrix, deal.workings))

    return {PROCESS_ANALYST: process_analyst, COMPLIANCE_ADVISOR: compliance_advisor}


def _answer(prose: Prose) -> Answer:
    sources = tuple(f"{citation.label}: “{citation.quote}”" for citation in prose.citations)
    return Answer(text=prose.text, sources=sources, data=prose.model_dump(mode="json"))
