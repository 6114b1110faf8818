"""Which day a run is for, and what becomes of the days on which nothing was running."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cache
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.objects import DeploymentSchedule, FlowRun, State, StateType
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Scheduled

from tieout.briefs import BriefRequest, Briefs
from tieout.briefs.memo import remembered_as
from tieout.flows.history import DIGEST_FLOW, STRATEGY_FLOW, UNDER_WAY, find_runs
from tieout.store import Store

# Prefect's scheduler gives this tag to the runs that it makes.
SCHEDULED = "auto-scheduled"
_DIGEST_AFTER = timedelta(minutes=5)


def run_day(as_of: date | None) -> date:
    """The day on which this run was due, in its schedule's time zone. A late start or a retry keeps it."""
    if as_of:
        return as_of
    run = _this_run()
    with get_client(sync_client=True) as client:
        return _due(run).astimezone(_zone(client, run.deployment_id, _schedule_of(run))).date()


def day_among(run: FlowRun, schedules: Sequence[DeploymentSchedule]) -> date:
    """`run_day` of another run, given the schedules of its deployment."""
    with suppress(ValueError):
        return date.fromisoformat(str(run.parameters.get("as_of")))
    return _due(run).astimezone(_zone_among(schedules, _schedule_of(run))).date()


def kept_for_retries(gather: Callable[[BriefRequest], Briefs], request: BriefRequest, cache: Store) -> Briefs:
    """The news moves on, and with new briefs a retry would pay for every analyst again."""
    run = _this_run()
    if not run.deployment_id:
        return gather(request)
    return remembered_as(Briefs, cache, "of-run", (run.id, request), lambda: gather(request))


def skip_if_stale() -> State[None] | None:
    """A scheduled run that first starts over a day late gives way to one for today."""
    run = _this_run()
    if SCHEDULED not in run.tags or run.run_count > 1 or datetime.now(UTC) - _due(run) < timedelta(days=1):
        return None
    with get_client(sync_client=True) as client:
        catch_up(client, run)
    return _skipped()


def catch_up(client: SyncPrefectClient, started: FlowRun | None = None) -> int:
    """Skips the runs that are still waiting from earlier days, and gives each ticker, and the digest, one for today."""
    now = datetime.now(UTC)
    zone_of = cache(lambda deployment_id, schedule_id: _zone(client, deployment_id, schedule_id))
    # A retry that the user asked for has another state name.
    state = {"type": {"any_": [StateType.SCHEDULED]}, "name": {"any_": ["Scheduled", "Late"]}}
    criteria: dict[str, Any] = {
        "tags": {"all_": [SCHEDULED]},
        "state": state,
        "expected_start_time": {"before_": now},
    }
    waiting = find_runs(client, (STRATEGY_FLOW, DIGEST_FLOW), **criteria)
    skipped = 0
    for run in [*waiting, *filter(None, [started])]:
        # Its deployment may have been deleted, and then the worker cancels it.
        with suppress(ObjectNotFound):
            zone = zone_of(run.deployment_id, _schedule_of(run))
            midnight = now.astimezone(zone).replace(hour=0, minute=0, second=0, microsecond=0)
            if _due(run) < midnight:
                (_run_today if "ticker" in run.parameters else _digest_today)(client, run, midnight)
                if run is not started:
                    client.set_flow_run_state(run.id, _skipped(), force=True)
                skipped += 1
    return skipped


def requeue(client: SyncPrefectClient, pool: str, ids: list[UUID] | None = None) -> int:
    """Puts back the pool's runs whose processes are gone: these, or all that seem under way."""
    runs = [run for run in find_runs(client, pool=pool, state=UNDER_WAY) if ids is None or run.id in ids]
    for run in runs:
        state: State[None] = Scheduled(message="Its worker was stopped. The next one takes it up.")
        client.set_flow_run_state(run.id, state, force=True)
    return len(runs)


def _run_today(client: SyncPrefectClient, missed: FlowRun, midnight: datetime) -> None:
    assert missed.deployment_id
    ticker, today = missed.parameters.get("ticker"), midnight.date()
    todays = find_runs(
        client,
        deployment_id={"any_": [missed.deployment_id]},
        tags={"all_": [SCHEDULED]},
        expected_start_time={"after_": midnight, "before_": datetime.now(UTC)},
    )
    if all(run.parameters.get("ticker") != ticker for run in todays):
        client.create_flow_run_from_deployment(
            missed.deployment_id,
            name=f"{ticker} {today}",
            parameters=_parameters_now(client, missed) | {"as_of": today.isoformat()},
            tags=[SCHEDULED],
            idempotency_key=f"catch up {missed.deployment_id} {ticker} {today}",
        )


def _digest_today(client: SyncPrefectClient, missed: FlowRun, midnight: datetime) -> None:
    """It is due a little later than the tickers that are caught up with it, so that a worker takes it after them."""
    assert missed.deployment_id
    today = {"after_": midnight, "before_": midnight + timedelta(days=1)}
    ours = {"any_": [missed.deployment_id]}
    if not find_runs(
        client, [DIGEST_FLOW], deployment_id=ours, tags={"all_": [SCHEDULED]}, expected_start_time=today
    ):
        client.create_flow_run_from_deployment(
            missed.deployment_id,
            name=f"digest {midnight.date()}",
            state=Scheduled(scheduled_time=datetime.now(UTC) + _DIGEST_AFTER),
            tags=[SCHEDULED],
            idempotency_key=f"catch up {missed.deployment_id} {midnight.date()}",
        )


def _parameters_now(client: SyncPrefectClient, missed: FlowRun) -> dict[str, object]:
    """Those of its schedule as it is today: the watchlist may have changed since the run was planned."""
    assert missed.deployment_id
    ticker = missed.parameters.get("ticker")
    for schedule in client.read_deployment_schedules(missed.deployment_id):
        if schedule.parameters.get("ticker") == ticker:
            return schedule.parameters
    return {"ticker": ticker}


def _zone(client: SyncPrefectClient, deployment_id: UUID | None, schedule_id: UUID | None) -> tzinfo | None:
    return _zone_among(client.read_deployment_schedules(deployment_id) if deployment_id else [], schedule_id)


def _zone_among(schedules: Sequence[DeploymentSchedule], schedule_id: UUID | None) -> tzinfo | None:
    """That of the run's own schedule, else of its deployment's first. None is this machine's."""
    chosen = max(schedules, key=lambda schedule: schedule.id == schedule_id, default=None)
    return ZoneInfo(getattr(chosen.schedule, "timezone", None) or "UTC") if chosen else None


def _this_run() -> FlowRun:
    context = FlowRunContext.get()
    assert context
    assert context.flow_run
    return context.flow_run


def _due(run: FlowRun) -> datetime:
    return run.expected_start_time or datetime.now(UTC)


def _schedule_of(run: FlowRun) -> UUID | None:
    return run.created_by.id if run.created_by else None


def _skipped() -> State[None]:
    return Cancelled(
        name="Skipped", message="Its day went by before it could start. Today is run in its place."
    )
