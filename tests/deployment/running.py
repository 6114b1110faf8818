"""A real `tieout up`, with its own server and worker."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import httpx
import psutil

T = TypeVar("T")


def eventually(look: Callable[[], T | None], seconds: float = 600) -> T:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(1)
    return found


def zone_of_another_date() -> ZoneInfo:
    """A zone whose date is not that of UTC, and whose next midnight is over an hour away."""
    return ZoneInfo("Etc/GMT+12" if datetime.now(UTC).hour < 11 else "Pacific/Kiritimati")


def kill_all(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


class Up:
    def __init__(self, process: "subprocess.Popen[bytes]", log: Path, environment: dict[str, str]) -> None:
        self.process, self._log = process, log
        self.dashboard = eventually(lambda: self._running() and re.search(r"Dashboard +(\S+)", self.said))[1]
        self.app = eventually(lambda: re.search(r"^App +(\S+)", self.said, re.MULTILINE))[1]
        self.password = Path(environment["TIEOUT_HOME"], "server-password").read_text().strip()
        self.environment = environment | {
            "PREFECT_API_URL": f"{self.dashboard}/api",
            "PREFECT_API_AUTH_STRING": self.password,
        }

    @property
    def said(self) -> str:
        return self._log.read_text("utf-8")

    def api(self, path: str, body: Any = None, method: str = "POST") -> Any:
        auth = httpx.BasicAuth(*self.password.split(":"))
        response = httpx.request(
            method, f"{self.dashboard}/api/{path}", json=body, auth=auth, timeout=300, trust_env=False
        )
        return response.raise_for_status().json() if response.content else None

    def ended(self, name: str) -> list[dict[str, Any]]:
        """The finished runs whose names hold this."""
        self._running()
        over = {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]}}
        return list(self.api("flow_runs/filter", {"flow_runs": {"name": {"like_": name}, "state": over}}))

    def descendants(self, word: str = "") -> list[psutil.Process]:
        found = []
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.Error):
                found += [process] if word in " ".join(process.cmdline()) else []
        return found

    def interrupt(self) -> int:
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(300)

    def _running(self) -> bool:
        assert self.process.poll() is None, self.said
        return True


@contextmanager
def up(folder: Path, flags: list[str], **variables: str) -> Iterator[Up]:
    inherited: Mapping[str, str] = {
        k: v for k, v in os.environ.items() if not k.startswith(("PREFECT_", "TIEOUT_"))
    }
    environment = {
        **inherited,
        "PREFECT_HOME": str(folder / "prefect"),
        "PREFECT_SERVER_API_PORT": "0",
        "TIEOUT_ENGINE_DIR": str(folder / "engine"),
        "TIEOUT_HOME": str(folder / "home"),
        **variables,
    }
    command = [sys.executable, "-m", "tieout", "up", "--port", "0", *flags]
    with (
        (folder / "up.log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
        ) as process,
    ):
        try:
            yield Up(process, folder / "up.log", environment)
        finally:
            if process.poll() is None:
                kill_all(process.pid)
