"""The analysts' answers to questions from the browser, kept so that a restart loses none."""

import hashlib
from contextlib import suppress
from typing import Literal

from pydantic import ValidationError

from tieout.bus import AgentMessage
from tieout.record import Record
from tieout.settings import home
from tieout.store import Folder
from tieout.strategy.questions import Statement
from tieout.strategy.run import Run


class _Kept(Record):
    format: Literal[1] = 1
    message: AgentMessage


def keep_answer(run: Run, message: AgentMessage) -> None:
    _folder(run).write(
        f"{message.timestamp.timestamp():.6f}.json", _Kept(message=message).model_dump_json().encode()
    )


def answers_on(run: Run) -> tuple[list[tuple[AgentMessage, Statement]], int]:
    """The oldest first, and how many more are damaged or from a newer tieout."""
    folder, answers = _folder(run), []
    entries = list(folder.entries())
    for entry in entries:
        with suppress(ValidationError):
            message = _Kept.model_validate_json(folder.read(entry.key) or b"").message
            answers.append((message, Statement.model_validate(message.data)))
    return answers, len(entries) - len(answers)


def _folder(run: Run) -> Folder:
    """An answer cites one run's briefs, so it belongs to that run alone."""
    return Folder(home() / "questions" / hashlib.sha256(f"{run.ticker} {run.id}".encode()).hexdigest()[:32])
