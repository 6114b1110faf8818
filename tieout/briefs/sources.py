"""Where the briefs come from: addresses, contacts and credentials."""

import math
import re
from collections.abc import Iterable
from typing import Self

from pydantic import SecretStr

from tieout.errors import InputError
from tieout.record import Record
from tieout.settings import setting

FEED_NAMES = ("sec", "gdelt", "wikipedia", "polymarket", "reddit", "rss")


class Sources(Record):
    """Each field is also a setting: `sec_url` is `TIEOUT_SEC_URL`."""

    sec_contact: str = ""
    sec_url: str = ""
    feeds: tuple[str, ...] | None = None
    # GDELT takes some 13 seconds to refuse a search, and 20 to answer one.
    feed_timeout: float = 60
    gdelt_url: str = "https://api.gdeltproject.org"
    wikipedia_url: str = "https://en.wikipedia.org"
    polymarket_url: str = "https://gamma-api.polymarket.com"
    reddit_url: str = ""
    reddit_client_id: SecretStr = SecretStr("")
    reddit_client_secret: SecretStr = SecretStr("")
    reddit_user: str = ""
    rss: tuple[str, ...] = ()

    @classmethod
    def from_settings(cls, **given: str) -> Self:
        """Values are text, as in the environment, which stands in for any that is blank."""
        texts = {name: given.get(name, "").strip() or setting(name) for name in cls.model_fields}
        readers = {"feeds": parse_feeds, "feed_timeout": _seconds, "rss": _addresses}
        return cls.model_validate(
            {name: readers.get(name, str)(text) for name, text in texts.items() if text}
        )

    def chosen(self, asked: tuple[str, ...] | None) -> tuple[str, ...]:
        """The feeds asked for, else those set, else all that have what they need."""
        for names in (asked, self.feeds):
            if names is not None:
                return known_feeds(names)
        ready = {"reddit": bool(self.reddit_client_id), "rss": bool(self.rss)}
        return tuple(name for name in FEED_NAMES if ready.get(name, True))


def parse_feeds(text: str) -> tuple[str, ...]:
    """`sec, GDELT` or `none`."""
    names = re.findall(r"[^\s,;]+", text.lower())
    return () if names == ["none"] else known_feeds(names)


def known_feeds(names: Iterable[str]) -> tuple[str, ...]:
    """In one order, so that the order in which they were typed changes no brief."""
    wanted = {name.strip().lower() for name in names}
    if unknown := sorted(wanted.difference(FEED_NAMES)):
        raise InputError(
            f"There is no feed named {unknown[0][:40]!r}.",
            f"Choose among {', '.join(FEED_NAMES)}, with commas between them, or say none.",
        )
    return tuple(name for name in FEED_NAMES if name in wanted)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 3600:
        raise InputError(f"TIEOUT_FEED_TIMEOUT is {text[:40]!r}.", "Give a number of seconds, up to 3600.")
    return seconds


def _addresses(text: str) -> tuple[str, ...]:
    # A comma inside an address belongs to it.
    return tuple(dict.fromkeys(filter(None, re.split(r",?\s+|,(?=https?://)|,$", text))))
