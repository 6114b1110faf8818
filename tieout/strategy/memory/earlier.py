"""Finds the run that today's analysts remember."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from tieout.errors import StorageError
from tieout.store import Store
from tieout.strategy.archive import Day, days
from tieout.strategy.stored_run import StoredRun

# A long weekend. To list a ticker's whole history is slow in S3, so these days are looked at one by one.
_RECENT_DAYS = 4
_MOST_RUNS_TRIED = 10


def latest_before(store: Store, ticker: str, as_of: date) -> tuple[StoredRun | None, list[str]]:
    """The latest earlier day that has moves and can be read; and a warning for each later one that cannot."""
    warnings: list[str] = []
    try:
        for day in islice(_days_before(store, ticker, as_of), _MOST_RUNS_TRIED):
            try:
                if stored_run := _stored_run(Day(store, ticker, day)):
                    return stored_run, warnings
            except StorageError as error:
                warnings.append(f"The run of {day} cannot be read, so it was passed over. {error.problem}")
    except StorageError as error:
        warnings.append(f"Earlier runs cannot be looked for, so the analysts started afresh. {error.problem}")
    return None, warnings


def _stored_run(day: Day) -> StoredRun | None:
    run = day.current()
    if not run:
        raise StorageError("Its run.json is damaged.")
    return day.stored_run(run) if run.total_moves else None


def _days_before(store: Store, ticker: str, as_of: date) -> Iterator[date]:
    recent = [as_of - timedelta(back) for back in range(1, min(_RECENT_DAYS + 1, as_of.toordinal()))]
    yield from (day for day in recent if Day(store, ticker, day).exists())
    yield from (day for day in days(store, ticker) if day < as_of and day not in recent)
