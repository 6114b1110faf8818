"""The faults. Each arms a stage, and says whether a run has to get past it unharmed."""

import math
import signal
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Protocol

import psutil

from benchmarks.faults import proxy, stand_in
from benchmarks.faults.moments import Moment
from benchmarks.faults.stage import TurnRunner

FOR_GOOD = math.inf


class Fault(Protocol):
    @property
    def passing(self) -> bool: ...

    def arm(self, stage: TurnRunner) -> None: ...


@dataclass(frozen=True)
class BadReplies:
    spoil: stand_in.Spoil
    analysts: tuple[str, ...]
    """For a pack, that many fifths of the prompts."""
    times: float

    @property
    def passing(self) -> bool:
        # A reply that came is sent back for repair once. A call that failed is tried twice more.
        return self.times <= (1 if self.spoil in ("cut off", "no moves") else 2)

    def arm(self, stage: TurnRunner) -> None:
        others = stage.model.spoil

        def spoil(who: str, attempt: int) -> stand_in.Spoil | None:
            drawn = stage.setting.pack and zlib.crc32(who.encode()) % 5 < len(self.analysts)
            if attempt < self.times and (drawn or who.endswith(self.analysts)):
                stage.struck.add("model")
                return self.spoil
            return others(who, attempt)

        stage.model.spoil = spoil
        if self.spoil in ("stall", "drip"):
            stage.flags += ["--timeout", "8"]


@dataclass(frozen=True)
class BadS3:
    moment: Moment
    spoil: proxy.Spoil
    where: Literal["/out/", "/cache/", "/"]
    requests: float

    @property
    def passing(self) -> bool:
        return self.requests <= 2 and self.spoil != "403"

    def arm(self, stage: TurnRunner) -> None:
        spoiled: list[str] = []

        def judge(method: str, path: str) -> proxy.Spoil | None:
            if self.where not in path or len(spoiled) >= self.requests:
                return None
            spoiled.append(path)
            stage.struck.add("cache" if "/cache/" in path else "out")
            return self.spoil

        stage.moments.at(self.moment, lambda: stage.judges["s3"].append(judge))


@dataclass(frozen=True)
class FullDisk:
    moment: Moment
    room: int
    seconds: float
    passing = False

    def arm(self, stage: TurnRunner) -> None:
        disk = stage.disk
        assert disk

        def fill() -> None:
            stage.struck |= {"disk", *(stage.setting.on_disk if disk.real else ("out", "cache", "home"))}
            disk.fill(self.room, stage.commands)
            _later(stage, self.seconds, lambda: disk.free(stage.commands))

        stage.moments.at(self.moment, fill)


@dataclass(frozen=True)
class ServerAway:
    moment: Moment
    how: Literal["refused", "cut", "502", "reply lost"]
    seconds: float
    passing = False

    def arm(self, stage: TurnRunner) -> None:
        def leave() -> None:
            stage.struck.add("server")
            if self.how == "refused":
                stage.server.go_away()
            else:
                spoil = self.how
                stage.judges["server"].append(lambda method, path: spoil)
            _later(stage, self.seconds, come_back)

        def come_back() -> None:
            stage.judges["server"] = []
            stage.server.come_back()

        stage.moments.at(self.moment, leave)


@dataclass(frozen=True)
class ServerKilled:
    """The temporary one, which the command starts when none is set."""

    moment: Moment
    passing = False

    def arm(self, stage: TurnRunner) -> None:
        def kill() -> None:
            for child in stage.commands[0].children():
                with suppress(psutil.NoSuchProcess):
                    child.kill()
                    stage.struck.add("server")

        stage.moments.at(self.moment, kill)


@dataclass(frozen=True)
class Signal:
    moment: Moment
    number: signal.Signals
    again: float = FOR_GOOD
    """Seconds until an impatient user sends it a second time."""
    passing = False

    def arm(self, stage: TurnRunner) -> None:
        def send() -> None:
            stage.commands[0].send(self.number)
            if stage.commands[0].signal:
                stage.struck.add("signal")
            _later(stage, self.again, lambda: stage.commands[0].send(self.number))

        stage.moments.at(self.moment, send)


@dataclass(frozen=True)
class SecondRun:
    moment: Moment
    passing = True

    def arm(self, stage: TurnRunner) -> None:
        def start() -> None:
            stage.struck.add("second run")
            stage.start()

        stage.moments.at(self.moment, start)


def _later(stage: TurnRunner, seconds: float, action: Callable[[], None]) -> None:
    if seconds != FOR_GOOD:
        stage.moments.after(seconds, action)
