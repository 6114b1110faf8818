"""Five years and eight quarters of figures."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from tieout.briefs.financials import identities, tags
from tieout.briefs.financials.calendar import Slot, fiscal_calendar
from tieout.briefs.financials.facts import Fact, Facts, History, Span, quarters_between
from tieout.briefs.financials.identities import Breach
from tieout.briefs.financials.quarters import derive_quarter
from tieout.briefs.financials.splits import find_splits, ratio_since
from tieout.briefs.records import Period
from tieout.briefs.sec.companies import Company, find_peer
from tieout.briefs.sec.company_facts import fetch_company_facts
from tieout.briefs.sec.edgar import PASS_FILES, Edgar, MissingError
from tieout.briefs.web import MISSHAPEN
from tieout.errors import InputError
from tieout.record import Record

YEARS = 5
QUARTERS = 8
_IF_REORGANISED = f"If it was reorganised, name its former number with --cik. Or {PASS_FILES}."


class LeftOut(Record):
    """A tagged figure that failed an identity of accounting."""

    period: str
    metric: str
    reason: str


class Financials(Record):
    """Periods are newest first, and go a year further back than is shown, so that all shown have growth."""

    currency: str
    years: tuple[Period, ...]
    quarters: tuple[Period, ...]
    is_bank: bool
    trailing: Period | None = None
    trailing_a_year_ago: Period | None = None
    ciks: tuple[int, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @property
    def shown(self) -> tuple[Period, ...]:
        return self.years[:YEARS] + self.quarters[:QUARTERS]

    @property
    def latest(self) -> Period:
        return max(self.shown, key=lambda period: period.end)

    @property
    def latest_year(self) -> Period | None:
        """With results, not a balance sheet alone."""
        return next((year for year in self.years if year.values.keys() & set(tags.CORE)), None)

    @property
    def latest_quarter(self) -> Period | None:
        return next(iter(self.quarters), None)

    def year_before(self, period: Period) -> Period | None:
        return period.year_before((*self.years, *self.quarters, self.trailing_a_year_ago))

    def growth(self, metric: str, period: Period) -> float | None:
        return period.growth(metric, self.year_before(period))


class Peer(NamedTuple):
    company: Company
    financials: Financials


def fetch_peer(ticker: str, as_of: date, edgar: Edgar) -> Peer:
    company = find_peer(ticker, edgar)
    financials = fetch_financials(company, as_of, edgar)
    if not (financials.trailing or financials.latest_year):
        raise InputError(f"{company.name} has no twelve months of figures on file.", "Choose another peer.")
    return Peer(company, financials)


def fetch_financials(company: Company, as_of: date, edgar: Edgar) -> Financials:
    assert company.cik
    who = f"{company.name} ({company.ticker})"
    try:
        tagged, ciks = fetch_company_facts(company.cik, company.former_cik, edgar)
        facts = Facts(tagged, as_of)
        financials = read_financials(facts).model_copy(update={"ciks": ciks})
    except MissingError:
        raise InputError(f"{edgar.name} has no company facts for {who}.", _IF_REORGANISED) from None
    except MISSHAPEN as error:
        raise edgar.misshapen("company facts") from error
    if financials.shown:
        return financials
    if (first := facts.first_filed()) and first > as_of.isoformat():
        raise InputError(
            f"{who} had filed no report with tagged figures by {as_of}; the first is of {first}.",
            f"Give --as-of {first} or later, or {PASS_FILES}.",
        )
    raise InputError(f"{who} has tagged no revenue, earnings or cash flow.", _IF_REORGANISED)


def read_financials(facts: Facts) -> Financials:
    books = _Books(facts)
    years = [year for year in map(books.period, books.years[: YEARS + 1]) if year.values]
    # A company that has stopped reporting quarters has no recent ones.
    stopped = books.years and books.quarters and (books.years[0].end - books.quarters[0].end).days > 300
    quarters = [] if stopped else [books.period(slot) for slot in books.quarters[: QUARTERS + 4]]
    quarters = [quarter for quarter in quarters if quarter.values.keys() & set(tags.CORE)]
    shown = {period.label for period in years[:YEARS] + quarters[:QUARTERS]}
    return Financials(
        currency=facts.currency,
        years=tuple(years),
        quarters=tuple(quarters),
        is_bank=books.is_bank,
        trailing=_trailing(years, quarters[:4], books.flows["revenue"]),
        trailing_a_year_ago=_trailing(years[1:], quarters[4:8], books.flows["revenue"]),
        left_out=tuple(each for each in books.left_out if each.period in shown),
    )


def _trailing(years: Sequence[Period], quarters: Sequence[Period], revenue: History) -> Period | None:
    """The last twelve months, with the balances at their end. None across a gap or a recast of revenue."""
    if years and (not quarters or years[0].end >= quarters[0].end):
        label = f"the twelve months to {years[0].end}"
        return years[0].model_copy(update={"kind": "trailing", "label": label})
    if len(quarters) < 4 or quarters_between(quarters[-1].start, quarters[0].end) != 4:
        return None
    last = quarters[0]
    if identities.was_recast(revenue, Slot(quarters[-2].end, last.end, 0)):
        return None
    flows = [name for name in (*tags.FLOWS, "free_cash_flow") if all(name in q.values for q in quarters)]
    balances = {name: value for name, value in last.values.items() if name in tags.ON_A_DAY}
    return Period(
        kind="trailing",
        start=quarters[-1].start,
        end=last.end,
        label=f"the twelve months to {last.end}",
        values={name: sum(quarter.values[name] for quarter in quarters) for name in flows} | balances,
        filing=last.filing,
        derived=tuple(flows),
    )


class _Books:
    """Each metric's history, from which periods are put together and checked."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.flows = {
            name: facts.history(names, total=name in tags.TOTALS) for name, names in tags.FLOWS.items()
        }
        self.checks = {name: facts.history(names) for name, names in tags.CHECKS.items()}
        self.flows["revenue"] = facts.history(tags.FLOWS["revenue"], total=True, fits=self._fits_as_revenue)
        # Later reports recall an impairment in passing, rounded or in part.
        for name in ("impairments", *tags.IMPAIRED):
            self.flows[name] = {span: stated[:1] for span, stated in self.flows[name].items()}
        self.balances = {name: facts.history(names) for name, names in tags.BALANCES.items()}
        self.debts = {name: facts.history(names) for name, names in (tags.DEBT | tags.DEBT_BY_KIND).items()}
        self.per_share = facts.history(tags.EARNINGS_PER_SHARE, f"{facts.currency}/shares")
        self.shares = facts.history(tags.SHARE_COUNT, "shares")
        self.splits = find_splits(self.per_share, self.shares, self.flows["net_income"])
        self.years, self.quarters = fiscal_calendar(
            [fact for name in tags.CORE for stated in self.flows[name].values() for fact in stated]
        )
        self.is_bank = self._lives_on_deposits()
        self.revenue_breaches = dict(
            found
            for year in self.years[: YEARS + 1]
            for found in identities.revenue_breaches(self.flows["revenue"], year, self.quarters)
        )
        self.left_out: list[LeftOut] = []

    def period(self, slot: Slot) -> Period:
        reported = _latest(self.flows, slot.span)
        derived = self._derived(slot, reported)
        flows, balances = reported | derived, _latest(self.balances, Span(slot.end, 0))
        per_share, adjusted = self._per_share(slot)
        debt = identities.total_debt(_amounts(_latest(self.debts, Span(slot.end, 0))))
        stated = _amounts(flows | balances) | per_share | ({} if debt is None else {"debt": debt})
        values = self._sound(slot, stated)
        worked_out = _worked_out(values)
        every = values | worked_out
        kept = {name: value for name, value in every.items() if self._belongs(name, every)}
        core = [flows[name] for name in tags.CORE if name in flows]
        source = max(core[:1] or balances.values(), default=None)
        return Period(
            kind="quarter" if slot.number else "year",
            start=slot.start,
            end=slot.end,
            label=slot.label,
            values=kept,
            filing=f"{source.form} filed {source.filed}" if source else "",
            derived=tuple(name for name in (*derived, *worked_out, "debt", *adjusted) if name in kept),
        )

    def _fits_as_revenue(self, fact: Fact) -> bool:
        others = {
            name: stated.value
            for name, history in (self.flows | self.checks).items()
            for stated in history.get(fact.span, ())
            if stated.accession == fact.accession
        }
        return identities.revenue_fits(fact.value, fact.span, self.flows["revenue"], others)

    def _sound(self, slot: Slot, values: dict[str, float]) -> dict[str, float]:
        """The values without those that fail an identity, which are noted in `left_out`."""
        known = values | _amounts(_latest(self.checks, slot.span) | _latest(self.checks, Span(slot.end, 0)))
        counts = self.shares.get(slot.span)
        outstanding = self.facts.shares_outstanding(counts[-1].accession) if counts else None
        breaches: list[Breach] = [
            *([self.revenue_breaches[slot]] if slot in self.revenue_breaches else []),
            *identities.part_breaches(known),
            *identities.per_share_breaches(known, outstanding),
        ]
        reasons = {metric: reason for metric, reason in breaches if metric in values}
        self.left_out += [LeftOut(period=slot.label, metric=m, reason=why) for m, why in reasons.items()]
        return {name: value for name, value in values.items() if name not in reasons}

    def _derived(self, slot: Slot, reported: dict[str, Fact]) -> dict[str, Fact]:
        lacking = {name: history for name, history in self.flows.items() if name not in reported}
        found = {name: derive_quarter(history, slot, self.quarters) for name, history in lacking.items()}
        # A payment that comes out below zero was reclassified during the year.
        return {
            name: f for name, f in found.items() if f and (f.value >= 0 or name not in tags.NEVER_NEGATIVE)
        }

    def _per_share(self, slot: Slot) -> tuple[dict[str, float], list[str]]:
        """Earnings per share and the count, and which were adjusted for a split. Never by subtraction."""
        values: dict[str, float] = {}
        adjusted = []
        stated = _latest({"diluted_eps": self.per_share, "diluted_shares": self.shares}, slot.span)
        for name, fact in stated.items():
            ratio = ratio_since(self.splits, fact.filed)
            adjusted += [name] if ratio != 1 else []
            if name == "diluted_shares":
                values[name] = round(fact.value * ratio)
            else:
                values[name] = fact.value if ratio == 1 else round(fact.value / ratio, 2)
        return values, adjusted

    def _lives_on_deposits(self) -> bool:
        deposits, assets = self.balances["deposits"], self.balances["total_assets"]
        day = max(deposits.keys() & assets.keys(), default=None)
        return day is not None and deposits[day][-1].value > 0.2 * assets[day][-1].value

    def _belongs(self, name: str, values: Mapping[str, float]) -> bool:
        if name == "cash_generated_from_operations":
            return "operating_cash_flow" not in values
        return name not in (tags.NOT_FOR_BANKS if self.is_bank else tags.BANKS_ONLY)


