"""Writes that belong together, which Ctrl-C and SIGTERM wait for."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakSet

T = TypeVar("T")

_door = threading.Lock()
_writers: WeakSet[threading.Thread] = WeakSet()


def uninterruptible(write: Callable[[], T]) -> T:
    """On a thread of its own, since Python raises a signal's exception in the main one."""

    def enter_and_write() -> T:
        with _door:
            _writers.add(threading.current_thread())
        return write()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(enter_and_write).result()


def finish_writes() -> None:
    """For a process that is about to end without waiting for its threads. No more can begin."""
    _door.acquire()
    for writer in list(_writers):
        writer.join()
