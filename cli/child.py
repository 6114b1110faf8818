"""A process of ours that lives as long as its standard input is open, and so never outlives the command."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from tieout.cli.launch import command_for

_PATIENCE_SECONDS = 60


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
        try:
            yield Child(process, log)
        finally:
            try:
                process.communicate(timeout=_PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
