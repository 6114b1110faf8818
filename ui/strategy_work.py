"""Runs and questions that were started from the browser. They go on when the page is closed.

Each is saved until it has ended well, so that one which failed, or which a restart cut off, can be tried again.
"""

import secrets
import shutil
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from prefect import tags
from pydantic import ValidationError

from tieout.errors import InputError, TieoutError
from tieout.events import Event, Preview, Progress, watching
from tieout.flows.batch import run_entry
from tieout.flows.questions import ask_analyst
from tieout.record import Record
from tieout.settings import home
from tieout.store import Folder
from tieout.strategy.run import Run
from tieout.ui.answers import keep_answer
from tieout.ui.work import Threads, Watched
from tieout.watchlist import Entry

Kind = Literal["run", "question"]

_ORDER = "order.json"


class Order(Record):
    """What the user asked for."""

    format: Literal[1] = 1
    kind: Kind
    ticker: str
    day: date
    briefs: dict[str, str] = {}
    """The text of `f1` and `f2`, where they were given."""
    analyst: str = ""
    question: str = ""

    @property
    def key(self) -> str:
        return _key(self.kind, self.ticker, self.day)


@dataclass
class Job:
    """What a page shows of work under way, or of work that failed."""

    order: Order
    failure: TieoutError | None = None
    since: datetime = field(default_factory=lambda: datetime.now().astimezone())
    analysts: dict[str, Progress] = field(default_factory=dict)
    moves: dict[str, dict[str, Preview]] = field(default_factory=dict)
    """By analyst and level."""
    notices: tuple[str, ...] = ()

    def hear(self, event: Event) -> None:
        # Replaced and never changed, for a page may be going through them.
        if isinstance(event, Progress):
            self.analysts = {**self.analysts, event.analyst: event}
            own = self.moves.get(event.analyst, {}) | {each.level: each for each in event.moves}
            self.moves = {**self.moves, event.analyst: own}
        elif event.text not in self.notices:
            self.notices = (*self.notices, event.text)


class StrategyWork(Watched):
    """For each ticker and day, at most one `run` and one `question` at a time."""

    def __init__(self, threads: Threads) -> None:
        super().__init__()
        self._threads = threads
        self._saved = Folder(home() / "jobs")
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        cut_off = TieoutError("This had not finished when the app stopped.", "What was paid for is kept.")
        for key in self._saved.folders():
            with suppress(ValidationError):
                self._jobs[key] = Job(
                    Order.model_validate_json(self._saved.read(f"{key}/{_ORDER}") or b""), cut_off
                )

    def job(self, kind: Kind, ticker: str, day: date) -> Job | None:
        return self._jobs.get(_key(kind, ticker, day))

    def runs(self) -> list[Job]:
        """Those under way, and those that failed."""
        return [job for job in self._jobs.copy().values() if job.order.kind == "run"]

    def run(self, entry: Entry, day: date, briefs: dict[str, str], parameters: Mapping[str, Any]) -> None:
        order = Order(kind="run", ticker=entry.ticker, day=day, briefs=briefs)

        def work() -> None:
            # As files, since Prefect stores a flow's parameters, and limits their size.
            for name, text in briefs.items():
                self._saved.write(f"{order.key}/{name}.md", text.encode(errors="replace"))
            paths = {name: self._saved.url(f"{order.key}/{name}.md") for name in briefs}
            run = run_entry(entry.model_copy(update=paths), day, parameters)
            # Such a run may not have displaced an earlier one, so the page alone would not tell.
            if run.missing:
                raise TieoutError(f"The run left {len(run.missing)} moves missing.", run.missing[0].error)

        self._start(order, work)

    def ask(self, run: Run, analyst: str, question: str, parameters: Mapping[str, Any]) -> None:
        def work() -> None:
            keep_answer(run, ask_analyst(run.ticker, analyst, question, run.as_of, **parameters))

        self._start(
            Order(kind="question", ticker=run.ticker, day=run.as_of, analyst=analyst, question=question), work
        )

    def dismiss(self, ticker: str, day: date) -> None:
        """Forgets a run that failed."""
        with self._lock:
            if (job := self.job("run", ticker, day)) and job.failure:
                self._forget(job.order)
        self.touch()

    def _start(self, order: Order, work: Callable[[], None]) -> None:
        job = Job(order)

        def hear(event: Event) -> None:
            job.hear(event)
            self.touch()

        def watched() -> None:
            with tags(own := f"job-{secrets.token_hex(3)}"), watching(hear, own):
                work()
            self._forget(order)

        def ended(failure: TieoutError | None) -> None:
            job.failure = failure
            self.touch()

        with self._lock:
            if (earlier := self._jobs.get(order.key)) and not earlier.failure:
                raise InputError(
                    f"A {order.kind} on {order.ticker} for that day is under way.", "Wait for it to end."
                )
            self._saved.write(f"{order.key}/{_ORDER}", order.model_dump_json().encode())
            self._jobs[order.key] = job
        self.touch()
        self._threads.start(watched, ended)

    def _forget(self, order: Order) -> None:
        shutil.rmtree(self._saved.root / order.key, ignore_errors=True)
        del self._jobs[order.key]


def _key(kind: Kind, ticker: str, day: date) -> str:
    return f"{kind}-{ticker}-{day}"
