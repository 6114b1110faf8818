import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.text.figures import equations_in, figures_in

PIECES = [*"+-−*/×÷^()[]=≈%$ \n.,x", "1", "2", "100", "1,250", "3.5", "2019", " million", "cash ", "FY2024"]


@pytest.mark.parametrize(
    ("text", "formulas", "figures"),
    [
        ("(18-38)/38 = -52.6%", ["( x0 - x1 ) / x2", "x0"], ["18", "38", "38", "-52.6%"]),
        ("$5m/4 = $1.25m", ["x0 / 4", "x0"], ["$5m", "$1.25m"]),
        ("7 x 30 = 210", ["x0 * x1", "x0"], ["7", "30", "210"]),
        ("Sales 2019 - Sales 2018 = 2019 - 1500 = 519", ["x0 - x1", "x0"], ["2019", "1500", "519"]),
        ("$20-25B = 10% of sales", [], ["$20-25B", "10%"]),
        ("Growth = 5-10%", [], ["5-10%"]),
    ],
)
def test_in_an_equation_a_dash_subtracts_and_a_constant_is_no_figure(text, formulas, figures):
    assert [side.formula for equation in equations_in(text, False) for side in equation] == formulas
    assert [figure.text for figure in figures_in(text)] == figures


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16), st.lists(st.sampled_from(PIECES), max_size=8))
def test_figures_stay_in_order_and_every_formula_compiles(before, after):
    text = f"{''.join(before)}7 + 9 = 16{''.join(after)}"
    end = 0
    for figure in figures_in(text):
        assert end <= figure.start
        assert text[figure.start : figure.end] == figure.text
        end = figure.end
    for side in (side for equation in equations_in(text, False) for side in equation):
        compile(side.formula, "formula", "eval")
