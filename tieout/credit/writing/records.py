"""The pack's outline and drafts. Saved with a conversation, so fields are only ever added."""

import hashlib
from typing import Literal

from tieout.bus import AgentMessage
from tieout.credit.links import unlinked
from tieout.credit.prose import Prose
from tieout.record import Record


class Section(Record):
    title: str
    description: str = ""
    """What it must cover."""
    exhibits: tuple[str, ...] | None = None
    """Those that code places in it. With None, its title decides."""


class Structure(Record):
    sections: tuple[Section, ...]
    origin: Literal["procedure", "example", "default", "user"]
    notes: tuple[str, ...] = ()
    """Why a procedure or an example was passed over."""
    style: str = ""
    """The example's voice, as a model describes it."""

    @property
    def version(self) -> str:
        """Differs whenever its sections do."""
        return hashlib.sha256(repr(self.sections).encode(errors="replace")).hexdigest()[:12]


class SectionDraft(Prose):
    """A section's prose as it was tied out. Its `linked` goes on with the tables and lists that code placed."""

    name: str
    content: str
    """The same as `linked`, without the links. Neither has the section's own heading."""
    prose: str = ""
    """The part of `linked` that Writer or the user wrote."""
    agent_queries: tuple[AgentMessage, ...] = ()
    edited: bool = False
    """The user rewrote it."""
    notes: tuple[str, ...] = ()
    basis: str = ""
    """A digest of the papers that it was checked against."""
    mitigants: dict[str, Prose] = {}
    """Of each breach, by its limit's id. One section of the pack holds them."""
    earlier: tuple["SectionDraft", ...] = ()
    """The section's other versions, the oldest first."""

    @property
    def version(self) -> str:
        """Differs whenever its text does."""
        return hashlib.sha256(unlinked(self.prose).encode(errors="replace")).hexdigest()[:12]
