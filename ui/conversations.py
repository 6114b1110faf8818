"""The deals that are open in this process: one orchestrator each, however many tabs show it."""

import threading
from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from tieout.credit.chat.actions import Action
from tieout.credit.chat.orchestrator import Orchestrator
from tieout.credit.deals import DealFolder, saved_deals
from tieout.credit.uploads import Upload
from tieout.errors import InputError, TieoutError
from tieout.flows.chat import delete_deal, open_chat
from tieout.text.markup import plain
from tieout.ui.routing import NotFoundError
from tieout.ui.work import Threads, Watched

_KEPT_OPEN = 32
_SECONDS_TO_DRAW = 1
_SECONDS_TO_STOP = 30


class UnreadableDealError(InputError):
    """It is saved, and cannot be opened. It can still be deleted."""


class Conversation(Watched):
    def __init__(self, chat: Orchestrator, threads: Threads) -> None:
        super().__init__()
        self.chat = chat
        self.failure: TieoutError | None = None
        """Why the last message left no turn."""
        self.drawn = threading.Event()
        """Set once a page has shown the turn's first step."""
        self._threads = threads
        self._turn: threading.Thread | None = None
        self._starting = threading.Lock()

    @property
    def page_version(self) -> str:
        """Another process, or a limit that is corrected in another deal, changes a page too."""
        version, state = self.version, self.chat.state
        outcome = state.turns[-1].outcome if state.turns else ""
        return f"{version}-{len(state.turns)}-{outcome}-{len(state.out_of_date)}"

    def send(self, text: str, files: Sequence[Upload] = (), request: Sequence[Action] = ()) -> None:
        """`request` holds a button's actions. It returns at the turn's first thinking step."""
        begun = threading.Event()

        def changed(failure: TieoutError | None = None) -> None:
            self.failure = failure
            self.touch()
            begun.set()

        def thought(step: str) -> None:
            first = not begun.is_set()
            if first:
                self.drawn.clear()
            changed()
            # What follows is heavy, and would hold up the very page that says it has begun.
            if first:
                self.drawn.wait(_SECONDS_TO_DRAW)

        with self._starting:
            if self.chat.under_way:
                raise InputError("A step is under way.", "Wait for it, or cancel it.")
            if self._turn:
                self._turn.join()
            work = (
                partial(self.chat.request, text, request)
                if request
                else partial(self.chat.process_message, text, files)
            )
            self._turn = self._threads.start(lambda: work(thought), changed)
            begun.wait()
        if self.failure:
            raise self.failure

    def refusal(self) -> str:
        """Waits until a first file is taken. If the turn ends with none, it gives the reasons."""
        while self._turn and self._turn.is_alive() and not self.chat.state.papers:
            self._turn.join(0.05)
        state = self.chat.state
        return "" if state.papers or not state.turns else plain(state.turns[-1].linked)

    def stop(self) -> None:
        self.chat.cancel()
        if self._turn:
            self._turn.join(_SECONDS_TO_STOP)
        if self.chat.under_way:
            raise InputError("The step under way has not stopped yet.", "Try again in a moment.")


class Conversations:
    def __init__(self, parameters: Mapping[str, Any], threads: Threads) -> None:
        self._parameters, self._threads = parameters, threads
        # A turn under way holds on to its own, so memory is bounded and yet no deal is ever open twice.
        self._open: WeakValueDictionary[str, Conversation] = WeakValueDictionary()
        self._recent: deque[Conversation] = deque(maxlen=_KEPT_OPEN)
        self._lock = threading.Lock()

    def new(self) -> Conversation:
        chat = open_chat(self._parameters)
        with self._lock:
            return self._keep(chat)

    def __getitem__(self, deal_id: str) -> Conversation:
        with self._lock:
            try:
                return self._open.get(deal_id) or self._keep(open_chat(self._parameters, deal_id))
            except InputError as error:
                saved = any(each.id == deal_id for each in saved_deals())
                raise (UnreadableDealError if saved else NotFoundError)(error.problem, error.fix) from error

    def at_work(self) -> dict[str, Conversation]:
        with self._lock:
            return {deal_id: each for deal_id, each in self._open.items() if each.chat.under_way}

    def delete(self, deal_id: str) -> None:
        if conversation := self._open.get(deal_id):
            conversation.stop()
        delete_deal(deal_id)
        with self._lock:
            if (conversation := self._open.pop(deal_id, None)) and conversation in self._recent:
                self._recent.remove(conversation)

    def discard(self, conversation: Conversation) -> None:
        """For a deal that never took a file, and so has no runs."""
        DealFolder(conversation.chat.id).delete()
        with self._lock:
            self._open.pop(conversation.chat.id, None)

    def cancel_all(self) -> None:
        for conversation in self.at_work().values():
            conversation.chat.cancel()

    def _keep(self, chat: Orchestrator) -> Conversation:
        self._open[chat.id] = conversation = Conversation(chat, self._threads)
        self._recent.append(conversation)
        return conversation
