"""What is asked of this package, and what it answers."""

from collections.abc import Iterable
from datetime import date
from typing import Any, Literal

from pydantic import ConfigDict, Field, field_validator

from tieout.errors import InputError
from tieout.record import Record
from tieout.ticker import normal_ticker

CHART_FILE = "f1.png"
# In tokens. A hosted model is shown 60,000 of both briefs, and the rest is left to F2.
HOSTED_ROOM = 48_000
SHORT_ROOM = 14_000
MOST_PEERS = 12
# Past this a ratio says only that its base was next to nothing.
_LARGEST_RATIO = 10

FeedState = Literal["ok", "unavailable", "skipped"]


def peer_tickers(typed: Iterable[str]) -> tuple[str, ...]:
    """Each once, in its one spelling. Commas separate too."""
    peers = tuple(dict.fromkeys(normal_ticker(s) for text in typed for s in text.split(",") if s.strip()))
    if len(peers) > MOST_PEERS:
        raise InputError(f"{len(peers)} peers are named.", f"Name {MOST_PEERS} at most.")
    return peers


class BriefRequest(Record):
    """`f1` and `f2` are a path, an `s3://` address or the text itself. Blank means: build it."""

    ticker: str
    as_of: date
    f1: str = ""
    f2: str = ""
    feeds: tuple[str, ...] | None = None
    """None is the default feeds, and () is none."""
    notes: tuple[str, ...] = ()
    peers: tuple[str, ...] = ()
    cik: int | None = Field(None, gt=0, lt=10**10)
    """The company's number at the SEC, where its ticker leads to another or to none."""
    room: int = HOSTED_ROOM
    """The tokens that a built F1 may fill. `SHORT_ROOM` is for the embedded model."""

    _spell_ticker = field_validator("ticker")(normal_ticker)
    _spell_peers = field_validator("peers")(peer_tickers)


class FilingText(Record):
    """The whole of a report from which F1 quotes, as Markdown."""

    form: str
    filed: date
    url: str
    text: str = Field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.form} filed {self.filed}"

    @property
    def file_name(self) -> str:
        return f"{self.form.lower()}-{self.filed}.md"


class Period(Record):
    """A fiscal year, a quarter or the last twelve months. What was not found is absent from `values`."""

    kind: Literal["year", "quarter", "trailing"]
    start: date
    end: date
    values: dict[str, int | float]
    label: str
    filing: str
    """The latest report that a value comes from, as in "10-K filed 2025-10-31"."""
    derived: tuple[str, ...] = ()
    """The values that were worked out from reported ones."""

    def share(self, part: str, whole: str = "revenue") -> float | None:
        if part not in self.values or self.values.get(whole, 0) <= 0:
            return None
        ratio = self.values[part] / self.values[whole]
        return ratio if abs(ratio) <= _LARGEST_RATIO else None

    def growth(self, metric: str, before: "Period | None") -> float | None:
        """None where a percentage would mislead: from a loss, into one, or from next to nothing."""
        now, then = self.values.get(metric, -1), before.values.get(metric, 0) if before else 0
        return now / then - 1 if then > 0 and 0 <= now <= then * (1 + _LARGEST_RATIO) else None

    def year_before(self, others: Iterable["Period | None"]) -> "Period | None":
        alike = (other for other in others if other and other.kind == self.kind)
        return next((other for other in alike if 350 <= (self.end - other.end).days <= 380), None)


class FeedStatus(Record):
    name: str
    status: FeedState
    items: int = 0
    detail: str = ""


class Briefs(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    ticker: str
    company: str = ""
    as_of: date
    f1: str
    f2: str
    chart: bytes | None = None
    warnings: tuple[str, ...] = ()
    supplied: tuple[str, ...] = ()
    """Which of `f1` and `f2` are the user's own."""
    cik: int | None = None
    currency: str | None = None
    periods: tuple[Period, ...] = ()
    """Years and then quarters, each newest first. Empty when F1 was supplied."""
    trailing: Period | None = None
    feeds: tuple[FeedStatus, ...] = ()
    filings: tuple[FilingText, ...] = ()
    """The whole reports, newest first. They may be too long for a flow's parameters."""

    def files(self) -> dict[str, bytes]:
        chart = {CHART_FILE: self.chart} if self.chart else {}
        return {"f1.md": self.f1.encode(), "f2.md": self.f2.encode(), **chart}

    def summary(self) -> dict[str, Any]:
        """What `tieout brief --json` prints."""
        return self.model_dump(mode="json", exclude={"f1", "f2", "chart", "supplied", "filings"})
