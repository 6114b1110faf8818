"""Does what one message asks for."""

from collections.abc import Sequence

from tieout.bus import AgentBus, format_log
from tieout.credit import agenda, revisions
from tieout.credit.agenda import Step
from tieout.credit.agents import COMPLIANCE_ADVISOR, PROCESS_ANALYST, USER
from tieout.credit.chat import edits
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.context import Context, Intent
from tieout.credit.deal import known_term
from tieout.credit.intents import Reading, detect
from tieout.credit.pages import PAGES
from tieout.credit.prose import Prose
from tieout.credit.team import Team
from tieout.markdown import fenced, inline
from tieout.models import Model


class NotYetError(Exception):
    """The message is sound, but something else has to come first. Its text is Markdown."""


class Router:
    def __init__(self, log: TurnLog, model: Model, bus: AgentBus) -> None:
        self._log = log
        self._model = model
        self._bus = bus
        self._team = Team(log.context, model, bus, log.think)

    @property
    def _context(self) -> Context:
        return self._log.context

    def answer(self, text: str) -> None:
        reading = detect(text, self._model, [each.title for each in self._context.sections])
        try:
            self._grant(reading)
            for intent in reading.then:
                self._route(intent, reading)
        except NotYetError as reason:
            self._log.say(str(reason))

    def _grant(self, reading: Reading) -> None:
        match reading.intent:
            case "proceed":
                self._proceed()
            case "enter_value":
                self._enter(reading.entries)
            case "hold":
                self._log.say("Understood. I will wait, and nothing has changed.")
            case "help":
                # With files, the message is most likely about them, and they have been answered for.
                if not self._log.turn.files:
                    self._log.say(PAGES.render("help", context=self._context))
            case intent:
                self._route(intent, reading)

    def _route(self, intent: Intent, reading: Reading) -> None:
        if intent == "show_communication":
            self._log.say(fenced(format_log([*self._context.messages, *self._bus.messages])))
            self._log.note(action="log_shown")
        elif intent == "query_agent":
            self._ask(reading.agent or PROCESS_ANALYST, reading.question)
        else:
            if reason := agenda.lacking(self._context, intent):
                raise NotYetError(reason)
            steps = self._drafts(reading) if intent == "draft_section" else [Step(intent)]
            if self._accepts(steps[0]):
                self._approve()
            rewrite = reading.redraft or bool(reading.section and reading.instruction)
            for step in steps:
                self._take(step, reading.instruction, rewrite)

    def _accepts(self, step: Step) -> bool:
        """To ask for the step that was suggested is to accept the one before it. To try again is not."""
        turn, last = self._log.turn, self._context.turns[-1:]
        is_retry = any(each.outcome != "done" and each.text == turn.text for each in last)
        return [step] == agenda.remaining(self._context)[:1] and not (turn.action or is_retry)

    def _proceed(self) -> None:
        if reason := agenda.lacking(self._context, "analyze_deal"):
            raise NotYetError(reason)
        self._approve()
        if steps := agenda.remaining(self._context):
            self._take(steps[0])
        else:
            self._log.say("Every part of the pack is drafted and approved. It is ready to download.")

    def _approve(self) -> None:
        given = agenda.up_for_approval(self._context)
        for checkpoint in given:
            self._log.think(f"✓ You approved {agenda.name_of(checkpoint)}")
        self._log.keep(revisions.approved(self._context, given))

    def _drafts(self, reading: Reading) -> list[Step]:
        sections = self._context.sections
        title = reading.section or (next(reversed(self._context.drafts), None) if reading.redraft else None)
        if title and not reading.every:
            named = [Step("draft_section", each) for each in sections if each.title == title]
            if not named:
                known = "; ".join(each.title for each in sections)
                raise NotYetError(inline(f"The pack has no section “{title}”. Its sections are: {known}."))
            return named
        if reading.every and reading.redraft:
            return [Step("draft_section", each) for each in sections]
        if not (open_steps := [step for step in agenda.remaining(self._context) if step.section]):
            raise NotYetError(
                "Every section is drafted. To have one redrafted, name it and say what to change."
            )
        return open_steps if reading.every else open_steps[:1]

    def _take(self, step: Step, instruction: str = "", rewrite: bool = False) -> None:
        draft = self._context.drafts.get(step.section.title) if step.section else None
        if step.section and draft and draft.edited and not rewrite:
            context = self._team.recheck(self._context, step.section)
        else:
            context = self._team.take(step, self._context, instruction)
        earlier = context.awaiting if self._log.turn.requires_approval else ()
        self._log.say(PAGES.render("step", step=step, context=context))
        self._log.note(action=step.action, requires_approval=True, messages=tuple(self._bus.messages))
        self._log.keep(context.model_copy(update={"awaiting": (*earlier, step.checkpoint)}))

    def _ask(self, agent: str, question: str) -> None:
        if agent == PROCESS_ANALYST and not self._context.paper("teaser"):
            raise NotYetError(agenda.lacking(self._context, "query_agent"))
        if agent == COMPLIANCE_ADVISOR and not self._context.paper("guidelines"):
            raise NotYetError(
                f"No guidelines are loaded, so {agent} has nothing to answer from. Upload them first."
            )
        if not question:
            raise NotYetError(f"What would you like to ask {inline(agent)}?")
        [message] = self._team.ask(USER, [(agent, question)], self._context)
        self._log.say(f"**{agent}**\n\n{Prose.model_validate(message.data).linked}")
        self._log.note(action="agent_queried")

    def _enter(self, entries: Sequence[tuple[str, str]]) -> None:
        required = {each.name.casefold() for each in self._context.requirements or ()}
        for label, value in entries:
            if not known_term(label) and label.casefold() not in required:
                problem = f"“{label}” is no term or requirement that I know, so I have not recorded it."
                raise NotYetError(f"{inline(problem)} Name it as the analysis or the requirements do.")
            edits.enter(self._log, label, value)
        self._log.keep(self._context)
