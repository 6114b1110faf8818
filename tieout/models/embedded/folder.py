"""The files through which the engine and its clients find each other.

All of it rests on file locks, which the system frees however their holder ends.
"""

import os
import socket
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_cache_path
from pydantic import Field, ValidationError

from tieout.errors import InputError
from tieout.record import Record
from tieout.settings import setting


class Launch(Record):
    """What an engine is started with. It travels on standard input, where `ps` does not show it."""

    version: Literal[1] = 1
    weights: Path
    context: int
    threads: int
    key: str = Field(repr=False)


class Running(Launch):
    url: str
    pid: int


class EngineFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.log = path / "engine.log"
        self._notice = path / "engine.json"

    @classmethod
    def open(cls) -> "EngineFolder":
        # Machines can share a home folder, but not an engine.
        default = user_cache_path("tieout", appauthor=False) / f"engine-{socket.gethostname()}"
        path = Path(setting("engine_dir") or default).expanduser().absolute()
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (path / "engine.log").touch()
        except OSError as error:
            fix = "Set TIEOUT_ENGINE_DIR to a folder that you can write."
            raise InputError(f"{path} cannot be written: {error.strerror}.", fix) from error
        return cls(path)

    def lock(self, name: Literal["alive", "door", "next", "turn"]) -> BaseFileLock:
        """The engine holds `alive`, the process being served holds `turn`, and `door` guards the leases.

        A process with a short call waiting holds `next`.
        """
        return _lock(self.path / f"{name}.lock")

    def engine_is_alive(self) -> bool:
        return _is_held(self.path / "alive.lock")

    def lease(self) -> BaseFileLock:
        """The engine stays up while any lease is held."""
        lease = _lock(self.path / f"{uuid.uuid4().hex}.lease")
        with self.lock("door"):
            lease.acquire()
        return lease

    def dismiss_if_unused(self) -> bool:
        # Gives up soon, since the garbage collector may call it on a thread that holds the door.
        with suppress(Timeout), self.lock("door").acquire(timeout=1):
            for lease in list(self.path.glob("*.lease")):
                if _is_held(lease):
                    return False
                lease.unlink(missing_ok=True)
            self.dismiss()
            return True
        return False

    def dismiss(self) -> None:
        """An engine ends when its notice is gone."""
        self._notice.unlink(missing_ok=True)

    def is_dismissed(self) -> bool:
        return not self._notice.exists()

    def announce(self, running: Running) -> None:
        draft = self._notice.with_suffix(".part")
        with open(
            draft, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as file:
            file.write(running.model_dump_json())
        draft.replace(self._notice)

    def announced(self) -> Running | None:
        try:
            return Running.model_validate_json(self._notice.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None


def _lock(path: Path) -> BaseFileLock:
    return FileLock(path, thread_local=False)


def _is_held(path: Path) -> bool:
    try:
        with _lock(path).acquire(blocking=False):
            return False
    except Timeout:
        return True
