"""Where a pack's files go. No finished pack is lost or mixed with another, whatever else is written or interrupts."""

import json
import re
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Any

from tieout.credit.context import Context
from tieout.credit.writing.pack import FORMAT
from tieout.errors import InputError, StorageError
from tieout.store import Store

_RECORD = "pack.json"
# The record vouches for the others, so it is the first to go and the last to come.
_FILES = ("pack.md", "pack.docx", "pack.xlsx", "log.md", _RECORD)
# A lock that has not changed hands for so long is that of a run which was killed.
_SECONDS_TO_STORE = 60

PackRecord = Mapping[str, Any]


class PackFolder:
    """The folder with the teaser's name, or one beside it if that holds another deal's pack."""

    def __init__(self, deal: Context, out: Store) -> None:
        self._stem = PurePosixPath(deal.facts[0].name).stem.strip(". ") or "pack"
        self._out = out
        if self._is_newer(self._stem):
            raise InputError(
                f"{out.url(f'{self._stem}/{_RECORD}')} was written by a newer tieout.",
                "Upgrade, or use another --out.",
            )

    def url_for(self, pack: PackRecord) -> str:
        """Where this pack is stored, or would be."""
        return self._out.url(self._place_for(pack))

    def store(self, files: Mapping[str, bytes]) -> None:
        """A finished pack gives way only to another of its deal, and moves to `previous`, then to `earlier`."""
        with self._locked():
            folder = self._place_for(json.loads(files[_RECORD]))
            if self._is_finished(folder):
                if self._is_finished(f"{folder}/previous"):
                    places = (f"{folder}/earlier/{number}" for number in count(1))
                    free = next(place for place in places if not self._record(place))
                    self._replace(free, self._files(f"{folder}/previous"))
                self._replace(f"{folder}/previous", self._files(folder))
            self._replace(folder, files)
            self._clear(f"{folder}/unfinished")

    def _place_for(self, pack: PackRecord) -> str:
        borrower = "-".join(_borrower(pack))[:40].strip("-")
        endings = chain([""], [f"-{borrower}"] if borrower else [], (f"-{number}" for number in count(2)))
        folder = next(name for ending in endings if self._may_take(name := self._stem + ending, pack))
        return (
            f"{folder}/unfinished" if self._is_finished(folder) and pack["status"] != "complete" else folder
        )

    def _may_take(self, folder: str, pack: PackRecord) -> bool:
        """Whether it is empty, or plainly this deal's: made from the same teaser, or for the same borrower."""
        if not (there := self._record(folder)):
            return not self._files(folder)
        same_teaser = there.get("teaser_sha256") == pack["teaser_sha256"]
        same_borrower = bool(_borrower(pack)) and _borrower(there) == _borrower(pack)
        return (same_teaser or same_borrower) and not self._is_newer(folder)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """One run at a time chooses a folder and fills it, across processes and machines."""
        key, mine = f".{self._stem}.lock", secrets.token_hex(8).encode()
        holder, since = b"", time.monotonic()

        def is_free(now: bytes | None) -> bool:
            nonlocal holder, since
            if now and now != holder:
                holder, since = now, time.monotonic()
            return not now or time.monotonic() - since > _SECONDS_TO_STORE

        while not self._out.replace_if(key, mine, is_free):
            time.sleep(0.2)
        try:
            yield
        finally:
            try:
                self._out.delete(key)
            except StorageError:
                self._out.write(key, b"")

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

    def _files(self, folder: str) -> dict[str, bytes]:
        return {name: data for name in _FILES if (data := self._out.read(f"{folder}/{name}"))}

    def _is_finished(self, folder: str) -> bool:
        return self._record(folder).get("status") == "complete"

    def _is_newer(self, folder: str) -> bool:
        return isinstance(version := self._record(folder).get("format"), int) and version > FORMAT

    def _record(self, folder: str) -> PackRecord:
        with suppress(ValueError, TypeError):
            return dict(json.loads(self._out.read(f"{folder}/{_RECORD}") or b""))
        return {}


def _borrower(pack: PackRecord) -> list[str]:
    """The words of the borrower's name; none if it was not read."""
    names = (term["value"] for term in pack.get("terms", ()) if term["name"] == "borrower")
    return re.findall(r"[^\W_]+", next(names, "").casefold())
