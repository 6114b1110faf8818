"""Rules and deals on which the plain ratio would pass, or a limit would go unread."""

import pytest

from tests.credit.policy.conftest import deal, office, term
from tests.credit.policy.test_matrix import statuses
from tests.credit.policy.test_reading import limits
from tieout.credit.papers import Paper


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("The LTV, including mezzanine debt, must not exceed 75%.", "REVIEW"),
        ("The whole-loan LTV must not exceed 75%.", "REVIEW"),
        ("The whole-loan LTV must not exceed 65%.", "FAIL"),
        ("LTV, based on the lower of cost or investment value, must not exceed 75%.", "REVIEW"),
        ("The minimum DSCR is 1.30x, calculated at an interest rate of 8%.", "REVIEW"),
        ("DSCR must be at least 1.30x in each of the last three years.", "REVIEW"),
        ("The tenor must not exceed 5 years, including extensions.", "REVIEW"),
        ("The tenor must not exceed 5 years.", "PASS"),
        ("The LTV must not exceed 75%, based on an independent valuation.", "PASS"),
        ("DSCR must be at least 1.30x, tested quarterly.", "PASS"),
    ],
)
def test_a_rule_on_another_basis_is_not_passed_on_the_plain_figure(checked, rule, status):
    analysis = office(debt_service="$3m", tenor="5 years, with one extension")
    assert statuses(checked(rule, analysis))[0] == status


@pytest.mark.parametrize(
    ("purpose", "period", "status"),
    [
        ("Build a plant", "2025", "REVIEW"),
        ("Refinance", "2025", "PASS"),
        ("Build a plant", "pro forma", "PASS"),
    ],
)
def test_last_years_debt_does_not_pass_a_loan_that_comes_on_top(checked, purpose, period, status):
    analysis = deal(term("total_debt", "$100m", period=period), amount="$50m", ebitda="$30m", purpose=purpose)
    assert statuses(checked("Leverage must not exceed 4.0x.", analysis)) == [status]


def test_one_facilitys_rate_does_not_pass_the_whole_commitment(checked):
    rates = term("fixed_rate", "5%"), term("fixed_rate", "12%"), term("tranche", "$30m")
    assert statuses(checked("Interest cover must be at least 1.8x.", office(*rates))) == ["REVIEW"]


def test_a_ratio_stated_for_years_ago_passes_nothing(checked):
    analysis = deal(term("dscr", "1.6x", period="2022"), term("revenue", "$8m", period="2025"))
    assert statuses(checked("DSCR must be at least 1.25x.", analysis)) == ["REVIEW"]


def test_a_rule_for_one_of_the_facilities_is_held_against_that_one(checked):
    parts = [
        ("tranche", "$30m", "revolving facility"),
        ("tenor", "7 years", "term loan"),
        ("tenor", "2 years", "revolving facility"),
    ]
    terms = [
        term(name, value).model_copy(update={"label": f"{name} ({part})"}) for name, value, part in parts
    ]
    rule = "Revolving facilities must mature within three years, and may not exceed $25m."
    checks = checked(rule, deal(*terms, product="Term loan", amount="$100m")).checks
    assert [(each.value, each.status) for each in checks] == [("$30 million", "FAIL"), ("2 years", "PASS")]


def test_the_line_that_describes_the_property_tells_which_limit_applies(checked):
    teaser = Paper(name="t.md", role="teaser", text="Terms\n\n| **Property:** | 212 apartments |")
    rule = "LTV may not exceed 65% for multifamily properties, and 75% for hotels."
    assert statuses(checked(rule, office(purpose="Refinance"), papers=[teaser])) == ["FAIL", "N/A"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Applications are declined where the owner's credit score is under 680.", ["credit_score >= 680"]),
        ("Hotel loans are prohibited if the LTV is above 60%.", ["ltv <= 0.6 Hotel loans"]),
        ("Debt yield under 9% requires an exception.", ["debt_yield >= 0.09"]),
        ("Term loans may be written for up to five years.", ["tenor <= 60 Term loans"]),
        ("Lines over $1,000,000 require audited financial statements.", []),
        (
            "Amortization must not exceed 25 years, although apartments may be amortized over as long as 30 years.",
            ["amortisation <= 300", "amortisation <= 360 apartments"],
        ),
        (
            "DSCR must be at least 1.25x. Because their income is volatile, hotels must achieve 1.40x.",
            ["dscr >= 1.25", "dscr >= 1.4 hotels"],
        ),
    ],
)
def test_a_limit_in_roundabout_words_is_read(text, expected):
    assert limits(text) == expected


@pytest.mark.parametrize(
    "rule",
    [
        "LTV on the lower of cost or value must not exceed 75%.",
        "LTV, based on the lower of cost or value, must not exceed 75%.",
        "The LTV must not exceed 75%, measured on the lesser of purchase price and appraised value.",
        "- Maximum LTV (lower of cost or value): 75%",
        "- Maximum LTV: 75% (cost or value, whichever is lower)",
    ],
)
def test_an_ltv_on_the_lower_of_cost_or_value_is_tested_on_both(checked, rule):
    assert statuses(checked(rule, office(cost="$50m"))) == ["PASS", "FAIL"]
    assert statuses(checked(rule, office(cost="$58m"))) == ["PASS", "PASS"]
    assert statuses(checked(rule, office())) == ["PASS", "REVIEW"]


@pytest.mark.parametrize(
    ("rule", "terms"),
    [
        ("Maximum LTV: 75%", {"security": "Second legal charge"}),
        ("Minimum interest cover: 1.5x", {"product": "Top-up loan", "fixed_rate": "5%"}),
        (
            "Minimum DSCR: 1.5x",
            {"repayment": "Interest only for 2 years", "tenor": "10 years", "fixed_rate": "5%"},
        ),
    ],
)
def test_a_ratio_that_leaves_out_other_debt_or_later_repayments_passes_nothing(checked, rule, terms):
    assert statuses(checked(rule, office(**terms))) == ["REVIEW"]


def test_last_years_liabilities_do_not_pass_a_loan_that_comes_on_top(checked):
    analysis = deal(term("total_liabilities", "$19m", period="2025"), net_worth="$10m", amount="$5m")
    assert statuses(checked("Debt to worth must not exceed 2.0x.", analysis)) == ["REVIEW"]
