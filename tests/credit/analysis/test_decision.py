"""Sizing, cures, what-if, the rating, and the recommendation that follows from them."""

import json
from decimal import Decimal

import pytest

from tests.credit.analysis.conftest import EXAMPLE, deal, example_with, terms
from tieout.credit.analysis import replies
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.capital import capital_for
from tieout.credit.analysis.decision import key_figures, recommend
from tieout.credit.analysis.reading import as_scorecard
from tieout.credit.analysis.what_if import compare
from tieout.credit.chat.actions import Change
from tieout.credit.current import deal_papers
from tieout.credit.papers import sources_of
from tieout.credit.writing.files import pack_files
from tieout.errors import InputError


def test_the_largest_loan_is_that_of_the_tightest_limit(example):
    sizing = Appraisal(example).sizing
    assert (sizing.max_amount, sizing.bound_by) == (39_000_000, "Loan to value")
    # (4,150,000 / 1.25 - 840,000) / 5.1%
    assert {cap.criterion: cap.amount for cap in sizing.caps}["Debt service cover"] == 48_627_450
    assert [cure.changes for cure in sizing.cures] == [
        (
            "Loan cut to €39 million",
            "Value raised to €64.62 million",
        )
    ]


def test_another_limit_binds_once_an_entry_has_moved_the_first():
    sizing = Appraisal(example_with(value="EUR 90 million")).sizing
    assert (sizing.max_amount, sizing.bound_by, sizing.cures) == (46_498_599, "Interest cover", ())


def test_a_breach_that_no_amount_cures_has_its_own_cure_and_is_no_case_for_a_smaller_loan():
    appraisal = Appraisal(example_with(tenor="10 years"))
    assert ("Tenor cut to 7 years",) in [cure.changes for cure in appraisal.sizing.cures]
    assert recommend(appraisal).outcome == "not_as_proposed"


def test_the_recommendation_follows_the_matrix(example):
    assert recommend(Appraisal(example)).outcome == "reduce"
    assert recommend(Appraisal(example_with(amount="EUR 39 million"))).outcome == "approve_on_conditions"
    assert recommend(Appraisal(deal(EXAMPLE["teaser.md"]))).outcome == "defer"


def test_a_what_if_gives_the_matrix_before_and_after(example):
    found = compare(example, [Change(label="amount", value="39m"), Change(label="tenor", value="10 years")])
    moved = {new.criterion: (old.status, new.status) for old, new in found.checks if old.status != new.status}
    assert moved == {"Loan to value": ("FAIL", "PASS"), "Tenor": ("PASS", "FAIL")}
    assert ("Balance at maturity", "€37.8 million", "€30.6 million") in found.figures
    with pytest.raises(InputError, match="Nothing is worked out from"):
        compare(example, [Change(label="weather", value="3")])


def test_a_factor_that_is_not_scored_gives_a_range_and_the_analyst_can_settle_it(example):
    rating = Appraisal(example_with(occupancy="96%")).rating
    assert [each.points for each in rating.scores] == [3, 2, 2, 1, None]
    assert (rating.score, rating.grades) == ((Decimal("2.05"), Decimal("2.35")), ("C",))
    assert rating.expected_loss == 42_000_000 * Decimal("0.014") * Decimal("0.25")
    unsure = Appraisal(example_with(occupancy="96%", amount="EUR 39 million")).rating
    assert (unsure.grades, unsure.expected_loss) == (("B", "C"), None)
    assert Appraisal(
        example_with(occupancy="96%", amount="EUR 39 million", lease_profile="Strong")
    ).rating.grades == ("B",)


def test_expected_loss_needs_the_banks_or_the_analysts_figures():
    teaser = EXAMPLE["teaser.md"].replace("| Tenor |", "| PD | 0.1% |\n| LGD | 5% |\n| Tenor |")
    assert Appraisal(deal(teaser)).rating.expected_loss is None
    assert Appraisal(deal(teaser, PD="2%", LGD="40%")).rating.expected_loss == 336_000


def test_a_scorecard_figure_that_the_guidelines_lack_voids_the_card(example):
    sources = sources_of(example.papers)
    row = next(each.id for each in sources.passages if "≤ 55%" in each.text)
    band = {"label": "Strong", "passage": row, "bound": "at most", "figure": "5%"}
    reply = replies.Scorecard(factors=[{"name": "LTV", "passage": row, "unit": "%", "bands": [band]}])
    card = as_scorecard(reply, sources, {"scorecard.md"})
    assert (card.factors, "“5%”" in card.notes[0]) == ((), True)


@pytest.mark.parametrize(("amount", "weight"), [("36m", "0.7"), ("42m", "0.9"), ("49m", "1.1")])
def test_let_property_is_weighted_by_its_loan_to_value(amount, weight):
    capital = capital_for("let_commercial_property", Appraisal(example_with(amount=amount)).measures)
    assert (capital.risk_weight, capital.minimum) == (
        float(weight),
        pytest.approx(capital.weighted_assets * 0.08),
    )


def test_the_pack_opens_with_the_decision_and_writer_can_tie_to_it(example):
    files = pack_files(example)
    pack, text = json.loads(files["pack.json"]), files["pack.md"].decode()
    assert pack["debt_schedule"][0] == {
        "year": 1,
        "interest": 2_142_000,
        "principal": 840_000,
        "balance": 41_160_000,
    }
    assert (pack["sizing"]["max_amount"], pack["sizing"]["bound_by"]) == (39_000_000, "Loan to value")
    assert (
        text.index("Consider at most €39 million")
        < text.index("### Debt service")
        < text.index("## Open points")
    )
    assert "#chart" not in text
    report = sources_of(deal_papers(example)).check("The largest loan is €39 million.")
    assert [each.verdict for each in report.findings] == ["tied"]


def test_a_ratio_from_before_the_loan_is_no_key_figure():
    context = deal(terms(Amount="USD 5 million", DSCR="3.13x", Value="USD 8 million"))
    assert key_figures(Appraisal(context)) == {"Loan to value": "62.5%"}
