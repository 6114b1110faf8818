"""The work pool and the deployments that `tieout up` keeps on a server."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from functools import cache
from typing import Any

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate, WorkPoolCreate
from prefect.client.schemas.filters import DeploymentFilter
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectAlreadyExists
from prefect.workers.process import ProcessWorker
from pydantic import BaseModel

from tieout.flows.bus import bus_query
from tieout.flows.credit import credit_pack
from tieout.flows.digest import watchlist_digest
from tieout.flows.history import every_page
from tieout.flows.strategy import strategy_moves
from tieout.strategy.digest import time_after
from tieout.watchlist import Entry

POOL = "tieout"
FORM = "any-ticker"
PACK_FORM = "any-deal"
QUERY_FORM = "any-query"
DIGEST = "digest"

_DIGEST_WAITS_MINUTES = 60
_LISTED = "watchlist"
_ABOUT_THE_FORM = (
    "Fifteen cited strategic moves for any company. Choose Run, then Custom run, and fill in the ticker."
)
_ABOUT_THE_PACK = "A checked credit pack from a loan teaser. Choose Run, then Custom run, and name the files."
_ABOUT_THE_QUERY = "Asks one agent's question again. Copy the parameters of an earlier bus_query run."


class Deployments:
    """Each ticker is a deployment, so that it can be run, paused and looked back on by itself."""

    def __init__(self, client: SyncPrefectClient) -> None:
        self._client = client
        with suppress(ObjectAlreadyExists):
            template = ProcessWorker.get_default_base_job_template()
            client.create_work_pool(WorkPoolCreate(name=POOL, type="process", base_job_template=template))
        ours = DeploymentFilter.model_validate({"tags": {"all_": ["tieout"]}})
        found = every_page(lambda offset: client.read_deployments(deployment_filter=ours, offset=offset))
        self._known = {(deployment.flow_id, deployment.name): deployment for deployment in found}
        self._flow_id = cache(client.create_flow_from_name)

    def listed(self) -> list[DeploymentResponse]:
        """Those that an earlier watchlist left."""
        return [known for known in self._known.values() if {"tieout", _LISTED} <= set(known.tags)]

    def add_forms(self) -> str:
        """Adds the forms of both desks, and returns the id of that for a ticker."""
        self._apply(credit_pack, PACK_FORM, description=_ABOUT_THE_PACK, tags=["tieout"])
        self._apply(bus_query, QUERY_FORM, description=_ABOUT_THE_QUERY, tags=["tieout"])
        return self._apply(strategy_moves, FORM, description=_ABOUT_THE_FORM, tags=["tieout"])

    def follow(self, entries: Sequence[Entry]) -> list[str]:
        """Returns the tickers that are no longer listed. Their past runs and artifacts stay."""
        wanted = {entry.ticker.replace("&", "_"): entry for entry in entries}
        for name, entry in wanted.items():
            self._apply(
                strategy_moves,
                name,
                description=f"Fifteen cited strategic moves for {entry.ticker}, each day.",
                tags=["tieout", _LISTED],
                parameters=entry.parameters(),
                schedules=[_daily(*_start(entry))],
            )
        dropped = [deployment for deployment in self.listed() if deployment.name not in wanted]
        for deployment in dropped:
            self._client.delete_deployment(deployment.id)
        return [deployment.name for deployment in dropped]

    def add_digest(self, entries: Sequence[Entry], each: timedelta) -> tuple[time, str]:
        """Returns when it is due. `each` is how much one more ticker adds to a round."""
        due = time_after(map(_start, entries), each, datetime.now(UTC).date())
        self._apply(
            watchlist_digest,
            DIGEST,
            description="One page each day across the scheduled tickers: what failed, and what changed most.",
            tags=["tieout"],
            parameters={"wait": _DIGEST_WAITS_MINUTES},
            schedules=[_daily(*due)],
        )
        return due

    def _apply(self, flow: Flow[..., Any], name: str, **fields: Any) -> str:
        """What has not changed is not sent again, so an edit or a pause made in the dashboard stays."""
        form = flow.parameters.model_dump_for_openapi()
        settings = _digest({key: fields.get(key) for key in ("parameters", "schedules")})
        version = f"{settings}-{_digest(form)}"
        known = self._known.get((self._flow_id(flow.name), name))
        if known and (known.version or "").startswith(settings):
            if known.version != version:
                # An upgrade changed the form, and nothing else.
                update = DeploymentUpdate(version=version, parameter_openapi_schema=form)
                self._client.update_deployment(known.id, update)
            return str(known.id)
        return str(
            self._client.create_deployment(
                self._flow_id(flow.name),
                name,
                version=version,
                entrypoint=f"{flow.fn.__module__}.{flow.name}",
                work_pool_name=POOL,
                paused=known.paused if known else None,
                job_variables=known.job_variables if known else None,
                parameter_openapi_schema=form,
                **fields,
            )
        )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_as_json).encode()).hexdigest()[:8]


def _as_json(value: object) -> object:
    """Only what we set: a field that Prefect adds to its schedules is no change of ours."""
    return value.model_dump(mode="json", exclude_unset=True) if isinstance(value, BaseModel) else repr(value)


def _start(entry: Entry) -> tuple[time, str]:
    assert entry.time is not None
    assert entry.timezone
    return entry.time, entry.timezone


def _daily(at: time, zone: str) -> DeploymentScheduleCreate:
    cron = CronSchedule(cron=f"{at.minute} {at.hour} * * *", timezone=zone)
    return DeploymentScheduleCreate(schedule=cron, slug="daily")
