"""Formulas over quantities: parsed, never `eval`ed, and computed on Decimal with their units.

Free constants could build any number from any input. So they are few, and allowed only where they have a use.
"""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Context, Decimal, DecimalException, localcontext
from functools import lru_cache

from tieout.evidence.proofs.quantity import DATES, NO_MONEY, Kind, Quantity, same_currency
from tieout.evidence.proofs.records import ProofError

LONGEST = 400
MOST_INPUTS = 24
MOST_USES = 4
GREATEST_EXPONENT = 600

_YEAR = {12, 52, 360, 364, 365, 366}
_DAYS = {30, 31, 90, 91, 92, 180, 181, 182, 183, 184, 270, 273}
CONSTANTS = {*range(1, 14), 24, 26, 53, 100, *_DAYS, *_YEAR}

_CHARACTERS = re.compile(r"[\w\s+\-*/(),.]+", re.ASCII)
_ARITHMETIC = Context(prec=40, Emax=60, Emin=-60)
_NUDGE, _NOISE = Decimal("1.0137"), Decimal("1e-25")
_GRAMMAR = "A formula has only its inputs, whole numbers, + - * / **, brackets, abs, min and max."
_COMBINED = "The formula combines constants into another number."


@dataclass(frozen=True, slots=True)
class _Term:
    quantity: Quantity
    constant: bool = False
    factors: tuple[int, ...] = ()
    """The constants that it was multiplied by, and with a minus those that it was divided by."""
    addends: int = 1
    shifted: bool = False
    """Whether it is a sum that holds the constant 1."""


def evaluate(formula: str, inputs: Mapping[str, Quantity]) -> Quantity:
    """The formula's result. Raises ProofError if it is no formula, or if its units or constants are not allowed.

    A ratio times 100 comes back as that percentage.
    """
    results = evaluate_ends(formula, inputs)
    if len(results) > 1:
        raise ProofError("The formula gives a range, where one number is needed.")
    return results[0]


def evaluate_ends(formula: str, inputs: Mapping[str, Quantity]) -> list[Quantity]:
    """One result, or the two ends of a range where a comma parts two formulas."""
    tree = _parse(formula)
    ends = tree.elts if isinstance(tree, ast.Tuple) and len(tree.elts) == 2 else [tree]
    with _computing(tree, inputs):
        if unused := inputs.keys() - _names(tree):
            raise ProofError(f"The formula does not use its input {min(unused)}.")
        return [_result(end, inputs) for end in ends]


def evaluate_scenario(formula: str, inputs: Mapping[str, Quantity]) -> Quantity:
    """As `evaluate`, for an estimate that proves no figure. Its inputs may be zero, or happen to cancel."""
    tree = _parse(formula)
    with _computing(tree, inputs):
        term = _undated(_term(tree, inputs))
    # No written figure is compared with the result, so nothing else would show it to be a hundred times out.
    if {100, -100} & set(term.factors) and any(inputs[name].kind == "percent" for name in _names(tree)):
        raise ProofError("A percentage enters a formula as a fraction already, so leave the 100 out.")
    return term.quantity


@contextmanager
def _computing(tree: ast.expr, inputs: Mapping[str, Quantity]) -> Iterator[None]:
    if missing := set(_names(tree)) - inputs.keys():
        raise ProofError(f"The formula uses {min(missing)}, which is not among its inputs.")
    try:
        with localcontext(_ARITHMETIC):
            yield
    except DecimalException:
        raise ProofError("The formula divides by zero, or has no result of a usable size.") from None


@lru_cache(maxsize=256)
def _parse(formula: str) -> ast.expr:
    if len(formula) > LONGEST:
        raise ProofError(f"The formula is over {LONGEST} characters long.")
    if not _CHARACTERS.fullmatch(formula) or re.search(r"\b\d+[A-Za-z_.]", formula):
        raise ProofError(_GRAMMAR)
    try:
        return ast.parse(" ".join(formula.split()), mode="eval").body
    except SyntaxError:
        raise ProofError(_GRAMMAR) from None


def _names(tree: ast.AST) -> list[str]:
    functions = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in functions]


def _result(tree: ast.expr, inputs: Mapping[str, Quantity]) -> Quantity:
    names = _names(tree)
    if not 0 < len(set(names)) <= MOST_INPUTS or max(map(names.count, names)) > MOST_USES:
        raise ProofError(f"A formula takes 1 to {MOST_INPUTS} inputs, each at most {MOST_USES} times.")
    if any(map(_is_against_itself, ast.walk(tree))):
        raise ProofError("The formula sets an input against itself, which does not move the result.")
    term = _term(tree, inputs)
    _refuse_idle_inputs(tree, {name: inputs[name] for name in names}, term)
    result = term.quantity
    if result.kind in DATES:
        raise ProofError("The formula gives a date, and not a number.")
    if 100 not in term.factors:
        return result
    if 0 not in result.money:
        raise ProofError("The formula multiplies money by 100, which only makes a percentage of a ratio.")
    return Quantity(result.value / 100, "percent", money=NO_MONEY)


