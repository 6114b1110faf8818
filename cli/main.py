"""The entry point. It loads only the command that was asked for, and turns errors into exit codes."""

import gc
import io
import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from tieout.cli.arguments import build_parser
from tieout.cli.exits import Exit
from tieout.cli.signals import finish_undisturbed, interrupt_once, interrupted, leave_within, stop_on_signals
from tieout.errors import InputError, TieoutError
from tieout.flows.workarounds import exit_now
from tieout.processes import collect_seldom

# Prefect does so as Python ends, and would wait minutes for a server that is away.
_SECONDS_TO_SEND_LOGS = 20


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = build_parser().parse_args(argv)
        from tieout.settings import forbid_calls_home, load_dotenv

        load_dotenv()
        forbid_calls_home()
        return int(import_module(f"tieout.cli.{arguments.command}").run(arguments))
    except (Exception, KeyboardInterrupt) as error:
        # A library may have turned Ctrl-C into an error of its own.
        if interrupted.is_set() or isinstance(error, KeyboardInterrupt):
            _say("Interrupted.")
            return Exit.INTERRUPTED
        return _failure(error)


def entry_point() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe gets UTF-8, as JSON must be, whatever the locale; a terminal shows what it can.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    _show_warnings()
    collect_seldom()
    stop_on_signals(interrupt_once)
    try:
        code = main()
        finish_undisturbed()
    except KeyboardInterrupt:
        code = Exit.INTERRUPTED
    _leave(code)


def _show_warnings() -> None:
    """Prints logged warnings, such as of a sheet that was left out. Prefect takes over the root logger."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        # A file is read once to check it, and once more by the run.
        before = len(said)
        said.add(record.getMessage())
        return len(said) > before

    handler = logging.StreamHandler()
    handler.addFilter(is_new)
    handler.setFormatter(logging.Formatter("warning: %(message)s"))
    for name in ("tieout.documents", "tieout.flows.connection", "tieout.settings", "tieout.watchlist"):
        logging.getLogger(name).addHandler(handler)
        logging.getLogger(name).propagate = False


def _failure(error: BaseException) -> Exit:
    if isinstance(error, OSError):
        # Outside the output and the cache: Prefect's own folder, a temporary file, or standard output.
        where = f"{error.filename}: " if error.filename else ""
        error = TieoutError(f"{where}{error.strerror or error}.")
    if not isinstance(error, TieoutError):
        raise error
    _say(f"error: {error.problem}" + (f"\n  {error.fix}" if error.fix else ""))
    return Exit.BAD_INPUT if isinstance(error, InputError) else Exit.FAILED


def _say(text: str) -> None:
    # The terminal may be what has gone.
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)


def _leave(code: int) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError as error:
        exit_now(code or _failure(error))
    if code == Exit.INTERRUPTED:
        from tieout.store import finish_writes

        finish_writes()
        exit_now(code)
    leave_within(_SECONDS_TO_SEND_LOGS, code)
    stop_on_signals(lambda number, frame: exit_now(code))
    # With Prefect and LiteLLM loaded, the last garbage collection takes a second.
    gc.freeze()
    sys.exit(code)
