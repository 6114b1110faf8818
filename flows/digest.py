"""The digest's flow: the day's runs across a watchlist, as a file, an artifact and a message."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, cast

from prefect import get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.objects import FlowRun
from prefect.runtime import deployment, flow_run

from tieout.blocks import AlertsBlock, StorageBlock, saved_block
from tieout.errors import InputError
from tieout.flows.alerts import alert, send
from tieout.flows.form import Date, Number, Text, titled
from tieout.flows.history import DIGEST_FLOW
from tieout.flows.record_flow import record_flow
from tieout.flows.run_settings import lasting
from tieout.flows.run_status import WatchlistRuns, status_of
from tieout.flows.schedule import run_day, skip_if_stale
from tieout.markdown import for_dashboard
from tieout.options import resolve_options
from tieout.store import Store, writable_store
from tieout.strategy import archive
from tieout.strategy.digest import Digest, Standing, as_markdown, as_message, gather_digest, save_digest
from tieout.tasks.artifacts import artifact_key
from tieout.ticker import normal_ticker

ARTIFACT_KEY = "watchlist-digest"


def _day_named() -> str:
    return f"digest {run_day(flow_run.parameters.get('as_of'))}"


@record_flow(DIGEST_FLOW, _day_named, private=lambda parameters: False, on_trouble=[alert])
def watchlist_digest(
    tickers: Annotated[list[Text], titled("Tickers")] = [],  # noqa: B006 - Prefect validates it into a copy
    as_of: Annotated[Date, titled("Day")] = None,
    *,
    out: Annotated[Text, titled("Output")] = "",
    notify: Annotated[Text, titled("Send to")] = "",
    wait: Annotated[Number, titled("Wait")] = None,
) -> Digest:
    """One page across a watchlist: failed and late tickers first, and then the most changed. It calls no model.

    Args:
        tickers: Left blank, those that have a schedule; if none has, all that are in the output.
        as_of: The day to report on. Left blank, each ticker's latest scheduled day, or else today.
        out: The absolute folder or s3://BUCKET/PREFIX that holds the runs.
        notify: A notification block, such as slack-webhook/research, or none. Left blank, the alerts block says.
        wait: The most minutes to wait for runs that are under way.
    """
    if skipped := skip_if_stale():
        return cast(Digest, skipped)
    store = _output(out)
    with get_client(sync_client=True) as client:
        history = WatchlistRuns(client, store.url(), flow_run.scheduled_start_time)
        wanted = _wanted(tickers, as_of, history, store)
        history.wait_for(wanted, wait or 0)
        runs = history.runs(wanted)
        digest = gather_digest(store, wanted, {ticker: status_of(run) for ticker, run in runs.items()})
        place = save_digest(digest, store)
        _publish(digest, runs, history.artifacts(digest, runs))
    get_run_logger().info("%s: %s.", place, digest.headline)
    # Last, so that a wrong block or a service that is down costs only the message.
    if (notify or deployment.id) and (channel := saved_block(AlertsBlock).digest_channel(notify)):
        send(channel, f"tieout digest of {digest.as_of}: {digest.headline}", f"{as_message(digest)}\n{place}")
    return digest


def _output(out: str) -> Store:
    """No model block is read: the digest is wanted most on the day that one is wrong."""
    if not deployment.id:
        return writable_store(resolve_options({"out": out}).out)
    storage = saved_block(StorageBlock)
    return writable_store(lasting(resolve_options({"out": out}, dict(storage))).out, storage.s3())


def _wanted(named: list[str], as_of: date | None, history: WatchlistRuns, store: Store) -> dict[str, date]:
    tickers = list(map(normal_ticker, named)) or history.scheduled() or archive.tickers(store)
    if not tickers:
        raise InputError(
            f"No ticker has a schedule, and {store.url()} holds no run.",
            "Name some tickers, pass --watchlist FILE, or name another --out.",
        )
    return dict.fromkeys(tickers, as_of) if as_of else history.days(tickers, run_day(None))


def _publish(digest: Digest, runs: Mapping[str, FlowRun], artifacts: Mapping[str | None, str]) -> None:
    def address(standing: Standing, name: str) -> str | None:
        if name == "run" and standing.ticker in runs:
            return f"../../runs/flow-run/{runs[standing.ticker].id}"
        return artifacts.get(artifact_key(standing.ticker, name))

    page = for_dashboard(as_markdown(digest, address))
    create_markdown_artifact(page, key=ARTIFACT_KEY, description=f"Digest: {digest.as_of}")
