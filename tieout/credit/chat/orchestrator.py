"""A conversation about one deal."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from tieout.bus import AgentBus, format_log
from tieout.credit import revisions
from tieout.credit.chat import actions, edits
from tieout.credit.chat.actions import Action
from tieout.credit.chat.router import Router
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.context import Context, Turn
from tieout.credit.deals import DealFolder
from tieout.credit.desk import policy_shelf
from tieout.credit.links import unlinked
from tieout.credit.pages import PAGES
from tieout.credit.papers import Paper, having
from tieout.credit.policy import corrections_digest, shelved_policy
from tieout.credit.policy.records import Policy
from tieout.credit.uploads import File, Files, listed
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.files import pack_files
from tieout.credit.writing.records import Section
from tieout.errors import InputError, TieoutError
from tieout.events import Event, Thought, watching
from tieout.markdown import inline
from tieout.models import Model

LONGEST_MESSAGE = 4_000


def too_long(text: str) -> InputError | None:
    if len(text) <= LONGEST_MESSAGE:
        return None
    return InputError(
        f"That message has {len(text):,} characters, and the limit is {LONGEST_MESSAGE:,}.",
        "Upload a document as a file, and keep the message to what should be done with it.",
    )


class Orchestrator:
    """`process_message`, `context` and `id` are public. The rest serves the browser app."""

    def __init__(self, answer_last_message: Callable[[str], object], deal_id: str | None = None) -> None:
        """`answer_last_message` is given the deal's id once a message is saved, and tells its steps as events."""
        self._answer_last_message = answer_last_message
        self._folder = DealFolder(deal_id)
        self.id = self._folder.id
        self._folder.load()  # A deal that cannot be opened says so at once.
        self._log: TurnLog | None = None
        self._stop: Future[None] = Future()

    def process_message(
        self, text: str, files: Files = None, on_thinking: Callable[[str], None] | None = None
    ) -> dict[str, Any]:
        """Takes in `files`, and does what `text` asks for.

        What goes wrong is told in the response. It raises only if the deal is busy, or cannot be read or saved.
        """
        return self._process(text, listed(files), (), on_thinking)

    def request(
        self, text: str, wanted: Sequence[Action], on_thinking: Callable[[str], None] | None = None
    ) -> None:
        """Takes a button's actions, with no model to read `text`, which only names them."""
        self._process(text, [], wanted, on_thinking)

    @property
    def context(self) -> dict[str, Any]:
        return _plain_context(self.state)

    @property
    def state(self) -> Context:
        log = self._log
        return log.context if log else self._saved()

    @property
    def under_way(self) -> Turn | None:
        log = self._log
        return log.turn if log else None

    def cancel(self) -> None:
        self._stop.cancel()

    def edit(self, text: str, action: Action) -> None:
        """Makes a change that needs no model, which `text` names. What is wrong with it is raised."""
        with self._turn(text) as log:
            _edit(log, action)

    def set_structure(self, sections: Sequence[Section], were: Sequence[str] = (), version: str = "") -> None:
        """`were` holds each one's title until now. `version` is that of the structure which was edited."""
        with self._turn("Edited the structure") as log:
            if version and log.context.structure and version != log.context.structure.version:
                typed = "; ".join(
                    ": ".join(filter(None, (each.title, each.description))) for each in sections
                )
                raise InputError(
                    "The structure has changed since you began, so yours is not saved.",
                    f"Reload the page to see it, and save again. You had: {typed}",
                )
            _edit(log, actions.SetSections(sections=tuple(sections), were=tuple(were)))

    def edit_draft(self, title: str, text: str, version: str = "") -> None:
        """`version` is that of the draft which was edited. If there is a later one, `text` is only kept beside it."""
        with self._turn(f"Edited “{title}”") as log:
            last = log.context.drafts.get(title)
            if not (last and version and version != last.version):
                _edit(log, actions.Rewrite(title=title, text=text))
                return
            refused = edit_draft(edits.section_called(title, log.context), text, log.context)
            kept = last.model_copy(update={"earlier": (*last.earlier, refused)})
            log.change(drafts={**log.context.drafts, title: kept})
            refusal = InputError(
                f"“{title}” has changed since you began, so your text has not replaced it.",
                "Yours is kept in the Drafts tab, under Other versions, where you can restore it.",
            )
            log.say(inline(str(refusal)))
        raise refusal

    def limits(self) -> Policy | None:
        return shelved_policy(having(self.state.papers, "guidelines"), policy_shelf())

    def original(self, paper: Paper) -> bytes | None:
        return self._folder.original(paper)

    def pack_files(self) -> dict[str, bytes]:
        return pack_files(self.state)

    def _process(
        self,
        text: str,
        uploads: Sequence[File],
        request: Sequence[Action],
        on_thinking: Callable[[str], None] | None,
    ) -> dict[str, Any]:
        is_message = bool(text.strip()) or not uploads
        with self._turn(text[:LONGEST_MESSAGE].encode(errors="replace").decode(), on_thinking) as log:
            log.note(request=tuple(request))
            log.change(offer=None if uploads else log.context.offer)
            log.keep()
            log.think("✓ Received your " + ("message" if is_message else "files"))
            edits.take_files(log, self._folder, uploads)
            if refusal := too_long(text):
                log.fail(refusal)
            if is_message and log.turn.outcome == "done":
                self._answer(log)
        return _plain_turn(log.turn)

    def _saved(self) -> Context:
        context = self._folder.load()
        digest = corrections_digest(having(context.papers, "guidelines"), policy_shelf())
        return revisions.with_corrections(context, digest)

    @contextmanager
    def _turn(self, text: str, on_thinking: Callable[[str], None] | None = None) -> Iterator[TurnLog]:
        with self._folder.held():
            self._stop = Future()
            self._log = log = TurnLog(self._folder, self._saved(), text, on_thinking)
            papers = log.context.papers
            try:
                yield log
                log.close()
            finally:
                self._log = None
            if log.context.papers != papers:
                self._folder.drop_originals(but_for=log.context.papers)

    def _answer(self, log: TurnLog) -> None:
        def hear(event: Event) -> None:
            if isinstance(event, Thought):
                log.resume()
                log.think(event.text)

        log.keep()
        fault = None
        try:
            with watching(hear, self._folder.tag) as watcher:
                self._stop.add_done_callback(lambda _: watcher.stop())
                self._answer_last_message(self.id)
        except TieoutError as error:
            fault = error
        except Exception as error:
            fault = TieoutError(f"The step crashed: {error!r}.", "All that was finished is kept.")
        log.resume()
        if fault and log.turn.ended:
            # To call it a failure would invite a second yes, to a result that has not been read.
            log.say(f"*This turn is saved, but Prefect's record of it is not. {inline(fault.problem)}*")
        elif fault:
            log.fail(fault)


