"""The worker of `tieout up`, as a child process that ends when its parent does, however the parent ends."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from uuid import UUID

import httpx
import psutil
from prefect.client.orchestration import get_client
from prefect.utilities.processutils import command_to_string
from prefect.workers.process import ProcessJobConfiguration, ProcessWorker

from tieout.cli.launch import command_for
from tieout.flows.deployments import POOL
from tieout.flows.schedule import requeue

_ENGINE_SECONDS = 10


class _Here(ProcessJobConfiguration):
    """Runs start in the folder of `tieout up`, and without the extra processes that fetch a flow's code."""

    def prepare_for_flow_run(self, *args: Any, **kwargs: Any) -> None:
        self.command = self.command or command_to_string(command_for("prefect.engine"))
        self.working_dir = self.working_dir or Path.cwd()
        self.stream_output = False
        super().prepare_for_flow_run(*args, **kwargs)


async def _work(at_once: int) -> None:
    worker = ProcessWorker(POOL, limit=at_once, create_pool_if_not_found=False)
    worker.job_configuration = _Here
    working = asyncio.create_task(worker.start())
    dismissed = asyncio.create_task(asyncio.to_thread(os.read, 0, 1))
    await asyncio.wait([working, dismissed], return_when=asyncio.FIRST_COMPLETED)
    # Nothing below awaits, so the worker takes no further run, and reports no crash.
    try:
        if working.done():
            print(repr(working.exception()), file=sys.stderr, flush=True)
        _stop_runs(cast(list[UUID], list(worker.limiter.statistics().borrowers)) if worker.is_setup else [])
    finally:
        os._exit(working.done())


def _stop_runs(ids: list[UUID]) -> None:
    """A run can be killed at any moment. The engine may serve other commands too, and ends by itself if not."""
    descendants = psutil.Process().children(recursive=True)
    for run in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            run.kill()
    with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
        requeue(client, POOL, ids)
    psutil.wait_procs(descendants, timeout=_ENGINE_SECONDS)


if __name__ == "__main__":
    asyncio.run(_work(int(sys.argv[1])))
