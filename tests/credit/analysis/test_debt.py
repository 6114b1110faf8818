from decimal import Decimal

import pytest

from tests.credit.analysis.conftest import deal, example_with, terms
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.decision import key_figures, recommend
from tieout.credit.analysis.facilities import facilities_of
from tieout.credit.analysis.records import Accounts, Repayment
from tieout.credit.analysis.schedule import months_of
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import Citation

LOAN = {"Amount": "USD 1,200,000", "Fixed_rate": "6%", "Tenor": "3 years"}
PLACE = Citation(source="teaser.md")


def schedule(**rows):
    return [tuple(year.model_dump().values()) for year in Appraisal(deal(terms(**LOAN | rows))).debt.years]


def test_a_set_sum_a_year_leaves_a_balloon(example):
    years = Appraisal(example).debt.years
    assert (years[0].interest, years[0].principal, years[0].balance) == (2_142_000, 840_000, 41_160_000)
    assert (years[4].year, years[4].interest, years[4].balance) == (5, 1_970_640, 37_800_000)


@pytest.mark.parametrize("words", ["Bullet", "Interest only"])
def test_a_balloon_is_not_scheduled_principal(words):
    assert schedule(Repayment=words, Tenor="18 months") == [
        (1, 72_000, 0, 1_200_000),
        (2, 36_000, 0, 1_200_000),
    ]


def test_equal_instalments_repay_the_loan_by_maturity():
    assert schedule(Repayment="Straight line")[::2] == [
        (1, 61_000, 400_000, 800_000),
        (3, 13_000, 400_000, 0),
    ]


def test_cover_headroom_and_break_evens_in_both_cases(example):
    first = {name: round(numbers[0], 4) for name, numbers in Appraisal(example).debt.figures.rows.items()}
    assert (first["dscr"], first["dscr_room"], first["down_dscr"]) == (1.3917, 0.1417, 1.2525)
    assert (first["break_even_fall"], first["break_even_rate"]) == (0.2814, 0.0788)
    assert (first["ltv"], first["down_ltv"], first["down_ltv_room"]) == (0.686, 0.7622, -0.1122)


def test_only_a_floating_rate_rises_in_the_downside():
    rows = {
        "Amount": "USD 1,000,000",
        "Base_rate": "4%",
        "Margin": "2%",
        "Tenor": "1 year",
        "Repayment": "Bullet",
    }
    debt = Appraisal(deal(terms(**rows, NOI="USD 120,000"), rate_rise="3%")).debt
    assert [round(debt.numbers(name)[0], 6) for name in ("dscr", "down_dscr")] == [2, Decimal("1.2")]


def test_an_entry_flows_through():
    appraisal = Appraisal(example_with(amount="EUR 30 million", equity="EUR 20.4 million"))
    assert appraisal.debt.years[0].interest == 1_530_000
    assert appraisal.funding.numbers("gap") == [12_000_000]


def test_what_cannot_be_worked_out_says_what_it_lacks():
    assert Appraisal(deal(terms(Amount="USD 5 million", Tenor="3 years"))).lacks == [
        "The debt model lacks the all-in rate, the repayment terms."
    ]
    appraisal = Appraisal(deal(terms(**LOAN, Repayment="Bullet", EBITDA="USD 500,000")))
    assert "other debt" in appraisal.lacks[0]
    assert "Debt service cover, new loan alone" in [row.label for row in appraisal.debt.rows]


def analysis_of(*facts):
    return Analysis(
        terms=[
            Term(name=name, label=name, value="", citation=PLACE, facility=of, number=number, unit=unit)
            for name, of, number, unit in (*facts, ("fixed_rate", "", "0.12", "%"))
        ]
    )


def test_the_balloon_of_a_facility_that_matures_first_is_on_page_one():
    analysis = analysis_of(
        ("amount", "Term loan", 600_000, "USD"),
        ("amount", "Bridge", 400_000, "USD"),
        ("tenor", "Term loan", 60, "months"),
        ("tenor", "Bridge", 24, "months"),
    )
    methods = {"Term loan": "straight_line", "Bridge": "bullet"}
    repayments = [Repayment(facility=name, method=method, citation=PLACE) for name, method in methods.items()]
    read = {"analysis": analysis, "accounts": Accounts(repayments=repayments)}
    appraisal = Appraisal(deal(terms(**LOAN)).model_copy(update=read))
    assert key_figures(appraisal)["Balance at maturity"] == "$400,000"
    assert "40.0% of the loan, is left to repay" in recommend(appraisal).reasons[-1]


def test_each_facility_has_its_own_terms_and_a_line_with_no_tenor_is_renewed():
    analysis = analysis_of(
        ("amount", "Term loan", 900, "USD"),
        ("amount", "Line", 100, "USD"),
        ("tenor", "Term loan", 24, "months"),
    )
    repayments = [
        Repayment(
            facility="The term loan",
            method="straight_line",
            instalments_a_year=2,
            grace_months=6,
            citation=PLACE,
        ),
        Repayment(facility="Line", method="interest_only", citation=PLACE),
    ]
    loan, line = map(months_of, facilities_of(analysis, repayments, approved=False))
    assert {at: each.principal for at, each in enumerate(loan, 1) if each.principal} == {
        12: 300,
        18: 300,
        24: 300,
    }
    assert [each.interest for each in line] == [1] * 24
