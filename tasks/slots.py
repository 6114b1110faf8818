"""One concurrency limit for each model provider. The server keeps it, so it holds across workers."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import httpx
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.actions import GlobalConcurrencyLimitCreate, GlobalConcurrencyLimitUpdate
from prefect.concurrency.asyncio import ConcurrencySlotAcquisitionError
from prefect.concurrency.sync import concurrency
from prefect.exceptions import ObjectAlreadyExists

from tieout.models import ModelSettings, TransientModelError

CALLS_AT_ONCE = 20

_PREFIX = "tieout-"
# The shortest that Prefect allows. A killed worker's slots are free again after it.
_LEASE_SECONDS = 60


def provider_limit(model: ModelSettings) -> str:
    """Its name; it is created if it is new. Blank for the embedded model, which has a queue on each machine."""
    if model.embedded:
        return ""
    name = _PREFIX + re.sub(r"[^a-z0-9]+", "-", model.provider.lower())
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_global_concurrency_limit(GlobalConcurrencyLimitCreate(name=name, limit=CALLS_AT_ONCE))
    return name


@contextmanager
def slot(limit: str) -> Iterator[None]:
    """Waits for a slot. A blank name needs none."""
    held = ExitStack()
    try:
        held.enter_context(concurrency(limit, lease_duration=_LEASE_SECONDS))
    except ConcurrencySlotAcquisitionError as error:
        raise TransientModelError(
            "The Prefect server gave no slot for the call.", "Check its log."
        ) from error
    try:
        yield
    finally:
        # The reply is paid for, and the lease ends by itself.
        with suppress(httpx.HTTPError):
            held.close()


def free_slots(client: SyncPrefectClient) -> None:
    """For a server that has just started: it has forgotten its leases, and still counts their slots as taken."""
    for limit in client.read_global_concurrency_limits(limit=200):
        if limit.name.startswith(_PREFIX) and limit.active_slots:
            client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=0))
