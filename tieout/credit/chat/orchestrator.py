"""A conversation about one deal."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from tieout.credit import revisions
from tieout.credit.chat import edits
from tieout.credit.chat.router import Router
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.chat.turn_runner import Cancellable, TurnRunner, Wiring
from tieout.credit.chat.views import plain_context, plain_turn
from tieout.credit.context import Context, Turn
from tieout.credit.deals import DealFolder
from tieout.credit.desk import policy_shelf
from tieout.credit.papers import Paper, having
from tieout.credit.policy import corrections_digest, shelved_policy
from tieout.credit.policy.records import Policy
from tieout.credit.uploads import Files, listed
from tieout.credit.writing.files import pack_files
from tieout.credit.writing.records import Section
from tieout.errors import InputError, TieoutError
from tieout.markdown import inline
from tieout.models import Gateway
from tieout.models.model import Model
from tieout.templates import Templates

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

    def __init__(self, prompts: Templates, stage: TurnRunner, deal_id: str | None = None) -> None:
        self._prompts, self._stage = prompts, stage
        self._folder = DealFolder(deal_id)
        self.id = self._folder.id
        self._folder.load()  # A deal that cannot be opened says so at once.
        self._minutes: TurnLog | None = None
        self._stop: Future[None] = Future()

    def process_message(
        self, text: str, files: Files = None, on_thinking: Callable[[str], None] | None = None
    ) -> dict[str, Any]:
        """Takes in `files`, and does what `text` asks for.

        What goes wrong is told in the response. It raises only if the deal is busy, or cannot be read or saved.
        """
        uploads = listed(files)
        is_message = bool(text.strip()) or not uploads
        with self._turn(text[:LONGEST_MESSAGE].encode(errors="replace").decode(), on_thinking) as minutes:
            minutes.keep(minutes.context)
            minutes.think("✓ Received your " + ("message" if is_message else "files"))
            edits.take_files(minutes, self._folder, uploads)
            if refusal := too_long(text):
                minutes.fail(refusal)
            if is_message and minutes.turn.outcome == "done":
                self._answer(minutes)
        return plain_turn(minutes.turn)

    @property
    def context(self) -> dict[str, Any]:
        return plain_context(self.state)

    @property
    def state(self) -> Context:
        minutes = self._minutes
        return minutes.context if minutes else self._saved()

    @property
    def under_way(self) -> Turn | None:
        minutes = self._minutes
        return minutes.turn if minutes else None

    def cancel(self) -> None:
        with suppress(InvalidStateError):
            self._stop.set_result(None)

    def enter(self, label: str, value: str) -> None:
        with self._turn(f"Set {label} to {value}") as minutes:
            edits.enter(minutes, label, value)

    def set_structure(self, sections: Sequence[Section]) -> None:
        with self._turn("Edited the structure") as minutes:
            edits.set_structure(minutes, sections)

    def edit_draft(self, title: str, text: str) -> None:
        with self._turn(f"Edited “{title}”") as minutes:
            edits.rewrite(minutes, title, text)

    def remove_file(self, name: str) -> None:
        with self._turn(f"Remove {name}") as minutes:
            edits.remove_file(minutes, name)

    def correct_limit(self, limit_id: str, value: str | None) -> None:
        with self._turn("Corrected a limit") as minutes:
            edits.set_limit(minutes, limit_id, value)

    def add_limit(self, words: str) -> None:
        with self._turn("Added a limit") as minutes:
            edits.state_limit(minutes, words)

    def limits(self) -> Policy | None:
        return shelved_policy(having(self.state.papers, "guidelines"), policy_shelf())

    def original(self, paper: Paper) -> bytes | None:
        return self._folder.original(paper)

    def pack_files(self) -> dict[str, bytes]:
        return pack_files(self.state)

    def _saved(self) -> Context:
        context = self._folder.load()
        digest = corrections_digest(having(context.papers, "guidelines"), policy_shelf())
        return revisions.with_corrections(context, digest)

    @contextmanager
    def _turn(self, text: str, on_thinking: Callable[[str], None] | None = None) -> Iterator[TurnLog]:
        with self._folder.held():
            self._stop = Future()
            self._minutes = minutes = TurnLog(self._folder, self._saved(), text, on_thinking)
            papers = minutes.context.papers
            try:
                yield minutes
                minutes.close()
            finally:
                self._minutes = None
            if minutes.context.papers != papers:
                self._folder.drop_originals(but_for=minutes.context.papers)

    def _answer(self, minutes: TurnLog) -> None:
        try:
            self._stage(
                self._folder, partial(self._play, minutes), lambda event: minutes.think(f"⚠ {event.text}")
            )
        except Exception as error:
            fault = error if isinstance(error, TieoutError) else _crash(error)
            if minutes.closed:
                # To call it a failure would invite a second yes, to a result that has not been read.
                minutes.say(
                    f"*This turn is saved, but Prefect's record of it is not. {inline(fault.problem)}*"
                )
            else:
                minutes.fail(fault)

    def _play(self, minutes: TurnLog, wiring: Wiring) -> Turn:
        minutes.note(run_id=wiring.run_id)
        desk, attempts = wiring.desk, Cancellable(wiring.attempts, self._stop)
        # Closing the gateway ends the calls that a cancellation has left behind.
        with Gateway(desk.model, desk.budget, lambda line: minutes.think(f"⏳ {line}")) as gateway:
            model = Model(gateway, self._prompts, self._folder.cache, attempts)
            try:
                Router(minutes, model, wiring.bus).answer(minutes.turn.text)
            except TieoutError as error:
                minutes.fail(error)
            finally:
                minutes.note(messages=tuple(wiring.bus.messages))
                usage = minutes.context.usage + gateway.usage
                minutes.context = minutes.context.model_copy(update={"usage": usage})
        minutes.close()
        return minutes.turn


def _crash(error: Exception) -> TieoutError:
    return TieoutError(f"The step crashed: {error!r}.", "All that was finished is kept.")
