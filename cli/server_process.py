"""A Prefect server, as a child process that ends when its parent does, however the parent ends."""

import asyncio
import os
import socket
import sys
import threading
import time
from typing import TYPE_CHECKING

from filelock import FileLock

from tieout.listening import listen

if TYPE_CHECKING:
    import uvicorn

_GRACE_SECONDS = 15
_SECONDS_TO_MIGRATE = 120


class _Life:
    """With the parent gone, a server that is loading ends at once. One that is changing its tables finishes that."""

    def __init__(self) -> None:
        self.server: uvicorn.Server | None = None
        self.loaded = threading.Event()
        self.migrating = threading.Lock()

    def end_with_parent(self) -> None:
        if sys.platform == "win32":
            # There, a read that is waiting on standard input can hold up the loading of a library.
            self.loaded.wait()
        os.read(sys.stdin.fileno(), 1)
        self.migrating.acquire(timeout=_SECONDS_TO_MIGRATE)
        if self.server:
            self.server.should_exit = True
            time.sleep(_GRACE_SECONDS)
        os._exit(1)


def main(host: str = "", port: str = "0") -> None:
    """With no host it is a temporary one, which has no scheduler and no dashboard."""
    life = _Life()
    threading.Thread(target=life.end_with_parent, daemon=True).start()
    import uvicorn
    from prefect.server.api.server import create_app

    from tieout.cli.busy import Patient, lock_on_repeats

    listener = listen(host or "127.0.0.1", int(port))
    lock_on_repeats()
    app = Patient(create_app(ephemeral=not host))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="on"))
    life.loaded.set()
    asyncio.run(_serve(server, listener, life))
    os._exit(0)


async def _serve(server: "uvicorn.Server", listener: socket.socket, life: _Life) -> None:
    from prefect.settings import get_current_settings

    # Two servers that both create a new database's tables would break it.
    with FileLock(get_current_settings().home / "tieout-start.lock"), life.migrating:
        life.server = server
        serving = asyncio.create_task(server.serve([listener]))
        while not (server.started or serving.done()):
            await asyncio.sleep(0.02)
    if server.started:
        host, port = listener.getsockname()
        print(f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}/api", flush=True)
    await serving


if __name__ == "__main__":
    main(*sys.argv[1:])
