"""A client's hold on the machine's one engine, which it starts, shares and lets go."""

import secrets
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import BaseFileLock

from tieout.errors import InputError
from tieout.models.embedded.cores import thread_count
from tieout.models.embedded.folder import EngineFolder, Launch, Running
from tieout.models.embedded.turns import Turns
from tieout.models.errors import ModelError, TransientModelError

_START_SECONDS = 600
_STOP_SECONDS = 3
_POLL_SECONDS = 0.05
_QUEUES: dict[Path, Turns] = {}


@cache
def require_engine() -> None:
    """Refuses a machine on which llama.cpp cannot load, before gigabytes of weights are fetched for it."""
    # In a process of its own, since a processor that lacks an instruction kills it.
    tried = subprocess.run([sys.executable, "-P", "-c", "import xllamacpp"], capture_output=True, text=True)
    if tried.returncode:
        reason = (tried.stderr.strip().splitlines() or [f"exit status {tried.returncode}"])[-1].rstrip(".")
        raise InputError(
            f"The embedded model's engine cannot load here: {reason}.",
            "On Debian or Ubuntu, install libgomp1. Or name a hosted --model.",
        )


class Engine:
    def __init__(
        self, weights: Path, context: int, notify: Callable[[str], None] = lambda line: None
    ) -> None:
        self._folder = EngineFolder.open()
        self._launch = Launch(
            weights=weights, context=context, threads=thread_count(), key=secrets.token_hex(24)
        )
        self._turns = _QUEUES.setdefault(
            self._folder.path, Turns(self._folder.lock("turn"), self._folder.lock("next"))
        )
        self._notify = notify
        self._said_busy = self._being_served = False
        self._children: list[subprocess.Popen[bytes]] = []
        self._let_go = weakref.finalize(self, _let_go, self._folder, self._folder.lease(), self._children)

    @contextmanager
    def turn(self, prompt: str = "", short: bool = False) -> Iterator[Running]:
        """Wait for the engine, and have it running these weights. It is the caller's until the block ends."""
        with self._turns.take(prompt, self._check_open, self._say_busy, short):
            self._being_served = True
            try:
                yield self._running()
            finally:
                self._being_served = False

    def close(self) -> None:
        if self._being_served:
            # The one way to stop another thread's call. Whoever is next starts the engine again.
            self._folder.dismiss()
        self._let_go()

    def _check_open(self) -> None:
        if not self._let_go.alive:
            raise ModelError("The run ended before the embedded model could answer.")

    def _say_busy(self) -> None:
        if not self._said_busy:
            self._said_busy = True
            self._notify("Another run is using the embedded model; waiting for it.")

    def _running(self) -> Running:
        deadline = time.monotonic() + _START_SECONDS
        child = None
        while time.monotonic() < deadline:
            self._check_open()
            if self._folder.engine_is_alive():
                if running := self._usable():
                    return running
            elif child is None:
                child = self._start()
            elif child.poll() is not None:
                raise self._failure(child.returncode)
            time.sleep(_POLL_SECONDS)
        raise ModelError("The embedded model did not start in ten minutes.", f"See {self._folder.log}.")

    def _usable(self) -> Running | None:
        """None while the engine loads, or makes way for one with our weights."""
        if self._folder.is_dismissed():
            return None
        running = self._folder.announced()
        if running and (running.weights, running.context) == (self._launch.weights, self._launch.context):
            return running
        self._folder.dismiss()
        return None

    def _start(self) -> subprocess.Popen[bytes]:
        self._folder.dismiss()
        command = [sys.executable, "-P", "-m", "tieout.models.embedded.serve", str(self._folder.path)]
        # In a group of its own, so that Ctrl-C on the run that started it leaves it to the others.
        # Not in a session of its own, which on Linux would escape the user's `nice`.
        if sys.platform == "win32":
            group, flags = None, subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        else:
            group, flags = 0, 0
        with self._folder.log.open("wb") as log:
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                process_group=group,
                creationflags=flags,
            )
        # The thread also collects the child when it ends, so no zombie stays.
        launch = self._launch.model_dump_json().encode()
        threading.Thread(target=child.communicate, args=[launch], daemon=True).start()
        self._children.append(child)
        return child

    def _failure(self, status: int) -> ModelError:
        if status in (-9, -15):
            return TransientModelError(
                "The embedded model was killed as it loaded.", "It needs 4 GiB of memory."
            )
        lines = self._folder.log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
        reason = lines[-1].rstrip(".") if lines else f"exit status {status}"
        return ModelError(
            f"The embedded model could not load {self._launch.weights}: {reason}.",
            f"If that file is damaged, delete it and run again. The engine's log is {self._folder.log}.",
        )


def _let_go(folder: EngineFolder, lease: BaseFileLock, children: list[subprocess.Popen[bytes]]) -> None:
    """The engine would notice by itself. Waiting for it means that a command leaves nothing behind."""
    lease.release()
    with suppress(OSError, subprocess.TimeoutExpired):
        if folder.path.exists() and folder.dismiss_if_unused():
            deadline = time.monotonic() + _STOP_SECONDS
            while folder.engine_is_alive() and folder.is_dismissed() and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            for child in children:
                child.wait(_STOP_SECONDS)
