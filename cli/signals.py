"""How a command is stopped, and that it then does end."""

import signal
import socket
import threading
from collections.abc import Callable
from types import FrameType

from tieout.cli.exits import Exit
from tieout.flows.workarounds import exit_now
from tieout.processes import end_children

_SECONDS_TO_CLEAR_UP = 20

interrupted = threading.Event()


def stop_on_signals(
    handler: Callable[[int, FrameType | None], object] = signal.default_int_handler,
) -> None:
    """Handles a service manager's stop and a closed terminal as Ctrl-C."""
    signal.set_wakeup_fd(-1)
    if handler is interrupt_once:
        _time_sigterm()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # Under nohup, a hang-up is meant to be ignored.
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, handler)


def interrupt_once(number: int, frame: FrameType | None) -> None:
    """Interrupts on the first signal alone. A second would break off the clearing up, which has a time limit."""
    if not interrupted.is_set():
        interrupted.set()
        leave_within(_SECONDS_TO_CLEAR_UP, Exit.INTERRUPTED)
        raise KeyboardInterrupt


def _time_sigterm() -> None:
    """Starts the time limit as SIGTERM arrives.

    In a flow, Prefect's handler goes before ours, and first waits minutes for a server that has gone.
    """
    ends = socket.socketpair()
    ends[1].setblocking(False)
    signal.set_wakeup_fd(ends[1].fileno(), warn_on_full_buffer=False)

    def wait() -> None:
        # It never returns, or the sockets would close, and the next signal be written to whatever took their number.
        while True:
            if signal.SIGTERM in ends[0].recv(64):
                leave_within(_SECONDS_TO_CLEAR_UP, Exit.INTERRUPTED)

    threading.Thread(target=wait, daemon=True).start()


def finish_undisturbed() -> None:
    """Ignores further signals, which would end the command before its child processes."""
    stop_on_signals(lambda number, frame: None)


def leave_within(seconds: float, code: int) -> None:
    def leave() -> None:
        end_children()
        exit_now(code)

    timer = threading.Timer(seconds, leave)
    timer.daemon = True
    timer.start()
