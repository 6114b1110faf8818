"""What is said on the bus, and the log's fixed format."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from pydantic import Field, JsonValue

from tieout.markdown import printable
from tieout.record import Record


class Question(NamedTuple):
    from_agent: str
    to_agent: str
    query: str


class Answer(Record):
    """What a responder may return in place of bare text."""

    text: str
    """Markdown, with whatever came from a model or a document already escaped."""
    sources: tuple[str, ...] = ()
    """One line of plain text for each passage that it rests on."""
    data: JsonValue = None
    """For the asker alone."""
    cached: bool = False
    run_id: str | None = None


class AgentMessage(Record):
    from_agent: str
    to_agent: str
    query: str
    response: str
    """Of a failed query, why it failed."""
    timestamp: datetime = Field(default_factory=lambda: datetime.now().astimezone())
    sources: tuple[str, ...] = ()
    data: JsonValue = None
    failed: bool = False
    cached: bool = False
    run_id: str | None = None
    """The Prefect run that it went out as."""


def format_log(messages: Iterable[AgentMessage]) -> str:
    entries = [_entry(message) for message in messages]
    return "\n\n".join(["💬 Agent Communication Log", *(entries or ["No queries yet."])])


def _entry(message: AgentMessage) -> str:
    answer = f"[failed] {message.response}" if message.failed else message.response
    heading = f"[{message.timestamp:%Y-%m-%d %H:%M:%S}] {message.from_agent} → {message.to_agent}"
    return f"{printable(heading)}\n  Q: {_indented(message.query)}\n  A: {_indented(answer)}"


def _indented(text: str) -> str:
    """So that no line of an answer can pose as an entry."""
    return "\n     ".join(filter(None, map(printable, text.splitlines())))
