"""Telling someone, through a notification block, that a deployment's run went wrong or that a signpost broke."""

from inspect import iscoroutine
from typing import Any

import httpx
from prefect import Flow
from prefect.blocks.abstract import NotificationBlock, NotificationError
from prefect.client.schemas.objects import FlowRun, State
from prefect.utilities.asyncutils import run_coro_as_sync
from prefect.utilities.urls import url_for

from tieout.errors import TieoutError
from tieout.events import Caution, Listener
from tieout.strategy.digest.page import harmless
from tieout.strategy.run import Run
from tieout.tasks.origin import in_deployment


def alert(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """A hook. If it raises, Prefect puts that in the run's log."""
    if not flow_run.deployment_id:
        return
    from tieout.blocks import AlertsBlock, saved_block

    if channel := saved_block(AlertsBlock).channel():
        body = "\n".join(filter(None, (state.message, url_for(flow_run))))
        send(channel, f"tieout {flow_run.name}: {state.name}", body)


def alert_of_signposts(run: Run, replaced: Run | None, tell: Listener) -> None:
    """Tells of those that broke today, unless the run that this one `replaced` did. A failure is a warning."""
    told = {each.signpost for each in replaced.just_broken} if replaced else set()
    broken = [each for each in run.just_broken if each.signpost not in told]
    if not (broken and in_deployment()):
        return
    from tieout.blocks import AlertsBlock, saved_block

    count = "a signpost" if len(broken) == 1 else f"{len(broken)} signposts"
    try:
        if channel := saved_block(AlertsBlock).channel():
            send(
                channel,
                f"tieout {run.ticker} {run.as_of}: {count} broke",
                harmless("\n".join(map(str, broken))),
            )
    except TieoutError as error:
        tell(Caution(text=str(error)))


def send(channel: NotificationBlock, subject: str, body: str) -> None:
    try:
        with channel.raise_on_failure():
            # Some blocks send at once, and others hand back a coroutine.
            if iscoroutine(sending := channel.notify(body, subject=subject)):
                run_coro_as_sync(sending)
    except (NotificationError, httpx.HTTPError) as error:
        # The error's own words hold the webhook's address, which is a secret.
        cause = (
            f"HTTP {error.response.status_code}"
            if isinstance(error, httpx.HTTPStatusError)
            else type(error).__name__
        )
        raise TieoutError(
            f"The notification was not delivered ({cause}).", "Check its block in the dashboard."
        ) from None
