"""A cap on each day's spend, shared through a store by every process and machine that can reach it."""

import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal
from uuid import uuid4

from pydantic import ValidationError

from tieout.errors import StorageError
from tieout.models.budget import Settle
from tieout.models.errors import BudgetExceeded, ModelError, TransientModelError
from tieout.models.exchange import Usage
from tieout.record import Record
from tieout.store import Store

_RAISE_IT = (
    "It starts anew at midnight UTC. To go on now, raise it in the tieout-model block, and retry the run."
)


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


class DailyCap:
    """A `Limit`. Days are those of UTC, so that workers in all time zones agree on them."""

    def __init__(
        self, store: Store, max_cost: float | None, max_tokens: int | None, call_seconds: float
    ) -> None:
        self._store = store
        self._max_cost = max_cost
        self._max_tokens = max_tokens
        self._hold_seconds = call_seconds + 60
        self._one_writer = threading.Lock()

    @property
    def caps_cost(self) -> bool:
        return self._max_cost is not None

    def reserve(self, worst: Usage) -> Settle:
        name = uuid4().hex
        try:
            # Open holds mostly settle far below their worst case, so they are worth waiting for.
            while not self._change(key := _today(), lambda ledger: self._held(ledger, name, worst)):
                time.sleep(random.uniform(0.2, 1))
        except StorageError as error:
            raise TransientModelError(f"The daily cap cannot be kept: {error.problem}", error.fix) from error

        def settle(spent: Usage) -> None:
            # The reply is paid for and must not be lost. Unsettled, it counts at its worst case.
            with suppress(StorageError, ModelError):
                self._change(key, lambda ledger: _settled(ledger, name, spent))

        return settle

    def _held(self, ledger: _Ledger, name: str, worst: Usage) -> _Ledger | None:
        if refusal := self._refusal(ledger.taken(by=time.time()), worst):
            raise BudgetExceeded(refusal, _RAISE_IT)
        if self._refusal(ledger.taken(), worst):
            return None
        hold = _Hold(worst=_priced(worst), until=time.time() + self._hold_seconds)
        return ledger.model_copy(update={"holds": ledger.holds | {name: hold}})

    def _refusal(self, taken: Usage, more: Usage) -> str | None:
        if self._max_tokens is not None and taken.tokens + more.tokens > self._max_tokens:
            return (
                f"The next call could take {more.tokens:,} tokens, and {taken.tokens:,} "
                f"of the daily cap of {self._max_tokens:,} are spent."
            )
        if self._max_cost is None:
            return None
        if more.cost_usd is None:
            return "A model with no known price cannot keep to the daily cap in dollars."
        if (taken.cost_usd or 0) + more.cost_usd > self._max_cost:
            return (
                f"The next call could cost ${more.cost_usd:.4f}, and ${taken.cost_usd:.4f} "
                f"of the daily cap of ${self._max_cost:.4f} is spent."
            )
        return None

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
