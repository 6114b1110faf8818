"""Each company's latest run, and stamps by which a page learns that a worker has stored another."""

import hashlib
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime

from tieout.errors import TieoutError
from tieout.store import Store
from tieout.strategy.archive import RECORD
from tieout.strategy.digest import gather_digest
from tieout.strategy.digest.records import Standing

_SHORTEST_REST = 2
# A long watchlist in S3 is slow to list, so a look is followed by a rest of this many times its length.
_REST = 10


def standings(store: Store, listed: Iterable[str], today: date) -> list[Standing]:
    """Of all that are stored or `listed`: those with a broken signpost first, and then in the digest's order."""
    wanted = dict.fromkeys(listed, today) | {ticker: day for ticker, (day, _) in _latest(store).items()}
    found = gather_digest(store, wanted, {}).tickers if wanted else []
    return sorted(found, key=lambda each: (not each.broken, each.trouble == "not_started"))


class Stamps:
    def __init__(self, store: Callable[[], Store]) -> None:
        self._store = store
        self._known: dict[str, tuple[float, str]] = {}

    def of(self, day_key: str = "") -> str:
        """Changes when that day gets another run; with no day, when any company's latest does."""
        started = time.monotonic()
        fresh = {key: known for key, known in self._known.items() if known[0] > started}
        if day_key not in fresh:
            seen: object = None
            with suppress(TieoutError):
                seen = _stored_at(self._store(), day_key) if day_key else _latest(self._store())
            until = started + max(_SHORTEST_REST, _REST * (time.monotonic() - started))
            self._known = fresh = fresh | {
                day_key: (until, hashlib.sha256(repr(seen).encode()).hexdigest()[:12])
            }
        return fresh[day_key][1]


def _latest(store: Store) -> dict[str, tuple[date, datetime]]:
    found = {}
    for ticker in store.folders():
        for name in reversed(store.folders(ticker)):
            with suppress(ValueError):
                if (day := date.fromisoformat(name)) and (stored := _stored_at(store, f"{ticker}/{day}")):
                    found[ticker] = day, stored
                    break
    return found


def _stored_at(store: Store, day_key: str) -> datetime | None:
    return next((each.modified for each in store.entries(day_key) if each.key == f"{day_key}/{RECORD}"), None)
