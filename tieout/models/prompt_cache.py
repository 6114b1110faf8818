"""Gets calls that begin with the same long text to hit the provider's prompt cache.

A provider caches a prefix once it has read it, so calls that start together would each pay for it in full.
"""

import hashlib
import json
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import Any

from tieout.models.exchange import Request
from tieout.models.tokens import estimate_tokens

# Some models cache nothing shorter, and less is not worth a wait.
_FEWEST_TOKENS = 4_096
# No provider says when it has read a prompt, short of streaming. These allow for a slow day.
_SECONDS_TO_BEGIN, _TOKENS_READ_A_SECOND = 1.5, 15_000
_SECONDS_KEPT = 300


def prefix_key(request: Request) -> str:
    """Stands for all that the provider caches, of which the schema is a part. Blank if that is too short."""
    shared = request.user[: request.shared]
    if estimate_tokens(shared) < _FEWEST_TOKENS:
        return ""
    return hashlib.sha256(json.dumps([request.json_schema, request.system, shared]).encode()).hexdigest()[:32]


def with_breakpoint(text: str, shared: int) -> list[dict[str, Any]]:
    """A message's content for Claude, which caches only up to a block that is marked."""
    marked = {"type": "text", "text": text[:shared], "cache_control": {"type": "ephemeral"}}
    return [marked, {"type": "text", "text": text[shared:]}] if text[shared:].strip() else [marked]


class HeadStarts:
    """Holds back the later calls on a prefix until the first has had the time to cache it."""

    def __init__(self, closed: "Future[Any]") -> None:
        self._closed = closed
        self._first: dict[str, tuple[float, Future[None]]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, key: str, tokens: int) -> Iterator[None]:
        now, mine = time.monotonic(), Future[None]()
        with self._lock:
            self._first = {key: each for key, each in self._first.items() if now - each[0] < _SECONDS_KEPT}
            began, first = self._first.setdefault(key, (now, mine))
        if key and first is not mine:
            left = began + _SECONDS_TO_BEGIN + tokens / _TOKENS_READ_A_SECOND - now
            wait([first, self._closed], max(left, 0), FIRST_COMPLETED)
        try:
            yield
        finally:
            mine.set_result(None)
