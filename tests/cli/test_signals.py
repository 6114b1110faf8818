"""What a signal does to a command."""

import subprocess
import sys

TWICE = """
import signal, threading
from tieout.cli import signals

timed = threading.Semaphore(0)
signals.leave_within = lambda seconds, code: timed.release()
signals.stop_on_signals(signals.interrupt_once)
signal.signal(signal.SIGTERM, lambda number, frame: None)
for _ in range(2):
    signal.raise_signal(signal.SIGTERM)
    print(timed.acquire(timeout=60))
"""


def test_a_second_sigterm_is_heard_and_is_written_to_no_closed_descriptor():
    done = subprocess.run([sys.executable, "-c", TWICE], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["True", "True"], "")
