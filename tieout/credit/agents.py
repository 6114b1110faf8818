"""ProcessAnalyst and ComplianceAdvisor as responders on the bus. All that they know comes in a query's context."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final, Self

from tieout.bus import Answer
from tieout.credit.answers import answer
from tieout.credit.context import Context
from tieout.credit.current import deal_papers, reference_papers
from tieout.credit.papers import Paper, having
from tieout.models import Model
from tieout.record import Record

PROCESS_ANALYST: Final = "ProcessAnalyst"
COMPLIANCE_ADVISOR: Final = "ComplianceAdvisor"
WRITER = "Writer"
USER = "User"


class QueryContext(Record):
    """All that an answer is drawn from. It is stored, so that a query can be answered again by itself."""

    files: tuple[Paper, ...]
    guidelines: tuple[Paper, ...]
    governance: str

    @classmethod
    def of(cls, context: Context, governance: str) -> Self:
        return cls(files=deal_papers(context), guidelines=reference_papers(context), governance=governance)


def responders(model: Model) -> dict[str, Callable[..., Answer]]:
    """Each takes the fields of a `QueryContext`."""
    return {agent: partial(_respond, agent, model) for agent in (PROCESS_ANALYST, COMPLIANCE_ADVISOR)}


def _respond(agent: str, model: Model, query: str, context: Mapping[str, Any]) -> Answer:
    known = QueryContext.model_validate(context)
    # Quoted with no model to tell them apart, the deal's own covenant would pass for the bank's limit.
    deal = having(known.files, "workings") if model.small and agent == COMPLIANCE_ADVISOR else known.files
    prose = answer(query, deal, known.guidelines, model.told(agent=agent, governance=known.governance))
    sources = tuple(f"{citation.label}: “{citation.quote}”" for citation in prose.citations)
    return Answer(text=prose.text, sources=sources, data=prose.model_dump(mode="json"))
