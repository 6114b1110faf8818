"""What a command hands to the app."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from tieout.flows.run_settings import RunSettings, parameters_for
from tieout.flows.server import server_faults
from tieout.models import ModelSettings
from tieout.options import Options
from tieout.store import Store, open_store
from tieout.watchlist import Entry


@dataclass(frozen=True)
class Strategy:
    out: Store
    model: ModelSettings
    parameters: Mapping[str, Any]
    entry: Callable[[str], Entry]
    watchlist: tuple[str, ...]


@dataclass(frozen=True)
class Desks:
    credit_parameters: Mapping[str, Any]
    strategy_parameters: Mapping[str, Any]
    """Those of every flow that the app starts for a desk."""
    dashboard: str
    """The address of Prefect's UI."""
    entry: Callable[[str], Entry] = lambda ticker: Entry(ticker=ticker)
    """A ticker with its own settings, if it has any."""
    watchlist: tuple[str, ...] = ()
    """The tickers to list even before their first run."""

    @classmethod
    def of(cls, credit: Options, strategy: Options, dashboard: str) -> Self:
        places = {"out": strategy.out, "cache": strategy.cache}
        return cls(parameters_for("credit", credit), parameters_for("strategy", strategy) | places, dashboard)

    @server_faults()
    def credit_model(self) -> ModelSettings:
        """Looked up for each page, so that an edit to a block counts. So is `strategy`."""
        return RunSettings("credit", self.credit_parameters).model

    @server_faults()
    def strategy(self) -> Strategy:
        settings = RunSettings("strategy", self.strategy_parameters)
        out = open_store(settings.options.out, settings.s3)
        return Strategy(out, settings.model, self.strategy_parameters, self.entry, self.watchlist)
