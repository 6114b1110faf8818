"""A signpost, how it has fared, and each analyst's record. Their texts are plain, and not yet escaped."""

from datetime import date
from typing import Literal

from tieout.record import Record

Status = Literal["open", "holding", "held", "broken", "expired", "unwatched"]
"""Nothing has tested an `open` one yet. At its date a signpost is `held`, or `expired` if nothing could test it."""


class Signpost(Record):
    # What must stay true. A docstring here would be sent to the model with the schema.
    text: str
    metric: str = ""
    period: Literal["quarter", "year", "trailing"] = "quarter"
    stays: Literal["above", "below"] | None = None
    threshold: str = ""
    by: date | None = None


class Watched(Record):
    signpost: Signpost
    persona: str = ""
    """Blank for one of the user's own."""
    move_id: str = ""
    """Blank for the user's own, and once its move has been replaced."""
    title: str = ""
    set_on: date
    known_until: date | None = None
    """The end of the latest period that had been reported on that day. Only later ones test an analyst."""
    status: Status = "open"
    since: date
    """The day on which it got its status."""
    why: str = ""
    source: str = ""
    quote: str = ""
    """The passage of that brief which decided it."""

    @property
    def settled(self) -> bool:
        """The user's own are never settled: a margin may recover."""
        return bool(self.persona) and self.status in ("held", "broken", "expired")

    def __str__(self) -> str:
        whose = f"{self.move_id or 'An earlier move'} ({self.persona})" if self.persona else "Your thesis"
        return f"{whose}: “{self.signpost.text}” {self.why}".strip()


class TrackRecord(Record):
    """How many of an analyst's signposts have held to their date, and how many broke."""

    persona: str
    held: int = 0
    broken: int = 0
