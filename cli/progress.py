"""Shows a run's events on standard error, with a live line for each analyst at work if that is a terminal."""

import sys
import threading
from textwrap import fill
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import Progress as LiveLines
from rich.progress import SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from tieout.events import Caution, Event, Preview, Progress, Thought
from tieout.markdown import printable

_WIDEST_PROSE = 100


class Terminal:
    def __init__(self, drafts: bool = False) -> None:
        """With `drafts`, each move is printed as it is written, which fills the wait for a slow model."""
        self._drafts = drafts
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
        self._live = LiveLines(
            *columns,
            console=self._console,
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._at_work: dict[str, TaskID] = {}
        self._said: set[str] = set()
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        # After Ctrl-C, threads that are still at work would start the live lines again, and hide the cursor.
        self._closed = True
        if self._at_work:
            self._live.stop()

    def __call__(self, event: Event) -> None:
        if self._closed:
            return
        with self._lock:
            if isinstance(event, Progress):
                self._show(event)
            elif isinstance(event, Caution):
                self._console.print(f"warning: {printable(event.text)}", style="yellow")
            elif isinstance(event, Thought) or event.text not in self._said:
                self._said.add(event.text)
                self._console.print(printable(event.text))

    def result(self, text: str) -> None:
        """To standard output. If that is the same screen, the live lines have to make room for it."""
        with self._lock:
            if self._at_work and sys.stdout.isatty():
                self._console.print(text)
            else:
                print(text, flush=True)

    def _show(self, event: Progress) -> None:
        who = printable(f"{event.ticker} {event.analyst}")
        if self._drafts and event.moves and not event.finished:
            self._console.print(f"{who}: {event.text}, not yet checked", style="bold")
            for move in event.moves:
                self._show_draft(move)
        elif event.finished or event.lines or self._live.disable:
            self._console.print(f"{who}: {event.text}", style="bold")
            for line in event.lines:
                self._console.print(f"  {line}")
        if not self._live.disable:
            self._track(who, None if event.finished else f"{who}: {event.text}")

    def _show_draft(self, move: Preview) -> None:
        width = min(self._console.width, _WIDEST_PROSE)
        for line in filter(None, [move.title, *move.text.replace("**", "").splitlines()]):
            self._console.print(fill(printable(line), width, initial_indent="  ", subsequent_indent="    "))

    def _track(self, who: str, doing: str | None) -> None:
        if doing and who in self._at_work:
            self._live.update(self._at_work[who], description=doing)
        elif doing:
            self._live.start()
            self._at_work[who] = self._live.add_task(doing, total=None)
        elif who in self._at_work:
            self._live.remove_task(self._at_work.pop(who))
            if not self._at_work:
                self._live.stop()
