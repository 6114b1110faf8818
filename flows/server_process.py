"""Prefect's server as a child process. It prints its address once it answers."""

import asyncio
import socket
import sys
from typing import TYPE_CHECKING

from filelock import FileLock

from tieout.listening import listen
from tieout.processes import collect_seldom, end_with_parent

if TYPE_CHECKING:
    import uvicorn


def main(host: str = "", port: str = "0") -> None:
    """With no host it is a temporary one, which has no scheduler and no dashboard."""
    end_with_parent()
    collect_seldom()
    import uvicorn
    from prefect.server.api.server import create_app

    from tieout.flows.workarounds import RetryWhenBusy

    listener = listen(host or "127.0.0.1", int(port))
    app = RetryWhenBusy(create_app(ephemeral=not host))
    config = uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=5)
    asyncio.run(_serve(uvicorn.Server(config), listener))


async def _serve(server: "uvicorn.Server", listener: socket.socket) -> None:
    from prefect.settings import get_current_settings

    # Two servers that both create a new database's tables would break it.
    with FileLock(get_current_settings().home / "tieout-start.lock"):
        serving = asyncio.create_task(server.serve([listener]))
        while not (server.started or serving.done()):
            await asyncio.sleep(0.02)
    if server.started and not server.should_exit:
        host, port = listener.getsockname()[:2]
        print(f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}/api", flush=True)
    await serving


if __name__ == "__main__":
    main(*sys.argv[1:])
