"""A process of ours that lives as long as its standard input is open, and so never outlives the command."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from tieout.cli.launch import command_for

_PATIENCE_SECONDS = 60

_running: set["subprocess.Popen[str]"] = set()


@dataclass(frozen=True)
class Child:
    process: "subprocess.Popen[str]"
    log: IO[str]

    def last_words(self) -> str:
        self.log.seek(0)
        return ["it gave no reason", *filter(None, self.log.read().splitlines())][-1]


@contextmanager
def child(module: str, *arguments: str, environment: Mapping[str, str]) -> Iterator[Child]:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            [*command_for(module), *arguments],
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


def end_children() -> None:
    """For a command that has run out of time to clear up in the usual order."""
    for process in list(_running):
        assert process.stdin
        process.stdin.close()
        _end(process, process.wait)


def _end(process: "subprocess.Popen[str]", wait: Callable[..., object]) -> None:
    try:
        wait(timeout=_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    _running.discard(process)
