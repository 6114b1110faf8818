"""What a command hands to the app."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from tieout.credit.desk import CreditDesk
from tieout.models import Budget, ModelSettings
from tieout.options import Options, model_of
from tieout.prompts import DEFAULT_PERSONAS
from tieout.store import Store, open_store
from tieout.strategy.desk import Desk, open_desk
from tieout.strategy.personas import load_personas
from tieout.watchlist import Entry


@dataclass(frozen=True)
class Strategy:
    out: Store
    model: ModelSettings
    desk: Callable[[], Desk]
    """Opened only for work: to read runs, the output need not be writable."""
    entry: Callable[[str], Entry] = lambda ticker: Entry(ticker=ticker)
    """A ticker with its own settings, if it has any."""

    @classmethod
    def of(cls, options: Options) -> Self:
        budget = Budget(options.max_cost, options.token_budget)

        def desk() -> Desk:
            return replace(open_desk(options, load_personas(DEFAULT_PERSONAS)), budget=budget)

        return cls(open_store(options.out), model_of(options), desk)


@dataclass(frozen=True)
class Desks:
    credit: Callable[[], CreditDesk]
    strategy: Callable[[], Strategy]
    """Both are called for each page and each piece of work, so that an edit to a block counts."""
    dashboard: str
    """The address of Prefect's UI."""
