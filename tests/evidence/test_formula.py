from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.evidence.proofs.formula import evaluate
from tieout.evidence.proofs.quantity import MONEY, NO_MONEY, Quantity
from tieout.evidence.proofs.records import ProofError

INPUTS = {
    "a": Quantity(Decimal(800), currency="EUR", money=MONEY),
    "b": Quantity(Decimal(200), currency="EUR", money=MONEY),
    "c": Quantity(Decimal(100), currency="EUR", money=MONEY),
    "t": Quantity(Decimal(800), currency="EUR", money=MONEY),
    "u": Quantity(Decimal(50), currency="USD", money=MONEY),
    "r": Quantity(Decimal("0.06"), "percent", money=NO_MONEY),
    "y": Quantity(Decimal(25), money=NO_MONEY),
    "d": Quantity(Decimal(739_000), "day", money=NO_MONEY),
    "e": Quantity(Decimal(738_909), "day", money=NO_MONEY),
}


def result_of(formula: str) -> Quantity:
    words = "".join(each if each.isalpha() else " " for each in formula).split()
    return evaluate(formula, {name: INPUTS[name] for name in words if name in INPUTS})


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(a - b) / b", "3"),
        ("a / b - 1", "3"),
        ("b / a * 100", "0.25"),
        ("(a + b + c) / 3", "366.67"),
        ("a / ((b + c) / 2) * 365", "1946.67"),
        ("a / 9 * 12", "1066.67"),
        ("(a / c) ** (1 / 3) - 1", "1"),
        ("a * (1 - r)", "752"),
        ("a * r / 12 / (1 - (1 + r / 12) ** (-y * 12)) * 12", "61.85"),
        ("max(b - a, 0)", "0"),
        ("min(a, b) + c", "300"),
        ("abs(b - a)", "600"),
        ("(a - t) / t", "0"),
        ("d - e", "91"),
    ],
)
def test_the_formulas_of_the_trade_are_computed(formula, expected):
    assert round(result_of(formula).value, 2) == Decimal(expected)


@pytest.mark.parametrize(
    ("formula", "why"),
    [
        ("a / u", "mixes EUR and USD"),
        ("a + r", "adds money"),
        ("y + r", "plain number"),
        ("a * (a / a + 1) + b", "against itself"),
        ("(a + b) / (b + a) * 7", "does not move"),
        ("a + 1", "only with a ratio"),
        ("r + 5", "is 1"),
        ("r + 1 + 1", "combines"),
        ("a * 37", "constant 37"),
        ("a * 1.07", "whole numbers"),
        ("a * (3 + 4)", "combines"),
        ("a * 3 * 7", "combines"),
        ("a * 7 / 3", "combines"),
        ("a * 7 + a / 3", "combines"),
        ("a * 100", "money by 100"),
        ("a * 2 ** 3", "Only a ratio"),
        ("a / a * 7", "does not move"),
        ("a / t * 7", "does not move"),
        ("a - a + b", "does not move"),
        ("max(a, b) / max(b, a) * 7", "moves"),
        ("min(a, 365)", "is 0"),
        ("a + b + a + a + a + a", "at most 4 times"),
        ("12", "1 to 24 inputs"),
        ("(a / b) ** 365 ** 365", "Only a ratio"),
        ("(a / b) ** 365", "usable size"),
        ("(a / b) ** a", "exponent"),
        ("b / (a - t)", "divides by zero"),
        ("d + e", "date"),
        ("d", "date"),
        ("a * z", "not among its inputs"),
        ("a.real", "only its inputs"),
        ("__import__('os')", "only its inputs"),
        ("a // b", "only its inputs"),
        ("(" * 300 + "a" + ")" * 300, "characters long"),
    ],
)
def test_a_formula_that_could_build_any_number_is_refused(formula, why):
    with pytest.raises(ProofError, match=why):
        result_of(formula)


PIECES = [*INPUTS, *"+-*/(),", "**", "abs(", "min(", "max(", "0", "1", "2", "100", "True", " ", "."]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_any_text_gives_a_finite_number_or_a_reason(formula):
    with suppress(ProofError):
        assert result_of(formula).value.is_finite()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(1, 10**12), min_size=3, max_size=3, unique=True))
def test_results_agree_with_exact_fractions(numbers):
    a, b, c = numbers
    inputs = {name: Quantity(Decimal(each)) for name, each in zip("abc", numbers, strict=True)}
    exact = Fraction(a - b, c)
    assert abs(Fraction(evaluate("(a - b) / c", inputs).value) - exact) <= abs(exact) / 10**30
