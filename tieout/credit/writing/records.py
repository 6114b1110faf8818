"""The pack's outline and drafts. Saved with a conversation, so fields are only ever added."""

from typing import Literal

from tieout.bus import AgentMessage
from tieout.credit.papers import Citation
from tieout.record import Record


class Section(Record):
    title: str
    description: str = ""
    """What it must cover."""


class Structure(Record):
    sections: tuple[Section, ...]
    origin: Literal["procedure", "example", "default", "user"]
    notes: tuple[str, ...] = ()
    """Why a procedure or an example was passed over."""


class SectionDraft(Record):
    name: str
    content: str
    """Markdown, without the section's own heading: the prose, and then the tables and lists that code placed."""
    linked: str
    """The same, with the links of `tieout.credit.links`."""
    agent_queries: tuple[AgentMessage, ...] = ()
    citations: tuple[Citation, ...] = ()
    unverified: tuple[str, ...] = ()
    edited: bool = False
    """The user rewrote it."""
    prose: str = ""
    """The part of `linked` that Writer or the user wrote."""
    notes: tuple[str, ...] = ()
    """What was left out, and why."""
