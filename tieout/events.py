"""What a run has to tell as it goes. One stream feeds the terminal, the app and Prefect's log."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field

from tieout.record import Record


class Event(Record):
    text: str


class Notice(Event):
    """Something that the user should know before it happens."""


class Caution(Event):
    """Something went wrong, and the run goes on."""


class Thought(Event):
    """One of the credit desk's thinking steps."""


class Preview(Record):
    """A move to read before its run is stored."""

    level: str
    title: str
    text: str
    score: str = ""
    """Blank until it has been checked. From then on its title and text have their marks."""


class Progress(Event):
    """A step in one analyst's work on one company."""

    ticker: str
    analyst: str
    finished: bool = False
    lines: tuple[str, ...] = ()
    """What there is to read so far."""
    moves: tuple[Preview, ...] = ()
    """Each takes the place of the analyst's earlier one at its level."""


Listener = Callable[[Event], None]


@dataclass(frozen=True, eq=False)
class Watcher:
    """Someone in this process who follows the runs that carry a tag, and may stop them."""

    listener: Listener
    tag: str
    stopped: Future[None] = field(default_factory=Future)

    def stop(self) -> None:
        """Ends the model calls of those runs."""
        self.stopped.cancel()


_watchers: list[Watcher] = []


@contextmanager
def watching(listener: Listener, tag: str = "") -> Iterator[Watcher]:
    """Follows the runs with this tag, or with none, all of them. Those that outlast the block are stopped."""
    _watchers.append(watcher := Watcher(listener, tag))
    try:
        yield watcher
    finally:
        _watchers.remove(watcher)
        watcher.stop()


def watchers_of(tags: Collection[str]) -> list[Watcher]:
    return [watcher for watcher in _watchers.copy() if not watcher.tag or watcher.tag in tags]
