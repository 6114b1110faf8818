"""One turn as it unfolds. It is saved at each change, so that a kill loses nothing that was finished."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from threading import RLock
from typing import Self

from tieout.credit import agenda
from tieout.credit.chat.actions import Action, Edit
from tieout.credit.context import Context, Turn
from tieout.credit.deals import DealFolder
from tieout.errors import Cancelled, TieoutError
from tieout.events import Caution, Event, Listener, Notice, Thought
from tieout.markdown import inline, printable

_MOST_EDITS = 50


class TurnLog:
    def __init__(
        self,
        folder: DealFolder,
        context: Context,
        text: str,
        on_thinking: Callable[[str], None] | None = None,
    ) -> None:
        self.context = context
        self.turn = Turn(text=text, at=datetime.now().astimezone(), ended=False)
        self._folder = folder
        self._on_thinking = on_thinking
        self._lock = RLock()
        self._shown: dict[str, str] = {}
        self._edit = Edit(text="", inverse=())

    @classmethod
    def resumed(cls, folder: DealFolder, tell: Listener) -> Self:
        """The deal's last turn, for the run that answers it. Its thinking steps go out as events."""
        log = cls(folder, folder.load(), "", lambda step: tell(Thought(text=step)))
        log.resume()
        return log

    def resume(self) -> None:
        """Takes up the deal's last turn as it was saved, whether it has ended or not."""
        saved = self._folder.load()
        *earlier, turn = saved.turns
        self.context = saved.model_copy(update={"turns": tuple(earlier)})
        with self._lock:
            thinking = max(turn.thinking, self.turn.thinking, key=len)
            self.turn = turn
            self.note(thinking=thinking, outcome=turn.outcome if turn.ended else "done")

    def hear(self, event: Event) -> None:
        """Makes a thinking step of what a model call or a query has to tell."""
        if isinstance(event, Caution | Notice):
            self.think(f"{'⚠' if isinstance(event, Caution) else '⏳'} {event.text}")

    def think(self, step: str) -> None:
        step = printable(step)
        with self._lock:
            self.note(thinking=(*self.turn.thinking, step))
            # Under the lock, so that steps from two threads are heard in the order that they are kept.
            if self._on_thinking:
                self._on_thinking(step)

    def say(self, markdown: str) -> None:
        self.note(linked=f"{self.turn.linked}\n\n{markdown.strip()}".strip())

    def show(self, checkpoint: str, markdown: str) -> None:
        """Puts a result up for approval. If this turn has shown it already, only the later one stands."""
        if earlier := self._shown.pop(checkpoint, ""):
            self.note(linked=self.turn.linked.replace(earlier, "", 1).strip())
        self._shown[checkpoint] = markdown.strip()
        self.say(markdown)
        self.note(requires_approval=True)
        self.change(awaiting=tuple(self._shown))

    def can_undo(self, inverse: Sequence[Action], rules: Mapping[str, str]) -> None:
        """Notes how to take a change back. All the changes of one turn go back together."""
        if inverse:
            edits = [each for each in self.context.edits if each is not self._edit]
            inverse, rules = (*inverse, *self._edit.inverse), {**self._edit.rules, **rules}
            self._edit = Edit(text=self.turn.text, inverse=inverse, rules=rules)
            self.change(edits=(*edits, self._edit)[-_MOST_EDITS:])

    def fail(self, error: TieoutError) -> None:
        self.say(inline(str(error)))
        self.note(outcome="cancelled" if isinstance(error, Cancelled) else "failed")

    def note(self, **fields: object) -> None:
        """Sets fields of the turn."""
        with self._lock:
            self.turn = self.turn.model_copy(update=fields)

    def change(self, **fields: object) -> None:
        """Sets fields of the deal."""
        self.context = self.context.model_copy(update=fields)

    def keep(self) -> None:
        """Saves the turn so far, as a kill would leave it."""
        self._save(self.turn.model_copy(update={"outcome": "cancelled"}))

    def close(self) -> None:
        """Saves the turn as one that has ended. It can be closed again, with more said."""
        self.note(next_suggestion=agenda.suggestion(self.context), ended=True)
        self._save(self.turn)

    def _save(self, turn: Turn) -> None:
        self._folder.save(self.context.model_copy(update={"turns": (*self.context.turns, turn)}))
