from decimal import Decimal

import pytest

from tests.credit.facts import QUOTE, deal, fact, row, rule, threshold
from tieout.credit.policy import decide
from tieout.credit.policy.records import Policy, Reading

LTV, LEVERAGE = rule("ltv", "at most", "65%"), rule("leverage", "at most", "4.0x")
COVER = rule("dscr", "at least", "1.25x")
GOOD, BAD = {"amount": "$30m", "value": "$60m"}, {"amount": "$42m", "value": "$60m"}


@pytest.mark.parametrize(
    ("analysis", "limit", "status"),
    [
        (deal(**GOOD), LTV, "PASS"),
        (deal(**BAD), LTV, "FAIL"),
        (deal(amount="$39m", value="$60m"), LTV, "PASS"),
        (deal(amount="$39m", value="$60m"), rule("ltv", "below", "65%"), "REVIEW"),
        (deal(amount="$39.02m", value="$60.0m"), LTV, "REVIEW"),
        (deal(**GOOD, prior_debt="$20m"), LTV, "FAIL"),
        (deal(fact("prior_debt"), **GOOD), LTV, "REVIEW"),
        (deal(fact("value", "$60m", basis="estimate"), amount="$30m"), LTV, "REVIEW"),
        (deal(fact("value", "$60m", basis="estimate"), amount="$42m"), LTV, "FAIL"),
        (deal(fact("value", "$60m", party="guarantor"), amount="$30m"), LTV, "REVIEW"),
        (deal(fact("value", "$60m", doubt="its unit is not stated"), amount="$42m"), LTV, "REVIEW"),
        (deal(fact("ltv", "60%", basis="covenant")), LTV, "REVIEW"),
        (deal(amount="€30m", value="$60m"), LTV, "REVIEW"),
        (deal(fact("value", "$40m"), **GOOD), LTV, "REVIEW"),
        (deal(fact("value", "$55m"), **BAD), LTV, "FAIL"),
        (deal(**GOOD, ltv="72%"), LTV, "REVIEW"),
        (deal(amount="$50m", ebitda="$30m", total_debt="$100m"), LEVERAGE, "REVIEW"),
        (deal(amount="$50m", ebitda="$30m", total_debt="$100m", existing_debt="$100m"), LEVERAGE, "FAIL"),
        (deal(fact("total_debt", "$100m", basis="pro_forma"), ebitda="$30m"), LEVERAGE, "PASS"),
        (deal(fact("total_debt", "$100m", basis="pro_forma"), ebitda="-$30m"), LEVERAGE, "REVIEW"),
        (deal(fact("dscr", "1.45x"), fact("dscr", "0.95x", basis="pro_forma")), COVER, "FAIL"),
        (deal(fact("dscr", "1.60x", basis="projected")), COVER, "REVIEW"),
        (
            deal(fact("dscr", "1.60x", basis="pro_forma")),
            COVER.model_copy(update={"basis": "stressed"}),
            "REVIEW",
        ),
        (deal(amount="€3m"), rule("amount", "at most", "$5m"), "REVIEW"),
    ],
)
def test_a_figure_decides_only_what_it_can(analysis, limit, status):
    assert row(analysis, limit).status == status


def test_level_payments_agree_with_a_spreadsheet():
    analysis = deal(amount="$1,000,000", fixed_rate="6%", amortisation="25 years", noi="$77,316.17")
    [cover] = (each for each in decide(analysis, Policy(), ()).ratios if each.name == "dscr")
    assert cover.value == pytest.approx(1, abs=1e-6)  # 12 * PMT(6%/12, 300, -1e6)


@pytest.mark.parametrize(
    ("values", "truth", "status"),
    [
        (GOOD, "at_most", "PASS"),
        (BAD, "at_most", "REVIEW"),
        (GOOD, "at_least", "REVIEW"),
        (BAD, "at_least", "FAIL"),
        (GOOD, "unrelated", "REVIEW"),
        (BAD, "unrelated", "REVIEW"),
    ],
)
def test_a_stand_in_decides_only_in_the_direction_that_it_bounds(values, truth, status):
    assert row(deal(**values), LTV, truth=truth).status == status


def test_not_applicable_needs_a_quote_and_a_breach_stays_in_sight():
    assert row(deal(**BAD), LTV, applies="no").status == "REVIEW"
    aside = row(deal(**BAD), LTV, applies="no", scope=(QUOTE,))
    assert (aside.status, aside.would_fail, aside.evidence) == ("N/A", True, (QUOTE,))


def test_code_tests_a_scope_that_is_a_size():
    large = rule("ltv", "at most", "65%", when=(threshold("amount", "above", "$40m"),))
    assert [row(deal(**values), large).status for values in (GOOD, BAD)] == ["N/A", "FAIL"]


