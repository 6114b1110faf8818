"""When a fault strikes. Most phases of a run are too short for a clock to hit, so its own steps are counted."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

Step = Literal["clock", "server", "asked", "answered", "write", "child", "database"]
"""Time since the start; a request to Prefect; one to the model; its reply; a file of the output opened or renamed;
a temporary server's process appearing; and its database."""


class Moment(NamedTuple):
    step: Step
    share: float = 0
    """How far through a clean run's steps of that kind, from 0 up to 1."""
    delay: float = 0


START = Moment("clock")


class Moments:
    """`clean` holds a clean run's count of each step, and its seconds."""

    def __init__(self, clean: Mapping[Step, float]) -> None:
        self.seen: Counter[Step] = Counter()
        self._clean = clean
        self._waiting: list[tuple[Moment, Callable[[], None]]] = []
        self._timers: list[threading.Timer] = []
        self._lock = threading.RLock()
        self._over = False

    def at(self, moment: Moment, action: Callable[[], None]) -> None:
        if moment.step == "clock":
            moment = START._replace(delay=moment.delay + moment.share * self._clean.get("clock", 0))
        self._waiting.append((moment, action))

    def reach(self, step: Step) -> None:
        """The command waits meanwhile, so an action with no delay comes before the step itself."""
        with self._lock:
            for moment, action in self._waiting:
                if moment.step == step and self.seen[step] == int(moment.share * self._clean.get(step, 0)):
                    self.after(moment.delay, action)
            self.seen[step] += 1

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        if seconds:
            self._timers.append(timer := threading.Timer(seconds, self.after, [0, action]))
            timer.daemon = True
            timer.start()
            return
        with self._lock:
            if not self._over:
                action()

    def end(self) -> None:
        with self._lock:
            self._over = True
        for timer in self._timers:
            timer.cancel()
