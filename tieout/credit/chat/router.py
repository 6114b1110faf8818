"""Does what one message or button asks for."""

from collections.abc import Sequence

from tieout.bus import AgentBus, format_log
from tieout.credit import agenda, revisions
from tieout.credit.agenda import Intent, Step
from tieout.credit.agents import PROCESS_ANALYST, USER
from tieout.credit.chat import actions, edits
from tieout.credit.chat.actions import Action, Offer
from tieout.credit.chat.limits import described_rules
from tieout.credit.chat.planner import Plan, plan
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.context import Context
from tieout.credit.pages import PAGES
from tieout.credit.prose import Prose
from tieout.credit.team import Team
from tieout.credit.writing.records import Section
from tieout.markdown import fenced, inline
from tieout.models import Model

_HARMLESS = (actions.Ask, actions.ShowLog, actions.Reply)
_NO_GUIDELINES = (
    "No guidelines are loaded, so there is nothing to check against. Upload your lending policy first."
)


class NotYetError(Exception):
    """The message is sound, but something else has to come first. Its text is Markdown."""


class Router:
    def __init__(self, log: TurnLog, model: Model, bus: AgentBus) -> None:
        self._log = log
        self._model = model
        self._bus = bus
        self._team = Team(log.context, model, bus, log.think)
        self._may_accept = True

    @property
    def _context(self) -> Context:
        return self._log.context

    def answer(self) -> None:
        """An open offer stands until a turn ends well, so that a yes which failed can be sent again."""
        turn, offer = self._log.turn, self._context.offer
        wanted, guessed = Plan(turn.request)
        if not wanted:
            rules = described_rules(self._context)
            wanted, guessed = plan(turn.text, self._context, rules, self._model, turn.files)
        self._may_accept = not any(isinstance(each, actions.Reply) for each in wanted)
        try:
            if guessed and not isinstance(wanted[0], _HARMLESS):
                question = PAGES.render("offer", action=wanted[0], offer=offer).strip()
                self._offer(question, offer.actions if offer and wanted == [actions.Proceed()] else wanted)
            elif offer and actions.Proceed() in wanted:
                at = list(wanted).index(actions.Proceed())
                self._do_all([*wanted[:at], *offer.actions, *wanted[at + 1 :]], confirmed=at)
            else:
                self._do_all(wanted, confirmed=0 if turn.request else None)
        except NotYetError as reason:
            self._log.say(str(reason))
        if self._context.offer is offer:
            self._log.change(offer=None)

    def _question_on(self, action: Action) -> str:
        """What to ask first, if the action would replace something that the user wrote or handed in."""
        structure = self._context.structure
        match action:
            case actions.TakeStep(do="generate_structure") if structure and structure.origin == "user":
                return "Replace the sections that you set with a fresh structure?"
            case actions.Draft(which="named" | "all") if structure:
                drafts = (self._context.drafts.get(each.title) for each in self._sections(action))
                if own := ", ".join(f"“{draft.name}”" for draft in drafts if draft and draft.edited):
                    return f"Redraft your own text of {own}? It will be kept as an earlier version."
            case actions.RemoveFile():
                return f"Remove {action.name}? This cannot be undone."
        return ""

    def _offer(self, question: str, wanted: Sequence[Action]) -> None:
        self._log.say(f"{inline(question)} Say **yes** to go on.")
        self._log.note(requires_approval=True)
        self._log.change(offer=Offer(question=question, actions=tuple(wanted)))

    def _do_all(self, wanted: Sequence[Action], confirmed: int | None) -> None:
        """Stops at the first that needs a yes. `confirmed` is the place of the one that has had it."""
        for at, action in enumerate(wanted):
            if at != confirmed and (question := self._question_on(action)):
                self._offer(question, wanted[at:])
                return
            self._do(action, confirmed=at == confirmed)

    def _do(self, action: Action, confirmed: bool) -> None:
        match action:
            case actions.Proceed():
                self._proceed()
            case actions.Approve():
                names = ", ".join(map(agenda.name_of, self._approve()))
                self._log.say(f"Approved: {inline(names)}." if names else "Nothing awaits your approval.")
            case actions.TakeStep():
                self._prepare(action.do, Step(action.do))
                self._take(Step(action.do))
            case actions.Draft():
                self._draft(action, confirmed)
            case actions.Ask():
                self._ask(action.agent, action.question)
            case actions.ShowLog():
                self._log.say(fenced(format_log([*self._context.messages, *self._bus.messages])))
                self._log.note(action="log_shown")
            case actions.Reply():
                self._log.say(inline(action.text) or PAGES.render("help", context=self._context))
            case _:
                if isinstance(action, actions.WhatIf) and not self._context.analysis:
                    self._prepare("analyze_deal")
                    self._take(Step("analyze_deal"))
                if isinstance(action, actions.OF_SECTIONS) and not self._context.structure:
                    self._prepare("generate_structure")
                    self._take(Step("generate_structure"))
                self._may_accept = False
                edits.apply(self._log, action)
                self._log.keep()

    def _prepare(self, intent: Intent, step: Step | None = None) -> None:
        """Takes the steps that come first. To ask for the suggested step accepts the last; a retry does not."""
        self._require_teaser()
        if intent == "check_compliance" and not self._context.paper("guidelines"):
            raise NotYetError(_NO_GUIDELINES)
        turn, last = self._log.turn, self._context.turns[-1:]
        is_retry = any(each.outcome != "done" and each.text == turn.text for each in last)
        if self._may_accept and not is_retry and [step] == agenda.remaining(self._context)[:1]:
            self._approve()
        while needed := agenda.needed_before(self._context, intent):
            self._take(needed[0])

    def _require_teaser(self) -> None:
        if not self._context.paper("teaser"):
            raise NotYetError("I need a teaser first. Upload the deal's teaser or term sheet.")

    def _proceed(self) -> None:
        self._require_teaser()
        self._approve()
        if steps := agenda.remaining(self._context):
            self._take(steps[0])
        elif not agenda.unapproved(self._context):
            self._log.say("Every part of the pack is drafted and approved. It is ready to download.")

    def _approve(self) -> list[str]:
        """Nothing is approved that the user has not seen: not this turn's results, nor what the reader finds now."""
        given = [] if self._log.turn.requires_approval else agenda.up_for_approval(self._context)
        for section in self._context.sections:
            if agenda.draft_checkpoint(section.title) in given and not self._model.small:
                self._read_own_text(section)
        for checkpoint in given:
            self._log.think(f"✓ You approved {agenda.name_of(checkpoint)}")
        self._log.context = revisions.approved(self._context, given)
        self._log.keep()
        # A limit that was met only on the figures read may now pass.
        matrix = self._context.decided() if "analysis" in given and self._context.matrix else None
        if matrix and matrix != self._context.matrix:
            self._log.context = revisions.with_result(self._context, "compliance", compliance=matrix)
            self._show(Step("check_compliance"))
        return given

    def _read_own_text(self, section: Section) -> None:
        """The user's text was saved with only the rules' check, so that saving is quick and needs no model."""
        draft = self._context.drafts[section.title]
        if draft.edited and draft.words and draft.checked_by == "rules":
            self._log.context = self._team.recheck(self._context, section)
            if len(self._context.drafts[section.title].unverified) > len(draft.unverified):
                self._show(Step("draft_section", section))
                raise NotYetError(
                    "The reader doubts your text where it is marked. Proceed again to approve it as it is."
                )

    def _draft(self, action: actions.Draft, confirmed: bool) -> None:
        first = self._sections(action)[:1] if self._context.structure else []
        self._prepare("draft_section", Step("draft_section", first[0]) if first else None)
        if not (sections := self._sections(action)):
            raise NotYetError(
                "Every section is drafted. To have one redrafted, name it and say what to change."
            )
        over_own_text = confirmed and action.which in ("named", "all")
        for section in sections:
            self._take(Step("draft_section", section), action.instruction, over_own_text)

    def _sections(self, action: actions.Draft) -> list[Section]:
        if action.which == "all":
            return list(self._context.sections)
        if action.which == "named" and action.titles:
            return [edits.section_called(title, self._context) for title in action.titles]
        still_open = [step.section for step in agenda.remaining(self._context) if step.section]
        return still_open if action.which == "remaining" else still_open[:1]

    def _take(self, step: Step, instruction: str = "", over_own_text: bool = False) -> None:
        before, section = self._context, step.section
        draft = before.drafts.get(section.title) if section else None
        if section and draft and draft.edited and not over_own_text:
            self._log.context = self._team.recheck(before, section)
        else:
            self._log.context = self._team.take(step, before, instruction)
        if section:
            self._log.can_undo(edits.way_back(section.title, before, self._context), {})
        elif before.sections and before.sections != self._context.sections:
            self._log.can_undo([actions.SetSections(sections=before.sections)], {})
        self._show(step)

    def _show(self, step: Step) -> None:
        self._log.show(step.checkpoint, PAGES.render("step", step=step, context=self._context))
        self._log.note(action=step.action, messages=tuple(self._bus.messages))
        self._log.keep()

    def _ask(self, agent: str, question: str) -> None:
        if agent == PROCESS_ANALYST:
            self._require_teaser()
        elif not self._context.paper("guidelines"):
            self._log.say(
                f"No guidelines are loaded, so {agent} has only a general note on Basel III and IFRS 9."
            )
        [message] = self._team.ask(USER, [(agent, question)], self._context)
        self._log.say(f"**{agent}**\n\n{Prose.model_validate(message.data).linked}")
        self._log.note(action="agent_queried")
