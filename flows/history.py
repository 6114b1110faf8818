"""Finding and changing the runs that a Prefect server knows of."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import ArtifactFilter, FlowFilter, FlowRunFilter, WorkPoolFilter
from prefect.client.schemas.objects import TERMINAL_STATES, FlowRun, StateType
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

STRATEGY_FLOW = "strategy_moves"
BRIEFS_FLOW = "company_briefs"
BUS_FLOW = "bus_query"
CHAT_FLOW = "credit_chat"
PACK_FLOW = "credit_pack"
ASK_FLOW = "ask_analyst"
DIGEST_FLOW = "watchlist_digest"
_PUBLISHING = (STRATEGY_FLOW, BRIEFS_FLOW, PACK_FLOW, ASK_FLOW, DIGEST_FLOW)
_TALKING = (CHAT_FLOW, BUS_FLOW)
UNDER_WAY = {"type": {"any_": [StateType.PENDING, StateType.RUNNING]}}

T = TypeVar("T")


def every_page(read: Callable[[int], Sequence[T]]) -> list[T]:
    """`read` takes an offset. A server gives 200 of anything at a time."""
    found: list[T] = []
    while page := read(len(found)):
        found += page
    return found


def find_runs(
    client: SyncPrefectClient, flows: Sequence[str] = (STRATEGY_FLOW,), pool: str = "", **criteria: Any
) -> list[FlowRun]:
    """`criteria` are the fields of Prefect's `FlowRunFilter`."""
    return every_page(
        lambda offset: client.read_flow_runs(
            flow_filter=FlowFilter.model_validate({"name": {"any_": flows}}),
            flow_run_filter=FlowRunFilter.model_validate(criteria),
            work_pool_filter=WorkPoolFilter.model_validate({"name": {"any_": [pool]}}) if pool else None,
            sort=FlowRunSort.ID_DESC,
            offset=offset,
        )
    )


def mark_interrupted(client: SyncPrefectClient, **criteria: Any) -> None:
    """For runs whose process is ending without them."""
    for run in find_runs(client, (*_PUBLISHING, *_TALKING), state=UNDER_WAY, **criteria):
        client.set_flow_run_state(
            run.id, Crashed(message="It was interrupted, or lost touch with this server."), force=True
        )


def forget_runs(client: SyncPrefectClient, before: datetime) -> int:
    """Deletes tieout's finished runs with their tasks and logs. What they published stays."""

    def old(flows: Sequence[str]) -> list[FlowRun]:
        over = {"type": {"any_": list(TERMINAL_STATES)}}
        runs = find_runs(client, flows, state=over, expected_start_time={"before_": before})
        return [run for run in runs if not run.end_time or run.end_time < before]

    # Without its runs, a deal's artifacts could no longer be found when it is deleted.
    talks = old(_TALKING)
    erase_runs(client, talks)
    publishers = old(_PUBLISHING)
    for run in publishers:
        with suppress(ObjectNotFound):
            client.delete_flow_run(run.id)
    return len(talks) + len(publishers)


def erase_runs(client: SyncPrefectClient, runs: Sequence[FlowRun]) -> None:
    """With their artifacts, which Prefect would leave behind."""
    for run in runs:
        ours = ArtifactFilter.model_validate({"flow_run_id": {"any_": [run.id]}})
        with suppress(ObjectNotFound):
            while artifacts := client.read_artifacts(artifact_filter=ours):
                for artifact in artifacts:
                    client.delete_artifact(artifact.id)
            client.delete_flow_run(run.id)
