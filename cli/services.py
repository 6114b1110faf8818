"""The steps of `tieout up`: a server, its blocks and schedules, the browser app, and a worker."""

import argparse
import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx
from prefect.client.orchestration import get_client
from prefect.settings import get_current_settings

from tieout.blocks import FeedsBlock, ModelBlock, saved_block
from tieout.cli.forecast import forecast, pace
from tieout.cli.progress import Terminal
from tieout.cli.runtime import dashboard_address, how_to_sign_in, join_server, quiet_prefect_log
from tieout.cli.up_blocks import Blocks, absolute
from tieout.errors import InputError, TieoutError
from tieout.events import Caution, Notice
from tieout.flows.deployments import POOL, Deployments
from tieout.flows.history import find_runs
from tieout.flows.local_server import dashboard_server
from tieout.flows.run_settings import RunSettings
from tieout.flows.schedule import catch_up, requeue
from tieout.flows.server import server_faults
from tieout.markdown import printable
from tieout.options import Options, resolve_options
from tieout.processes import Child, child
from tieout.settings import setting
from tieout.tasks.slots import free_slots, provider_limit
from tieout.ui.access import OpenPort
from tieout.ui.desks import Desks
from tieout.watchlist import Entry, Watchlist

_POLL_SECONDS = 5


