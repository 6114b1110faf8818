"""A store in a folder."""

import os
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from tieout.errors import StorageError
from tieout.store.base import Entry


@dataclass(frozen=True)
class Folder:
    root: Path

    def url(self, key: str = "") -> str:
        return str(self.root / key)

    def read(self, key: str) -> bytes | None:
        with self._explained("read", key):
            try:
                return (self.root / key).read_bytes()
            except FileNotFoundError:
                return None

    def write(self, key: str, data: bytes) -> None:
        with self.staged({key: data}) as put_in_place:
            put_in_place()

    @contextmanager
    def staged(self, files: Mapping[str, bytes]) -> Iterator[Callable[[], None]]:
        drafts = {key: _draft_beside(self.root / key) for key in files}

        def put_in_place() -> None:
            for key, draft in drafts.items():
                with self._explained("written", key):
                    draft.replace(self.root / key)

        try:
            for key, draft in drafts.items():
                with self._explained("written", key):
                    _write_to_disk(draft, files[key])
            yield put_in_place
        finally:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()

    def replace_if(self, key: str, data: bytes, allowed: Callable[[bytes | None], bool]) -> bool:
        path = self.root / key
        with self._explained("written", key):
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_name(f".{path.name}.lock")):
                if not allowed(self.read(key)):
                    return False
                self.write(key, data)
                return True

    def entries(self, prefix: str = "") -> Iterator[Entry]:
        for path in sorted((self.root / prefix).rglob("*")):
            # Another process may delete a file between the listing and the look at it.
            with suppress(FileNotFoundError):
                if path.is_file() and not path.name.startswith("."):
                    modified = datetime.fromtimestamp(path.stat().st_mtime, UTC)
                    yield Entry(path.relative_to(self.root).as_posix(), modified)

    def folders(self, prefix: str = "") -> list[str]:
        return sorted(path.name for path in (self.root / prefix).glob("*") if path.is_dir())

    def delete(self, key: str) -> None:
        with self._explained("deleted", key):
            (self.root / key).unlink(missing_ok=True)

    @contextmanager
    def _explained(self, verb: str, key: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(
                f"{self.url(key)} cannot be {verb}: {error.strerror or error}.",
                "Check the path, its permissions and the free space on its disk.",
            ) from error


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


def _write_to_disk(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