def _latest(histories: dict[str, History], span: Span) -> dict[str, Fact]:
    return {name: history[span][-1] for name, history in histories.items() if span in history}


def _amounts(facts: dict[str, Fact]) -> dict[str, float]:
    return {name: round(fact.value) for name, fact in facts.items()}


def _worked_out(values: dict[str, float]) -> dict[str, float]:
    found = {}
    # Some tag no total, and some use its tag for one kind alone. One charge may stand under two kinds.
    impaired = sum({values[name] for name in tags.IMPAIRED if name in values})
    if impaired and not identities.within(1.1, impaired, total := values.get("impairments", 0)):
        found["impairments"] = max(impaired, total)
    if "gross_profit" not in values and values.keys() >= {"revenue", "cost_of_revenue"}:
        all_costs = values["revenue"] - values.get("operating_income", values.get("net_income", 0))
        # An insurer's or a utility's cost of goods is a corner of its costs, and gives no gross profit.
        if 0.25 * all_costs <= values["cost_of_revenue"] <= all_costs:
            found["gross_profit"] = values["revenue"] - values["cost_of_revenue"]
    if values.keys() >= {"operating_cash_flow", "capital_spending"}:
        found["free_cash_flow"] = values["operating_cash_flow"] - abs(values["capital_spending"])
    return found
