"""The pack's outline and drafts. Saved with a conversation, so fields are only ever added."""

import hashlib
from typing import Literal

from tieout.bus import AgentMessage
from tieout.credit.links import unlinked
from tieout.credit.papers import Citation
from tieout.credit.prose import Prose
from tieout.evidence import Proof
from tieout.evidence.report import CheckedBy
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
    words: str = ""
    """The prose as it was checked, into which `proofs` point."""
    proofs: tuple[Proof, ...] = ()
    checked_by: CheckedBy = "rules"
    unread: str = ""
    """What a reader should have judged and did not, and why."""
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
