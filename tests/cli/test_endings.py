import subprocess
import sys
from pathlib import Path

import pytest

from tieout.cli.child import child


def test_a_server_whose_parent_has_gone_does_not_start(tmp_path):
    with child("tieout.cli.server_process", environment={"PREFECT_HOME": str(tmp_path)}) as server:
        pass
    assert (server.process.returncode, list(tmp_path.glob("*.db"))) == (1, [])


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
