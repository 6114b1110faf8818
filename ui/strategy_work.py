"""Runs and questions that were started from the browser. They go on when the page is closed."""

import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from prefect import tags
from prefect.client.orchestration import get_client

from tieout.errors import InputError, TieoutError
from tieout.events import Event, Progress, watching
from tieout.flows.batch import run_entry
from tieout.flows.history import mark_interrupted
from tieout.flows.questions import ask_analyst
from tieout.strategy.run import Run
from tieout.ui.answers import keep_answer
from tieout.ui.work import Threads, Watched
from tieout.watchlist import Entry


@dataclass
class Job:
    """What a page shows of work under way, or of work that failed."""

    about: tuple[str, ...] = ()
    since: datetime = field(default_factory=lambda: datetime.now().astimezone())
    analysts: dict[str, Progress] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    failure: TieoutError | None = None

    def hear(self, event: Event) -> None:
        # Replaced and never changed, for a page may be going through them.
        if isinstance(event, Progress):
            self.analysts = {**self.analysts, event.analyst: event}
        elif event.text not in self.notices:
            self.notices = (*self.notices, event.text)


class StrategyWork(Watched):
    """For each ticker and day, at most one `run` and one `question` at a time."""

    def __init__(self, threads: Threads) -> None:
        super().__init__()
        self._threads = threads
        self._jobs: dict[tuple[str, str, date], Job] = {}
        self._lock = threading.Lock()
        self._tag = f"app-{secrets.token_hex(3)}"

    def job(self, kind: str, ticker: str, day: date) -> Job | None:
        return self._jobs.get((kind, ticker, day))

    def running(self) -> list[tuple[str, date]]:
        return [key[1:] for key, job in self._jobs.copy().items() if key[0] == "run" and not job.failure]

    def run(self, entry: Entry, day: date, briefs: dict[str, str], parameters: Mapping[str, Any]) -> None:
        """`briefs` has the text of `f1` and `f2`, where they were given."""

        def work() -> None:
            # As files, since Prefect stores a flow's parameters, and limits their size.
            with TemporaryDirectory() as folder:
                paths = {name: str(Path(folder, f"{name}.md")) for name in briefs}
                for name, path in paths.items():
                    Path(path).write_bytes(briefs[name].encode(errors="replace"))
                run = run_entry(entry.model_copy(update=paths), day, parameters)
            # Such a run may not have displaced an earlier one, so the page alone would not tell.
            if run.missing:
                raise TieoutError(f"The run left {len(run.missing)} moves missing.", run.missing[0].error)

        self._start(("run", entry.ticker, day), Job(), work)

    def ask(self, run: Run, analyst: str, question: str, parameters: Mapping[str, Any]) -> None:
        def work() -> None:
            keep_answer(run, ask_analyst(run.ticker, analyst, question, run.as_of, **parameters))

        self._start(("question", run.ticker, run.as_of), Job((analyst, question)), work)

    def abandon(self) -> None:
        """So that Prefect does not show these runs as running for ever."""
        with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
            mark_interrupted(client, tags={"all_": [self._tag]})

    def _start(self, key: tuple[str, str, date], job: Job, work: Callable[[], None]) -> None:
        def hear(event: Event) -> None:
            job.hear(event)
            self.touch()

        def watched() -> None:
            with tags(self._tag, own := f"job-{secrets.token_hex(3)}"), watching(hear, own):
                work()

        def ended(failure: TieoutError | None) -> None:
            job.failure = failure
            if not failure:
                del self._jobs[key]
            self.touch()

        with self._lock:
            if (earlier := self._jobs.get(key)) and not earlier.failure:
                raise InputError(f"A {key[0]} on {key[1]} for that day is under way.", "Wait for it to end.")
            self._jobs[key] = job
        self.touch()
        self._threads.start(watched, ended)
