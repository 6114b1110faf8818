"""The campaign in short: each kind of fault once, several to a run. `python -m benchmarks.faults` is the long one."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from signal import SIGINT, SIGKILL, SIGTERM

import pytest
from prefect_aws import S3Bucket

if sys.platform != "linux":
    pytest.skip("forks the command, and limits its files", allow_module_level=True)

from benchmarks.faults.campaign import open_site, run_case, run_clean
from benchmarks.faults.cases import KINDS, Case, draw_case
from benchmarks.faults.faults import FOR_GOOD, BadReplies, BadS3, FullDisk, SecondRun, ServerAway, Signal
from benchmarks.faults.moments import START, Moment
from benchmarks.faults.outcome import Limit
from benchmarks.faults.stage import Setting
from tests.replies import NAMES

FINISHED = Setting(finished=True)
AMONG_THE_COPIES = Moment("write", 0.85)


def replies(times, *spoils):
    return [BadReplies(spoil, (name,), times) for spoil, name in zip(spoils, NAMES, strict=False)]


# What happens, where, the exit codes, and the limits that may be met.
CASES = {
    "passing faults are got past": (
        [
            *replies(1, "429 with a wait", "429", "503", "stall", "half a body"),
            ServerAway(Moment("asked"), "cut", 1),
        ],
        Setting(),
        (0,),
        set(),
    ),
    "two partial runs leave the finished set": (
        [*replies(FOR_GOOD, "cut off", "not JSON", "no answer"), SecondRun(START)],
        FINISHED,
        (3, 3),
        {Limit.BOTH_PAID},
    ),
    "S3 fails among the copies": (
        [BadS3(AMONG_THE_COPIES, "403", "/out/", FOR_GOOD)],
        Setting(finished=True, s3=True),
        (1,),
        {Limit.REFUSED_COPIES},
    ),
    "the disk fills under the cache and the output": (
        [FullDisk(Moment("asked"), 0, FOR_GOOD)],
        Setting(finished=True, on_disk=("out", "cache", "home")),
        (1,),
        {Limit.NOT_CACHED},
    ),
    "the server goes, and the stored run is reported": (
        [ServerAway(Moment("answered"), "refused", FOR_GOOD)],
        Setting(),
        (0,),
        {Limit.UNHEARD},
    ),
    "SIGKILL in the write": (
        [Signal(Moment("write", 0.3), SIGKILL)],
        FINISHED,
        (-9,),
        {Limit.KILLED_RUNNING},
    ),
    "Ctrl-C twice among the copies": (
        [Signal(AMONG_THE_COPIES, SIGINT, again=0.05)],
        FINISHED,
        (130,),
        set(),
    ),
    "SIGTERM in a batch": (
        [Signal(Moment("asked"), SIGTERM)],
        Setting(tickers=("KSTL", "WREN")),
        (130,),
        {Limit.UNDER_WAY},
    ),
}


def test_no_kind_of_fault_loses_mixes_misreports_or_pays_twice(prefect_server, monkeypatch):
    # The process that commands are forked from finds the benchmarks by its working folder.
    monkeypatch.chdir(Path(__file__).parents[2])
    # Its first registration is a long transaction, which the other cases' writes could keep breaking off.
    S3Bucket.register_type_and_schema()
    cases = [Case(n, name, case[1], tuple(case[0])) for n, (name, case) in enumerate(CASES.items())]
    password, impatient = os.environ["PREFECT_API_AUTH_STRING"], {"PREFECT_CLIENT_MAX_RETRIES": "2"}
    with open_site(prefect_server, password, impatient) as site, ThreadPoolExecutor(4) as pool:
        run_clean(site, ("KSTL",))
        results = list(pool.map(partial(run_case, site), cases))

    for result, (*_, codes, limits) in zip(results, CASES.values(), strict=True):
        found = (result.struck, result.broken, result.codes, result.limits - limits)
        assert found == (True, [], codes, set()), f"{result.case.kind}\n{result.stderr}"


def test_a_case_depends_on_its_seed_and_number_alone_and_every_kind_comes_up():
    cases = [draw_case(1, number) for number in range(40)]
    assert draw_case(1, 17) == cases[17] != draw_case(2, 17)
    assert {case.kind for case in cases} == set(KINDS)
