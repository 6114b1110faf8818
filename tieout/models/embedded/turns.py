"""The queue for the engine: one call at a time, from any thread of any process."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import BaseFileLock, Timeout

_POLL_SECONDS = 0.05
# After this many calls in a row, other processes and the longest waiter get their chance.
_STREAK = 16


@dataclass(eq=False)
class _Call:
    prompt: str
    short: bool


class Turns:
    """One for each process. The engine remembers only its last prompt, so a process keeps the machine's
    lock while it has calls waiting, and the call that shares most with that prompt goes next.

    Short calls go before long ones, from any process, so that a chat does not wait behind a whole run.
    """

    def __init__(self, machine: BaseFileLock, next_in_line: BaseFileLock) -> None:
        self._machine = machine
        self._next_in_line = next_in_line
        self._changed = threading.Condition()
        self._waiting: list[_Call] = []
        self._current: _Call | None = None
        self._streak = 0

    @contextmanager
    def take(
        self, prompt: str, check: Callable[[], None], on_busy: Callable[[], None], short: bool = False
    ) -> Iterator[None]:
        """`check` raises to give up waiting. `on_busy` is called while another process is being served."""
        call = _Call(prompt, short)
        try:
            self._wait_in_process(call, check)
            self._wait_on_machine(call, check, on_busy)
            yield
        finally:
            self._leave(call)

    def _wait_in_process(self, call: _Call, check: Callable[[], None]) -> None:
        with self._changed:
            self._waiting.append(call)
            self._current = self._current or call
            while self._current is not call:
                self._changed.wait(0.5)
                check()

    def _wait_on_machine(self, call: _Call, check: Callable[[], None], on_busy: Callable[[], None]) -> None:
        give_way = not (call.short or self._claim_next())
        self._next_in_line.release(force=True)
        if give_way or self._streak >= _STREAK:
            self._release()
            time.sleep(4 * _POLL_SECONDS)
        try:
            while not self._machine.is_locked:
                if call.short:
                    self._claim_next()
                try:
                    self._machine.acquire(timeout=0.5, poll_interval=_POLL_SECONDS)
                except Timeout:
                    check()
                    on_busy()
        finally:
            self._next_in_line.release(force=True)
        self._streak += 1

    def _claim_next(self) -> bool:
        """False if another process has a short call waiting."""
        try:
            self._next_in_line.acquire(blocking=False)
        except Timeout:
            return False
        return True

    def _leave(self, call: _Call) -> None:
        with self._changed:
            self._waiting = [other for other in self._waiting if other is not call]
            if self._current is call:
                self._current = self._next_after(call)
                if self._current is None:
                    self._release()
                self._changed.notify_all()

    def _next_after(self, last: _Call) -> _Call | None:
        candidates = self._waiting[:1] if self._streak >= _STREAK else self._waiting
        return max(candidates, key=lambda call: (call.short, _shared(last.prompt, call.prompt)), default=None)

    def _release(self) -> None:
        self._streak = 0
        self._machine.release()


def _shared(one: str, other: str) -> int:
    """In steps of 200 characters, so that a chance word in common does not jump the queue."""
    return len(os.path.commonprefix([one, other])) // 200  # noqa: RUF071
