"""The debt model: each year's debt service, and how well income covers it in a base and a downside case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.credit.analysis.facilities import LacksError
from tieout.credit.analysis.inputs import assumed, assumptions, input_of, is_settled
from tieout.credit.analysis.records import Input
from tieout.credit.analysis.schedule import DebtYear, Facility, months_of
from tieout.credit.analysis.sheet import PRIOR, Cell, Row, Sheet, filled, heading, numbers_of, rows_of
from tieout.credit.analysis.spreads import Spread, obligor
from tieout.credit.deal.numbers import comparable
from tieout.credit.policy.measures import Measures

SCHEDULE, BASE, DOWNSIDE = "Debt schedule", "Base case", "Downside case"
SCHEDULED = ("interest", "principal", "balance", "average_balance", "floating_balance", "months")
"""The rows that are sums of the facilities' months."""
COVENANTS = ("dscr", "interest_cover", "leverage", "ltv")
FLOORS = COVENANTS[:2]
# Each input on other debt: its name, the fact that states it, a total and the new loan's part of that, and its lines.
_OTHER = (
    ("other_debt", "existing_debt", "total_debt", "amount", ("borrowings",)),
    ("other_interest", "existing_interest", "interest_expense", "loan_interest", ("interest",)),
    ("other_service", "existing_payments", "debt_service", "loan_payments", ("interest", "debt_repaid")),
)


@dataclass(frozen=True, kw_only=True)
class DebtModel(Sheet):
    facilities: tuple[Facility, ...]
    lacks: tuple[str, ...] = ()
    on_projections: bool = False
    """The borrower has no actual income to go by."""

    @property
    def years(self) -> tuple[DebtYear, ...]:
        sums = ([_cents(each) for each in self.numbers(name)] for name in SCHEDULED[:3])
        return tuple(
            DebtYear(year=year, interest=interest, principal=principal, balance=balance)
            for year, (interest, principal, balance) in enumerate(zip(*sums, strict=True), 1)
        )

    @property
    def incomes(self) -> list[Input]:
        cells = (cell for row in self.rows if row.name == "yearly_income" for cell in row.cells if cell)
        return [given for cell in cells for given in cell.inputs]

    @property
    def weakest(self) -> list[int]:
        """The first column with the lowest cover, if there is any cover."""
        lowest = self.lowest("dscr")
        return [] if lowest is None else [self.numbers("dscr").index(lowest)]

    @property
    def balloon(self) -> Decimal:
        """What the facilities leave unpaid, each at its own maturity."""
        lasts = (months_of(each)[-1] for each in self.facilities)
        return round(sum((last.opening - last.principal for last in lasts), Decimal(0)), 0)

    def lowest(self, name: str) -> Decimal | None:
        return min((each for each in self.numbers(name) if each is not None), default=None)


def debt_model(
    facilities: Sequence[Facility], measures: Measures, spreads: Sequence[Spread], limits: Mapping[str, Input]
) -> DebtModel:
    """`limits` are by the names of `COVENANTS`. Raises LacksError."""
    currency = facilities[0].amount.unit
    if not all(comparable(each.amount.unit, currency) for each in facilities):
        raise LacksError("the facilities in one currency")
    spreads = [each for each in spreads if comparable(each.currency, currency)]
    is_property = measures.named("noi").number is not None
    incomes, on_projections = _incomes(measures, "noi" if is_property else "ebitda", spreads, currency)
    other = _other_debt(measures, obligor(spreads), is_property, currency)
    given = {**assumptions(measures), **other, **{f"{name}_limit": each for name, each in limits.items()}}
    if (value := input_of(measures, "value")) and comparable(value.unit, currency):
        prior = input_of(measures, "prior_debt") or assumed("Prior debt", 0, currency, "none is stated")
        if prior.citation or not measures.term("prior_debt"):
            given |= {"value": value, "prior_debt": prior}
    alone = [name for name, *_ in _OTHER if name not in other]
    given |= {name: assumed("Other debt", 0, currency, "not known, and left out") for name in alone}
    lines = _lines(is_property, alone)
    numbers, columns = {name: each.number for name, each in given.items()}, list[dict[str, Cell]]()
    for year, cells in enumerate(_scheduled(facilities)):
        before = numbers_of(columns[-1], PRIOR) if columns else {}
        stated = {"yearly_income": incomes[year]} if year < len(incomes) else {}
        columns.append(filled(lines, cells | stated, numbers | before))
        # Late in a loan's life it runs to hundreds of per cent, and says nothing.
        if (rate := columns[-1].get("break_even_rate")) and not 0 < rate.number < 1:
            del columns[-1]["break_even_rate"]
    lacks = []
    if not incomes:
        lacks.append("a year's EBITDA or net operating income, so it shows no cover")
    elif alone:
        lacks.append("the borrower's other debt and its cost, so its ratios leave that out")
    months = tuple(int(each["months"].number) for each in columns)
    return DebtModel(
        title="Debt model",
        currency=currency,
        columns=tuple(heading(f"Year {year}", length) for year, length in enumerate(months, 1)),
        months=months,
        rows=rows_of(lines, columns),
        given=given,
        facilities=tuple(facilities),
        lacks=tuple(lacks),
        on_projections=on_projections,
    )


def _scheduled(facilities: Sequence[Facility]) -> list[dict[str, Cell]]:
    """A facility that matures before the others is taken as repaid or refinanced then."""
    schedules = [(each, months_of(each)) for each in facilities]
    longest, years = max(len(months) for _, months in schedules), []
    for start in range(0, longest, 12):
        runs = [(each, run) for each, months in schedules if (run := months[start : start + 12])]
        months = [month for _, run in runs for month in run]
        sums = (
            sum(each.interest for each in months),
            sum(each.principal for each in months),
            sum(run[-1].opening - run[-1].principal for _, run in runs),
            sum(each.opening / 12 for each in months),
            sum(month.opening / 12 for each, run in runs if each.floating for month in run),
            min(12, longest - start),
        )
        years.append({name: Cell(Decimal(number)) for name, number in zip(SCHEDULED, sums, strict=True)})
    return years


