"""Five years and eight quarters of figures."""

from collections.abc import Mapping
from datetime import date

from tieout.briefs.financials import tags
from tieout.briefs.financials.calendar import Slot, fiscal_calendar
from tieout.briefs.financials.facts import Fact, Facts, History, Span
from tieout.briefs.financials.quarters import derive_quarter
from tieout.briefs.financials.splits import find_splits, ratio_since
from tieout.briefs.records import Period
from tieout.briefs.sec.companies import Company
from tieout.briefs.sec.edgar import PASS_FILES, Edgar, MissingError
from tieout.briefs.web import MISSHAPEN, SourceDownError
from tieout.errors import InputError
from tieout.record import Record

YEARS = 5
QUARTERS = 8


class Financials(Record):
    """Periods are newest first, and go a year further back than is shown, so that all shown have growth."""

    currency: str
    years: tuple[Period, ...]
    quarters: tuple[Period, ...]
    is_bank: bool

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
        peers = self.years if period.kind == "year" else self.quarters
        return next((peer for peer in peers if 350 <= (period.end - peer.end).days <= 380), None)


def fetch_financials(company: Company, as_of: date, edgar: Edgar) -> Financials:
    who = f"{company.name} ({company.ticker})"
    try:
        facts = Facts(edgar.json(f"api/xbrl/companyfacts/CIK{company.cik:010}.json"), as_of)
        financials = read_financials(facts)
    except MissingError:
        raise InputError(f"{edgar.name} has no company facts for {who}.", f"Instead, {PASS_FILES}.") from None
    except MISSHAPEN as error:
        raise SourceDownError(f"{edgar.name} answered with something other than company facts.") from error
    if financials.shown:
        return financials
    if (first := facts.first_filed()) and first > as_of.isoformat():
        raise InputError(
            f"{who} had filed no report with tagged figures by {as_of}; the first is of {first}.",
            f"Give --as-of {first} or later, or {PASS_FILES}.",
        )
    raise InputError(f"{who} has tagged no revenue, earnings or cash flow.", f"Instead, {PASS_FILES}.")


def read_financials(facts: Facts) -> Financials:
    books = _Books(facts)
    years = tuple(books.period(slot) for slot in _recent(books.years, YEARS + 1, books.years))
    quarters = [books.period(slot) for slot in _recent(books.quarters, QUARTERS + 4, books.years)]
    return Financials(
        currency=facts.currency,
        years=tuple(year for year in years if year.values),
        quarters=tuple(quarter for quarter in quarters if quarter.values.keys() & set(tags.CORE)),
        is_bank=books.is_bank,
    )


def _recent(slots: list[Slot], count: int, years: list[Slot]) -> list[Slot]:
    """A company that has stopped reporting quarters has no recent ones."""
    if slots and years and (years[0].end - slots[0].end).days > 300:
        return []
    return slots[:count]


class _Books:
    def __init__(self, facts: Facts) -> None:
        self.flows = {
            name: facts.history(names, total=name in tags.TOTALS) for name, names in tags.FLOWS.items()
        }
        self.balances = {name: facts.history(names) for name, names in tags.BALANCES.items()}
        self.debts = {name: facts.history(names) for name, names in (tags.DEBT | tags.DEBT_BY_KIND).items()}
        self.per_share = facts.history(tags.EARNINGS_PER_SHARE, f"{facts.currency}/shares")
        shares = facts.history(tags.SHARE_COUNT, "shares")
        self.splits = find_splits(self.per_share, shares, self.flows["net_income"])
        self.years, self.quarters = fiscal_calendar(
            [fact for name in tags.CORE for stated in self.flows[name].values() for fact in stated]
        )
        self.is_bank = self._lives_on_deposits()

    def period(self, slot: Slot) -> Period:
        reported = _latest(self.flows, slot.span)
        derived = self._derived(slot, reported)
        flows = reported | derived
        values = {name: round(fact.value) for name, fact in flows.items()}
        balances = _latest(self.balances, Span(slot.end, 0))
        worked_out = _worked_out(values) | self._debt(slot.end)
        per_share, is_adjusted = self._earnings_per_share(slot)
        every = values | {name: round(fact.value) for name, fact in balances.items()} | worked_out | per_share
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
            derived=tuple(
                name for name in (*derived, *worked_out, *(per_share if is_adjusted else ())) if name in kept
            ),
        )

    def _derived(self, slot: Slot, reported: dict[str, Fact]) -> dict[str, Fact]:
        lacking = {name: history for name, history in self.flows.items() if name not in reported}
        found = {name: derive_quarter(history, slot, self.quarters) for name, history in lacking.items()}
        # A payment that comes out below zero was reclassified during the year.
        return {
            name: f for name, f in found.items() if f and (f.value >= 0 or name not in tags.NEVER_NEGATIVE)
        }

    def _earnings_per_share(self, slot: Slot) -> tuple[dict[str, float], bool]:
        """Never by subtraction: each period has its own share count."""
        if not (stated := self.per_share.get(slot.span)):
            return {}, False
        ratio = ratio_since(self.splits, stated[-1].filed)
        value = stated[-1].value
        return {"diluted_eps": value if ratio == 1 else round(value / ratio, 2)}, ratio != 1

    def _debt(self, day: date) -> dict[str, int]:
        parts = {name: round(fact.value) for name, fact in _latest(self.debts, Span(day, 0)).items()}
        debt = _total_debt(parts)
        return {} if debt is None else {"debt": debt}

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


def _worked_out(values: dict[str, int]) -> dict[str, int]:
    found = {}
    if "gross_profit" not in values and values.keys() >= {"revenue", "cost_of_revenue"}:
        all_costs = values["revenue"] - values.get("operating_income", values.get("net_income", 0))
        # An insurer's or a utility's cost of goods is a corner of its costs, and gives no gross profit.
        if 0.25 * all_costs <= values["cost_of_revenue"] <= all_costs:
            found["gross_profit"] = values["revenue"] - values["cost_of_revenue"]
    if values.keys() >= {"operating_cash_flow", "capital_spending"}:
        found["free_cash_flow"] = values["operating_cash_flow"] - abs(values["capital_spending"])
    return found


def _total_debt(parts: dict[str, int]) -> int | None:
    """Amounts are summed as sets: one line of a balance sheet is often tagged under two names."""
    long_term = parts.get("long_term", parts.get("noncurrent", 0) + parts.get("maturing", 0))
    # Some call their long-term debt the total, though they have short-term borrowings beside it.
    if "total" in parts and parts["total"] != long_term:
        return parts["total"]
    due = max(parts.get("current", 0), sum({parts.get("maturing", 0), parts.get("short_term", 0)}))
    if "noncurrent" in parts:
        return parts["noncurrent"] + due
    if "long_term" in parts:
        return parts["long_term"] + parts.get("short_term", 0)
    kinds = {parts[name] for name in tags.DEBT_BY_KIND if name in parts}
    return sum(kinds | {due}) if kinds else parts.get("total")
