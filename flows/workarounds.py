"""All that goes beyond the documented use of Prefect.

Each is here because a user meets a fault without it, as the test that it names shows. Prefect is imported late, since
commands that never use it end through `exit_now` too.
"""

import asyncio
import inspect
import os
import random
import secrets
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, cast
from uuid import UUID

if TYPE_CHECKING:
    from prefect import Flow
    from prefect.workers.process import ProcessWorker
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REPEATS = 20
_SECONDS_TO_BEGIN = 3
_SECONDS_TO_WAIT = 10

_unfinished: dict[object, bool] = {}
"""Each flow call that has not returned, and whether its function has begun."""


@dataclass(frozen=True)
class RetryWhenBusy:
    """Middleware that repeats a request which SQLite was too busy for. See test_workarounds.py.

    Prefect answers 503. Its Python client tries again, but not its dashboard, whose run form would fail at random.
    """

    app: "ASGIApp"
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = [await receive()]
        while request[-1].get("more_body"):
            request.append(await receive())
        # New requests wait for the repeats. A long transaction would otherwise lose to one of them every time.
        async with self.turn:
            pass
        if await self._answered(dict(scope), list(request), receive, send, last=False):
            return
        from starlette.requests import Request

        # Repeats take turns, or among many runs they could beat one another every time.
        async with self.turn:
            for repeat in range(1, _REPEATS + 1):
                # A run that is created for a caller who has gone would stay pending for ever.
                if await Request(scope, receive).is_disconnected():
                    return
                if await self._answered(dict(scope), list(request), receive, send, last=repeat == _REPEATS):
                    return
                await asyncio.sleep(random.uniform(0, 0.01 * repeat))

    async def _answered(
        self, scope: "Scope", request: "list[Message]", receive: "Receive", send: "Send", last: bool
    ) -> bool:
        busy = False

        async def replay() -> "Message":
            return request.pop(0) if request else await receive()

        async def unless_busy(message: "Message") -> None:
            nonlocal busy
            busy = busy or (message.get("status") == 503 and not last)
            if not busy:
                await send(message)

        try:
            await self.app(scope, replay, unless_busy)
        except Exception:
            # Starlette raises an error again once it has answered for it.
            if not busy:
                raise
        return not busy


def leave_nulls_out(flow: "Flow[..., Any]") -> None:
    """Takes defaults of None out of a flow's form. See test_workarounds.py.

    The form would send them, and the server refuse them as neither number nor date. `prefect deploy` reads the
    signature of the flow, and a call goes by that of its function.
    """
    from prefect.utilities.callables import parameter_schema
    from pydantic_core import MISSING

    signature = inspect.signature(flow.fn)
    shown = [
        each.replace(default=MISSING) if each.default is None else each
        for each in signature.parameters.values()
    ]
    flow.__signature__ = signature.replace(parameters=shown)  # type: ignore[attr-defined]
    flow.parameters = parameter_schema(flow)


def flush_logs_and_events() -> None:
    """Sends what Prefect has queued, before a server is stopped or changed. See test_connection.py.

    Task runs reach the server as events, over one connection that would stay with the first server.
    """
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=_SECONDS_TO_WAIT)
    EventsWorker.drain_all(timeout=_SECONDS_TO_WAIT)


@cache
def _tag(pid: int) -> str:
    """On each run that the process starts, since one whose creation was interrupted has no id that we know.

    It goes by the pid so that a fork, which has its parent's memory, does not crash its siblings' runs.
    """
    return f"process-{secrets.token_hex(4)}"


@contextmanager
def tracked_run() -> Iterator[Callable[[], AbstractContextManager[object]]]:
    """Keeps a flow call for `crash_unfinished_runs`, unless it returns. Yields the block for its function."""
    from prefect import tags
    from prefect.context import TagsContext

    call, outer = object(), TagsContext.get().current_tags

    def begun() -> TagsContext:
        _unfinished[call] = True
        # A task would ask the server for a slot under each tag.
        return TagsContext(current_tags=outer)

    _unfinished[call] = False
    with tags(_tag(os.getpid())):
        yield begun
    _unfinished.pop(call, None)


def crash_unfinished_runs() -> None:
    """Marks this process's runs as crashed, if it is ending without them. See test_workarounds.py.

    Prefect does so only for a run that has begun in the main thread. Others would be pending or running for ever.
    """
    import httpx
    from prefect.client.orchestration import get_client
    from prefect.settings import temporary_settings

    from tieout.flows.history import mark_interrupted

    if not _unfinished:
        return
    # The request that creates a run may still be on its way.
    time.sleep(0 if all(_unfinished.copy().values()) else _SECONDS_TO_BEGIN)
    _unfinished.clear()
    # Enough for a busy server, and little delay where it has gone.
    few_retries = temporary_settings({"client.max_retries": 2})
    with suppress(httpx.HTTPError), few_retries, get_client(sync_client=True) as client:
        mark_interrupted(client, tags={"all_": [_tag(os.getpid())]})


def start_runs_here(worker: "ProcessWorker") -> None:
    """Has a worker start runs in this folder, where the user's relative paths begin. See test_day.py.

    The pool cannot name the folder, since workers on other machines share the pool.
    """
    from prefect.utilities.processutils import command_to_string
    from prefect.workers.process import ProcessJobConfiguration

    class Here(ProcessJobConfiguration):
        def prepare_for_flow_run(self, *args: Any, **kwargs: Any) -> None:
            # With a command of its own, Prefect does not take the folder for the flow's project.
            self.command = self.command or command_to_string([sys.executable, "-P", "-m", "prefect.engine"])
            self.working_dir = self.working_dir or Path.cwd()
            self.stream_output = False
            super().prepare_for_flow_run(*args, **kwargs)

    worker.job_configuration = Here


def requeue_on_sigterm(worker: "ProcessWorker", pool: str) -> None:
    """Has a worker that is stopped put its runs back in the queue, and not crash them. See test_day.py."""
    import httpx
    import psutil
    from prefect.client.orchestration import get_client

    from tieout.flows.schedule import requeue

    # It holds up the worker's loop, which so takes no further run, and reports no crash.
    def stop(number: int, frame: object) -> None:
        try:
            taken = cast(list[UUID], list(worker.limiter.statistics().borrowers)) if worker.is_setup else []
            descendants = psutil.Process().children(recursive=True)
            # The embedded model's engine may serve other commands too, and ends by itself if not.
            for run in psutil.Process().children():
                with suppress(psutil.NoSuchProcess):
                    run.kill()
            with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
                requeue(client, pool, taken)
            psutil.wait_procs(descendants, timeout=_SECONDS_TO_WAIT)
        finally:
            exit_now(0)

    signal.signal(signal.SIGTERM, stop)


def exit_now(code: int) -> NoReturn:
    """Ends the process. Python would wait for Prefect's threads, in a model call or a retry. See test_endings.py."""
    os._exit(code)
