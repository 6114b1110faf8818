"""The app, served on a thread of the command that starts it, so that it leaves no process behind."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from tieout.flows.workarounds import crash_unfinished_runs
from tieout.ui.access import OpenPort
from tieout.ui.app import create_app
from tieout.ui.conversations import Conversations
from tieout.ui.desks import Desks
from tieout.ui.strategy_work import StrategyWork
from tieout.ui.work import Threads

_GRACE_SECONDS = 5
# After each read or write, a page waits this long for a step that is computing. Python's default is 5 ms.
_SWITCH_SECONDS = 0.001


@contextmanager
def serving(desks: Desks, port: OpenPort) -> Iterator[None]:
    """Work that is still under way at the end is interrupted: Python would wait for its model calls."""
    threads = Threads()
    conversations, work = Conversations(desks.credit_parameters, threads), StrategyWork(threads)
    config = uvicorn.Config(
        create_app(desks, port.access, conversations, work),
        access_log=False,
        lifespan="off",
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
        timeout_keep_alive=75,
        ws="none",
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[port.listener]], daemon=True)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
        sys.setswitchinterval(usual)
        conversations.cancel_all()
        ended = threads.wait(_GRACE_SECONDS)
    if not ended:
        crash_unfinished_runs()
        raise KeyboardInterrupt
