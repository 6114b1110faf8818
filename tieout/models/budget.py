"""Caps on spend, held before it happens: an attempt reserves its worst case, and then settles.

A cap that several runs share, a day's or a command's, keeps its ledger in a store.
"""

import atexit
import random
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime
from typing import Literal
from uuid import uuid4

from pydantic import ValidationError

from tieout.errors import StorageError
from tieout.models.errors import BudgetExceeded, ModelError, TransientModelError
from tieout.models.exchange import Usage
from tieout.record import Record
from tieout.settings import home
from tieout.store import Folder, Store

Settle = Callable[[Usage], None]

_RAISE_DAILY_CAP = (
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


class _Terms(Record):
    format: Literal[1] = 1
    max_cost: float | None
    max_tokens: int | None
    within: str


@dataclass
class Budget:
    """A cap in dollars or tokens, or both. An attempt whose bill is unknown counts at its worst case."""

    max_cost: float | None = None
    max_tokens: int | None = None
    _: KW_ONLY
    store: Store | None = None
    """With none, it is shared only by the threads of this process."""
    key: str = ""
    """With none in a store, it is a daily cap, by UTC, so that workers in all time zones agree on the day."""
    call_seconds: float = 86_400
    within: "Budget | None" = None
    """What it lets through must fit that one too."""

    def __post_init__(self) -> None:
        self._ledger = _Ledger()
        self._one_writer = threading.Lock()

    @property
    def caps_cost(self) -> bool:
        """Whether dollars are capped, which a model with no known price cannot honour."""
        return self.max_cost is not None or bool(self.within and self.within.caps_cost)

    def reserve(self, worst: Usage) -> Settle:
        """Sets `worst` aside, or raises BudgetExceeded. The result is called once, with what was spent."""
        name, outer = uuid4().hex, None
        try:
            # Open holds mostly settle far below their worst case, so they are worth waiting for.
            while not self._change(
                key := self.key or _today(), lambda ledger: self._held(ledger, name, worst)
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
            if outer:
                outer(spent)

        try:
            outer = self.within.reserve(worst) if self.within else None
        except BaseException:
            settle(Usage())
            raise
        return settle

    def _held(self, ledger: _Ledger, name: str, worst: Usage) -> _Ledger | None:
        if error := self._refusal(ledger.taken(by=time.time()), worst):
            raise error
        if self._refusal(ledger.taken(), worst):
            return None
        hold = _Hold(worst=_priced(worst), until=time.time() + self.call_seconds + 60)
        return ledger.model_copy(update={"holds": ledger.holds | {name: hold}})

    def _refusal(self, spent: Usage, more: Usage) -> BudgetExceeded | None:
        """Why `more` may not be spent, if it may not."""
        daily, total = self.store and not self.key, spent + more
        cap = "daily cap" if daily else "budget"
        if self.max_tokens is not None and total.tokens > self.max_tokens:
            return BudgetExceeded(
                f"The next call could take {more.tokens:,} tokens, and {spent.tokens:,} "
                f"of the {cap} of {self.max_tokens:,} are spent.",
                _RAISE_DAILY_CAP if daily else "Raise --token-budget.",
            )
        if self.max_cost is not None and total.cost_usd is None:
            return BudgetExceeded(
                f"A model with no known price cannot keep to a {cap} in dollars.", "Use --token-budget."
            )
        if self.max_cost is not None and (total.cost_usd or 0) > self.max_cost:
            return BudgetExceeded(
                f"The next call could cost ${more.cost_usd:.4f}, and ${spent.cost_usd:.4f} "
                f"of the {cap} of ${self.max_cost:.4f} is spent.",
                _RAISE_DAILY_CAP if daily else "Raise --max-cost.",
            )
        return None

    def _change(self, key: str, change: Callable[[_Ledger], _Ledger | None]) -> bool:
        """False if `change` declines. It is tried again whenever another process wrote first."""
        with self._one_writer:
            if not self.store:
                self._ledger = (changed := change(self._ledger)) or self._ledger
                return changed is not None
            while True:
                seen = self.store.read(key)
                changed = change(_parse(seen, self.store.url(key)))
                if changed is None:
                    return False
                if self.store.replace_if(key, changed.model_dump_json().encode(), lambda now: now == seen):  # noqa: B023
                    return True
                time.sleep(random.uniform(0, 0.1))


def start_budget(max_cost: float | None, max_tokens: int | None, within: str = "") -> str:
    """Starts a budget that lasts as long as this process, and returns the key by which a flow finds it.

    Whatever it lets through must also fit the budget `within`. With no cap at all, the key is blank.
    """
    if max_cost is None and max_tokens is None:
        return within
    key, store = uuid4().hex, _budgets()
    terms = _Terms(max_cost=max_cost, max_tokens=max_tokens, within=within)
    store.write(f"{key}.json", terms.model_dump_json().encode())
    for name in (f"{key}.json", f"{key}.spent.json", f".{key}.spent.json.lock"):
        atexit.register((store.root / name).unlink, missing_ok=True)
    return key


def find_budget(key: str, call_seconds: float, within: Budget | None = None) -> Budget | None:
    """The budget of that key, inside `within`. Only `within`, once the budget's process has ended."""
    data = _budgets().read(f"{key}.json") if re.fullmatch(r"[0-9a-f]{32}", key) else None
    if not data:
        return within
    terms = _Terms.model_validate_json(data)
    return Budget(
        terms.max_cost,
        terms.max_tokens,
        store=_budgets(),
        key=f"{key}.spent.json",
        call_seconds=call_seconds,
        within=find_budget(terms.within, call_seconds, within),
    )


def _budgets() -> Folder:
    return Folder(home() / "budgets")


def _parse(data: bytes | None, url: str) -> _Ledger:
    try:
        return _Ledger() if data is None else _Ledger.model_validate_json(data)
    except ValidationError as error:
        if any(each["loc"] == ("format",) and isinstance(each["input"], int) for each in error.errors()):
            raise ModelError(f"{url} was written by a newer tieout.", "Upgrade this worker.") from None
        problem = f"{url} is damaged, so today's spend is not known."
        raise ModelError(problem, "Delete it, and the day's count starts from zero.") from None


def _today() -> str:
    return f"spending/{datetime.now(UTC).date()}.json"


def _settled(ledger: _Ledger, name: str, spent: Usage) -> _Ledger:
    others = {other: hold for other, hold in ledger.holds.items() if other != name}
    return _Ledger(spent=ledger.spent + _priced(spent), holds=others)


def _priced(usage: Usage) -> Usage:
    """An unknown price would blot out the dollars of the day's other models."""
    return usage.model_copy(update={"cost_usd": usage.cost_usd or 0.0})
