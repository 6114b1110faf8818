"""Where a pack's files go. Whatever interrupts the writing, no finished pack is lost or mixed with another."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from tieout.credit.context import Context
from tieout.credit.writing.pack import FORMAT
from tieout.errors import InputError, StorageError
from tieout.store import Store

_RECORD = "pack.json"
# The record vouches for the others, so it is the first to go and the last to come.
_FILES = ("pack.md", "pack.docx", "log.md", _RECORD)


class PackFolder:
    """It has the teaser's name."""

    def __init__(self, deal: Context, out: Store) -> None:
        self._name = PurePosixPath(deal.facts[0].name).stem.strip(". ") or "pack"
        self._out = out
        if isinstance(version := self._record().get("format"), int) and version > FORMAT:
            raise InputError(
                f"{out.url(f'{self._name}/{_RECORD}')} was written by a newer tieout.",
                "Upgrade, or use another --out.",
            )

    @property
    def holds_finished(self) -> bool:
        return self._record().get("status") == "complete"

    def url(self, inside: str = "") -> str:
        return self._out.url(f"{self._name}/{inside}".rstrip("/"))

    def url_for(self, finished: bool) -> str:
        return self.url("unfinished" if self.holds_finished and not finished else "")

    def store(self, files: Mapping[str, bytes], finished: bool) -> None:
        """A finished pack gives way only to another, and is then kept in `previous`."""
        if self.holds_finished and not finished:
            self._replace(f"{self._name}/unfinished", files)
            return
        if self.holds_finished:
            there = {name: data for name in _FILES if (data := self._out.read(f"{self._name}/{name}"))}
            self._replace(f"{self._name}/previous", there)
        self._replace(self._name, files)
        self._clear(f"{self._name}/unfinished")

    def _replace(self, folder: str, files: Mapping[str, bytes]) -> None:
        pages = {f"{folder}/{name}": data for name, data in files.items() if name != _RECORD}
        record = {f"{folder}/{_RECORD}": files[_RECORD]}
        with self._out.staged(pages) as put_pages, self._out.staged(record) as put_record:
            self._clear(folder)
            put_pages()
            put_record()

    def _clear(self, folder: str) -> None:
        for name in reversed(_FILES):
            # A bucket may allow writes and forbid deletes.
            with suppress(StorageError):
                self._out.delete(f"{folder}/{name}")

    def _record(self) -> dict[str, Any]:
        with suppress(ValueError, TypeError):
            return dict(json.loads(self._out.read(f"{self._name}/{_RECORD}") or b""))
        return {}
