"""One turn as it unfolds. It is saved at each change, so that a kill loses nothing that was finished."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from threading import RLock

from tieout.credit import agenda
from tieout.credit.chat.actions import Action, Edit
from tieout.credit.context import Context, Turn
from tieout.credit.deals import DealFolder
from tieout.errors import Cancelled, TieoutError
from tieout.events import Caution, Event, Notice
from tieout.markdown import inline, printable

_MOST_EDITS = 50
_UNFINISHED = (
    "This step was interrupted, unless another process is still at work on it. "
    "What it had finished is kept: send it again to go on."
)


class TurnLog:
    def __init__(
        self,
        folder: DealFolder,
        context: Context,
        text: str,
        on_thinking: Callable[[str], None] | None = None,
    ) -> None:
        self.context = context
        self.turn = Turn(text=text, at=datetime.now().astimezone())
        self.closed = False
        self._folder = folder
        self._on_thinking = on_thinking
        self._lock = RLock()
        self._shown: dict[str, str] = {}
        self._edit: Edit | None = None

    def resume(self) -> None:
        """Takes up the deal's last turn as it was saved, whether it has ended or not."""
        saved = self._folder.load()
        *earlier, turn = saved.turns
        self.closed = not turn.linked.endswith(_UNFINISHED)
        if not self.closed:
            so_far = {"outcome": "done", "linked": turn.linked.removesuffix(_UNFINISHED).strip()}
            turn = turn.model_copy(update=so_far)
        self.context = saved.model_copy(update={"turns": tuple(earlier)})
        with self._lock:
            self.turn = turn.model_copy(update={"thinking": max(turn.thinking, self.turn.thinking, key=len)})

    def hear(self, event: Event) -> None:
        """Makes a thinking step of what a model call or a query has to tell."""
        if isinstance(event, Caution | Notice):
            self.think(f"{'⚠' if isinstance(event, Caution) else '⏳'} {event.text}")

    def think(self, step: str) -> None:
        step = printable(step)
        with self._lock:
            self.turn = self.turn.model_copy(update={"thinking": (*self.turn.thinking, step)})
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
        self.context = self.context.model_copy(update={"awaiting": tuple(self._shown)})

    def can_undo(self, inverse: Sequence[Action], rules: Mapping[str, str] | None = None) -> None:
        """Notes how to take a change back. All the changes of one turn go back together."""
        if inverse:
            edits = [each for each in self.context.edits if each is not self._edit]
            so_far = self._edit or Edit(text="", inverse=())
            self._edit = Edit(
                text=self.turn.text,
                inverse=(*inverse, *so_far.inverse),
                rules={**so_far.rules, **(rules or {})},
            )
            self.context = self.context.model_copy(update={"edits": (*edits, self._edit)[-_MOST_EDITS:]})

    def fail(self, error: TieoutError) -> None:
        self.say(inline(str(error)))
        self.note(outcome="cancelled" if isinstance(error, Cancelled) else "failed")

    def note(self, **fields: object) -> None:
        with self._lock:
            self.turn = self.turn.model_copy(update=fields)

    def keep(self, context: Context) -> None:
        self.context = context
        so_far = {"outcome": "cancelled", "linked": f"{self.turn.linked}\n\n{_UNFINISHED}".strip()}
        self._save(self.turn.model_copy(update=so_far))

    def close(self) -> None:
        """Saves the turn as one that has ended. It can be closed again, with more said."""
        self.note(next_suggestion=agenda.suggestion(self.context))
        self._save(self.turn)
        self.closed = True

    def _save(self, turn: Turn) -> None:
        self._folder.save(self.context.model_copy(update={"turns": (*self.context.turns, turn)}))
