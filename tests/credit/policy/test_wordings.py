"""Rules worded in many ways, each held against a deal that breaks it or a deal that it does not touch."""

import pytest

from tests.credit.policy.conftest import deal, office, term
from tests.credit.policy.test_reading import limits
from tieout.credit.papers import ENTRIES, Paper

OFFICE = office(
    amount="$48m",
    tenor="12 years",
    fixed_rate="6%",
    amortisation="35 years",
    cost="$58m",
    equity="$10m",
    noi="$3.3m",
    occupancy="80%",
)
COMPANY = deal(
    product="Term loan",
    purpose="Refinance",
    amount="$60m",
    margin="1.25%",
    ebitda="$9m",
    total_debt="$60m",
    interest_expense="$5m",
    equity="$20m",
    rating="B-",
)


def teaser(text):
    return [Paper(name="teaser.md", role="teaser", text=text)]


def statuses(compliance):
    return {each.status for each in compliance.checks}


@pytest.mark.parametrize(
    ("analysis", "rule"),
    [
        *(
            (OFFICE, rule)
            for rule in (
                "The Bank will lend up to 65% against commercial property.",
                "We require at least 30% equity in every transaction.",
                "The loan shall not exceed three quarters of the value.",
                "Loans above $25 million are not within policy.",
                "Individual loans range from USD 5 Mio. to USD 25 Mio.",
                "The maximum LTV is 85%. This is reduced to 70% for office buildings.",
                "LTV is capped at 85%; for offices, 70%.",
                "The LTV may not be 80% or higher.",
                "A property is eligible if its debt yield is at least 8%.",
                "Properties must be at least 90% occupied.",
                "The longest term that we offer is seven years.",
                "Special-purpose properties, such as offices, are limited to 60% LTV.",
                "Senior debt is limited to 70% of total cost.",
                "A 10-year maximum term applies to all loans.",
                "With the exception of apartments, no loan may exceed 70% LTV.",
                "## Corporate governance\n\nNo loan may exceed $30m.",
                "| LTV | Tenor |\n|---|---|\n| 70% | 15 years |",
                "| Metric | Green | Amber | Red |\n|---|---|---|---|\n| LTV | < 55% | 55% - 60% | > 60% |",
                "| Test | Limit |\n|---|---|\n| Minimum deposit | 25% of cost |",
            )
        ),
        *(
            (COMPANY, rule)
            for rule in (
                "Transactions with debt to EBITDA above 6.0x are outside risk appetite.",
                "EBITDA must be no less than 2.5 times finance charges.",
                "Counterparties must be rated investment grade.",
                "We price loans at no less than SOFR + 225 bps.",
                "Sponsors must contribute at least 40% of total capitalisation.",
                "We will not underwrite more than $50 million in one transaction.",
            )
        ),
    ],
)
def test_a_breach_fails_however_the_rule_is_worded(checked, analysis, rule):
    assert "FAIL" in statuses(checked(rule, analysis))


@pytest.mark.parametrize(
    "rule",
    [
        "Rental income must be 1.5 times the interest bill.",
        "Maximum LTV is 85% less 10 points for offices.",
        "| LTV | Minimum margin |\n|---|---|\n| Up to 60% | 2% |\n| 60% to 70% | 3% |",
        "Tenors longer than 10 years need the Board's approval.",
    ],
)
def test_a_rule_that_code_cannot_follow_is_a_row_for_review(checked, rule):
    assert "REVIEW" in statuses(checked(rule, OFFICE))


@pytest.mark.parametrize(
    ("analysis", "rule"),
    [
        (OFFICE, "Cash-out is limited to 20% of value."),
        (OFFICE, "Risk grade 1 means an LTV of 50% or less."),
        (OFFICE, "The LTV covenant must be no more than 10% above the day-one LTV."),
        (OFFICE, "Interest-only loans are limited to 60% LTV."),
        (OFFICE, "Terms of up to 15 years where secured on property, otherwise 6 years"),
        (COMPANY, "Unhedged foreign currency debt may not exceed 1x EBITDA."),
        (OFFICE, "Last year the Bank's largest loan was $20m."),
        (OFFICE, "| Asset | Test | Limit |\n|---|---|---|\n| Hotel | LTV | 60% |\n| | Term | 5 years |"),
        (OFFICE, "Special-purpose properties, such as hotels, are limited to 60% LTV."),
        (COMPANY, "Start-ups may borrow up to $250,000."),
    ],
)
def test_a_rule_on_something_else_fails_nothing(checked, analysis, rule):
    assert "FAIL" not in statuses(checked(rule, analysis))


def test_headings_in_plain_text_confine_their_rules():
    text = "Bank policy\n1. Hotels\n1.1 Leverage\nThe LTV must not exceed 55%.\n2. Pricing\nThe minimum margin is 2%."
    assert limits(text) == ["ltv <= 0.55 Hotels", "margin >= 0.02"]


def test_clues_in_the_teaser_bring_in_the_rules_for_its_kind(checked):
    rule = "## Project finance\n\nThe minimum margin is 150 bps."
    texts = ("A maker of tools.", "It sells under a PPA.", "Terms\n\n48 MW, under a PPA.")
    assert [statuses(checked(rule, COMPANY, papers=teaser(each))) for each in texts] == [
        {"N/A"},
        {"REVIEW"},
        {"FAIL"},
    ]


@pytest.mark.parametrize(("limit", "status"), [("3.0x", "FAIL"), ("4.0x", "REVIEW"), ("5.5x", "PASS")])
def test_last_years_debt_passes_only_with_the_whole_loan_on_top(checked, limit, status):
    past = term("total_debt", "$100m", period="2025"), term("leverage", "3.3x", period="2025")
    analysis = deal(*past, amount="$50m", ebitda="$30m", purpose="Refinance, and buy a rival")
    assert statuses(checked(f"Leverage must not exceed {limit}.", analysis)) == {status}


def test_a_valuation_from_years_ago_passes_nothing(checked):
    analysis = office(term("value", "$90m", period="2021"), term("noi", "$4m", period="2025"))
    assert statuses(checked("Maximum LTV: 70%", analysis)) == {"REVIEW"}


@pytest.mark.parametrize(
    ("repayment", "shown"), [("2% p.a., with the rest at maturity", "1.43x"), ("Fully amortising", "0.79x")]
)
def test_debt_service_follows_the_words_on_repayment(checked, repayment, shown):
    analysis = office(fixed_rate="5%", tenor="10 years", repayment=repayment)
    assert checked("Minimum DSCR: 1.2x", analysis).checks[0].value == shown


def test_a_limit_on_the_completed_value_takes_the_projection_or_the_entry(checked):
    rule, gdv = "Loans are capped at 60% of GDV.", term("value", "$60m", kind="projection", quote="GDV: $60m")
    entry = term("value on completion", "$80m", source=ENTRIES)
    assert [statuses(checked(rule, deal(*each, amount="$42m"))) for each in ([], [gdv], [gdv, entry])] == [
        {"REVIEW"},
        {"FAIL"},
        {"PASS"},
    ]
