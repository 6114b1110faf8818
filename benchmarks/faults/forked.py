"""Inside a forked process: becomes the command, as if a shell had started it."""

import atexit
import os
import signal
import sys
import threading
import traceback
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection
from typing import Any, NamedTuple


class Launch(NamedTuple):
    words: Sequence[str]
    folder: str
    environment: Mapping[str, str]
    out: str
    """Its writes there are reported, one by one."""
    cold: bool = False
    """Start a new interpreter, which has yet to load everything."""


def become_command(launch: Launch, stdout: Connection, stderr: Connection, writes: Connection) -> None:
    os.setsid()
    os.chdir(launch.folder)
    os.environ.clear()
    os.environ.update(launch.environment)
    for number, pipe in enumerate((stdout, stderr), 1):
        os.dup2(pipe.fileno(), number)
        pipe.close()
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1) for number in (1, 2))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    writes.send("started")
    if launch.cold:
        os.execv(sys.executable, [sys.executable, "-m", "tieout", *launch.words])
    _report_writes(launch.out, writes)
    sys.argv = ["tieout", *launch.words]
    os._exit(_run())


def _run() -> int:
    """With the interpreter's own last steps, which a forked process would skip."""
    import prefect.context

    from tieout.cli.main import entry_point

    prefect.context.refresh_global_settings_context()
    code = 0
    try:
        entry_point()
    except SystemExit as leaving:
        code = int(leaving.code or 0)
    except BaseException:
        traceback.print_exc()
        code = 1
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    sys.stdout.flush()
    return code


def _report_writes(folder: str, writes: Connection) -> None:
    one_at_a_time = threading.RLock()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        writing = event == "os.rename" or (event == "open" and arguments[2] & os.O_CREAT)
        if writing and str(arguments[0]).startswith(folder):
            with one_at_a_time:
                writes.send("write")
                writes.recv()

    sys.addaudithook(audit)
