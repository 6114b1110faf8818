"""A digest, as `tieout digest --json` prints it. Its texts are plain, and its fields are only ever added to."""

from datetime import date
from typing import Literal

from tieout.record import Record
from tieout.strategy.draft import Level

Trouble = Literal["failed", "crashed", "damaged", "partial", "under_way", "not_started"]
"""`failed` and `partial` are stored runs. A run that `crashed` ended with nothing stored."""
News = Literal["changed", "first", "unchanged"]


class TopMove(Record):
    move_id: str
    title: str
    risk_level: Level
    persona: str
    outcome: str = ""
    """`new`, `revised`, `kept`, or `in doubt` if it was kept though what it rests on has changed."""


class Standing(Record):
    ticker: str
    as_of: date
    """In the ticker's own time zone."""
    company: str = ""
    trouble: Trouble | None = None
    why: str = ""
    news: News | None = None
    """None if there is no move to read."""
    summary: str = ""
    amount: tuple[int, int, int] = (0, 0, 0)
    """Moves that are new or revised, changed figures, and new events."""
    highlights: list[str] = []
    """The changes in the briefs that bear most on the moves."""
    top: list[TopMove] = []
    to_review: int = 0
    has_report: bool = False
    broken: list[str] = []
    """The signposts that broke on this day, and those of the user's thesis that still are broken."""


class Digest(Record):
    format: Literal[1] = 1
    as_of: date
    tickers: list[Standing]
    """Those in trouble first, and then the most changed."""

    @property
    def troubled(self) -> list[Standing]:
        return [each for each in self.tickers if each.trouble]

    @property
    def with_broken(self) -> list[Standing]:
        return [each for each in self.tickers if each.broken]

    def with_news(self, news: News) -> list[Standing]:
        found = (each for each in self.tickers if each.news == news)
        return sorted(found, key=lambda each: each.amount, reverse=True)

    @property
    def key(self) -> str:
        """Of its file in the output folder. A ticker's folder is in capitals."""
        return f"digests/{self.as_of}.md"

    @property
    def headline(self) -> str:
        counts = {
            "with a broken signpost": self.with_broken,
            "failed or late": self.troubled,
            "changed": self.with_news("changed"),
            "run for the first time": self.with_news("first"),
            "unchanged": self.with_news("unchanged"),
        }
        return ", ".join(f"{len(found):,} {words}" for words, found in counts.items() if found)
