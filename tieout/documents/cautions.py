"""What a reader had to leave out of a file, or may have misread."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_noted: ContextVar[list[str]] = ContextVar("cautions")


def caution(name: str, problem: str) -> None:
    """It is logged at once, and kept for whoever is `noting`."""
    logging.getLogger(__name__).warning("%s: %s", name, problem)
    _noted.get([]).append(problem)


@contextmanager
def noting() -> Iterator[list[str]]:
    token = _noted.set([])
    try:
        yield _noted.get()
    finally:
        _noted.reset(token)
