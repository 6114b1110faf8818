"""The exit code, the printed status and Prefect's state tell the truth, and the command ends cleanly."""

import json
from collections import Counter
from collections.abc import Iterator

from benchmarks.faults.check_files import Record, current, folder_of
from benchmarks.faults.command import Command
from benchmarks.faults.outcome import Finding, Limit, Outcome

_SECONDS_TO_STOP = 30
_STATES = {"complete": "Completed", "partial": "Partial", "failed": "Failed"}
_UNDER_WAY = {"Pending", "Running"}


def check_truth(outcome: Outcome) -> Iterator[Finding]:
    yield from (f"{name} was left running" for name in outcome.left_running)
    for command in outcome.commands:
        yield from _manners(command)
        if not command.hung:
            yield from _signalled(command, outcome) if command.signal else _exit_code(command, outcome)
            for record in command.records:
                yield from _printed(record, outcome)
    yield from _states(outcome)


def _manners(command: Command) -> Iterator[Finding]:
    if command.hung:
        yield "it hung"
    for noise in ("Traceback", "Exception ignored", "--- Error logging", "| ERROR", "| WARNING", "crashed: "):
        if noise in command.stderr + command.stdout:
            yield f"it showed {noise!r}"


def _signalled(command: Command, outcome: Outcome) -> Iterator[Finding]:
    if command.ended - command.signalled > _SECONDS_TO_STOP:
        starting = not (outcome.stage.setting.server or outcome.flow_runs)
        yield (
            Limit.SLOW_STOP
            if starting
            else f"it went on for {command.ended - command.signalled:.0f} s after the signal"
        )
    # A signal's own default ends a process that has not yet set a handler, or has just dropped it.
    if command.code in (130, -(command.signal or 0)):
        return
    alone = len(outcome.commands) == 1
    if command.killed or (alone and any(c.came > command.signalled + 2 for c in outcome.calls)):
        yield f"it ignored the signal, and exited {command.code}"
    yield from _exit_code(command, outcome)


def _exit_code(command: Command, outcome: Outcome) -> Iterator[Finding]:
    statuses, jobs = [record["status"] for record in command.records], len(outcome.stage.setting.tickers) or 1
    if not statuses:
        if command.code not in (1, 2) or "error: " not in command.stderr:
            yield f"it exited {command.code} with neither a result nor an error"
    elif len(statuses) != jobs:
        yield f"it printed {len(statuses)} results for {jobs} tickers"
    elif command.code != {frozenset({"complete"}): 0, frozenset({"failed"}): 1}.get(frozenset(statuses), 3):
        yield f"it exited {command.code} with {statuses}"
    if len(outcome.commands) == 1:
        yield from _alone(command, outcome)


def _alone(command: Command, outcome: Outcome) -> Iterator[Finding]:
    """With no other run about, all that happened is this one's doing."""
    if command.code == 2 and outcome.calls:
        yield "it exited 2 after a model call"
    reported = {record.get("ticker", ""): record for record in command.records}
    for ticker in outcome.stage.setting.tickers or [""]:
        calls = sum(call.who.startswith(ticker) for call in outcome.calls)
        if ticker in reported and (counted := reported[ticker]["usage"]["calls"]) != calls:
            yield f"it counted {counted} calls, and made {calls}"
        stored = current(outcome.files, ticker) != current(outcome.before, ticker)
        # A write whose answer never came may have been made.
        failed = "error" in reported.get(ticker, "error")
        if stored and failed and not (outcome.stage.setting.s3 and "out" in outcome.struck):
            yield "it reported a failure, though the run is stored"


def _printed(record: Record, outcome: Outcome) -> Iterator[Finding]:
    if outcome.stage.setting.pack:
        places = ["teaser/pack.json", "teaser/unfinished/pack.json"]
        if (
            record not in [json.loads(outcome.files.get(key, b"{}")) for key in places]
            and not outcome.commands[1:]
        ):
            yield "the pack that it printed is not stored"
    elif "error" not in record:
        if record != json.loads(outcome.files.get(f"{folder_of(record)}/run.json", b"{}")):
            yield "the run that it printed is not stored"
        if (
            record["status"] == "complete"
            and (current(outcome.files, record["ticker"]) or {}).get("status") != "complete"
        ):
            yield "a complete run did not become the day's"


def _states(outcome: Outcome) -> Iterator[Finding]:
    """Each printed run has a flow run in its state. Any other must have ended badly, or be a stored one."""
    records = [record for command in outcome.commands for record in command.records if "error" not in record]
    expected = Counter((record.get("ticker", ""), _STATES[record["status"]]) for record in records)
    found = Counter((run.ticker, run.state) for run in outcome.flow_runs)
    signalled = any(command.signal for command in outcome.commands)
    unheard = "server" in outcome.struck and (
        signalled or "Prefect" in outcome.stderr + str(outcome.commands[0].records)
    )
    for ticker, state in expected - found:
        yield Limit.UNHEARD if unheard else f"Prefect has no {state} run of {ticker}, but {list(found)}"
    for ticker, state in found - expected:
        if state == "Pending" and signalled and not outcome.killed:
            yield Limit.SIGNALLED_PENDING
        elif state in _UNDER_WAY:
            lost = Limit.UNHEARD if unheard else f"Prefect shows {ticker} as {state}"
            yield Limit.KILLED_RUNNING if outcome.killed else lost
        elif state not in ("Failed", "Crashed") and not (signalled and _stored_as(state, ticker, outcome)):
            yield f"Prefect shows {ticker} as {state}, which the command did not report"


def _stored_as(state: str, ticker: str, outcome: Outcome) -> bool:
    name = "run.json" if ticker else "pack.json"
    new = (
        data for key, data in outcome.files.items() if key.endswith(name) and data != outcome.before.get(key)
    )
    return any(
        _STATES[run["status"]] == state and run.get("ticker", "") == ticker for run in map(json.loads, new)
    )
