"""One run of the command, seen from outside: its signals, its output, its end, and what it left running."""

import json
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

import psutil

from benchmarks.faults.forked import Launch, become_command

# Starting a process polls all the others, and of two threads that read one exit code, one gets 255.
_POLLING = threading.Lock()


class Command:
    def __init__(self, launch: Launch, on_write: Callable[[], None]) -> None:
        self.signal: int | None = None
        self.signalled = self.ended = float("inf")
        self.hung = False
        self.code: int | None = None
        self._streams = bytearray(), bytearray()
        forkserver = multiprocessing.get_context("forkserver")
        forkserver.set_forkserver_preload(["benchmarks.faults.preloaded"])
        ours, theirs = zip(forkserver.Pipe(False), forkserver.Pipe(False), forkserver.Pipe(), strict=True)
        self._process = forkserver.Process(target=become_command, args=[launch, *theirs])
        with _POLLING:
            self._process.start()
        for pipe in theirs:
            pipe.close()
        ours[2].recv()
        self.pid = self._process.pid or 0
        self.started = time.monotonic()
        self._readers = [
            threading.Thread(target=_read, args=each, daemon=True)
            for each in zip(ours, self._streams, strict=False)
        ]
        for thread in (
            *self._readers,
            threading.Thread(target=_answer, args=[ours[2], on_write], daemon=True),
        ):
            thread.start()

    @property
    def running(self) -> bool:
        return self.ended == float("inf")

    @property
    def killed(self) -> bool:
        return self.signal == signal.SIGKILL

    @property
    def stdout(self) -> str:
        return self._streams[0].decode(errors="replace")

    @property
    def stderr(self) -> str:
        return self._streams[1].decode(errors="replace")

    @property
    def records(self) -> list[dict[str, Any]]:
        """What `--json` printed. A signal may have cut the last line short."""
        lines = self.stdout.split("\n")
        return [json.loads(line) for line in (lines[:-1] if self.signal else filter(None, lines))]

    def send(self, number: int) -> None:
        """A terminal sends Ctrl-C to the whole group."""
        if self.running:
            with suppress(ProcessLookupError):
                (os.killpg if number == signal.SIGINT else os.kill)(self.pid, number)
                self.signal, self.signalled = number, min(self.signalled, time.monotonic())

    def children(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.pid).children(recursive=True)
        return []

    def wait(self, seconds: float) -> None:
        if not wait([self._process.sentinel], max(0, self.started + seconds - time.monotonic())):
            self.hung = True
            self._process.kill()
        with _POLLING:
            self._process.join()
            self.code = self._process.exitcode
        self.ended = time.monotonic()
        for reader in self._readers:
            reader.join(5)


def left_running(folder: str, seconds: float) -> list[str]:
    """The commands' descendants that outlast `seconds`, which are then killed. They inherited its working folder."""
    found = [each for each in psutil.process_iter() if _works_in(each, folder)]
    deadline = time.monotonic() + seconds
    while found and time.monotonic() < deadline:
        time.sleep(0.2)
        found = [each for each in found if _works_in(each, folder)]
    names = []
    for each in found:
        with suppress(psutil.NoSuchProcess):
            names.append(" ".join(each.cmdline()[-2:]))
            each.kill()
    return names


def _works_in(process: psutil.Process, folder: str) -> bool:
    with suppress(psutil.Error):
        return process.cwd() == folder
    return False


def _read(pipe: Connection, into: bytearray) -> None:
    with pipe:
        while data := os.read(pipe.fileno(), 65536):
            into += data


def _answer(writes: Connection, on_write: Callable[[], None]) -> None:
    with writes, suppress(EOFError, OSError):
        while writes.recv():
            on_write()
            writes.send("go on")
