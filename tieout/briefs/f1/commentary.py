"""The brief's own sections: what stands out, then each topic.

Each sentence names its metric, its period, its figure and its filing, since a model may be shown it alone.
Where a figure is lacking, its sentence is "".
"""

from collections.abc import Iterator

from tieout.briefs.f1.metrics import MARGINS, METRICS, money, percent
from tieout.briefs.financials import Financials
from tieout.briefs.financials.tags import IMPAIRED, ON_A_DAY
from tieout.briefs.records import Period

_CASH_FLOWS = ("operating_cash_flow", "cash_generated_from_operations", "capital_spending", "free_cash_flow")
_CASH_USES = ("buybacks", "dividends", "acquisitions")
_BALANCES = [name for name in METRICS if name in ON_A_DAY and name != "inventory"]
_FUNDS = ("cash", "short_term_investments", "long_term_investments")


class Commentary:
    def __init__(self, financials: Financials) -> None:
        self._financials, self._latest = financials, financials.latest
        self._year = financials.latest_year or financials.latest
        self._quarter = financials.latest_quarter or financials.latest

    def sections(self) -> dict[str, list[str]]:
        """By title. No sentence is said twice."""
        year = self._year
        standing_out = (self._headlines(), self._turns(), self._outside_operations(), self._strains())
        sections = {
            "What stands out": [sentence for sentences in standing_out for sentence in sentences],
            "Trailing twelve months": list(self._trailing()),
            "Revenue": [self._long_run(), *self._amounts(year, "net_interest_income", "noninterest_income")],
            "Profitability": list(self._profitability()),
            "Cash flow": self._cash_flow(),
            "Balance sheet": self._amounts(self._latest, *_BALANCES),
        }
        said = {""}
        for title, sentences in sections.items():
            sections[title] = [sentence for sentence in dict.fromkeys(sentences) if sentence not in said]
            said.update(sentences)
        return {title: sentences for title, sentences in sections.items() if sentences}

    def _headlines(self) -> Iterator[str]:
        year = self._year
        yield from (self._amount("revenue", period) for period in (year, self._quarter))
        yield self._amount("net_income", year)
        if not self._financials.is_bank:
            yield self._margin("operating_income", year)
        elif year.kind == "year" and (ratio := percent(year.share("net_income", "equity"))):
            yield _cited(f"Return on year-end equity in {year.label} was {ratio}", year)
        yield self._amount("free_cash_flow", year)

    def _turns(self) -> Iterator[str]:
        """How the latest quarter breaks with the past: in its growth, its earnings or its gross margin."""
        quarters, growth = self._financials.quarters, self._financials.growth
        if not quarters or not (before := self._financials.year_before(quarter := quarters[0])):
            return
        sales, earlier = growth("revenue", quarter), growth("revenue", quarters[1])
        if sales and earlier and min(sales, earlier) > 0 and abs(sales - earlier) >= 0.03:
            yield _cited(
                f"Year-over-year revenue growth {'accelerated' if sales > earlier else 'slowed'} to "
                f"{percent(sales)} in {quarter.label}, from {percent(earlier)} in {quarters[1].label}",
                quarter,
            )
        earnings = growth("net_income", quarter)
        changed_sign = quarter.values.get("net_income", 0) * before.values.get("net_income", 0) < 0
        if changed_sign or (earnings is not None and sales is not None and abs(earnings - sales) > 0.2):
            yield self._amount("net_income", quarter)
        now, then = quarter.share("gross_profit"), before.share("gross_profit")
        if now and then and abs(now - then) >= 0.02:
            yield self._margin("gross_profit", quarter)

    def _outside_operations(self) -> Iterator[str]:
        """Earnings that operations do not explain, and impairments of a hundredth of revenue or more."""
        for period in (self._quarter, self._year):
            values = period.values
            operating, net = values.get("operating_income"), values.get("net_income", 0)
            if operating is not None and net > max(0, 1.1 * operating):
                yield _cited(
                    f"Items outside operations lifted earnings in {period.label}: net income was "
                    f"{self._money(net)}, while operating income was {self._money(operating)}",
                    period,
                )
            elif operating is not None and net < 0 < operating:
                yield _cited(
                    f"The loss in {period.label} arose outside operations: operating income was "
                    f"{self._money(operating)}, while the net loss was {self._money(-net)}",
                    period,
                )
            if (impaired := values.get("impairments", 0)) > max(0, values.get("revenue", 0) / 100):
                kinds = (name for name in IMPAIRED if values.get(name, 0) not in (0, impaired))
                yield from self._amounts(period, "impairments", *kinds)

    def _strains(self) -> Iterator[str]:
        """What takes more cash than the business gives, or is growing fast."""
        year, latest, growth = self._year, self._latest, self._financials.growth
        operating = year.values.get("operating_cash_flow", 0)
        burn = -year.values.get("free_cash_flow", operating)
        funds = sum(latest.values.get(name, 0) for name in _FUNDS)
        if operating < 0 < funds < 3 * burn and not self._financials.is_bank:
            yield _cited(
                f"At the cash burn of {year.label}, {self._money(burn)}, the cash and investments held at the "
                f"end of {latest.label} would last about {round(12 * funds / burn)} months",
                latest,
            )
        payouts = {kind: year.values[kind] for kind in ("buybacks", "dividends") if year.values.get(kind)}
        if "free_cash_flow" in year.values and (paid := sum(payouts.values())) > max(-burn, 0):
            yield _cited(
                f"Payouts exceeded free cash flow in {year.label}: {' and '.join(payouts)} came to "
                f"{self._money(paid)}, while free cash flow was {self._money(-burn)}",
                year,
            )
        if (growth("capital_spending", year) or 0) > 0.3 and (year.share("capital_spending") or 0) > 0.025:
            yield self._amount("capital_spending", year)
        if (year.share("stock_compensation") or 0) >= 0.1:
            yield self._share_of_revenue("stock_compensation", year)
        sales = growth("revenue", latest)
        if sales is not None and (growth("inventory", latest) or 0) >= max(sales, 0) + 0.15:
            stock = self._amount("inventory", latest).replace("Inventory", "inventory")
            yield f"Unsold goods are growing faster than sales: {stock}"
        if (growth("debt", latest) or 0) > 0.25 and (latest.share("debt", "total_assets") or 0) > 0.05:
            yield self._amount("debt", latest)

    def _trailing(self) -> Iterator[str]:
        """Nothing where the twelve months are the fiscal year."""
        period, year = self._financials.trailing, self._financials.latest_year
        if period and not (year and year.end == period.end):
            flows = () if self._financials.is_bank else ("operating_cash_flow", "free_cash_flow")
            yield from self._amounts(period, "revenue", "operating_income", "net_income", *flows, "buybacks")
            yield from (self._margin(name, period) for name in MARGINS)

    def _long_run(self) -> str:
        years = [p for p in self._financials.shown if p.kind == "year" and p.values.get("revenue", 0) > 0]
        if len(years) < 3:
            return ""
        last, first = years[0], years[-1]
        end, start = last.values["revenue"], first.values["revenue"]
        rate = (end / start) ** (1 / round((last.end - first.end).days / 365.25)) - 1
        return _cited(
            f"Revenue went from {self._money(start)} in {first.label} to {self._money(end)} in {last.label}, "
            f"a compound annual {'growth rate' if rate >= 0 else 'decline'} of {percent(abs(rate))}",
            last,
        )

    def _profitability(self) -> Iterator[str]:
        year, quarter = self._year, self._quarter
        yield from (self._margin(name, year) for name in MARGINS)
        yield from self._amounts(year, "operating_income", "interest_expense", "diluted_eps")
        yield self._amount("diluted_shares", quarter) or self._amount("diluted_shares", year)
        yield from (
            self._share_of_revenue(name, year) for name in ("research_and_development", "noninterest_expense")
        )
        yield self._amount("credit_loss_provision", year)
        yield self._amount("net_income", quarter)
        yield from (self._margin(name, quarter) for name in ("gross_profit", "operating_income"))

    def _cash_flow(self) -> list[str]:
        year = self._year
        uses = self._amounts(year, *(name for name in _CASH_USES if year.values.get(name, 0) > 0))
        # A bank's cash flow follows its trading book and its loans, and says little of its earnings.
        if self._financials.is_bank:
            return uses
        return [*self._amounts(year, *_CASH_FLOWS), *uses, self._amount("operating_cash_flow", self._quarter)]

    def _amounts(self, period: Period, *metrics: str) -> list[str]:
        return [self._amount(metric, period) for metric in metrics]

    def _amount(self, metric: str, period: Period) -> str:
        """Revenue in FY2025 was $416.2 billion, up 6.4% from $391.0 billion in FY2024."""
        if (value := period.values.get(metric)) is None:
            return ""
        words, when = METRICS[metric], "at the end of" if metric in ON_A_DAY else "in"
        name, shown = (words.loss, -value) if value < 0 and words.loss else (words.name, value)
        stated = f"{name} {when} {period.label} {words.verb} {self._money(shown, metric)}"
        before = self._financials.year_before(period)
        if not before or (then := before.values.get(metric)) is None:
            return _cited(stated, period)
        if words.loss and min(value, then) < 0:
            name = f"{'an' if words.loss[0] in 'AEIOU' else 'a'} {words.loss}" if then < 0 else words.name
            against = f"against {name.lower()} of {self._money(abs(then))}"
        elif abs(change := period.growth(metric, before) or 0) < 0.0005:
            against = f"against {self._money(then, metric)}"
        else:
            against = (
                f"{'up' if change > 0 else 'down'} {percent(abs(change))} from {self._money(then, metric)}"
            )
        return _cited(f"{stated}, {against} {when} {before.label}", period)

    def _margin(self, metric: str, period: Period) -> str:
        if (now := period.share(metric)) is None:
            return ""
        stated = f"{MARGINS[metric]} in {period.label} was {percent(now)}"
        before = self._financials.year_before(period)
        if before and (then := before.share(metric)) is not None:
            way = "unchanged" if percent(now) == percent(then) else "up" if now > then else "down"
            stated += f", {way} from {percent(then)} in {before.label}"
        return _cited(stated, period)

    def _share_of_revenue(self, metric: str, period: Period) -> str:
        if not (ratio := period.share(metric)):
            return ""
        stated = f"{METRICS[metric].name} in {period.label} was {self._money(period.values[metric])}"
        return _cited(f"{stated}, or {percent(ratio)} of revenue", period)

    def _money(self, amount: float, metric: str = "") -> str:
        return money(amount, self._financials.currency, metric)


def _cited(statement: str, period: Period) -> str:
    return f"{statement} ({period.filing})."
