"""Runs a case: the command under its faults, then the same command in peace, and the checks after each."""

import logging
import random
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import boto3
import certifi
from moto.server import ThreadedMotoServer

from benchmarks.faults.cases import Case
from benchmarks.faults.check_files import check_files
from benchmarks.faults.check_payments import check_payments
from benchmarks.faults.check_truth import check_truth
from benchmarks.faults.command import left_running
from benchmarks.faults.outcome import Finding, Limit, Outcome, flow_runs
from benchmarks.faults.stage import BUCKET, ONE_CERTIFICATE, Setting, Site, TurnRunner

_SECONDS_TO_END = 300
# A temporary server that is creating its database finishes that first.
_SECONDS_TO_FOLLOW = 60


@dataclass(frozen=True)
class Result:
    case: Case
    struck: bool
    codes: tuple[int | None, ...]
    seconds: float
    calls: int
    rerun_calls: int
    broken: list[str]
    limits: set[Limit]
    real_disk: bool | None
    stderr: str


@contextmanager
def open_site(server: str, password: str, environment: Mapping[str, str] | None = None) -> Iterator[Site]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    moto = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    moto.start()
    endpoint = f"http://127.0.0.1:{moto.get_host_and_port()[1]}"
    s3 = boto3.Session("testing", "testing", region_name="us-east-1").client("s3", endpoint_url=endpoint)
    s3.create_bucket(Bucket=BUCKET)
    try:
        with tempfile.TemporaryDirectory(prefix="tieout-faults-") as folder:
            first, end, _ = certifi.contents().partition("-----END CERTIFICATE-----\n")
            Path(folder, ONE_CERTIFICATE).write_text(first + end, "ascii")
            yield Site(Path(folder).resolve(), server, password, s3, environment or {})
    finally:
        moto.stop()


def run_clean(site: Site, tickers: tuple[str, ...]) -> None:
    """It gives the cases their finished set. The first of its job also gives the count of each step."""
    setting = Setting(tickers)
    with TurnRunner(site, f"clean-{'-'.join(tickers)}", setting, random.Random(0)) as stage:
        outcome = _round(stage, {})
        [command] = outcome.commands
        if command.code or (findings := [*check_files(outcome), *check_truth(outcome)]):
            raise RuntimeError(
                f"A run with no fault went wrong: {command.code or findings}\n{command.stderr}"
            )
        site.clean.setdefault(setting.pack, {**stage.moments.seen, "clock": command.ended - command.started})
        site.finished |= outcome.files


def run_case(site: Site, case: Case) -> Result:
    with TurnRunner(site, f"case-{case.number}", case.setting, random.Random(case.number)) as stage:
        for fault in case.faults:
            fault.arm(stage)
        faulted = _round(stage, stage.earlier())
        rerun = _round(stage, faulted.files)
        findings = [*_after_faults(case, faulted), *_after_rerun(rerun), *check_payments(faulted, rerun)]
        return Result(
            case,
            struck=bool(faulted.struck),
            codes=tuple(command.code for command in faulted.commands),
            seconds=faulted.commands[0].ended - faulted.commands[0].started,
            calls=len(faulted.calls),
            rerun_calls=len(rerun.calls),
            broken=list(dict.fromkeys(each for each in findings if isinstance(each, str))),
            limits={each for each in findings if isinstance(each, Limit)},
            real_disk=stage.disk.real if stage.disk else None,
            stderr=f"{faulted.stderr}\n--- the rerun ---\n{rerun.stderr}",
        )


def _round(stage: TurnRunner, before: dict[str, bytes]) -> Outcome:
    since, commands, calls = datetime.now(UTC), len(stage.commands), len(stage.model.calls)
    stage.struck = set()
    first = stage.start()
    stage.moments.reach("clock")
    first.wait(_SECONDS_TO_END)
    stage.moments.end()
    for second in stage.commands[commands + 1 :]:
        second.wait(_SECONDS_TO_END)
    stage.calm()
    survivors = left_running(str(stage.folder), _SECONDS_TO_FOLLOW if first.killed else 1)
    # The stand-in goes on with what a killed command had asked for.
    while any(call.answered == float("inf") for call in stage.model.calls):
        time.sleep(0.05)
    return Outcome(
        stage,
        stage.commands[commands:],
        frozenset(stage.struck),
        stage.model.calls[calls:],
        stage.stored(),
        before,
        flow_runs(stage, since),
        survivors,
    )


def _after_faults(case: Case, outcome: Outcome) -> Iterator[Finding]:
    yield from check_files(outcome)
    yield from check_truth(outcome)
    if all(fault.passing for fault in case.faults) and any(command.code for command in outcome.commands):
        yield "it did not get past a passing fault"


def _after_rerun(outcome: Outcome) -> Iterator[Finding]:
    """No limit excuses anything here."""
    yield from (f"the rerun: {each}" for each in (*check_files(outcome), *check_truth(outcome)))
    if code := outcome.commands[0].code:
        yield f"the rerun exited {code}"