def _refuse_idle_inputs(tree: ast.expr, inputs: Mapping[str, Quantity], term: _Term) -> None:
    """Inputs that cancel would leave a constant, dressed as a calculation."""
    result = term.quantity.value

    def move(names: Collection[str]) -> bool:
        nudged = {name: replace(inputs[name], value=inputs[name].value * _NUDGE or _NUDGE) for name in names}
        return abs(_term(tree, {**inputs, **nudged}).quantity.value - result) > abs(result) * _NOISE + _NOISE

    choices = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and len(node.args) > 1]
    optional = {name for choice in choices for name in _names(choice)}
    # One number under two names cancels as well as under one. Two equal ones may still show that nothing changed.
    by_value = bool(result and set(term.factors) - {100})
    for name in sorted(inputs.keys() - optional):
        size = abs(inputs[name].value)
        twins = [other for other in inputs if abs(inputs[other].value) == size] if by_value else [name]
        if not move([name]) or (len(twins) > 1 and not move(twins)):
            raise ProofError(f"The formula's input {name} does not move its result.")
    if result and optional == inputs.keys() and not any(move([name]) for name in inputs):
        raise ProofError("None of the formula's inputs moves its result.")


def _term(node: ast.expr, inputs: Mapping[str, Quantity]) -> _Term:
    match node:
        case ast.Name(name):
            return _Term(inputs[name])
        case ast.Constant(int(number)) if not isinstance(number, bool):
            return _Term(Quantity(Decimal(number), money=NO_MONEY), constant=True)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _term(operand, inputs)
        case ast.UnaryOp(ast.USub(), operand):
            term = _undated(_term(operand, inputs))
            return _valued(term, -term.quantity.value)
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            return _sum(_term(left, inputs), _term(right, inputs), -1 if isinstance(sign, ast.Sub) else 1)
        case ast.BinOp(left, ast.Mult() | ast.Div() as sign, right):
            first, second = _undated(_term(left, inputs)), _undated(_term(right, inputs))
            return _product(first, second, -1 if isinstance(sign, ast.Div) else 1)
        case ast.BinOp(left, ast.Pow(), right):
            return _power(_undated(_term(left, inputs)), _exponent(right, inputs))
        case ast.Call(ast.Name("abs"), [argument], []):
            term = _undated(_term(argument, inputs))
            return _valued(term, abs(term.quantity.value))
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as arguments, []):
            return _choice(name, [_undated(_term(argument, inputs)) for argument in arguments])
    raise ProofError(_GRAMMAR)


