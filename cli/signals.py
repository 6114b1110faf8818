"""How a command is stopped, and that it then does end."""

import os
import signal
import threading
from collections.abc import Callable
from types import FrameType

from tieout.cli.child import end_children
from tieout.cli.exits import Exit

_SECONDS_TO_CLEAR_UP = 20

interrupted = threading.Event()


def stop_on_signals(
    handler: Callable[[int, FrameType | None], object] = signal.default_int_handler,
) -> None:
    """A service manager and a closed terminal stop it as Ctrl-C does."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # Under nohup, a hang-up is meant to be ignored.
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, handler)


def interrupt_once(number: int, frame: FrameType | None) -> None:
    """A second signal would break off the clearing up, which has a time limit in its place."""
    if not interrupted.is_set():
        interrupted.set()
        leave_within(_SECONDS_TO_CLEAR_UP, Exit.INTERRUPTED)
        raise KeyboardInterrupt


def finish_undisturbed() -> None:
    """A second Ctrl-C would leave before the processes have ended."""
    stop_on_signals(lambda number, frame: None)


def leave_within(seconds: float, code: int) -> None:
    def leave() -> None:
        end_children()
        os._exit(code)

    timer = threading.Timer(seconds, leave)
    timer.daemon = True
    timer.start()