def answer_message(log: TurnLog, model: Model, bus: AgentBus) -> Turn:
    """Does what the turn's message asks for, and saves the turn as ended."""
    try:
        Router(log, model, bus).answer()
    except TieoutError as error:
        log.fail(error)
    finally:
        log.note(messages=tuple(bus.messages))
        log.change(usage=log.context.usage + model.gateway.usage)
    log.close()
    return log.turn


def _edit(log: TurnLog, action: Action) -> None:
    log.change(offer=None)
    edits.apply(log, action)


def _plain_turn(turn: Turn) -> dict[str, Any]:
    return {
        "response": unlinked(turn.linked),
        "thinking": list(turn.thinking),
        "action": turn.action,
        "requires_approval": turn.requires_approval,
        "next_suggestion": turn.next_suggestion,
        "agent_communication": format_log(turn.messages) if turn.messages else None,
        "outcome": turn.outcome,
    }


def _plain_context(context: Context) -> dict[str, Any]:
    teaser, example, sections = context.paper("teaser"), context.paper("example"), context.sections
    compliance = context.compliance
    checks = compliance.checks if compliance else ()
    return {
        "format": context.format,
        "teaser_text": teaser and teaser.text,
        "teaser_filename": teaser and teaser.name,
        "example_text": example and example.text,
        "example_filename": example and example.name,
        "analysis": context.analysis and context.analysis.model_dump(mode="json"),
        "requirements": [each.model_dump(mode="json") for each in context.requirements or ()],
        "compliance_result": compliance and unlinked(PAGES.render("compliance", compliance=compliance)),
        "compliance_checks": [each.model_dump(mode="json") for each in checks],
        "structure": [each.model_dump(mode="json") for each in sections],
        "drafts": dict(context.drafts),
        "current_section_index": next(
            (index for index, each in enumerate(sections) if each.title not in context.drafts), len(sections)
        ),
        "out_of_date": list(context.out_of_date),
        "approvals": [each.model_dump(mode="json") for each in context.approvals],
    }