def _incomes(
    measures: Measures, name: str, spreads: Sequence[Spread], currency: str
) -> tuple[list[Cell], bool]:
    """The last actual year's, or else the borrower's own projections, and whether it is those."""
    stated, actual, projected = input_of(measures, name), obligor(spreads), obligor(spreads, projected=True)
    stated = stated if stated and comparable(stated.unit, currency) else None
    terms = measures.named(name).terms
    if not stated and any(term.disputed for term in terms):
        return [], False
    if stated and not any(term.kind == "projection" for term in terms):
        return [Cell.of(stated)], False
    if actual and actual.latest is not None and actual.last("ebitda"):
        return [_ebitda_of(actual, actual.latest)], False
    if projected and None not in projected.numbers("ebitda") and set(projected.months) == {12}:
        return [_ebitda_of(projected, at) for at in range(len(projected.columns))], True
    return [Cell.of(stated)] if stated else [], bool(stated)


def _ebitda_of(spread: Spread, column: int) -> Cell:
    whose = "the borrower's own projections" if spread.projected else "the accounts"
    number, note = spread.numbers("ebitda")[column], f"From {whose} for {spread.columns[column]}"
    return Cell.of(Input(label="EBITDA", number=number, unit=spread.currency, note=note))


def _other_debt(
    measures: Measures, accounts: Spread | None, is_property: bool, currency: str
) -> dict[str, Input]:
    """What the borrower owes and pays beside the new loan. It is held level."""
    debts = [measures.term(name) for name in ("existing_debt", "prior_debt")]
    if all(not each or each.number == 0 for each in debts) and (is_property or debts[0]):
        return {name: assumed("Other debt", 0, currency, "the files show none") for name, *_ in _OTHER}
    found = {}
    for name, stated, total, new, lines in _OTHER:
        whole, part = measures.named(total), measures.named(new)
        label = f"Other {name.removeprefix('other_').replace('service', 'debt service')}"
        cells = [accounts.last(line) for line in lines] if accounts and accounts.party == "borrower" else []
        if own := input_of(measures, stated) or (name == "other_debt" and input_of(measures, "prior_debt")):
            found[name] = own
        elif is_settled(whole) and not whole.flatters and is_settled(part):
            number = max(Decimal(0), (whole.number or Decimal(0)) - (part.number or 0))
            note = f"{whole.working}, less the new loan's"
            found[name] = Input(label=label, number=number, unit=whole.unit, note=note)
        elif cells and all(cells):
            why = "as in the last accounts, with none of it refinanced"
            found[name] = assumed(label, sum(each.number for each in cells if each), currency, why)
    return {name: each for name, each in found.items() if comparable(each.unit, currency)}


def _lines(is_property: bool, alone: Sequence[str]) -> list[Row]:
    """`alone` names the inputs on other debt that are not known. A line that needs one says so in its label."""
    income = "Net operating income" if is_property else "EBITDA"
    on_debt, on_interest, on_service = (", new loan alone" * (name in alone) for name, *_ in _OTHER)
    service, fall = f"Debt service{on_service}", f"Fall in income to break-even{on_service}"
    lines = [
        Row("months", "Months", unit="days"),
        Row("average_balance", "Average balance, for a full year"),
        Row("floating_balance", "Of which at a floating rate"),
        Row("interest", "Interest", SCHEDULE),
        Row("principal", "Scheduled principal", SCHEDULE),
        Row("balance", "Balance at the year's end, before any balloon", SCHEDULE),
        Row("yearly_income", f"{income}, for a full year", "", "last_yearly_income * (1 + income_growth)"),
        Row("income", income, BASE, "yearly_income * months / 12"),
        Row("service", service, BASE, "interest + principal + other_service * months / 12"),
        Row("down_income", income, DOWNSIDE, "income - max(income, -income) * income_fall"),
        Row("down_service", service, DOWNSIDE, "service + floating_balance * rate_rise"),
    ]
    for case, at, value in ((BASE, "", "value"), (DOWNSIDE, "down_", "(value * (1 - value_fall))")):
        interest = f"{at}service - principal - (other_service - other_interest) * months / 12"
        ratios = {
            "dscr": (f"Debt service cover{on_service}", f"{at}income / {at}service"),
            "interest_cover": (f"Interest cover{on_interest}", f"{at}income / ({interest})"),
            "leverage": (f"Debt to EBITDA{on_debt}", f"(balance + other_debt) / ({at}income * 12 / months)"),
            "ltv": ("Year-end loan to value", f"(balance + prior_debt) / {value}"),
        }
        if is_property:
            del ratios["leverage"]
        for name, (label, formula) in ratios.items():
            unit = "%" if name == "ltv" else "x"
            room = f"{at}{name} - {name}_limit" if name in FLOORS else f"{name}_limit - {at}{name}"
            lines.append(Row(at + name, label, case, formula, unit, total=name == "dscr"))
            lines.append(Row(f"{at}{name}_room", "Headroom", case, room, unit))
    rate = "(income - service + interest) / average_balance"
    lines.append(Row("break_even_fall", fall, BASE, "1 - service / income", "%"))
    lines.append(Row("break_even_rate", "Break-even interest rate", BASE, rate, "%"))
    return lines


def _cents(number: Decimal | None) -> float:
    return float(round(number or Decimal(0), 2)) + 0.0
