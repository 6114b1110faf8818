"""Caps on spend, held before it happens: an attempt reserves its worst case, and then settles."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Protocol

from tieout.models.errors import BudgetExceeded
from tieout.models.exchange import Usage

Settle = Callable[[Usage], None]

_RAISE_DAILY_CAP = (
    "It starts anew at midnight UTC. To go on now, raise it in the tieout-model block, and retry the run."
)


class Limit(Protocol):
    """What a gateway needs of a cap."""

    @property
    def caps_cost(self) -> bool:
        """Whether dollars are capped, which a model with no known price cannot honour."""

    def reserve(self, worst: Usage) -> Settle:
        """Set `worst` aside, or raise BudgetExceeded. The result is called once, with what was spent."""


class AllOf:
    """Lets through only what fits each of its limits."""

    def __init__(self, *limits: Limit | None) -> None:
        self._limits = [limit for limit in limits if limit]

    @property
    def caps_cost(self) -> bool:
        return any(limit.caps_cost for limit in self._limits)

    def reserve(self, worst: Usage) -> Settle:
        held: list[Settle] = []

        def settle(spent: Usage) -> None:
            for each in held:
                each(spent)

        try:
            for limit in self._limits:
                held.append(limit.reserve(worst))
        except BaseException:
            settle(Usage())
            raise
        return settle


class Budget:
    """A cap shared by the threads of one gateway, or of several."""

    def __init__(self, max_cost: float | None = None, max_tokens: int | None = None) -> None:
        self.max_cost = max_cost
        self.max_tokens = max_tokens
        self._spent = Usage()
        self._open: list[Usage] = []
        self._changed = threading.Condition()

    @property
    def caps_cost(self) -> bool:
        return self.max_cost is not None

    @property
    def spent(self) -> Usage:
        """An attempt whose bill is unknown, such as one that timed out, counts at its worst case."""
        return self._spent

    def reserve(self, worst: Usage) -> Settle:
        with self._changed:
            # Open reservations mostly settle far below their worst case, so they are worth waiting for.
            while refusal(self._spent, sum(self._open, worst), self.max_cost, self.max_tokens):
                if error := refusal(self._spent, worst, self.max_cost, self.max_tokens):
                    raise error
                self._changed.wait()
            self._open.append(worst)
        return partial(self._settle, worst)

    def _settle(self, worst: Usage, spent: Usage) -> None:
        with self._changed:
            self._open.remove(worst)
            self._spent += spent
            self._changed.notify_all()


def refusal(
    spent: Usage, more: Usage, max_cost: float | None, max_tokens: int | None, daily: bool = False
) -> BudgetExceeded | None:
    """Why `more` may not be spent, if it may not."""
    cap, total = "daily cap" if daily else "budget", spent + more
    if max_tokens is not None and total.tokens > max_tokens:
        return BudgetExceeded(
            f"The next call could take {more.tokens:,} tokens, and {spent.tokens:,} "
            f"of the {cap} of {max_tokens:,} are spent.",
            _RAISE_DAILY_CAP if daily else "Raise --token-budget.",
        )
    if max_cost is not None and total.cost_usd is None:
        return BudgetExceeded(
            f"A model with no known price cannot keep to a {cap} in dollars.", "Use --token-budget."
        )
    if max_cost is not None and (total.cost_usd or 0) > max_cost:
        return BudgetExceeded(
            f"The next call could cost ${more.cost_usd:.4f}, and ${spent.cost_usd:.4f} "
            f"of the {cap} of ${max_cost:.4f} is spent.",
            _RAISE_DAILY_CAP if daily else "Raise --max-cost.",
        )
    return None
