"""Draws a case from the campaign's seed and its own number, so that any one can be repeated alone."""

import random
import signal
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from benchmarks.faults import faults, proxy, stand_in
from benchmarks.faults.faults import FOR_GOOD, Fault
from benchmarks.faults.moments import START, Moment, Step
from benchmarks.faults.stage import Setting
from tests.replies import NAMES

Draw = Callable[[random.Random], Fault]


@dataclass(frozen=True)
class Case:
    number: int
    kind: str
    setting: Setting
    faults: tuple[Fault, ...]


def _moment(chance: random.Random, *steps: Step) -> Moment:
    step = chance.choice(steps or ("clock", "server", "server", "asked", "answered", "write", "write"))
    delay = chance.choice((0, 0, chance.uniform(0, 0.05), chance.uniform(0, 0.5)))
    return Moment(step, round(chance.random(), 3), round(delay / (10 if step == "write" else 1), 3))


def _replies(*spoils: stand_in.Spoil) -> Draw:
    def draw(chance: random.Random) -> Fault:
        analysts = tuple(chance.sample(NAMES, chance.choice((1, 1, 2, 3, 5))))
        return faults.BadReplies(chance.choice(spoils), analysts, chance.choice((1, 2, FOR_GOOD)))

    return draw


def _s3(chance: random.Random) -> Fault:
    spoils: list[proxy.Spoil] = ["500", "503", "403", "cut", "reply lost", "reply cut"]
    spoil, requests = chance.choice(spoils), chance.choice((1, 2, 4, 8, FOR_GOOD, FOR_GOOD))
    if chance.random() < 0.4:
        moment = _moment(chance, "server", "asked", "asked")._replace(delay=0)
        return faults.BadS3(moment, spoil, chance.choice(("/cache/", "/")), requests)
    return faults.BadS3(_moment(chance, "write"), spoil, "/out/", requests)


def _disk(chance: random.Random) -> Fault:
    moment = _moment(chance, "clock", "asked", "answered", "write", "write", "write")
    room = chance.choice((0, 0, chance.randrange(300_000)))
    return faults.FullDisk(moment, room, chance.choice((2, FOR_GOOD, FOR_GOOD)))


def _server(*seconds: float) -> Draw:
    def draw(chance: random.Random) -> Fault:
        how = chance.choice(("refused", "refused", "cut", "502", "reply lost"))
        return faults.ServerAway(_moment(chance), how, chance.choice(seconds))  # type: ignore[arg-type]

    return draw


def _signal(number: signal.Signals, chance: random.Random) -> Fault:
    impatient = number == signal.SIGINT and chance.random() < 0.3
    moment = _moment(chance, "write") if chance.random() < 0.25 else _moment(chance)
    return faults.Signal(moment, number, round(chance.random(), 2) if impatient else FOR_GOOD)


def _second_run(chance: random.Random) -> Fault:
    return faults.SecondRun(chance.choice((START, START, _moment(chance, "clock", "asked", "answered"))))


def _with_no_server(chance: random.Random) -> Fault:
    """A new interpreter takes seconds to load, and so does its server, which then creates a database."""
    steps: list[Step] = ["clock", "child", "database", "database", "asked"]
    step = chance.choice(steps)
    moment = Moment(step, 0, 0 if step == "asked" else round(chance.uniform(0, 4), 1))
    if step != "clock" and chance.random() < 0.5:
        return faults.ServerKilled(moment)
    return faults.Signal(moment, chance.choice((signal.SIGKILL, signal.SIGTERM, signal.SIGINT)))


_MODEL: dict[str, Draw] = {
    "429 with Retry-After": _replies("429 with a wait"),
    "429 without": _replies("429"),
    "5xx": _replies("500", "502", "503"),
    "Stall": _replies("stall", "drip"),
    "Cut connection": _replies("no answer", "half a body"),
    "Cut-off reply": _replies("cut off"),
    "Garbled reply": _replies("not JSON", "a web page", "no choices", "empty", "no moves"),
}
_STORAGE: dict[str, Draw] = {"S3 errors": _s3, "Full disk": _disk}
_SERVER: dict[str, Draw] = {"Server away a while": _server(1, 3, 8), "Server gone": _server(FOR_GOOD)}
_SIGNALS: dict[str, Draw] = {
    "SIGKILL": partial(_signal, signal.SIGKILL),
    "SIGTERM": partial(_signal, signal.SIGTERM),
    "Ctrl-C": partial(_signal, signal.SIGINT),
}
_FAMILIES: tuple[dict[str, Draw], ...] = (_MODEL, _STORAGE, _SERVER, _SIGNALS, {"Two runs": _second_run})
_SINGLE = {kind: draw for family in _FAMILIES for kind, draw in family.items()}
COMBINED, NO_SERVER, PACK = "Two or three at once", "No server set", "`tieout pack`, any of these"
KINDS = (*_SINGLE, COMBINED, NO_SERVER, PACK)
_ROUND = (*KINDS, *_STORAGE, *_STORAGE, *_SERVER, *_SIGNALS, *_SIGNALS, "Two runs", *[COMBINED] * 5)
"""Kinds take turns, and those with more ways to go wrong come up more often."""


def draw_case(seed: int, number: int) -> Case:
    chance, kind = random.Random(f"{seed} {number}"), _ROUND[number % len(_ROUND)]
    drawn = _faults(kind, chance)
    sorts = {type(fault) for fault in drawn}
    s3 = faults.BadS3 in sorts or (faults.FullDisk not in sorts and chance.random() < 0.15)
    on_disk = chance.choice((("out",), ("cache",), ("out", "cache"), ("out", "cache", "home")))
    setting = Setting(
        tickers=("KSTL", "WREN") if chance.random() < 0.15 else ("KSTL",),
        finished=chance.random() < 0.5,
        s3=s3,
        on_disk=on_disk if faults.FullDisk in sorts else (),
        careless=frozenset(chance.sample(NAMES, chance.choice((0, 0, 1, 2)))),
    )
    if kind == NO_SERVER:
        setting = replace(setting, server=False, cold=True)
    return Case(number, kind, replace(setting, tickers=()) if kind == PACK else setting, drawn)


def _faults(kind: str, chance: random.Random) -> tuple[Fault, ...]:
    if kind == NO_SERVER:
        return (_with_no_server(chance),)
    if kind in _SINGLE:
        return (_SINGLE[kind](chance),)
    families = chance.sample(_FAMILIES, 1 if kind == PACK else chance.choice((2, 2, 3)))
    return tuple(chance.choice(list(family.values()))(chance) for family in families)
