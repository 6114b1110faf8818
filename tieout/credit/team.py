"""The three agents at work on one deal. A conversation and `tieout pack` take the same steps."""

from collections.abc import Callable, Sequence

from tieout.bus import AgentBus, AgentMessage
from tieout.credit import revisions
from tieout.credit.agenda import Step
from tieout.credit.agents import COMPLIANCE_ADVISOR, PROCESS_ANALYST, WRITER, QueryContext, responders
from tieout.credit.context import Context
from tieout.credit.deal import discover_requirements, read_deal, refill, with_entries
from tieout.credit.desk import policy_shelf
from tieout.credit.papers import having
from tieout.credit.policy import check_deal, corrections_digest, read_policy, work_out
from tieout.credit.search import find_governance
from tieout.credit.writing.drafts import draft_section
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.records import Section
from tieout.credit.writing.structure import outline
from tieout.models import Model


class Team:
    def __init__(self, context: Context, model: Model, bus: AgentBus, think: Callable[[str], None]) -> None:
        """`context` gives the governance: the frameworks of its papers enter each agent's instructions."""
        self._governance = find_governance(context.papers).instructions(model.prompts)
        self._model = model.told(governance=self._governance)
        self._bus = bus
        self._think = think
        for agent, responder in responders(model).items():
            bus.register_responder(agent, responder)

    def take(self, step: Step, context: Context, instruction: str = "") -> Context:
        model = self._model.settings
        models = tuple(dict.fromkeys((*context.models, model.label)))
        context = context.model_copy(
            update={"models": models, "small_model": context.small_model or model.embedded}
        )
        if step.section:
            return self._draft(context, step.section, instruction)
        steps = {
            "analyze_deal": self._analyse,
            "discover_requirements": self._discover,
            "check_compliance": self._check,
            "generate_structure": self._outline,
        }
        return steps[step.intent](context)

    def ask(self, asker: str, questions: Sequence[tuple[str, str]], context: Context) -> list[AgentMessage]:
        for agent, question in questions:
            self._think(f"💬 {asker} → {agent}: {question}")
        queries = [(asker, agent, question) for agent, question in questions]
        return self._bus.query_all(queries, dict(QueryContext.of(context, self._governance)))

    def _analyse(self, context: Context) -> Context:
        files = having(context.facts, "teaser", "deal")
        analysis = with_entries(read_deal(files, self._running(PROCESS_ANALYST), self._tell), context.entries)
        self._think(f"✓ Found {len(analysis.terms)} terms, and worked out the ratios")
        ratios = context.ratios if analysis == context.analysis else work_out(analysis)
        return revisions.with_result(context, "analysis", analysis=analysis, ratios=ratios)

    def _discover(self, context: Context) -> Context:
        assert context.analysis
        model = self._running(PROCESS_ANALYST)
        found = discover_requirements(context.analysis, context.papers, model, self._tell)
        found = refill(found, context.analysis, context.entries)
        self._think(f"✓ Filled {sum(each.status == 'filled' for each in found)} of {len(found)} requirements")
        return revisions.with_result(context, "requirements", requirements=found)

    def _check(self, context: Context) -> Context:
        assert context.analysis
        model = self._running(COMPLIANCE_ADVISOR)
        guidelines, shelf = having(context.papers, "guidelines"), policy_shelf()
        # Taken first, so that a correction which comes in between outdates the matrix.
        corrections = corrections_digest(guidelines, shelf)
        policy = read_policy(guidelines, model, shelf, self._tell)
        compliance = check_deal(context.analysis, policy, context.facts, model, self._tell)
        compliance = compliance.model_copy(
            update={"not_assessed": (*context.left_out, *compliance.not_assessed)}
        )
        self._think(f"✓ Checked the deal against {len(policy.limits)} limits")
        ratios = compliance.ratios or context.ratios
        return revisions.with_result(
            context, "compliance", compliance=compliance, ratios=ratios, corrections=corrections
        )

    def _outline(self, context: Context) -> Context:
        structure = outline(context, self._running(WRITER), self._tell)
        self._think(f"✓ Laid out {len(structure.sections)} sections")
        return revisions.with_structure(context, structure)

    def _draft(self, context: Context, section: Section, instruction: str) -> Context:
        draft = draft_section(
            section,
            context,
            self._running(WRITER),
            lambda questions: self.ask(WRITER, questions, context),
            self._tell,
            instruction,
        )
        self._think(f"✓ Drafted “{section.title}”, and tied it out")
        return revisions.with_draft(context, section.title, draft)

    def recheck(self, context: Context, section: Section) -> Context:
        """The user's own words are never written over unasked: they are tied out again as they stand."""
        draft = edit_draft(section, context.drafts[section.title].content, context, self._model)
        self._think(f"✓ Tied your text of “{section.title}” out again")
        return revisions.with_draft(context, section.title, draft)

    def _running(self, agent: str) -> Model:
        self._think(f"⏳ Running {agent}")
        return self._model_of(agent)

    def _model_of(self, agent: str) -> Model:
        return self._model.told(agent=agent)

    def _tell(self, text: str) -> None:
        self._think(f"⏳ {text}")
