"""Where runs are kept, in such a way that no kill, full disk or second run can cost a finished set.

A run is written whole under `runs/<id>/`, and never changed. The day's `run.json` then switches to it in one
step, and the copies beside it follow. Readers go by `run.json`.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from tieout.errors import StorageError
from tieout.store import Store, require_writable, uninterruptible
from tieout.strategy.run import FORMAT, Run
from tieout.strategy.stored_run import RUN_AGAIN, SOURCE_FILES, StoredRun, newer_format

RECORD = "run.json"
BESIDE_A_RUN = "briefs"
# A long weekend. To list a ticker's whole history is slow in S3, so these days are looked at one by one.
_RECENT_DAYS = 4
_MOST_RUNS_TRIED = 10
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Day:
    """One ticker's folder for one day."""

    def __init__(self, store: Store, ticker: str, as_of: date) -> None:
        self._store = store
        self.key = f"{ticker}/{as_of.isoformat()}"
        self._switching = False

    def require_writable(self) -> None:
        require_writable(self._store, self.key)
        self.current()

    def exists(self) -> bool:
        return self._store.read(f"{self.key}/{RECORD}") is not None

    def current(self) -> Run | None:
        """None if there is no run, or its record is damaged."""
        return self._parse(self._store.read(f"{self.key}/{RECORD}"))

    def current_stored_run(self) -> StoredRun | None:
        """None if there is no run, or it cannot be read."""
        with suppress(StorageError):
            return self.stored_run(run) if (run := self.current()) else None
        return None

    def run(self, run_id: str) -> Run | None:
        """Any of the day's runs, the replaced ones too."""
        if run_id not in self.run_ids():
            return None
        return self._parse(self._store.read(f"{self.key}/runs/{run_id}/{RECORD}"))

    def run_ids(self) -> list[str]:
        return self._store.folders(f"{self.key}/runs")

    def read(self, run: Run, name: str) -> bytes:
        key = f"{self._home(run)}/{name}"
        data = self._store.read(key)
        if data is None:
            raise StorageError(f"{self._store.url(key)} is missing.", RUN_AGAIN)
        return data

    def stored_run(self, run: Run) -> StoredRun:
        """Raises `StorageError` if a file that it needs is missing or was altered."""
        files = {name: self._intact(run, name) for name in SOURCE_FILES if name in run.files}
        return StoredRun.of(run, files)

    def with_filings(self, stored_run: StoredRun) -> StoredRun:
        """With the whole reports that its run kept. Only a question needs them."""
        kept = stored_run.papers.filings
        filings = tuple(each.with_text(self._intact(stored_run.run, each.file).decode()) for each in kept)
        return replace(stored_run, briefs=stored_run.briefs.model_copy(update={"filings": filings}))

    def add(self, run: Run, files: Mapping[str, bytes]) -> bool:
        """False if the day keeps an earlier, fuller run. After a `StorageError` it may be called again."""
        try:
            return uninterruptible(lambda: self._add(run, files))
        except StorageError as error:
            if not self._switching:
                raise
            whole = self._store.url(self._home(run))
            problem = (
                f"{error.problem} The run is whole in {whole}, but the copies beside {RECORD} may be mixed."
            )
            raise StorageError(problem, error.fix) from error

    def add_briefs(self, files: Mapping[str, bytes]) -> str:
        """Where a run would put them, unless one vouches for those that are there. Returns the folder's key."""
        # A run that is being stored has written under runs/ before it writes run.json.
        has_run = self.exists() or self.run_ids()
        folder = f"{self.key}/{BESIDE_A_RUN}" if has_run else self.key
        uninterruptible(lambda: self._write_all(folder, files))
        return folder

    def folder_of(self, run: Run) -> str:
        """The path or address at which a person finds this run's files."""
        # The run is stored, and must be reported even if the store has failed since.
        with suppress(StorageError):
            if (current := self.current()) and current.id == run.id:
                return self._store.url(self.key)
        return self.home_of(run)

    def home_of(self, run: Run) -> str:
        """Where the run stays, whatever replaces it."""
        return self._store.url(self._home(run))

    def _intact(self, run: Run, name: str) -> bytes:
        data = self.read(run, name)
        if hashlib.sha256(data).hexdigest() != run.files.get(name):
            where = self._store.url(f"{self._home(run)}/{name}")
            raise StorageError(f"{where} is damaged.", RUN_AGAIN)
        return data

    def _add(self, run: Run, files: Mapping[str, bytes]) -> bool:
        record = run.model_dump_json(indent=2).encode() + b"\n"
        self._write_all(self._home(run), files)
        self._store.write(f"{self._home(run)}/{RECORD}", record)
        with self._store.staged(_under(self.key, files)) as put_in_place:
            self._switching = True
            switched = self._store.replace_if(
                f"{self.key}/{RECORD}", record, lambda current: _displaces(run, self._parse(current))
            )
            if switched:
                put_in_place()
                self._remove_leftovers(run)
        self._follow(copied=run.id if switched else "")
        self._switching = False
        return switched

    def _follow(self, copied: str) -> None:
        """Another run may have been killed before it made its copies, or have had some overwritten by ours."""
        while (run := self.current()) and run.id != copied:
            self._write_all(self.key, {name: self.read(run, name) for name in run.files})
            self._remove_leftovers(run)
            copied = run.id

    def _write_all(self, folder: str, files: Mapping[str, bytes]) -> None:
        with self._store.staged(_under(folder, files)) as put_in_place:
            put_in_place()

    def _remove_leftovers(self, run: Run) -> None:
        """Copies from earlier runs, such as m15.md after a run with four personas. A user's own files stay."""
        paths = [entry.key.removeprefix(f"{self.key}/").split("/") for entry in self._store.entries(self.key)]
        ever_written = {path[2] for path in paths if len(path) == 3 and path[0] == "runs"}
        for name in {path[0] for path in paths if len(path) == 1} & ever_written - {*run.files, RECORD}:
            self._store.delete(f"{self.key}/{name}")

    def _home(self, run: Run) -> str:
        return f"{self.key}/runs/{run.id}"

    def _parse(self, record: bytes | None) -> Run | None:
        try:
            fields = json.loads(record or b"")
            if fields["format"] > FORMAT:
                raise newer_format(self._store.url(self.key))
            return Run.model_validate(fields)
        except (ValueError, KeyError, TypeError):
            return None


