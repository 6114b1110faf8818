"""What a Prefect server knows of a watchlist's runs: which are scheduled, for which day, and how each stands."""

import re
import time
from collections.abc import Collection, Mapping
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import ArtifactFilter, FlowFilter
from prefect.client.schemas.objects import Artifact, FlowRun, StateType
from prefect.client.schemas.sorting import ArtifactSort

from tieout.errors import InputError
from tieout.flows.history import STRATEGY_FLOW, UNDER_WAY, every_page, find_runs
from tieout.flows.schedule import SCHEDULED, day_among
from tieout.store import is_s3
from tieout.strategy.digest import Digest, SchedulerStatus
from tieout.tasks.artifacts import artifact_key
from tieout.ticker import normal_ticker

_DAY = timedelta(days=1)
_POLL_SECONDS = 15
_RAISED = re.compile(r"^Flow run encountered an exception: (?:\w+Error: )?")
_AT_WORK = (StateType.PENDING, StateType.RUNNING)
# SQLite limits the values in one query.
_TICKERS_A_QUERY = 100


class DatedRun(NamedTuple):
    day: date
    run: FlowRun


class WatchlistRuns:
    """The runs on a server, less those told to write elsewhere than `out`. `due` is when the digest was due."""

    def __init__(self, client: SyncPrefectClient, out: str, due: datetime) -> None:
        self._client, self._out, self._due = client, out, due
        ours = FlowFilter.model_validate({"name": {"any_": [STRATEGY_FLOW]}})
        self._deployments = every_page(
            lambda offset: client.read_deployments(flow_filter=ours, offset=offset)
        )
        self._schedules = {deployment.id: deployment.schedules for deployment in self._deployments}

    def scheduled(self) -> list[str]:
        """The tickers with a schedule that is neither paused nor off."""
        given = (
            deployment.parameters | schedule.parameters
            for deployment in self._deployments
            for schedule in deployment.schedules
            if schedule.active and not deployment.paused
        )
        return sorted({ticker for parameters in given if (ticker := self._ticker(parameters))})

    def days(self, tickers: Collection[str], today: date) -> dict[str, date]:
        """Zones differ, so a ticker's day is that of its latest scheduled run, if one was due within a day."""
        due = {"after_": self._due - _DAY, "before_": self._due}
        seen = self._by_ticker(find_runs(self._client, tags={"all_": [SCHEDULED]}, expected_start_time=due))
        return {ticker: max((each.day for each in seen.get(ticker, ())), default=today) for ticker in tickers}

    def wait_for(self, wanted: Mapping[str, date], minutes: float) -> None:
        """Only for runs under way: one that has not started may be waiting for this very worker."""
        deadline = time.monotonic() + 60 * minutes
        while time.monotonic() < deadline and self._chosen(wanted, find_runs(self._client, state=UNDER_WAY)):
            time.sleep(min(_POLL_SECONDS, max(0, deadline - time.monotonic())))

    def runs(self, wanted: Mapping[str, date]) -> dict[str, FlowRun]:
        """Those that were started on their day, and those of a past day that were started lately."""
        first, last = (datetime.combine(end(wanted.values()), datetime.min.time(), UTC) for end in (min, max))
        now = datetime.now(UTC)
        spans = [(first - _DAY, min(now, last + 2 * _DAY)), (max(now - 2 * _DAY, last + 2 * _DAY), now)]
        found = [
            run
            for start, end in spans
            if start < end
            for run in find_runs(self._client, expected_start_time={"after_": start, "before_": end})
        ]
        return self._chosen(wanted, found)

    def artifacts(self, digest: Digest, runs: Mapping[str, FlowRun]) -> dict[str | None, str]:
        """The address of each index and top move, by its key. It is relative, and so stays in either UI."""
        addresses: dict[str | None, str] = {}
        standings = (each for each in digest.tickers if each.ticker in runs)
        while some := list(islice(standings, _TICKERS_A_QUERY)):
            names = (
                (each.ticker, name) for each in some for name in ("index", *(m.move_id for m in each.top))
            )
            keys, ids = [artifact_key(*name) for name in names], [runs[each.ticker].id for each in some]
            found = self._read(
                ArtifactFilter.model_validate({"key": {"any_": keys}, "flow_run_id": {"any_": ids}})
            )
            addresses |= {each.key: f"../../artifacts/artifact/{each.id}" for each in found}
        return addresses

    def _read(self, ours: ArtifactFilter) -> list[Artifact]:
        """The oldest first, so that a retry's artifact takes the place of the first attempt's."""
        read = self._client.read_artifacts
        return every_page(
            lambda offset: read(artifact_filter=ours, sort=ArtifactSort.CREATED_DESC, offset=offset)
        )[::-1]

    def _chosen(self, wanted: Mapping[str, date], runs: list[FlowRun]) -> dict[str, FlowRun]:
        """Of several for one day: one that completed, as the stored run did; else one at work; else the latest."""
        chosen = {}
        for ticker, seen in self._by_ticker(runs).items():
            if own := [each.run for each in seen if each.day == wanted.get(ticker)]:
                chosen[ticker] = max(own, key=_precedence)
        return chosen

    def _by_ticker(self, runs: list[FlowRun]) -> dict[str, list[DatedRun]]:
        seen: dict[str, list[DatedRun]] = {}
        for run in runs:
            if ticker := self._ticker(run.parameters):
                schedules = self._schedules.get(run.deployment_id, []) if run.deployment_id else []
                seen.setdefault(ticker, []).append(DatedRun(day_among(run, schedules), run))
        return seen

    def _ticker(self, parameters: Mapping[str, object]) -> str | None:
        out = str(parameters.get("out") or "")
        if (is_s3(out) or Path(out).is_absolute()) and out.rstrip("/") != self._out.rstrip("/"):
            return None
        try:
            return normal_ticker(str(parameters.get("ticker", "")))
        except InputError:
            return None


def status_of(run: FlowRun) -> SchedulerStatus:
    """How a run stands that has left no record."""
    since = (
        f"{(run.start_time or run.expected_start_time or datetime.now(UTC)).astimezone():%Y-%m-%d %H:%M %Z}"
    )
    if run.state_type in _AT_WORK:
        return SchedulerStatus("under_way", f"It started at {since}.")
    if not (run.state and run.state.is_final()):
        return SchedulerStatus("not_started", f"It was due at {since}, and no worker has taken it up.")
    said = "It wrote elsewhere, or its files are gone." if run.state.is_completed() else run.state.message
    return SchedulerStatus(
        "crashed" if run.start_time or not run.state.is_cancelled() else "not_started",
        f"{run.state.name}. {_RAISED.sub('', said or '')}",
    )


def _precedence(run: FlowRun) -> tuple[bool, bool, datetime]:
    due = run.expected_start_time or datetime.now(UTC)
    return run.state_type == StateType.COMPLETED, run.state_type in _AT_WORK, due
