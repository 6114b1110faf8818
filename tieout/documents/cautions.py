"""What a reader had to leave out of a file, or may have misread."""

import logging

_log = logging.getLogger(__name__)


class Cautions:
    """The warnings about one file. Each is logged at once, and kept for a caller whose user sees no log."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.noted: list[str] = []

    def add(self, problem: str) -> None:
        _log.warning("%s: %s", self._name, problem)
        self.noted.append(problem)
