"""Rate limits that hold across the threads and processes of a machine: one small locked file a service."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock

from tieout.errors import StorageError
from tieout.settings import home

LONGEST_HOLD = 3600


@dataclass(frozen=True)
class RateLimit:
    service: str
    interval: float

    def take_turn(self, longest_wait: float) -> float | None:
        """Book the next free moment, and say how many seconds away it is. None if it is too far."""
        with self._times() as times:
            wait = max(0, max(times.values(), default=0) - time.time())
            if wait > longest_wait:
                return None
            times["next"] = time.time() + wait + self.interval
            return wait

    def hold(self, seconds: float) -> None:
        """The service asked to be left alone."""
        with self._times() as times:
            times["held"] = max(times.get("held", 0), time.time() + min(seconds, LONGEST_HOLD))

    def held_for(self) -> float:
        with self._times() as times:
            return max(0, times.get("held", 0) - time.time())

    @contextmanager
    def _times(self) -> Iterator[dict[str, float]]:
        path = home() / "pace" / f"{hashlib.sha256(self.service.encode()).hexdigest()[:16]}.v1.json"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                times = _believable(path.read_bytes() if path.exists() else b"{}")
                yield times
                path.write_text(json.dumps(times))
        except OSError as error:
            raise StorageError(
                f"{path.parent} cannot be written: {error.strerror}.", "Set TIEOUT_HOME to a writable folder."
            ) from error


def _believable(stored: bytes) -> dict[str, float]:
    """A kill can leave the file half written, and a clock set back can leave it far in the future."""
    try:
        return {name: at for name, at in json.loads(stored).items() if at <= time.time() + LONGEST_HOLD}
    except ValueError:
        return {}
