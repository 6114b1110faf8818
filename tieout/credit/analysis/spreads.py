"""Statements in standard lines: added up, checked against their own totals, and turned into ratios."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from pathlib import Path

from tieout.credit.analysis.records import Column, Input, Statements
from tieout.credit.analysis.sheet import NAME, PRIOR, Cell, Row, Sheet, heading, numbers_of, rows_of, worked
from tieout.credit.deal.numbers import shown
from tieout.credit.deal.records import Analysis, Party

RATIOS = "Ratios"
OBLIGORS = ("borrower", "target", "property")


@dataclass(frozen=True)
class Standard(Row):
    """`lines.toml` explains the fields."""

    needs: str = ""
    cost: bool = False
    yearly: bool = False
    meaning: str = ""
    labels: str = ""


@dataclass(frozen=True, kw_only=True)
class Spread(Sheet):
    party: Party
    whose: str
    projected: bool
    latest: int | None
    """The column of the last full year."""
    balanced: tuple[str, ...] = ()
    """The periods whose balance sheet balances."""

    def last(self, name: str) -> Cell | None:
        cells = (row.cells[self.latest] for row in self.rows if row.name == name and self.latest is not None)
        return next(cells, None)


@cache
def standard_lines() -> dict[str, Standard]:
    parts = tomllib.loads(Path(__file__).with_name("lines.toml").read_text("utf-8"))
    return {
        name: Standard(name=name, part=part, total="formula" in fields and part != RATIOS, **fields)
        for part, lines in parts.items()
        for name, fields in lines.items()
    }


def spread(statements: Statements, analysis: Analysis) -> Spread:
    columns: list[dict[str, Cell]] = []
    notes: list[str] = []
    years = [at for at, column in enumerate(statements.columns) if column.months == 12]
    for at, column in enumerate(statements.columns):
        follows = {at, at - 1} <= set(years) and _is_next(statements.columns[at - 1].period, column.period)
        before = numbers_of(columns[-1], PRIOR) if follows else {}
        cells, faults = _column(column, before, {}, statements.currency)
        is_latest = years[-1:] == [at]
        if not statements.projected and (entries := _entries(statements.party, analysis, cells, is_latest)):
            cells, _ = _column(column, before, entries, statements.currency)
            faults += [
                f"{each.label} is the analyst's figure, not that of the accounts" for each in entries.values()
            ]
        columns.append(cells)
        notes += [f"{column.period}: {fault}." for fault in faults]
    lines = list(standard_lines().values())
    if statements.party == "property" or (analysis.term("noi") and statements.party in OBLIGORS):
        lines = [replace(each, label=each.label.replace("EBITDA", "Net operating income")) for each in lines]
    whose = f"{statements.name} ({statements.party})" if statements.name else statements.party.capitalize()
    return Spread(
        title=f"{whose}: {'projections' if statements.projected else 'actuals'}",
        whose=whose,
        columns=tuple(heading(each.period, each.months) for each in statements.columns),
        months=tuple(each.months for each in statements.columns),
        rows=rows_of(lines, columns),
        notes=tuple(notes),
        latest=years[-1] if years else None,
        balanced=tuple(
            column.period
            for column, cells in zip(statements.columns, columns, strict=True)
            if (gap := _imbalance(cells)) is not None and abs(gap) <= _slack(column)
        ),
        **statements.model_dump(include={"party", "projected", "currency"}),
    )


def _column(
    column: Column, before: Mapping[str, Decimal], entries: Mapping[str, Input], currency: str
) -> tuple[dict[str, Cell], list[str]]:
    """Where a stated total is not the sum of its parts, it stands, and the difference is reported."""
    cells: dict[str, Cell] = {}
    unread = {name for name, inputs in column.lines.items() if not inputs}
    faults = []
    for name, line in standard_lines().items():
        stated = Cell.of(*column.lines[name]) if column.lines.get(name) else None
        cell = _derived(line, column, cells, before, unread)
        if stated and cell and abs(stated.number - cell.number) > _slack(column):
            sums = shown(stated.number, currency), shown(cell.number, currency)
            faults.append(f"{line.label} is stated as {sums[0]}, but its lines add up to {sums[1]}")
        if stated and cell and stated.number != cell.number:
            cell = None
        if cell := Cell.of(entries[name]) if name in entries else cell or stated:
            cells[name] = cell
            unread.discard(name)
        elif unread & set(NAME.findall(line.formula)):
            unread.add(name)
    blank = (line.label for name, line in standard_lines().items() if name in unread and not line.formula)
    if labels := ", ".join(blank).lower():
        faults.append(f"the file has no figure for {labels}, so totals that need it are blank")
    faults += _unreconciled(column, cells, before, currency)
    return cells, faults


def _derived(
    line: Standard, column: Column, cells: Mapping[str, Cell], before: Mapping[str, Decimal], unread: set[str]
) -> Cell | None:
    names = NAME.findall(line.formula)
    if not names or unread & set(names) or (line.yearly and column.months != 12):
        return None
    formula = line.formula
    if line.unit == "money":
        if not set(line.needs.split()) <= cells.keys():
            return None
        if line.total and line.part not in column.whole:
            return None
        # In an extract, a line that is not there may well exist.
        if any(name not in cells and standard_lines()[name].part not in column.whole for name in names):
            return None
        terms = re.findall(r"([-+]?) ?(\w+)", formula)
        formula = " ".join(f"{sign} {name}" for sign, name in terms if name in cells).strip("+ ")
    elif "rent" not in cells:
        formula = formula.replace(" + rent", "")
    return worked(formula, {**before, **numbers_of(cells)})


def _unreconciled(
    column: Column, cells: Mapping[str, Cell], before: Mapping[str, Decimal], currency: str
) -> Iterator[str]:
    if (gap := _imbalance(cells)) and abs(gap) > _slack(column):
        side, by = "exceed" if gap > 0 else "fall short of", shown(abs(gap), currency)
        yield f"the balance sheet does not balance: assets {side} liabilities and net worth by {by}"
    known = {**before, **numbers_of(cells)}
    if (drift := worked("cash - last_cash - net_cash_flow", known)) and abs(drift.number) > _slack(column):
        yield f"the net cash flow differs from the change in cash by {shown(abs(drift.number), currency)}"


def _imbalance(cells: Mapping[str, Cell]) -> Decimal | None:
    ways = ("total_assets - total_liabilities - net_worth", "total_assets - total_funding")
    return next((gap.number for formula in ways if (gap := worked(formula, numbers_of(cells)))), None)


def _slack(column: Column) -> Decimal:
    """What the rounding of a statement's rows can add up to."""
    return column.rounding * 8