class Services:
    def __init__(self, stack: ExitStack, with_worker: bool) -> None:
        """Starts a server, or joins the one at `PREFECT_API_URL`. Closing `stack` stops all that was started."""
        self._stack = stack
        self._with_worker = with_worker
        self._tell = Terminal()
        self._children: dict[str, Child] = {}
        # The app, which comes with the worker, handles deals.
        if not join_server(stack, private=with_worker):
            if not with_worker:
                raise InputError("--no-worker needs a server that stays up.", "Set PREFECT_API_URL.")
            self._tell(Notice(text="Starting Prefect's server."))
            self._children["server"] = stack.enter_context(dashboard_server())
        quiet_prefect_log()
        stack.enter_context(server_faults())
        self._client = stack.enter_context(get_client(sync_client=True))
        if self._children:
            requeue(self._client, POOL)
            free_slots(self._client)

    def set_up(self, arguments: argparse.Namespace, options: Options, at_once: int | None) -> None:
        """Saves the blocks, unless a run could not open its desk with them."""
        if self._with_worker:
            os.environ["TIEOUT_OUT"] = absolute(setting("out") or Options().out)
            os.environ["TIEOUT_CACHE"] = absolute(cache) if (cache := setting("cache")) else ""
        before = Blocks.on_server()
        blocks = before.with_flags(arguments, options, self._tell)
        self._desk = desk = RunSettings(
            "strategy", {"blocks": True}, [blocks.model, blocks.storage, blocks.personas]
        ).strategy_desk()
        self._sources = blocks.feeds.sources()
        blocks.alerts.channel()
        blocks.save_over(before)
        provider_limit(desk.model)
        self._at_once = at_once or (2 if desk.model.embedded else 4)
        _say("Model", f"{desk.model.label}; {_caps(blocks.model)}")
        _say("Output", desk.out.url())

    def schedule(self, watchlist: Watchlist | None) -> None:
        """Registers the deployments. With no watchlist, the schedules of the last one stay."""
        deployments = Deployments(self._client)
        self._form = deployments.add_forms()
        if watchlist:
            for warning in self._warnings(watchlist):
                self._tell(Caution(text=warning))
            if dropped := deployments.follow(watchlist.entries):
                _say("Dropped", ", ".join(dropped))
            times = Counter(f"{entry.time:%H:%M} {entry.timezone}" for entry in watchlist.entries)
            _say("Each day", ", ".join(f"{count:,} at {time}" for time, count in times.items()))
            at, zone = deployments.add_digest(watchlist.entries, pace(self._desk, self._at_once))
            _say("Digest", f"{at:%H:%M} {zone}, in {self._desk.out.url('digests')}")
        if tickers := len(watchlist.entries if watchlist else deployments.listed()):
            _say("Watchlist", forecast(tickers, self._desk, self._at_once))
        if skipped := catch_up(self._client):
            _say("Missed", f"Skipped {skipped:,} of earlier days' runs. Today's are made in their place.")

    def serve(self, port: OpenPort, watchlist: Watchlist | None) -> None:
        from tieout.ui.server import serving

        desks = deployed_desks(watchlist, dashboard_address(ours="server" in self._children))
        self._stack.enter_context(serving(desks, port))
        _say("App", port.url)

    def work(self) -> None:
        """Starts the worker, and prints each run that ends. Returns only by an exception."""
        settings = get_current_settings()
        environment = {"PREFECT_WORKER_QUERY_SECONDS": "3"} | settings.to_environment_variables(
            exclude_unset=True
        )
        worker = child("tieout.cli.worker_process", POOL, str(self._at_once), environment=environment)
        self._children["worker"] = self._stack.enter_context(worker)
        _say("Dashboard", dashboard_address())
        if "server" in self._children:
            _say("Sign in", how_to_sign_in())
        newest = dashboard_address(ours="server" in self._children)
        _say("Run a ticker", f"{newest}/deployments/deployment/{self._form}/run")
        print("Ctrl-C stops it.", flush=True)
        since = datetime.now(UTC)
        while True:
            time.sleep(_POLL_SECONDS)
            for name, process in self._children.items():
                if process.process.poll() is not None:
                    raise TieoutError(f"The {name} stopped: {process.last_error()}", "Start tieout up again.")
            with suppress(httpx.HTTPError):
                since = self._report_runs(since)

    def _warnings(self, watchlist: Watchlist) -> Iterator[str]:
        """The faults of a watchlist that would otherwise show only tomorrow morning."""
        yield from (f"{rejected.problem} It is left out." for rejected in watchlist.rejected)
        if not (self._sources.sec_contact or self._sources.sec_url) and not all(
            e.f1 for e in watchlist.entries
        ):
            yield (
                "No financial brief can be built until the SEC is told who asks. "
                "Put your name and e-mail address in TIEOUT_SEC_CONTACT, or in the tieout-feeds block."
            )
        for entry in watchlist.entries:
            for place in (entry.f1, entry.f2, entry.personas, *entry.notes):
                path = place.replace("{ticker}", entry.ticker)
                if Path(path).is_absolute() and "{date}" not in path and not os.path.exists(path):  # noqa: PTH110
                    yield f"{entry.ticker} will fail while there is no {path}."

    def _report_runs(self, since: datetime) -> datetime:
        ended = find_runs(self._client, pool=POOL, end_time={"after_": since})
        for run in sorted(ended, key=lambda run: run.end_time or since):
            if run.state and run.end_time and run.end_time > since:
                why = "" if run.state.is_completed() else run.state.message
                print(printable(f"{run.name}: {run.state.name}. {why}"), flush=True)
        return max((run.end_time for run in ended if run.end_time), default=since)


def deployed_desks(watchlist: Watchlist | None, dashboard: str) -> Desks:
    """The app's desks, which go by the blocks as scheduled runs do. The model flags are the strategy desk's alone."""
    listed = {each.ticker: each for each in watchlist.entries} if watchlist else {}

    def entry_of(ticker: str) -> Entry:
        entry = listed.get(ticker) or Entry(ticker=ticker)
        return entry.model_copy(update={"feeds": entry.feeds or saved_block(FeedsBlock).feeds})

    return Desks({"blocks": True}, {"blocks": True}, dashboard, entry_of, tuple(listed))


def _caps(model: ModelBlock) -> str:
    options = resolve_options(dict(model))
    caps = [
        *([] if options.max_cost is None else [f"${options.max_cost:,g}"]),
        *([] if options.token_budget is None else [f"{options.token_budget:,} tokens"]),
    ]
    return f"at most {' and '.join(caps)} a day" if caps else "no daily cap"


def _say(label: str, text: str) -> None:
    print(f"{label:<14}{printable(text)}", flush=True)
