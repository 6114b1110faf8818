"""Memory and time of building the briefs, against a loopback server.

python -m benchmarks.briefs

Each build is a process of its own, as a scheduled run is. It is timed from inside its flow, so Python's and
Prefect's start are left out. The memory is that of the whole process, without the Prefect server.
"""

import json
import multiprocessing
import os
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.briefs import services as shapes
from tests.briefs.services import Reply, Services
from tieout.briefs import BriefRequest
from tieout.briefs.feeds.base import today
from tieout.settings import default_cache, forbid_calls_home
from tieout.store import Folder

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
BUILDS = ("NVDA, first", "NVDA, next day", "F2 from six feeds", "F2 from the slowest feed alone")
ROUNDS = 3
SLOWEST_FEED = 5.0


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float


def main() -> None:
    forbid_calls_home()
    with tempfile.TemporaryDirectory() as scratch, shapes.serving() as services:
        os.environ |= {"PREFECT_HOME": f"{scratch}/prefect", "PREFECT_LOGGING_LEVEL": "WARNING"}
        os.environ.pop("PREFECT_API_URL", None)
        os.environ |= {f"TIEOUT_{name.upper()}": value for name, value in services.settings().items()}
        _stock(services, CORPUS / "sec")
        from prefect.settings import get_current_settings

        from tieout.cli.runtime import prefect_session

        with prefect_session():
            os.environ |= get_current_settings().to_environment_variables(exclude_unset=True)
            rounds = [_round(Path(scratch, str(number))) for number in range(ROUNDS)]
    _report([Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)])


def _report(costs: list[Cost]) -> None:
    print("| build | seconds | CPU seconds | peak MiB |\n| --- | ---: | ---: | ---: |")
    for name, cost in zip(BUILDS, costs, strict=True):
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.mebibytes:.0f} |")
    first, next_day, every, slowest = costs
    print(f"\nNext day over first: {next_day.seconds / first.seconds:.2f}", end="; ")
    print(f"in CPU time {next_day.cpu_seconds / first.cpu_seconds:.2f} (target 0.20)")
    print(f"Six feeds over the slowest alone: {every.seconds / slowest.seconds:.2f} (target 1.10)", end="; ")
    print(f"over that feed's bare delay: {every.seconds / SLOWEST_FEED:.2f}")


def _stock(services: Services, mirror: Path) -> None:
    """The corpus has one earnings release, which stands in for each of NVIDIA's."""
    services.mirror = mirror
    services.answer("-index.htm", shapes.index_page("release.htm"))
    services.answer("release.htm", (CORPUS / "filings" / "buckle-earnings-release.html").read_bytes())
    for filing in _events(mirror):
        services.answer(filing, (CORPUS / "filings" / "buckle-8-k.html").read_bytes())
    news = [shapes.article(f"Nvidia shares move {number}%", today()) for number in range(250)]
    services.answer(shapes.GDELT, Reply({"articles": news}, delay=SLOWEST_FEED))
    services.answer(
        shapes.POLYMARKET, Reply(shapes.events(shapes.market("Will Nvidia beat earnings?")), delay=2)
    )
    services.answer(shapes.WIKIPEDIA, Reply(shapes.current_events(today()), delay=1))
    services.answer(shapes.REDDIT_TOKEN, {"access_token": "token"})
    services.answer(shapes.REDDIT_SEARCH, Reply(shapes.listing(shapes.post("$NVDA", today())), delay=3))
    services.answer("/rss", Reply(shapes.rss(("Nvidia launches a chip", today(), "")), delay=1))


def _events(mirror: Path) -> list[str]:
    recent = json.loads((mirror / "submissions" / "CIK0001045810.json").read_bytes())["filings"]["recent"]
    documents = zip(recent["form"], recent["primaryDocument"], strict=True)
    return [document for form, document in documents if form == "8-K"]


def _round(folder: Path) -> list[Cost]:
    os.environ["TIEOUT_HOME"] = str(folder)
    first = _in_a_new_process(BriefRequest(ticker="NVDA", as_of=date(2025, 9, 1), feeds=("sec",)))
    # The list of tickers is kept for half a day.
    shutil.rmtree(next(folder.rglob("tickers")))
    next_day = _in_a_new_process(BriefRequest(ticker="NVDA", as_of=date(2025, 9, 2), feeds=("sec",)))
    costs = [first, next_day]
    for name, feeds in (("every", None), ("slowest", ("gdelt",))):
        os.environ["TIEOUT_HOME"] = str(folder / name)
        costs.append(_in_a_new_process(BriefRequest(ticker="NVDA", as_of=today(), f1="# F1", feeds=feeds)))
    return costs


def _in_a_new_process(request: BriefRequest) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_build, request).result()


def _build(request: BriefRequest) -> Cost:
    from prefect import flow

    from tieout.flows.briefs import gather_briefs

    @flow
    def timed() -> Cost:
        began, cpu_began = time.perf_counter(), time.process_time()
        briefs = gather_briefs(request, cache=Folder(default_cache()))
        seconds, cpu_seconds = time.perf_counter() - began, time.process_time() - cpu_began
        assert not briefs.warnings, briefs.warnings
        return Cost(seconds, cpu_seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)

    return timed()


if __name__ == "__main__":
    main()
