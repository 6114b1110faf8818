"""Prefect's process worker, as the child process of `tieout up`."""

import asyncio
import sys

from tieout.flows.workarounds import requeue_on_sigterm, start_runs_here
from tieout.processes import collect_seldom, end_with_parent


def main(pool: str, at_once: str) -> None:
    end_with_parent()
    collect_seldom()
    from prefect.workers.process import ProcessWorker

    worker = ProcessWorker(pool, limit=int(at_once), create_pool_if_not_found=False)
    start_runs_here(worker)
    requeue_on_sigterm(worker, pool)
    asyncio.run(worker.start())


if __name__ == "__main__":
    main(*sys.argv[1:])
