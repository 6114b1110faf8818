import io
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tieout.cli.runtime import quiet_prefect_log
from tieout.processes import child


def test_a_server_whose_parent_has_gone_does_not_start(tmp_path):
    with child("tieout.flows.server_process", environment={"PREFECT_HOME": str(tmp_path)}) as server:
        pass
    assert (server.process.returncode, list(tmp_path.glob("*.db"))) == (-signal.SIGTERM, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_an_error_with_no_traceback(tmp_path):
    for name in ("memo.md", "f1.md"):
        (tmp_path / name).write_text(f"Revenue was $840 million in FY2025, says {name}.")
    command = [sys.executable, "-m", "tieout", "check", tmp_path / "memo.md", "--source", tmp_path / "f1.md"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "error: No space left on device.\n")


def test_what_a_reader_leaves_out_is_a_warning(tmp_path):
    (tmp_path / ".env.txt").write_text("TIEOUT_MODEL=stand-in")
    command = [sys.executable, "-m", "tieout", "check", "gone.md", "--source", "gone.md"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stderr.startswith(b"warning: .env.txt")


_STUCK = """
import signal, time
from tieout.cli import signals
from tieout.processes import child

signals._SECONDS_TO_CLEAR_UP = 2
signals.stop_on_signals(signals.interrupt_once)
with child("json.tool", environment={}) as reader:
    print(reader.process.pid, flush=True)
    try:
        signal.raise_signal(signal.SIGTERM)
    finally:
        signal.raise_signal(signal.SIGINT)
        print("undisturbed", flush=True)
        time.sleep(600)
"""


def test_a_clearing_up_that_hangs_is_cut_short_and_leaves_no_child():
    done = subprocess.run([sys.executable, "-c", _STUCK], capture_output=True, text=True, timeout=120)
    pid, *said = done.stdout.split()
    assert (done.returncode, said, psutil.pid_exists(int(pid))) == (130, ["undisturbed"], False)


def test_the_time_limit_holds_though_prefects_handler_takes_the_signal_first():
    ahead = "signal.signal(signal.SIGTERM, lambda *_: time.sleep(600))\nwith child("
    script = _STUCK.replace("with child(", ahead)
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).returncode == 130


def test_prefects_inner_errors_stay_off_the_terminal(monkeypatch):
    from prefect._internal.concurrency import logger

    quiet_prefect_log()
    monkeypatch.setattr(logger.parent.handlers[0], "stream", terminal := io.StringIO())
    logger.error("Service 'EventsWorker' failed to process item")
    assert terminal.getvalue() == ""
