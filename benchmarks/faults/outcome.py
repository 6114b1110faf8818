"""What a round of commands left behind, and what the checks make of it."""

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import NamedTuple

from benchmarks.faults.command import Command
from benchmarks.faults.stage import TurnRunner
from benchmarks.faults.stand_in import Call


class Limit(Enum):
    """What cannot be had. Each is allowed only under its own fault, and is counted."""

    UNDER_WAY = "A reply that was under way at a signal was paid for again"
    NOT_CACHED = "The cache could not be used, the run said so, and a reply was paid for again"
    BOTH_PAID = "Two runs at once both paid for a reply"
    SLOW_STOP = "A stop took over 30 s, for it waited while the temporary server created its database"
    KILLED_RUNNING = "Prefect shows a run as under way after SIGKILL"
    SIGNALLED_PENDING = "A signal came as the run was being created, and Prefect shows it as pending"
    UNHEARD = "Prefect was away, the command said so, and the run shows as under way or crashed"
    KILLED_COPIES = "SIGKILL fell between `run.json` and its last copy, which the rerun mended"
    REFUSED_COPIES = (
        "S3 failed between `run.json` and its last copy, the command said so, and the rerun mended it"
    )


Finding = Limit | str
"""Text is a broken promise."""


class FlowRun(NamedTuple):
    ticker: str
    state: str
    """Its name, such as Partial."""


@dataclass(frozen=True)
class Outcome:
    stage: TurnRunner
    commands: list[Command]
    struck: frozenset[str]
    calls: list[Call]
    files: dict[str, bytes]
    before: dict[str, bytes]
    flow_runs: list[FlowRun]
    left_running: list[str]

    @property
    def stderr(self) -> str:
        return "".join(command.stderr for command in self.commands)

    @property
    def killed(self) -> bool:
        return self.commands[0].killed


def flow_runs(stage: TurnRunner, since: datetime) -> list[FlowRun]:
    """Of this case, which its output tells from the others."""
    rows = _from_server(stage, since) if stage.setting.server else _from_database(stage, since)
    return [
        FlowRun(parameters.get("ticker", ""), state)
        for parameters, state in rows
        if str(parameters.get("out")).rstrip("/") == stage.out
    ]


def _from_server(stage: TurnRunner, since: datetime) -> list[tuple[dict[str, str], str]]:
    user, _, password = stage.site.password.partition(":")
    wanted = {
        "flows": {"name": {"any_": ["credit_pack" if stage.setting.pack else "strategy_moves"]}},
        "flow_runs": {"expected_start_time": {"after_": since.isoformat()}},
        "sort": "EXPECTED_START_TIME_ASC",
    }
    url = f"{stage.site.server}/flow_runs/filter"
    found = stage.site.http.post(url, json=wanted, auth=(user, password), timeout=120).raise_for_status()
    return [(run["parameters"], run["state_name"]) for run in found.json()]


def _from_database(stage: TurnRunner, since: datetime) -> list[tuple[dict[str, str], str]]:
    query = "select parameters, state_name from flow_run where created > ?"
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"file:{stage.home}/prefect.db?mode=rw", uri=True)) as database,
    ):
        rows = database.execute(query, [f"{since:%Y-%m-%d %H:%M:%S.%f}"]).fetchall()
        return [(json.loads(parameters), state) for parameters, state in rows]
    return []
