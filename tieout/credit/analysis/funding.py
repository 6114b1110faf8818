"""The sheets of one date: sources and uses, the ratios at closing, and cash flow across borrower and guarantors."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.credit.analysis.debt import DebtModel
from tieout.credit.analysis.inputs import entered, input_of, is_settled
from tieout.credit.analysis.records import Accounts, Input
from tieout.credit.analysis.sheet import Cell, Row, Sheet, filled, rows_of
from tieout.credit.analysis.spreads import Spread, obligor
from tieout.credit.deal.glossary import glossary, names_in
from tieout.credit.deal.numbers import comparable
from tieout.credit.policy.measures import Measures

_FUNDING, _GLOBAL = "Sources and uses", "Global cash flow"
_GLOBAL_LINES = (
    Row("income", "EBITDA", _GLOBAL),
    Row("tax", "Tax", _GLOBAL),
    Row("service", "Debt service", _GLOBAL),
    Row("cover", "Cover", _GLOBAL, "(income - tax) / service", "x", total=True),
)


def sources_and_uses(measures: Measures, accounts: Accounts) -> Sheet | None:
    loan, cost = input_of(measures, "amount"), input_of(measures, "cost")
    uses = accounts.uses if accounts.uses and not entered(measures, "cost") else [cost] if cost else []
    sources = [each for each in (loan, input_of(measures, "equity"), *accounts.sources) if each]
    if not loan or not uses or not all(comparable(each.unit, loan.unit) for each in (*uses, *sources)):
        return None
    lines, cells = [], dict[str, Cell]()
    for side, inputs in (("sources", sources), ("uses", uses)):
        named = {f"{side}_{at}": each for at, each in enumerate(inputs)}
        cells |= {name: Cell.of(each) for name, each in named.items()}
        lines += [
            Row(name, "The loan" if each is loan else each.label, _FUNDING) for name, each in named.items()
        ]
        lines.append(Row(side, f"Total {side}", _FUNDING, " + ".join(named), total=True))
    if (gap := Cell.of(*uses).number - Cell.of(*sources).number) > 0:
        label, formula = "Uses for which no source was found", "uses - sources"
    else:
        label, formula = "Sources for which no use was found", "sources - uses"
    lines.append(Row("gap", label, _FUNDING if gap else "", formula, total=True))
    rows = rows_of(lines, [filled(lines, cells, {})])
    return Sheet(title=_FUNDING, currency=loan.unit, columns=("Amount",), rows=rows)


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
        cells[name] = Cell(own.number, formula) if is_traced else Cell.of(own)

    for measure in glossary().values():
        if measure.is_ratio and is_settled(measures.named(measure.name)):
            trace(measure.name)
    lines = (
        Row(each.name, each.label, "Ratios" if each.is_ratio else "", unit=each.unit, total=each.is_ratio)
        for each in sorted((glossary()[name] for name in cells), key=lambda each: each.is_ratio)
    )
    currency, rows = measures.named("amount").unit, rows_of(lines, [cells])
    return Sheet(title="Ratios", currency=currency, columns=("At closing",), rows=rows) if rows else None


def global_cash_flow(spreads: Sequence[Spread], debt: DebtModel | None) -> Sheet | None:
    """The borrower's first year with the new loan, beside each guarantor's last."""
    if not debt or debt.lacks:
        return None
    actuals = (each for each in spreads if not each.projected and comparable(each.currency, debt.currency))
    if not (backers := [each for each in actuals if each.party == "guarantor" and each.last("ebitda")]):
        return None

    def last(spread: Spread | None, *names: str) -> Decimal:
        return sum((cell.number for name in names if spread and (cell := spread.last(name))), Decimal(0))

    income, service = (
        (debt.numbers(name)[0] or Decimal(0)) * 12 / debt.months[0] for name in ("income", "service")
    )
    parties = {"Borrower": (income, last(obligor(spreads), "tax"), service)}
    notes = ["The parties are added as if none had income from another."]
    for each in backers:
        parties[each.whose] = last(each, "ebitda"), last(each, "tax"), last(each, "interest", "debt_repaid")
        if not (each.last("interest") and each.last("debt_repaid")):
            notes.append(
                f"{each.whose} shows no interest or no repayments, so its debt service may be understated."
            )
    source = "From the spreads and the debt model"
    columns = [
        {
            line.name: Cell.of(Input(label=f"{line.label}, {party}", number=number, note=source))
            for line, number in zip(_GLOBAL_LINES, numbers, strict=False)
        }
        for party, numbers in parties.items()
    ]
    columns.append({name: Cell.of(*(column[name].inputs[0] for column in columns)) for name in columns[0]})
    rows = rows_of(_GLOBAL_LINES, [filled(_GLOBAL_LINES, column, {}) for column in columns])
    return Sheet(
        title=_GLOBAL, currency=debt.currency, columns=(*parties, "Together"), rows=rows, notes=tuple(notes)
    )
