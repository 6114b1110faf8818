"""Child processes that never outlive their parent: each ends when its standard input is closed."""

import gc
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

_SECONDS_TO_END = 60

_running: set["subprocess.Popen[str]"] = set()


@dataclass(frozen=True)
class Child:
    process: "subprocess.Popen[str]"
    log: IO[str]

    def last_error(self) -> str:
        self.log.seek(0)
        return ["it gave no reason", *filter(None, self.log.read().splitlines())][-1]


@contextmanager
def child(module: str, *arguments: str, environment: Mapping[str, str]) -> Iterator[Child]:
    """Runs a module that calls `end_with_parent`, and waits for its end on the way out."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env={**os.environ, **environment},
            # Out of reach of Ctrl-C, so that it can still record the interrupted runs.
            start_new_session=True,
        )
        _running.add(process)
        try:
            yield Child(process, log)
        finally:
            _end(process, process.communicate)


def end_with_parent() -> None:
    """Raises SIGTERM in this process when its parent ends, however the parent ends."""
    # On Windows, a read that waits on standard input itself holds up the loading of libraries.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def end_children() -> None:
    """Ends every child, for a command that has run out of time to clear up in the usual order."""
    for process in list(_running):
        assert process.stdin
        process.stdin.close()
        _end(process, process.wait)


def collect_seldom() -> None:
    """Makes garbage collection rare. Prefect and LiteLLM load a million objects, in twice the time with it."""
    gc.set_threshold(200_000)


def _end(process: "subprocess.Popen[str]", wait: Callable[..., object]) -> None:
    try:
        wait(timeout=_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    _running.discard(process)
