"""The analysts' answers to questions from the browser, kept so that a restart loses none."""

import hashlib
from contextlib import suppress
from typing import Literal, NamedTuple

from pydantic import ValidationError

from tieout.bus import AgentMessage
from tieout.errors import StorageError
from tieout.record import Record
from tieout.settings import home
from tieout.store import Folder
from tieout.strategy.archive import Day
from tieout.strategy.questions import Statement
from tieout.strategy.run import Run
from tieout.strategy.stored_run import StoredRun


class _Kept(Record):
    format: Literal[1] = 1
    message: AgentMessage


class Answered(NamedTuple):
    message: AgentMessage
    statement: Statement
    stored_run: StoredRun


def keep_answer(run: Run, message: AgentMessage) -> None:
    _folder(run.ticker, run.id).write(
        f"{message.timestamp.timestamp():.6f}.json", _Kept(message=message).model_dump_json().encode()
    )


def answers_on(day: Day, ticker: str) -> tuple[list[Answered], int]:
    """Those on any of the day's runs, the oldest first; and how many more are damaged or from a newer tieout."""
    answers, found = [], 0
    for run_id in day.run_ids():
        folder = _folder(ticker, run_id)
        found += len(entries := list(folder.entries()))
        with suppress(StorageError):
            if not (entries and (run := day.run(run_id))):
                continue
            stored_run = day.stored_run(run)
            for entry in entries:
                with suppress(ValidationError):
                    message = _Kept.model_validate_json(folder.read(entry.key) or b"").message
                    answers.append(Answered(message, Statement.model_validate(message.data), stored_run))
    return sorted(answers, key=lambda each: each.message.timestamp), found - len(answers)


def _folder(ticker: str, run_id: str) -> Folder:
    """An answer cites one run's briefs, so it is kept by that run."""
    return Folder(home() / "questions" / hashlib.sha256(f"{ticker} {run_id}".encode()).hexdigest()[:32])
