"""One ticker of a watchlist, and what it may set for itself."""

import datetime
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar
from zoneinfo import available_timezones

from pydantic import ConfigDict, Field, ValidationError, field_validator

from tieout.briefs.records import peer_tickers
from tieout.caps import Dollars, Tokens
from tieout.documents.files import expanded
from tieout.errors import InputError
from tieout.record import Record
from tieout.strategy.signposts.thesis import names_a_file

_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)


class Timing(Record):
    """When a daily run starts. What is None is left to the command."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)

    time: datetime.time | None = None
    timezone: str | None = None

    @field_validator("time", mode="before")
    @classmethod
    def _read_clock(cls, text: Any) -> datetime.time:
        clock = _CLOCK.fullmatch(str(text).strip())
        if not clock or (clock[3] and not 1 <= int(clock[1]) <= 12):
            raise ValueError("Write it like 06:30 or 4:15 pm")
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
        return datetime.time(hour, int(clock[2] or 0))

    @field_validator("timezone")
    @classmethod
    def _spell_zone(cls, name: str) -> str:
        if zone := _zones().get(name.lower().replace(" ", "_")):
            return zone
        raise ValueError("Name a zone such as America/New_York or UTC")


class Settings(Timing):
    f1: str = ""
    f2: str = ""
    feeds: str = ""
    notes: tuple[str, ...] = ()
    peers: tuple[str, ...] = ()
    cik: int | None = Field(None, gt=0, lt=10**10)
    thesis: tuple[str, ...] = ()
    """Sentences, or files of them."""
    personas: str = ""
    max_cost: Dollars | None = None
    token_budget: Tokens | None = None

    @field_validator("feeds", mode="before")
    @classmethod
    def _join(cls, feeds: Any) -> Any:
        listed = isinstance(feeds, list) and all(isinstance(feed, str) for feed in feeds)
        return ",".join(feeds) or "none" if listed else feeds

    @field_validator("notes", "thesis", mode="before")
    @classmethod
    def _enlist(cls, notes: Any) -> Any:
        return [notes] if isinstance(notes, str) else notes

    @field_validator("peers", mode="before")
    @classmethod
    def _spell_peers(cls, peers: Any) -> Any:
        listed = peers.split() if isinstance(peers, str) else peers
        if not isinstance(listed, list | tuple) or not all(isinstance(peer, str) for peer in listed):
            return peers
        try:
            return peer_tickers(listed)
        except InputError as error:
            raise ValueError(str(error).removesuffix(".")) from None

    def given(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.model_fields_set}

    def anchored(self, folder: Path) -> Self:
        """With its paths made absolute, since a worker starts in another folder."""

        def absolute(place: str) -> str:
            is_path = "\n" not in place and not re.match(r"\w{2,}://", place)
            return str(folder / expanded(place)) if is_path else place

        paths = {name: getattr(self, name) for name in ("f1", "f2", "personas")}
        changes: dict[str, object] = {name: absolute(place) for name, place in paths.items() if place}
        if self.notes:
            changes["notes"] = tuple(map(absolute, self.notes))
        if self.thesis:
            changes["thesis"] = tuple(absolute(each) if names_a_file(each) else each for each in self.thesis)
        return self.model_copy(update=changes)


class Entry(Settings):
    ticker: str

    def parameters(self) -> dict[str, Any]:
        """What it sets, by the names of the flow's parameters."""
        names = {"f1": "f1_financial_inference", "f2": "f2_trend_inference"}
        given = self.model_dump(mode="json", exclude_defaults=True, exclude=set(Timing.model_fields))
        return {names.get(name, name): value for name, value in given.items()}


class Mention(NamedTuple):
    """A symbol as it was typed, and where."""

    symbol: str
    place: str = ""
    own: Settings = Settings()
    shared: Settings = Settings()
    """Those of the whole list."""
    is_heading: bool = False
    """It would pass for a symbol, but is set like the heading of those below it."""


class Rejected(Record):
    """What stood in a ticker's place and is none. It does not stop the others."""

    ticker: str
    problem: str
    fix: str

    def refusal(self) -> InputError:
        return InputError(self.problem, self.fix)


class Watchlist(Record):
    entries: tuple[Entry, ...]
    rejected: tuple[Rejected, ...] = ()


T = TypeVar("T", bound=Timing)


def validated(kind: type[T], fields: Mapping[str, object], place: str) -> T:
    """A blank field is an absent one. An error starts with `place`, and goes on with the field's name."""
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = "".join(map(str, fault["loc"][:1]))
        if fault["type"] == "extra_forbidden":
            known = ", ".join(kind.model_fields)
            raise InputError(f"{place}{name[:40]!r} is not a setting.", f"Choose among {known}.") from None
        value = repr(given[name][:40]) if isinstance(given.get(name), str) else "what it is"  # type: ignore[index]
        raise InputError(
            f"{place}{name} cannot be {value}.", f"{fault['msg'].removeprefix('Value error, ')}."
        ) from None


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
