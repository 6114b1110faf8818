"""Caps that several runs share, through a ledger in a store: each day's, and one command's."""

import atexit
import random
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal
from uuid import uuid4

from pydantic import ValidationError

from tieout.errors import StorageError
from tieout.models.budget import AllOf, Limit, Settle, refusal
from tieout.models.errors import BudgetExceeded, ModelError, TransientModelError
from tieout.models.exchange import Usage
from tieout.record import Record
from tieout.settings import home
from tieout.store import Folder, Store


class _Hold(Record):
    worst: Usage
    until: float
    """After this its process is taken for dead. It is no longer waited for, and counts as spent."""


class _Ledger(Record):
    format: Literal[1] = 1
    spent: Usage = Usage()
    holds: dict[str, _Hold] = {}

    def taken(self, by: float = float("inf")) -> Usage:
        return sum((hold.worst for hold in self.holds.values() if hold.until < by), self.spent)


class _Terms(Record):
    format: Literal[1] = 1
    max_cost: float | None
    max_tokens: int | None
    within: str


def start_budget(max_cost: float | None, max_tokens: int | None, within: str = "") -> str:
    """Starts a budget that lasts as long as this process, and returns the key by which a flow finds it.

    Whatever it lets through must also fit the budget `within`. With no cap at all, the key is blank.
    """
    if max_cost is None and max_tokens is None:
        return within
    terms, key, store = (
        _Terms(max_cost=max_cost, max_tokens=max_tokens, within=within),
        uuid4().hex,
        budgets(),
    )
    store.write(f"{key}.json", terms.model_dump_json().encode())
    for name in (f"{key}.json", f"{key}.spent.json", f".{key}.spent.json.lock"):
        atexit.register((store.root / name).unlink, missing_ok=True)
    return key


def find_budget(key: str, call_seconds: float, within: Limit | None = None) -> Limit | None:
    """The budget of that key, inside `within`. Only `within`, once the budget's process has ended."""
    data = budgets().read(f"{key}.json") if re.fullmatch(r"[0-9a-f]{32}", key) else None
    if not data:
        return within
    terms = _Terms.model_validate_json(data)
    cap = SharedCap(budgets(), terms.max_cost, terms.max_tokens, call_seconds, f"{key}.spent.json")
    return AllOf(cap, find_budget(terms.within, call_seconds, within))


def budgets() -> Folder:
    return Folder(home() / "budgets")


class SharedCap:
    """A `Limit`. With no `key` it is a daily cap, by UTC, so that workers in all time zones agree on the day."""

    def __init__(
        self, store: Store, max_cost: float | None, max_tokens: int | None, call_seconds: float, key: str = ""
    ) -> None:
        self._store = store
        self._max_cost = max_cost
        self._max_tokens = max_tokens
        self._hold_seconds = call_seconds + 60
        self._key = key
        self._one_writer = threading.Lock()

    @property
    def caps_cost(self) -> bool:
        return self._max_cost is not None

    def reserve(self, worst: Usage) -> Settle:
        name = uuid4().hex
        try:
            # Open holds mostly settle far below their worst case, so they are worth waiting for.
            while not self._change(
                key := self._key or _today(), lambda ledger: self._held(ledger, name, worst)
            ):
                time.sleep(random.uniform(0.2, 1))
        except StorageError as error:
            raise TransientModelError(
                f"The cap on spending cannot be kept: {error.problem}", error.fix
            ) from error

        def settle(spent: Usage) -> None:
            # The reply is paid for and must not be lost. Unsettled, it counts at its worst case.
            with suppress(StorageError, ModelError):
                self._change(key, lambda ledger: _settled(ledger, name, spent))

        return settle

    def _held(self, ledger: _Ledger, name: str, worst: Usage) -> _Ledger | None:
        if error := self._refusal(ledger.taken(by=time.time()), worst):
            raise error
        if self._refusal(ledger.taken(), worst):
            return None
        hold = _Hold(worst=_priced(worst), until=time.time() + self._hold_seconds)
        return ledger.model_copy(update={"holds": ledger.holds | {name: hold}})

    def _refusal(self, taken: Usage, more: Usage) -> BudgetExceeded | None:
        return refusal(taken, more, self._max_cost, self._max_tokens, daily=not self._key)

    def _change(self, key: str, change: Callable[[_Ledger], _Ledger | None]) -> bool:
        """False if `change` declines. It is tried again whenever another process wrote first."""
        with self._one_writer:
            while True:
                seen = self._store.read(key)
                changed = change(self._parse(key, seen))
                if changed is None:
                    return False
                if self._store.replace_if(key, changed.model_dump_json().encode(), lambda now: now == seen):  # noqa: B023
                    return True
                time.sleep(random.uniform(0, 0.1))

    def _parse(self, key: str, data: bytes | None) -> _Ledger:
        try:
            return _Ledger() if data is None else _Ledger.model_validate_json(data)
        except ValidationError as error:
            if any(each["loc"] == ("format",) and isinstance(each["input"], int) for each in error.errors()):
                problem = f"{self._store.url(key)} was written by a newer tieout."
                raise ModelError(problem, "Upgrade this worker.") from None
            problem = f"{self._store.url(key)} is damaged, so today's spend is not known."
            raise ModelError(problem, "Delete it, and the day's count starts from zero.") from None


def _today() -> str:
    return f"spending/{datetime.now(UTC).date()}.json"


def _settled(ledger: _Ledger, name: str, spent: Usage) -> _Ledger:
    others = {other: hold for other, hold in ledger.holds.items() if other != name}
    return _Ledger(spent=ledger.spent + _priced(spent), holds=others)


def _priced(usage: Usage) -> Usage:
    """An unknown price would blot out the dollars of the day's other models."""
    return usage.model_copy(update={"cost_usd": usage.cost_usd or 0.0})
