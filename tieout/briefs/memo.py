"""The one cache of fetched documents, and of what was read from them."""

import hashlib
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import TypeVar

from pydantic import TypeAdapter

from tieout.errors import StorageError
from tieout.store import Store

T = TypeVar("T")

# Raise it when the same inputs would now give another result.
_FORMAT = 3


def remembered(
    cache: Store,
    kind: str,
    key: object,
    make: Callable[[], bytes],
    max_age: float = inf,
    least_bytes: int = 0,
) -> bytes:
    """`make()`, or what it gave for this key less than `max_age` seconds ago, if that was long enough."""
    if (kept := recalled(cache, kind, key, max_age)) is not None:
        return kept
    data = make()
    if len(data) >= least_bytes:
        # A full disk must not cost what was just fetched.
        with suppress(StorageError):
            cache.write(_path(kind, key), zlib.compress(b"%f\n%b" % (time.time(), data), level=1))
    return data


def recalled(cache: Store, kind: str, key: object, max_age: float = inf) -> bytes | None:
    """What is kept for this key, if it is younger than `max_age` seconds."""
    # A damaged entry fails zlib's checksum, and is made again.
    with suppress(zlib.error, ValueError, StorageError):
        written, _, data = zlib.decompress(cache.read(_path(kind, key)) or b"").partition(b"\n")
        if abs(time.time() - float(written)) < max_age:
            return data
    return None


def remembered_as(
    shape: type[T], cache: Store, kind: str, key: object, make: Callable[[], T], max_age: float = inf
) -> T:
    """An empty list is not kept: a document that was missing or garbled may be there next time."""
    adapter = TypeAdapter(shape)
    data = remembered(
        cache, kind, key, lambda: adapter.dump_json(make()), max_age, least_bytes=len(b"[]") + 1
    )
    return adapter.validate_json(data)


def _path(kind: str, key: object) -> str:
    return f"briefs/v{_FORMAT}/{kind}/{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}"
