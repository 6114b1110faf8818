"""What is slow to make from a file, kept under TIEOUT_HOME by the hash of what it was made from.

So a changed file misses, a removed one is never looked up, and two processes can only write the same bytes.
"""

import hashlib
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version

from tieout.errors import StorageError
from tieout.settings import home
from tieout.store import Folder

# Raise it when an entry's layout changes.
_FORMAT = 1
Notify = Callable[[str], None]


def log_warning(line: str) -> None:
    """Where a notice goes when the caller names no place."""
    logging.getLogger("tieout").warning(line)


class Index:
    def __init__(self, warn: Notify) -> None:
        self._folder = _folder()
        self._warn = warn
        self._writable = True

    def kept(self, kind: str, source: bytes, make: Callable[[], bytes]) -> bytes:
        """`make` runs unless a sound entry is there."""
        key = f"v{_FORMAT}/{kind}/{hashlib.sha256(source).hexdigest()}"
        with suppress(StorageError):
            entry = self._folder.read(key) or b""
            if entry[:32] == hashlib.sha256(entry[32:]).digest():
                # Its time says when it was last used, which is what pruning goes by.
                with suppress(OSError):
                    os.utime(self._folder.url(key))
                return entry[32:]
        made = make()
        self._write(key, hashlib.sha256(made).digest() + made)
        return made

    def _write(self, key: str, entry: bytes) -> None:
        try:
            self._folder.write(key, entry)
        except StorageError as error:
            if self._writable:
                self._warn(f"The index is not saved, and will be built again next time. {error}")
            self._writable = False


def prune_index(before: datetime) -> int:
    """Deletes the entries that were last used before then, and says how many. Each can be made again."""
    folder = _folder()
    unused = [entry.key for entry in folder.entries() if entry.modified < before]
    for key in unused:
        folder.delete(key)
    return len(unused)


def by_this_release(source: bytes) -> bytes:
    """For what tieout's own code makes: the next release may read a file better."""
    return f"{version('tieout')}\0".encode() + source


def _folder() -> Folder:
    return Folder(home() / "index")