def _is_against_itself(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(ast.Name(left), ast.Add() | ast.Sub() | ast.Div(), ast.Name(right)):
            return left == right
    return False


def _valued(term: _Term, value: Decimal) -> _Term:
    return replace(term, quantity=replace(term.quantity, value=value))


def _undated(term: _Term) -> _Term:
    if term.quantity.kind in DATES:
        raise ProofError("A date can only be subtracted from another of the same precision.")
    return term


def _sum(left: _Term, right: _Term, sign: int) -> _Term:
    value = left.quantity.value + sign * right.quantity.value
    if sign < 0 and left.quantity.kind == right.quantity.kind and left.quantity.kind in DATES:
        return _Term(Quantity(value, money=NO_MONEY))
    if not left.constant and not right.constant:
        return _valued(_alike(_undated(left), _undated(right)), value)
    one, other = (left, right) if left.constant else (right, left)
    if other.constant or other.shifted:
        raise ProofError(_COMBINED)
    is_ratio = other.quantity.kind in ("ratio", "percent") and 100 not in other.factors
    if abs(one.quantity.value) != 1 or not is_ratio or 0 not in other.quantity.money:
        raise ProofError("The only constant that a formula may add or subtract is 1, and only with a ratio.")
    return _Term(Quantity(value, other.quantity.kind, money=NO_MONEY), factors=other.factors, shifted=True)


def _alike(left: _Term, right: _Term) -> _Term:
    """The unit of two terms that are added or compared. Its value is the first's."""
    ours, theirs = left.quantity, right.quantity
    money = ours.money & theirs.money
    if not money:
        raise ProofError("The formula's units do not work out: it adds money to what is not money.")
    if {ours.kind, theirs.kind} == {"number", "percent"} and -100 not in left.factors + right.factors:
        raise ProofError("The formula's units do not work out: it adds a percentage to a plain number.")
    if (100 in left.factors) != (100 in right.factors):
        raise ProofError("The formula's units do not work out: only one side of a sum is multiplied by 100.")
    kind: Kind = ours.kind if ours.kind == theirs.kind else "ratio"
    return _Term(
        Quantity(ours.value, kind, _currency(ours, theirs), money),
        factors=_allowed(left.factors + tuple(each for each in right.factors if each not in left.factors)),
        addends=left.addends + right.addends,
        shifted=left.shifted or right.shifted,
    )


def _product(left: _Term, right: _Term, sign: int) -> _Term:
    ours, theirs = left.quantity, right.quantity
    value = ours.value * theirs.value if sign > 0 else ours.value / theirs.value
    if left.constant and right.constant:
        raise ProofError(_COMBINED)
    is_average = sign < 0 and right.constant and theirs.value == left.addends
    factors = _factors(left) + (() if is_average else tuple(sign * each for each in _factors(right)))
    money = frozenset(first + sign * second for first in ours.money for second in theirs.money)
    kind: Kind
    if right.constant or (left.constant and sign > 0):
        kind = ours.kind if right.constant else theirs.kind
    elif sign > 0:
        kind = "number" if "number" in (ours.kind, theirs.kind) else "ratio"
    else:
        kind = "number" if ours.kind == "number" != theirs.kind else "ratio"
    currency = _currency(ours, theirs)
    quantity = Quantity(value, kind, currency if money != NO_MONEY else "", money)
    shifted = (left.constant and right.shifted) or (right.constant and left.shifted)
    return _Term(quantity, factors=_allowed(factors), shifted=shifted)


def _factors(term: _Term) -> tuple[int, ...]:
    if not term.constant:
        return term.factors
    number = _listed(term.quantity.value)
    return () if number == 1 else (number,)


def _listed(constant: Decimal) -> int:
    number = abs(int(constant))
    if number not in CONSTANTS:
        raise ProofError(f"The formula's constant {number} is not a small count, a calendar number or 100.")
    return number


def _allowed(factors: tuple[int, ...]) -> tuple[int, ...]:
    """Beside one 100 there may be one constant, or two that turn a part of a year into a year: `a / 9 * 12`."""
    others = [each for each in factors if abs(each) != 100]
    annualises = len(others) == 2 and others[0] * others[1] < 0 and max(map(abs, others)) in _YEAR
    if len(factors) - len(others) > 1 or (len(others) > 1 and not annualises):
        raise ProofError(_COMBINED)
    return factors


def _exponent(node: ast.expr, inputs: Mapping[str, Quantity]) -> Decimal:
    match node:
        case ast.BinOp(ast.Constant(int(over)), ast.Div(), ast.Constant(int(under))):
            return Decimal(_listed(Decimal(over))) / _listed(Decimal(under))
    term = _undated(_term(node, inputs))
    if 0 not in term.quantity.money or abs(term.quantity.value) > GREATEST_EXPONENT:
        raise ProofError(f"An exponent must be a plain number of at most {GREATEST_EXPONENT}.")
    if term.constant:
        _listed(term.quantity.value)
    return term.quantity.value


def _power(base: _Term, exponent: Decimal) -> _Term:
    if base.constant or base.quantity.kind == "number" or 0 not in base.quantity.money or 100 in base.factors:
        raise ProofError("Only a ratio may be raised to a power.")
    # The 12 of `(1 + rate / 12) ** months` is used up by the compounding.
    factors = tuple(each for each in base.factors if each != -12)
    quantity = Quantity(base.quantity.value**exponent, "ratio", money=NO_MONEY)
    return _Term(quantity, factors=factors, shifted=base.shifted and abs(exponent) == 1)


def _choice(name: str, terms: list[_Term]) -> _Term:
    variable = [term for term in terms if not term.constant]
    if not variable or any(term.quantity.value for term in terms if term.constant):
        raise ProofError("The only constant that min and max take is 0.")
    unit = variable[0]
    for term in variable[1:]:
        unit = _alike(unit, term)
    values = [term.quantity.value for term in terms]
    return _valued(replace(unit, addends=1), min(values) if name == "min" else max(values))


def _currency(first: Quantity, second: Quantity) -> str:
    ours, theirs = first.currency, second.currency
    if not (same_currency(ours, theirs) or same_currency(theirs, ours)):
        raise ProofError(f"The formula's units do not work out: it mixes {ours} and {theirs}.")
    return max(ours, theirs, key=len)
