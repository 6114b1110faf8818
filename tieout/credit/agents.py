"""ProcessAnalyst and ComplianceAdvisor as responders on the bus. All that they know comes in a query's context."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from tieout.bus import AgentBus, Answer
from tieout.credit.answers import answer_on_deal, answer_on_rules
from tieout.credit.context import Context
from tieout.credit.papers import Paper, having
from tieout.credit.prose import Prose
from tieout.credit.search import Rulebook
from tieout.models.model import Model

PROCESS_ANALYST = "ProcessAnalyst"
COMPLIANCE_ADVISOR = "ComplianceAdvisor"
WRITER = "Writer"
USER = "User"


def register_agents(
    bus: AgentBus, model_of_agent: Callable[[str], Model], tell: Callable[[str], None]
) -> None:
    rulebook = lru_cache(maxsize=1)(lambda papers: Rulebook(papers, notify=tell))

    def process_analyst(query: str, context: Mapping[str, Any]) -> Answer:
        teaser = Paper(name=context["teaser_filename"], role="teaser", text=context["teaser_text"])
        papers = (teaser, *context["other_files"]) if teaser.text else context["other_files"]
        known = context["extracted_data"], context["requirements"], context["workings"]
        return _answer(answer_on_deal(query, papers, model_of_agent(PROCESS_ANALYST), *known))

    def compliance_advisor(query: str, context: Mapping[str, Any]) -> Answer:
        known = context["compliance_result"], context["workings"]
        rules = rulebook(context["guidelines"])
        return _answer(answer_on_rules(query, rules, model_of_agent(COMPLIANCE_ADVISOR), *known))

    bus.register_responder(PROCESS_ANALYST, process_analyst)
    bus.register_responder(COMPLIANCE_ADVISOR, compliance_advisor)


def query_context(context: Context, model: Model) -> dict[str, Any]:
    """No answer is drawn from a result that is out of date."""
    teaser, stale = context.paper("teaser"), context.out_of_date
    return {
        "teaser_text": teaser.text if teaser else "",
        "teaser_filename": teaser.name if teaser else "",
        "other_files": tuple(paper for paper in context.facts if paper != teaser),
        "extracted_data": None if "analysis" in stale else context.analysis,
        "requirements": () if "requirements" in stale else context.requirements or (),
        "compliance_result": context.matrix,
        "workings": None if "analysis" in stale else context.workings,
        "guidelines": having(context.papers, "guidelines"),
        "prompts": model.prompts.digest,
    }


def _answer(prose: Prose) -> Answer:
    sources = tuple(f"{citation.label}: “{citation.quote}”" for citation in prose.citations)
    return Answer(text=prose.text, sources=sources, data=prose.model_dump(mode="json"))
