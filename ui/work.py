"""Work that outlasts its request, and a version by which a page knows that it has to be drawn again."""

import secrets
import threading
import time
import traceback
from collections.abc import Callable
from contextvars import copy_context
from functools import cache

from tieout.errors import TieoutError
from tieout.models.litellm_loader import load_litellm


class Watched:
    def __init__(self) -> None:
        self.touch()

    def touch(self) -> None:
        # Not a count, which would repeat after a restart.
        self.version = secrets.token_hex(6)


class Threads:
    def __init__(self) -> None:
        self._running: set[threading.Thread] = set()

    def start(
        self, work: Callable[[], object], ended: Callable[[TieoutError | None], None]
    ) -> threading.Thread:
        def run() -> None:
            try:
                ended(_failure_of(work))
            finally:
                self._running.discard(thread)

        thread = threading.Thread(target=copy_context().run, args=[run], daemon=True)
        self._running.add(thread)
        thread.start()
        return thread

    def wait(self, seconds: float) -> bool:
        """Says whether all have ended."""
        deadline = time.monotonic() + seconds
        for thread in list(self._running):
            thread.join(max(deadline - time.monotonic(), 0))
        return not self._running


@cache
def warm_up() -> None:
    """LiteLLM takes seconds to load, which the first step would otherwise wait for."""
    threading.Thread(target=load_litellm, daemon=True).start()


def crashed(error: Exception) -> TieoutError:
    # Not by logging: the commands keep Prefect's handler, which is the root's, off the terminal.
    traceback.print_exception(error)
    return TieoutError(
        f"That failed with a {type(error).__name__}.", "The terminal that runs tieout says more."
    )


def _failure_of(work: Callable[[], object]) -> TieoutError | None:
    try:
        work()
    except TieoutError as error:
        return error
    except Exception as error:
        return crashed(error)
    return None
