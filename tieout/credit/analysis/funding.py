"""The sheets of one date: sources and uses, the ratios at closing, and cash flow across borrower and guarantors."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.credit.analysis.debt import DebtModel
from tieout.credit.analysis.inputs import entered, input_of, is_settled
from tieout.credit.analysis.records import Accounts, Input
from tieout.credit.analysis.sheet import Cell, Line, Sheet, filled, rows_of
from tieout.credit.analysis.spreads import Spread, obligor
from tieout.credit.deal.glossary import glossary, names_in
from tieout.credit.deal.numbers import comparable
from tieout.credit.policy.measures import Measures

_FUNDING, _GLOBAL = "Sources and uses", "Global cash flow"


def sources_and_uses(measures: Measures, accounts: Accounts) -> Sheet | None:
    loan, cost = input_of(measures, "amount"), input_of(measures, "cost")
    uses = accounts.uses if accounts.uses and not entered(measures, "cost") else [cost] if cost else []
    sources = [each for each in (loan, input_of(measures, "equity"), *accounts.sources) if each]
    if not loan or not uses or not all(comparable(each.unit, loan.unit) for each in (*uses, *sources)):
        return None
    lines, cells = [], dict[str, Cell]()
    for side, inputs in (("sources", sources), ("uses", uses)):
        names = [f"{side}_{at}" for at in range(len(inputs))]
        cells |= {name: Cell.of(each) for name, each in zip(names, inputs, strict=True)}
        for name, each in zip(names, inputs, strict=True):
            lines.append(Line(name=name, label="The loan" if each is loan else each.label, part=_FUNDING))
        lines.append(
            Line(name=side, label=f"Total {side}", part=_FUNDING, formula=" + ".join(names), total=True)
        )
    gap = sum(each.number for each in uses) - sum(each.number for each in sources)
    label, formula = (
        ("Uses for which no source was found", "uses - sources")
        if gap > 0
        else ("Sources for which no use was found", "sources - uses")
    )
    lines.append(Line(name="gap", label=label, part=_FUNDING * bool(gap), formula=formula, total=True))
    return Sheet(
        title=_FUNDING,
        currency=loan.unit,
        columns=("Amount",),
        rows=rows_of(lines, [filled(lines, cells, {})]),
    )


def closing_ratios(measures: Measures) -> Sheet | None:
    """The matrix's ratios, each traced down to the facts that it follows from."""
    cells: dict[str, Cell] = {}

    def trace(name: str) -> None:
        value, measure = measures.named(name), glossary()[name]
        if name in cells or not (own := input_of(measures, name)):
            return
        ways = (each for each in measure.formulas if not value.is_stated or len(names_in(each)) == 1)
        formula = next((each for each in ways if measures.of(each, measure.unit).number == value.number), "")
        for each in names_in(formula):
            trace(each)
        is_traced = formula and set(names_in(formula)) <= cells.keys()
        cells[name] = Cell(number=own.number, formula=formula) if is_traced else Cell.of(own)

    for measure in glossary().values():
        if measure.is_ratio and is_settled(measures.named(measure.name)):
            trace(measure.name)
    lines = [
        Line(
            name=name,
            label=each.label,
            unit=each.unit,
            total=each.is_ratio,
            part="Ratios" if each.is_ratio else "",
        )
        for name in sorted(cells, key=lambda name: glossary()[name].is_ratio)
        for each in [glossary()[name]]
    ]
    currency = measures.named("amount").unit
    return (
        Sheet(title="Ratios", currency=currency, columns=("At closing",), rows=rows_of(lines, [cells]))
        if cells
        else None
    )


def global_cash_flow(spreads: Sequence[Spread], debt: DebtModel | None) -> Sheet | None:
    """The borrower's first year with the new loan, beside each guarantor's last."""
    backers = [
        each for each in spreads if each.party == "guarantor" and not each.projected and each.last("ebitda")
    ]
    if (
        not debt
        or debt.lacks
        or not (backers := [each for each in backers if comparable(each.currency, debt.currency)])
    ):
        return None
    lines = [
        Line(name="income", label="EBITDA", part=_GLOBAL),
        Line(name="tax", label="Tax", part=_GLOBAL),
        Line(name="service", label="Debt service", part=_GLOBAL),
        Line(
            name="cover",
            label="Cover",
            part=_GLOBAL,
            unit="x",
            formula="(income - tax) / service",
            total=True,
        ),
    ]

    def last(spread: Spread | None, *names: str) -> Decimal:
        return sum((cell.number for name in names if spread and (cell := spread.last(name))), Decimal(0))

    months, income, service = (
        debt.numbers(name)[0] or Decimal(0) for name in ("months", "income", "service")
    )
    parties = {"Borrower": (income * 12 / months, last(obligor(spreads), "tax"), service * 12 / months)}
    for each in backers:
        parties[each.title.rpartition(":")[0]] = (
            last(each, "ebitda"),
            last(each, "tax"),
            last(each, "interest", "debt_repaid"),
        )
    columns = [
        {
            line.name: Cell.of(
                Input(
                    label=f"{line.label}, {party}", number=number, note="From the spreads and the debt model"
                )
            )
            for line, number in zip(lines, numbers, strict=False)
        }
        for party, numbers in parties.items()
    ]
    columns.append({name: Cell.of(*(column[name].inputs[0] for column in columns)) for name in columns[0]})
    notes = ["The parties are added as if none had income from another."]
    notes += [
        f"{each.title.rpartition(':')[0]} shows no interest or no repayments, so its debt service may be understated."
        for each in backers
        if not (each.last("interest") and each.last("debt_repaid"))
    ]
    rows = rows_of(lines, [filled(lines, column, {}) for column in columns])
    return Sheet(
        title=_GLOBAL, currency=debt.currency, columns=(*parties, "Together"), rows=rows, notes=tuple(notes)
    )
