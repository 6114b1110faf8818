"""Gets calls that begin with the same long text to hit the provider's prompt cache.

A provider caches a prefix once it has read it, so calls that start together would each pay for it in full.
"""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

from tieout.models.exchange import Request
from tieout.models.tokens import estimate_tokens

# A shorter prefix is not worth a wait. With no wait, only instructions that many calls share are worth a mark.
FEWEST_TOKENS, _FEWEST_OF_INSTRUCTIONS = 4_096, 1_024
# Only a streamed reply shows when its prompt has been read. These allow for a slow day.
_SECONDS_TO_BEGIN, _TOKENS_READ_A_SECOND = 1.5, 15_000
_SECONDS_KEPT = 300

CLAUDE_MARK = {"cache_control": {"type": "ephemeral"}}
OPENAI_MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}


class Prefix(NamedTuple):
    key: str = ""
    """Stands for all that the provider caches, of which the schema is a part. Blank if that is too short."""
    shared: int = 0
    """The characters of the user's message in it. With none, it ends with the system message."""

    @classmethod
    def of(cls, request: Request) -> Self:
        shared = request.user[: request.shared]
        if estimate_tokens(request.system + shared) < FEWEST_TOKENS:
            shared = ""
        if not shared and estimate_tokens(request.system) < _FEWEST_OF_INSTRUCTIONS:
            return cls()
        cached = json.dumps([request.json_schema, request.system, shared])
        return cls(hashlib.sha256(cached.encode()).hexdigest()[:32], len(shared))

    def mark(self, chat: list[dict[str, Any]], mark: Mapping[str, object]) -> None:
        """Claude, and OpenAI's models from GPT-5.6 on, match a prefix only where a block ends with a mark."""
        if self.key:
            message = chat[-1 if self.shared else 0]
            text, end = message["content"], self.shared or len(message["content"])
            rest = [{"type": "text", "text": text[end:]}] if text[end:].strip() else []
            message["content"] = [{"type": "text", "text": text[:end], **mark}, *rest]


def head_start(tokens: int) -> float:
    """The seconds that the first call on a prefix is given to read its prompt."""
    return _SECONDS_TO_BEGIN + tokens / _TOKENS_READ_A_SECOND


class HeadStarts:
    """Holds back the later calls on a prefix until the first has begun to answer, or has had the time to."""

    def __init__(self, closed: "Future[Any]") -> None:
        self._closed = closed
        self._first: dict[str, tuple[float, Future[None]]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, key: str, tokens: int) -> Iterator[Callable[[], None]]:
        """Gives a function to call once the reply has begun."""
        now, mine = time.monotonic(), Future[None]()
        with self._lock:
            self._first = {key: each for key, each in self._first.items() if now - each[0] < _SECONDS_KEPT}
            began, first = self._first.setdefault(key, (now, mine))
        if key and first is not mine:
            left = began + head_start(tokens) - now
            wait([first, self._closed], max(left, 0), FIRST_COMPLETED)

        def begun() -> None:
            if not mine.done():
                mine.set_result(None)

        try:
            yield begun
        finally:
            begun()