@pytest.mark.parametrize(("leverage", "status"), [("5.2x", "FAIL"), ("3.5x", "REVIEW"), ("2.0x", "PASS")])
def test_an_unknown_branch_decides_where_all_agree(leverage, status):
    rules = [rule("leverage", "at most", each, id=each, branch_of="grade") for each in ("4.0x", "3.0x")]
    readings = [Reading(rule_id=each.id, applies="some_branch") for each in rules]
    checks = decide(deal(fact("leverage", leverage, basis="pro_forma")), Policy(rules=rules), readings).checks
    assert {check.status for check in checks} == {status}


@pytest.mark.parametrize(
    ("answer", "evidence", "status"),
    [
        ("met", [QUOTE], "PASS"),
        ("broken", [QUOTE], "FAIL"),
        ("met", [], "REVIEW"),
        ("pending", [QUOTE], "REVIEW"),
    ],
)
def test_a_rule_in_words_is_the_models_reading_and_needs_a_quote(answer, evidence, status):
    check = row(deal(), rule(), answer=answer, evidence=evidence, reason="Its reason.")
    assert (check.status, check.by_model) == (status, status != "REVIEW")
    assert "Its reason." in check.reason


@pytest.mark.parametrize(
    ("values", "evidence", "status"),
    [({"amount": "$5m"}, [QUOTE], "FAIL"), ({"amount": "$5m"}, [], "REVIEW"), (GOOD, [QUOTE], "REVIEW")],
)
def test_words_break_a_test_only_where_the_deal_has_nothing_to_measure(values, evidence, status):
    check = row(deal(**values), LTV, answer="broken", evidence=evidence)
    assert (check.status, check.by_model) == (status, status == "FAIL")


def test_a_row_that_would_fail_leads_those_under_review():
    rules = (rule("ltv", "at most", "80%"), rule("ltv", "at most", "65%", id="L2", level="SHOULD"))
    assert [each.limit_id for each in decide(deal(**BAD), Policy(rules=rules), ()).checks] == ["L2", "L1"]


def test_a_review_names_what_is_missing():
    assert "do not give: value" in row(deal(amount="$5m"), LTV).reason


def test_a_missing_cover_asks_for_the_income():
    assert "net operating income" in row(deal(fact("debt_service", "$1m")), COVER).reason


def test_a_rule_that_the_model_skipped_is_under_review():
    assert decide(deal(**GOOD), Policy(rules=(LTV,)), ()).checks[0].status == "REVIEW"


def test_unread_figures_hold_a_pass_back_until_the_terms_are_approved():
    good, bad = (deal(**values).model_copy(update={"unread": (QUOTE,)}) for values in (GOOD, BAD))
    assert [row(good, LTV).status, row(good, LTV, True).status, row(bad, LTV).status] == [
        "REVIEW",
        "PASS",
        "FAIL",
    ]


def test_last_years_debt_passes_once_the_formula_adds_the_loan():
    analysis = deal(fact("total_debt", "$50m", id="f1"), amount="$50m", ebitda="$30m")
    statuses = [
        row(analysis, LEVERAGE, formula=each).status for each in ("f1 / ebitda", "(f1 + amount) / ebitda")
    ]
    assert statuses == ["REVIEW", "PASS"]


def test_a_cap_that_sizes_the_loan_can_pass_and_a_covenant_on_cover_cannot():
    analysis = deal(
        fact("ltv", "60%", id="f1", basis="covenant"), fact("dscr", "1.5x", id="f2", basis="covenant")
    )
    assert row(analysis, LTV, formula="f1", truth="at_most").status == "PASS"
    assert row(analysis, COVER, formula="f2", truth="at_least").status == "REVIEW"


def test_a_reading_may_test_one_facility():
    analysis = deal(fact("amount", "$30m", id="f1", facility="Revolver"), amount="$90m")
    assert row(analysis, rule("amount", "at most", "$40m"), formula="f1").status == "PASS"


def test_sensitivities_hold_the_stressed_ratio_against_its_limit():
    limit = rule("interest_cover", "at least", "1.75x")
    analysis = deal(amount="€14m", noi="€1.5m", fixed_rate="5%")
    stressed = decide(analysis, Policy(rules=(limit,)), [Reading(rule_id="L1", applies="yes")]).sensitivities
    assert [(each.value, each.status) for each in stressed if each.limit] == [
        ("1.53x", "FAIL"),
        ("1.93x", "PASS"),
    ]
    assert analysis.term("fixed_rate").number == Decimal("0.05")
