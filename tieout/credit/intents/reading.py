"""What a message asks for."""

from typing import Literal

from tieout.credit.context import Intent
from tieout.record import Record

Wish = Intent | Literal["proceed", "hold", "enter_value", "help"]


class Reading(Record):
    intent: Wish
    then: tuple[Intent, ...] = ()
    """Further steps that the same message asks for. The fields below serve whichever step they belong to."""

    agent: str | None = None
    """A name that the user gave is passed on even when no agent has it."""
    question: str = ""
    """Empty when the user named an agent and asked nothing."""

    section: str | None = None
    """A section's title, or the user's words when none matches. None is the next, or of a redraft the latest."""
    redraft: bool = False
    every: bool = False
    instruction: str = ""

    entries: tuple[tuple[str, str], ...] = ()
    """Every label and value that the message gives."""

    by_model: bool = False
