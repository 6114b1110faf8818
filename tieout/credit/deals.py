"""Saved deals. Each has a folder of its own, with its context, its files as uploaded, and its cache."""

import hashlib
import json
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from filelock import FileLock, Timeout

from tieout.credit.context import FORMAT, Context
from tieout.credit.deal import with_entries
from tieout.credit.papers import Paper
from tieout.errors import InputError, StorageError
from tieout.settings import home
from tieout.store import Folder

_ID = re.compile(r"[0-9a-f]{12}")
_CONTEXT = "context.json"
_TITLE = "title.txt"


class Saved(NamedTuple):
    id: str
    title: str
    updated: datetime


class DealFolder:
    def __init__(self, deal_id: str | None = None) -> None:
        """With no id, a new deal. Nothing is stored until it is first changed."""
        if deal_id is not None and not _ID.fullmatch(deal_id):
            raise InputError(f"{deal_id[:40]!r} is not a deal's id.", "An id is twelve hexadecimal digits.")
        self.id = deal_id or secrets.token_hex(6)
        self._store = Folder(home() / "deals" / self.id)
        self.cache = Folder(self._store.root / "cache")
        self._last: tuple[tuple[int, ...], Context] | None = None
        if not deal_id:
            self._last = (), Context(id=self.id, created=datetime.now().astimezone())

    @property
    def tag(self) -> str:
        """Marks the deal's runs."""
        return f"deal-{self.id}"

    def load(self) -> Context:
        """As it is saved now. It is read only if another process has changed it."""
        last, stamp = self._last, self._stamp()
        if not last or last[0] != stamp:
            last = self._last = stamp, self._read()
        return last[1]

    def save(self, context: Context) -> None:
        # So that listing the deals does not read every document in them.
        if self._store.read(_TITLE) != (title := context.title.encode()):
            self._store.write(_TITLE, title)
        self._store.write(_CONTEXT, context.model_dump_json().encode())
        self._last = self._stamp(), context

    def keep_original(self, paper: Paper, data: bytes) -> None:
        self._store.write(_file_key(paper), data)

    def original(self, paper: Paper) -> bytes | None:
        return self._store.read(_file_key(paper))

    def drop_originals(self, but_for: Iterable[Paper]) -> None:
        kept = set(map(_file_key, but_for))
        for entry in self._store.entries("files"):
            if entry.key not in kept:
                self._store.delete(entry.key)

    @contextmanager
    def held(self) -> Iterator[None]:
        """One change at a time, across threads and processes. A deal that ends up unsaved leaves no folder."""
        lock = FileLock(self._store.root / ".lock", thread_local=False)
        try:
            # The documents are confidential.
            self._store.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock.acquire(timeout=0)
        except Timeout:
            raise InputError("A step is under way on this deal.", "Wait for it, or cancel it.") from None
        except OSError as error:
            raise StorageError(
                f"{self._store.url()} cannot be written: {error.strerror}.", "Check TIEOUT_HOME."
            ) from error
        try:
            yield
        finally:
            lock.release()
            if not (self._store.root / _CONTEXT).exists():
                shutil.rmtree(self._store.root, ignore_errors=True)

    def delete(self) -> None:
        """The context goes last, so that a deal which could not be deleted whole is still listed."""
        with self.held():
            for entry in sorted(self._store.entries(), key=lambda entry: entry.key == _CONTEXT):
                self._store.delete(entry.key)

    def _stamp(self) -> tuple[int, ...]:
        """Differs after each save, by whichever process."""
        try:
            found = (self._store.root / _CONTEXT).stat()
        except OSError:
            return ()
        return found.st_ino, found.st_mtime_ns, found.st_size

    def _read(self) -> Context:
        data, path = self._store.read(_CONTEXT), self._store.url(_CONTEXT)
        if data is None:
            raise InputError(
                f"There is no saved deal {self.id}.", "It may have been deleted. Start a new one."
            )
        try:
            if json.loads(data)["format"] > FORMAT:
                raise InputError(f"{path} was saved by a later tieout.", "Upgrade tieout to open it.")
            return _migrated(Context.model_validate_json(data))
        except (ValueError, LookupError, TypeError):
            raise InputError(
                f"{path} is damaged.", "Restore it from a backup, or start a new deal."
            ) from None


def saved_deals() -> list[Saved]:
    """The one that was changed last comes first."""
    found = []
    for path in (home() / "deals").glob(f"*/{_CONTEXT}"):
        try:
            updated = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
        except FileNotFoundError:
            continue
        title = (Folder(path.parent).read(_TITLE) or b"Deal").decode(errors="replace")
        found += [Saved(path.parent.name, title, updated)] if _ID.fullmatch(path.parent.name) else []
    return sorted(found, key=lambda saved: saved.updated, reverse=True)


def _migrated(context: Context) -> Context:
    """Format 1 kept overruled figures among the terms. Its matrix, ratios and drafts stay as they were."""
    if context.format == FORMAT:
        return context
    analysis = context.analysis and with_entries(context.analysis, context.entries)
    return context.model_copy(update={"format": FORMAT, "analysis": analysis})


def _file_key(paper: Paper) -> str:
    """By its text too, so that a file which takes another's place leaves it alone until the deal is saved."""
    return f"files/{hashlib.sha256(f'{paper.name}/{paper.text}'.encode(errors='replace')).hexdigest()[:32]}"