def days(store: Store, ticker: str) -> list[date]:
    """Those with a record, sound or not; the newest first. In S3 one listing is quicker than a look at each."""
    paths = (entry.key.split("/") for entry in store.entries(ticker))
    return _newest_first(path[1] for path in paths if path[2:] == [RECORD])


def tickers(store: Store) -> list[str]:
    """Those with a record of any day."""
    return [
        ticker
        for ticker in store.folders()
        if any(Day(store, ticker, day).exists() for day in _newest_first(store.folders(ticker)))
    ]


def latest_before(store: Store, ticker: str, as_of: date) -> tuple[StoredRun | None, list[str]]:
    """The latest earlier day that has moves and can be read; and a warning for each later one that cannot."""
    warnings: list[str] = []
    try:
        for earlier in islice(_days_before(store, ticker, as_of), _MOST_RUNS_TRIED):
            try:
                if not (run := (day := Day(store, ticker, earlier)).current()):
                    raise StorageError("Its run.json is damaged.")
                if run.total_moves:
                    return day.stored_run(run), warnings
            except StorageError as error:
                warnings.append(
                    f"The run of {earlier} cannot be read, so it was passed over. {error.problem}"
                )
    except StorageError as error:
        warnings.append(f"Earlier runs cannot be looked for, so the analysts started afresh. {error.problem}")
    return None, warnings


def _days_before(store: Store, ticker: str, as_of: date) -> Iterator[date]:
    recent = [as_of - timedelta(back) for back in range(1, min(_RECENT_DAYS + 1, as_of.toordinal()))]
    yield from (day for day in recent if Day(store, ticker, day).exists())
    yield from (day for day in days(store, ticker) if day < as_of and day not in recent)


def _newest_first(names: Iterable[str]) -> list[date]:
    found = []
    for name in filter(_DATE.fullmatch, names):
        with suppress(ValueError):
            found.append(date.fromisoformat(name))
    return sorted(found, reverse=True)


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _displaces(run: Run, current: Run | None) -> bool:
    if current is None or run.status == "complete":
        return True
    return current.status != "complete" and run.total_moves >= current.total_moves
