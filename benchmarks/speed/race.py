"""Whole processes, timed from their start to their exit."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.stand_in import EXAMPLE
from tests.model_server import ModelServer
from tieout.prompts import DEFAULT_PERSONAS

MODEL = "openai/gpt-5.4-mini"
BASELINE = Path(__file__).with_name("baseline.py")
TIEOUT = Path(sys.executable).with_name("tieout")


class Lap(NamedTuple):
    seconds: float
    calls: int


@dataclass(frozen=True)
class Track:
    model: ModelServer
    scratch: Path

    def new_folder(self) -> Path:
        """tieout keeps its cache and its output there, so a run in a new one has nothing to reuse."""
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def baseline(self, folder: Path, exit_code: int = 0) -> Lap:
        inputs = ["AAPL", EXAMPLE / "f1.md", EXAMPLE / "f2.md", DEFAULT_PERSONAS]
        return self._lap(
            [sys.executable, BASELINE, *inputs, MODEL, self.model.url, folder], folder, {}, exit_code
        )

    def tieout(self, folder: Path, server: Mapping[str, str], exit_code: int = 0) -> Lap:
        briefs: list[str | Path] = ["--f1", EXAMPLE / "f1.md", "--f2", EXAMPLE / "f2.md"]
        command = [TIEOUT, "moves", "AAPL", *briefs, "--model", MODEL, "--api-base", self.model.url]
        return self._lap([*command, "--reader", "rules"], folder, server, exit_code)

    def _lap(self, command: list[str | Path], folder: Path, server: Mapping[str, str], exit_code: int) -> Lap:
        environment = {**os.environ, **server, "TIEOUT_HOME": str(folder), "OPENAI_API_KEY": "stand-in"}
        # An installed library has its bytecode, and both sides gain by it.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        calls, started = len(self.model.requests), time.perf_counter()
        ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        lap = Lap(time.perf_counter() - started, len(self.model.requests) - calls)
        if ended.returncode != exit_code:
            raise RuntimeError(f"{command} ended with {ended.returncode}:\n{ended.stderr}")
        return lap
