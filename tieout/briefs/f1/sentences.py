"""Sentences that stand alone: each names its metric, its period, its figure and its filing.

A reader, or a model, may be shown any one of them without the rest. Where a figure is lacking they are "".
"""

from dataclasses import dataclass

from tieout.briefs.f1.metrics import (
    LOSSES,
    MARGINS,
    NAMES,
    PLURALS,
    count,
    growth,
    money,
    per_share,
    percent,
    share,
)
from tieout.briefs.financials import Financials
from tieout.briefs.records import Period


@dataclass(frozen=True)
class Writer:
    financials: Financials

    def amount(self, metric: str, period: Period, *, on_day: bool = False) -> str:
        """Revenue in FY2025 was $416.2 billion, up 6.4% from $391.0 billion in FY2024."""
        if (value := period.values.get(metric)) is None:
            return ""
        prefix = "at the end of" if on_day else "in"
        name, verb = NAMES[metric], "were" if metric in PLURALS else "was"
        if value < 0 and metric in LOSSES:
            stated = f"{LOSSES[metric]} {prefix} {period.label} was {self.money(-value)}"
        else:
            stated = f"{name} {prefix} {period.label} {verb} {self._figure(metric, value)}"
        before = self.financials.year_before(period)
        if before and metric in before.values:
            stated += f", {self._against(metric, value, before.values[metric])} {prefix} {before.label}"
        return cited(stated, period)

    def margin(self, metric: str, period: Period) -> str:
        if (now := share(period.values, metric)) is None:
            return ""
        stated = f"{MARGINS[metric]} in {period.label} was {percent(now)}"
        before = self.financials.year_before(period)
        if before and (then := share(before.values, metric)) is not None:
            way = "unchanged" if percent(now) == percent(then) else "up" if now > then else "down"
            stated += f", {way} from {percent(then)} in {before.label}"
        return cited(stated, period)

    def share_of_revenue(self, metric: str, period: Period) -> str:
        if not (ratio := share(period.values, metric)):
            return ""
        figure = self.money(period.values[metric])
        return cited(
            f"{NAMES[metric]} in {period.label} was {figure}, or {percent(ratio)} of revenue", period
        )

    def growth(self, metric: str, period: Period) -> float | None:
        before = self.financials.year_before(period)
        return growth(period.values.get(metric), before.values.get(metric)) if before else None

    def money(self, amount: float) -> str:
        return money(amount, self.financials.currency)

    def _figure(self, metric: str, value: float) -> str:
        if metric == "diluted_shares":
            return count(value)
        return (per_share if metric == "diluted_eps" else money)(value, self.financials.currency)

    def _against(self, metric: str, now: float, then: float) -> str:
        if metric in LOSSES and min(now, then) < 0:
            name = f"a {LOSSES[metric]}" if then < 0 else NAMES[metric]
            return f"against {name.lower().replace('a op', 'an op')} of {self.money(abs(then))}"
        change = growth(now, then)
        if change is None or abs(change) < 0.0005:
            return f"against {self._figure(metric, then)}"
        return f"{'up' if change > 0 else 'down'} {percent(abs(change))} from {self._figure(metric, then)}"


def cited(statement: str, period: Period) -> str:
    return f"{statement} ({period.filing})."
