"""All that surrounds one case's commands: its folders or bucket, its model, and its proxies."""

import os
import random
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import httpx

from benchmarks.faults.command import Command
from benchmarks.faults.disk import Disk
from benchmarks.faults.forked import Launch
from benchmarks.faults.moments import Moments, Step
from benchmarks.faults.proxy import Proxy, Spoil
from benchmarks.faults.stand_in import StandIn
from tests.model_server import ModelServer
from tests.replies import F1, F2
from tieout.store import Store, open_store

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

DAY = "2026-03-05"
BUCKET = "faults"
ONE_CERTIFICATE = "one.pem"
"""All is plain HTTP, but each client would read every known authority: a third of a command's time."""
_CREDIT = Path(__file__).parents[2] / "examples" / "credit"
_PROCEDURE = "# Procedure\n\nA pack has these sections:\n\n1. Summary\n2. Risks\n3. Tenants\n"

Judge = Callable[[str, str], Spoil | None]


@dataclass
class Site:
    """What all cases share."""

    folder: Path
    server: str
    password: str
    s3: "S3Client"
    environment: Mapping[str, str] = field(default_factory=dict)
    http: httpx.Client = field(default_factory=httpx.Client)
    clean: dict[bool, dict[Step, float]] = field(default_factory=dict)
    """The steps of a clean run: of a pack under True, and of moves under False."""
    finished: dict[str, bytes] = field(default_factory=dict)
    """What the clean runs stored."""


@dataclass(frozen=True)
class Setting:
    tickers: tuple[str, ...] = ("KSTL",)
    """With none, the command is `tieout pack`."""
    finished: bool = False
    """The output already holds a finished set."""
    s3: bool = False
    on_disk: tuple[str, ...] = ()
    """Which of out, cache and home lie on the disk that can fill up."""
    server: bool = True
    cold: bool = False
    careless: frozenset[str] = frozenset()

    @property
    def pack(self) -> bool:
        return not self.tickers


class TurnRunner(ExitStack):
    def __init__(self, site: Site, name: str, setting: Setting, chance: random.Random) -> None:
        super().__init__()
        self.site, self.setting, self.folder = site, setting, site.folder / name
        self.folder.mkdir()
        self.callback(shutil.rmtree, self.folder, ignore_errors=True)
        self.disk = self.enter_context(closing(Disk(self.folder / "disk"))) if setting.on_disk else None
        self.moments = Moments(site.clean.get(setting.pack, {}))
        self.model = StandIn(chance.getrandbits(32), self.moments.reach, 0.1 if setting.pack else 1)
        self.model.careless = setting.careless
        self.commands: list[Command] = []
        self.flags = ["--retries", "2"]
        self.struck: set[str] = set()
        """The faults that came to pass. One that waits for a step which never comes does not."""
        self.judges: dict[str, list[Judge]] = {"server": [], "s3": []}
        self.server = self.enter_context(closing(Proxy(site.server, self._to_server)))
        self._s3 = self.enter_context(closing(Proxy(site.s3.meta.endpoint_url, self._to_s3)))
        self._model_url = self.enter_context(ModelServer(self.model)).url
        self.home = self._folder_for("home")
        self.out, self._cache = (self._place(each) for each in ("out", "cache"))
        self.store: Store = open_store(self.out, site.s3)
        self._lay_out()

    def start(self) -> Command:
        launch = Launch(self._words(), str(self.folder), self._environment(), self.out, self.setting.cold)
        self.commands.append(Command(launch, lambda: self.moments.reach("write")))
        if not self.setting.server:
            threading.Thread(target=self._watch_server, args=[self.commands[-1]], daemon=True).start()
        return self.commands[-1]

    def calm(self) -> None:
        """No more faults."""
        self.moments.end()
        self.model.spoil = lambda who, attempt: None
        self.judges = {"server": [], "s3": []}
        self.server.come_back()
        if self.disk:
            self.disk.free(self.commands)

    def stored(self) -> dict[str, bytes]:
        return {entry.key: self.store.read(entry.key) or b"" for entry in self.store.entries()}

    def earlier(self) -> dict[str, bytes]:
        mine = (
            tuple(f"{each}/" for each in self.setting.tickers or ["teaser"]) if self.setting.finished else ()
        )
        return {key: data for key, data in self.site.finished.items() if key.startswith(mine)}

    def _lay_out(self) -> None:
        for name, text in {"f2.md": F2, "procedure.md": _PROCEDURE}.items():
            (self.folder / name).write_text(text, "utf-8")
        for ticker in self.setting.tickers:
            (self.folder / f"{ticker}.md").write_text(F1, "utf-8")
        for key, data in self.earlier().items():
            self.store.write(key, data)

    def _folder_for(self, name: str) -> Path:
        folder = self.folder / ("disk" if name in self.setting.on_disk else "") / name
        folder.mkdir()
        return folder

    def _place(self, name: str) -> str:
        return f"s3://{BUCKET}/{self.folder.name}/{name}" if self.setting.s3 else str(self._folder_for(name))

    def _words(self) -> list[str]:
        if self.setting.pack:
            rate = f"base rate={'3.9' if self.setting.finished else '2.5'}%"
            job = ["pack", str(_CREDIT / "teaser.md"), "--procedure", "procedure.md", "--value", rate]
        else:
            job = ["moves", *self.setting.tickers, "--f1", "{ticker}.md", "--f2", "f2.md", "--as-of", DAY]
        places = ["--out", self.out, "--cache", self._cache]
        return [*job, "--model", "stand-in", "--api-base", self._model_url, *places, *self.flags, "--json"]

    def _environment(self) -> dict[str, str]:
        inherited = ("PATH", "HOME", "HF_HOME", "PYTHONPATH", "OMP_NUM_THREADS")
        server = {"PREFECT_API_URL": self.server.url, "PREFECT_API_AUTH_STRING": self.site.password}
        return {
            **{name: os.environ[name] for name in inherited if name in os.environ},
            **dict.fromkeys(("TIEOUT_HOME", "PREFECT_HOME", "TMPDIR"), str(self.home)),
            **dict.fromkeys(("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"), "testing"),
            **({name: value for name, value in server.items() if value} if self.setting.server else {}),
            "AWS_ENDPOINT_URL": self._s3.url,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "HF_HUB_OFFLINE": "1",
            "SSL_CERT_FILE": str(self.site.folder / ONE_CERTIFICATE),
            "TIEOUT_READER": "rules",
            **self.site.environment,
        }

    def _watch_server(self, command: Command) -> None:
        signs: dict[Step, Callable[[], object]] = {
            "child": command.children,
            "database": (self.home / "prefect.db").exists,
        }
        for step, seen in signs.items():
            while command.running and not seen():
                time.sleep(0.2)
            self.moments.reach(step)

    def _to_server(self, method: str, path: str) -> Spoil | None:
        self.moments.reach("server")
        return self._judged("server", method, path)

    def _to_s3(self, method: str, path: str) -> Spoil | None:
        # A file takes two steps, as it is opened and renamed.
        for _ in range(2 if method == "PUT" and "/out/" in path else 0):
            self.moments.reach("write")
        return self._judged("s3", method, path)

    def _judged(self, service: str, method: str, path: str) -> Spoil | None:
        return next(filter(None, (judge(method, path) for judge in self.judges[service])), None)
