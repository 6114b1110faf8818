"""Rows of figures by period. One formula gives both the pack's number and the workbook's cell."""

import ast
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from tieout.credit.analysis.records import Input
from tieout.credit.deal.numbers import is_money, shown
from tieout.record import Record

NAME = re.compile(r"\b[a-z_]\w*\b(?!\()")
PRIOR = "last_"
"""Before a row's name, it means the column to the left."""
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


@dataclass(frozen=True)
class Cell:
    number: Decimal
    formula: str = ""
    inputs: tuple[Input, ...] = ()
    """Without a formula, it is their sum."""

    @classmethod
    def of(cls, *inputs: Input) -> "Cell":
        return cls(sum((each.number for each in inputs), Decimal(0)), inputs=inputs)


@dataclass(frozen=True)
class Row:
    name: str
    label: str
    part: str = ""
    """The table that shows it. Blank for a step of the working."""
    formula: str = ""
    unit: str = "money"
    total: bool = False
    cells: tuple[Cell | None, ...] = ()


class Figures(Record):
    """A sheet's numbers alone, as pack.json holds them."""

    title: str
    currency: str
    columns: tuple[str, ...]
    rows: dict[str, tuple[float | None, ...]]


@dataclass(frozen=True, kw_only=True)
class Sheet:
    title: str
    currency: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    months: tuple[int, ...] = ()
    """The length of each column that is a period."""
    given: dict[str, Input] = field(default_factory=dict)
    """What its formulas name beside its rows."""
    notes: tuple[str, ...] = ()

    @property
    def figures(self) -> Figures:
        rows = {row.name: self.numbers(row.name) for row in self.rows if row.part}
        return Figures(title=self.title, currency=self.currency, columns=self.columns, rows=rows)

    def numbers(self, name: str) -> list[Decimal | None]:
        cells = next((row.cells for row in self.rows if row.name == name), (None,) * len(self.columns))
        return [cell.number if cell else None for cell in cells]


def rows_of(lines: Iterable[Row], columns: Sequence[Mapping[str, Cell]]) -> tuple[Row, ...]:
    """The lines with their cells, without those that no column has."""
    rows = (replace(line, cells=tuple(column.get(line.name) for column in columns)) for line in lines)
    return tuple(row for row in rows if any(row.cells))


def numbers_of(cells: Mapping[str, Cell], prefix: str = "") -> dict[str, Decimal]:
    return {prefix + name: cell.number for name, cell in cells.items()}


def heading(period: str, months: int) -> str:
    return period if months == 12 else f"{period} ({months} mo.)"


def figure(number: Decimal | None, unit: str) -> str:
    """As a table shows it: money and days whole, and with no sign of their unit."""
    if number is None:
        return ""
    if unit == "days" or is_money(unit):
        return f"{round(number):,}"
    return shown(number, unit, 1 if unit == "%" else 2)


def worked(formula: str, known: Mapping[str, Decimal]) -> Cell | None:
    """None if it lacks a name, or divides by nil or less: debt over a loss is no multiple."""
    try:
        return Cell(_value(_parsed(formula), known), formula)
    except (KeyError, ArithmeticError, SyntaxError, ValueError, RecursionError):
        return None


def filled(lines: Sequence[Row], cells: Mapping[str, Cell], given: Mapping[str, Decimal]) -> dict[str, Cell]:
    """The cells of one column, with each further line that can be worked out."""
    cells, known = dict(cells), {**given, **numbers_of(cells)}
    for line in lines:
        if line.formula and line.name not in cells and (cell := worked(line.formula, known)):
            cells[line.name], known[line.name] = cell, cell.number
    return cells


@lru_cache(maxsize=512)
def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula.strip(), mode="eval").body


def _value(node: ast.expr, known: Mapping[str, Decimal]) -> Decimal:
    match node:
        case ast.Name(name):
            return known[name]
        case ast.Constant(int(number) | float(number)):
            return Decimal(str(number))
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, known)
        case ast.Call(ast.Name("min" | "max" as name), arguments, []):
            return (min if name == "min" else max)(_value(each, known) for each in arguments)
        case ast.BinOp(left, sign, right):
            second = _value(right, known)
            if second > 0 or not isinstance(sign, ast.Div):
                return Decimal(_OPERATORS[type(sign)](_value(left, known), second))
    raise ArithmeticError
