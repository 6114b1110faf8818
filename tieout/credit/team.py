"""The three agents at work on one deal. A conversation and `tieout pack` take the same steps."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tieout.bus import AgentBus, AgentMessage
from tieout.credit import revisions
from tieout.credit.agenda import Step
from tieout.credit.agents import COMPLIANCE_ADVISOR, PROCESS_ANALYST, WRITER, QueryContext, responders
from tieout.credit.analysis.reading import read_accounts, read_scorecard
from tieout.credit.context import Context
from tieout.credit.deal import refill, require_teaser, with_entries
from tieout.credit.desk import policy_shelf
from tieout.credit.papers import having
from tieout.credit.policy import corrections_digest, read_policy, work_out
from tieout.credit.readers import Reader, reader_for
from tieout.credit.search import find_governance
from tieout.credit.standing import standing_sources
from tieout.credit.writing.drafts import draft_section
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.points import with_points_read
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
        models = tuple(dict.fromkeys((*context.models, self._model.settings.label)))
        small = context.small_model or self._model.settings.embedded
        context = context.model_copy(update={"models": models, "small_model": small})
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
        require_teaser(files)
        with ThreadPoolExecutor(1) as beside:
            accounts = beside.submit(read_accounts, files, self._model_of(PROCESS_ANALYST))
            analysis = with_entries(self._reader(PROCESS_ANALYST).read_deal(files), context.entries)
        self._think(f"✓ Found {len(analysis.terms)} terms, and worked out the ratios")
        return revisions.with_result(
            context, "analysis", analysis=analysis, ratios=work_out(analysis), accounts=accounts.result()
        )

    def _discover(self, context: Context) -> Context:
        assert context.analysis
        papers = (*standing_sources(context), *having(context.papers, "procedure"))
        found = self._reader(PROCESS_ANALYST).list_requirements(context.analysis, papers)
        found = refill(found, context.analysis, context.entries)
        self._think(f"✓ Filled {sum(each.status == 'filled' for each in found)} of {len(found)} requirements")
        return revisions.with_result(context, "requirements", requirements=found)

    def _check(self, context: Context) -> Context:
        assert context.analysis
        reader = self._reader(COMPLIANCE_ADVISOR)
        guidelines, shelf = having(context.papers, "guidelines"), policy_shelf()
        # Taken first, so that a correction which comes in between outdates the matrix.
        corrections = corrections_digest(guidelines, shelf)
        ratios, sources = work_out(context.analysis), standing_sources(context)
        with ThreadPoolExecutor(1) as beside:
            card = beside.submit(read_scorecard, guidelines, sources, self._model_of(COMPLIANCE_ADVISOR))
            policy = read_policy(guidelines, reader, shelf)
            readings = reader.read_against(context.analysis, policy, sources)
        # What was set aside after reading is on the shelf, and may be most of a long policy.
        unread = tuple(each for each in policy.set_aside if each.unread)
        kept = {"policy": policy.model_copy(update={"set_aside": unread}), "readings": readings}
        context = context.model_copy(update=kept)
        self._think(f"✓ Checked the deal against {len(policy.rules)} rules")
        result = {"ratios": ratios, "corrections": corrections, "scorecard": card.result()}
        return revisions.with_result(context, "compliance", compliance=context.decided(), **result)

    def _reader(self, agent: str) -> Reader:
        return reader_for(self._running(agent), self._tell)

    def _outline(self, context: Context) -> Context:
        with ThreadPoolExecutor(1) as beside:
            analysis = beside.submit(with_points_read, context, self._model)
            structure = outline(context, self._running(WRITER), self._tell)
        context = context.model_copy(update={"analysis": analysis.result()})
        self._think(f"✓ Laid out {len(structure.sections)} sections")
        return revisions.with_structure(context, structure)

    def _draft(self, context: Context, section: Section, instruction: str) -> Context:
        ask = partial(self.ask, WRITER, context=context)
        draft = draft_section(section, context, self._running(WRITER), ask, self._tell, instruction)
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