def _is_next(earlier: str, later: str) -> bool:
    """A gap between two years would pass for one year's growth."""
    first, second = (re.findall(r"(?:19|20)\d\d", period) for period in (earlier, later))
    return not (first and second) or int(second[-1]) - int(first[-1]) == 1


def _entries(
    party: Party, analysis: Analysis, cells: Mapping[str, Cell], is_latest: bool
) -> dict[str, Input]:
    """An entry goes to the column that holds the figure it replaced, or to the last year if it replaced none."""
    found = {}
    for term in analysis.terms if party in OBLIGORS else ():
        name = "ebitda" if term.name == "noi" else term.name
        line = standard_lines().get(name)
        if term.entered and term.own and term.number is not None and line and line.part != RATIOS:
            olds = (each for each in analysis.replaced if each.name == term.name and each.number is not None)
            if old := next(olds, None):
                belongs = name in cells and abs((old.number or 0) - cells[name].number) <= old.rounding
            else:
                belongs = is_latest
            if belongs:
                found[name] = Input(label=term.label, number=term.number, citation=term.citation)
    return found


def obligor(spreads: Sequence[Spread], projected: bool = False) -> Spread | None:
    """The spread of whoever earns what repays the loan."""
    fitting = (
        each for each in spreads if each.party in OBLIGORS and each.projected == projected and each.currency
    )
    return min(fitting, key=lambda each: OBLIGORS.index(each.party), default=None)
