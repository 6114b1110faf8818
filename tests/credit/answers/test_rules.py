import pytest

from tests.model_server import prompt_of
from tieout.credit.answers import DECLINED, answer_on_rules
from tieout.credit.papers import Citation, Paper
from tieout.credit.policy.records import Check, Compliance, Sensitivity
from tieout.credit.search import Rulebook

POLICY = """\
# Credit policy

## 3. Property

### 3.1 Offices

- Maximum LTV: 60%
- Minimum ICR: 2.00x

### 3.2 Warehouses

- Maximum LTV: 70%
- A debt yield is calculated for every loan.
\f
## 4. Valuers

12. A valuer must be replaced when:

a. the same firm has valued the building twice running;

b. it has sold the building.

## 5. Approval authority

| Who | Up to |
|---|---|
| Head of credit | EUR 5m |
| Board | EUR 80m |
\f
## Accompanying documents

Respondents asked for a minimum DSCR of 1.10x.
\f"""


def check(criterion, status):
    rule = Citation(source="policy.pdf", page=1, quote=criterion)
    return Check(
        criterion=criterion,
        level="MUST",
        limit="a limit",
        value="a value",
        status=status,
        reason="",
        rule=rule,
    )


MATRIX = Compliance(
    checks=(
        check("Loan to value", "FAIL"),
        check("Interest cover", "PASS"),
        check("Net worth", "REVIEW"),
        check("Tenor", "N/A"),
    ),
    sensitivities=tuple(
        Sensitivity(scenario=scenario, ratio="Interest cover", value="1.50x", working="")
        for scenario in ("Rates rise 2 points", "Income falls 10%")
    ),
)


@pytest.fixture(scope="module")
def rulebook(encoder_weights):
    return Rulebook([Paper(name="policy.pdf", role="guidelines", text=POLICY)])


@pytest.mark.parametrize(
    ("question", "right", "wrong", "page"),
    [
        (
            "What is the highest loan-to-value allowed for a warehouse?",
            "3.2 Warehouses: “Maximum LTV: 70%”",
            "60%",
            1,
        ),
        ("What is the policy on offices?", "2.00x", "70%", 1),
        ("Must a valuer be replaced?", "it has sold the building", "LTV", 2),
        ("Who approves a loan of EUR 45 million?", "EUR 80m", "LTV", 2),
    ],
)
def test_a_rule_is_quoted_with_its_section_and_page(small, rulebook, question, right, wrong, page):
    answer = answer_on_rules(question, rulebook, small(), MATRIX)
    assert right in answer.text
    assert wrong not in answer.text
    assert {citation.page for citation in answer.citations} == {page}


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ("What is the IFRS 9 stage of this loan?", "IFRS 9"),
        ("What does IAS 39 say about valuers?", "IAS 39"),
        ("What is the minimum debt yield?", "give no figure"),
        ("What is the maximum LTV for hotels?", "hotels"),
        ("What is the minimum DSCR?", ""),
    ],
)
def test_a_mention_or_a_commentary_is_not_a_rule(small, rulebook, question, why):
    answer = answer_on_rules(question, rulebook, small(), MATRIX)
    assert answer.text.startswith(DECLINED)
    assert why in answer.text


@pytest.mark.parametrize(
    "question",
    ["Who is authorized to approve exceptions to the LTV limit?", "Who can sign off a breach of the LTV?"],
)
def test_a_rule_on_exceptions_covers_every_measure_unless_it_names_one(small, encoder_weights, question):
    def answer(rule):
        text = f"LTV must not exceed 60%.\n\n{rule}"
        return answer_on_rules(
            question, Rulebook([Paper(name="p.md", role="guidelines", text=text)]), small()
        ).text

    assert "the board" in answer("Only the board may approve a loan that breaches a limit.")
    assert answer("The board approves exceptions to the DSCR.").startswith(DECLINED)


def test_commentary_that_is_asked_for_is_marked(small, rulebook):
    assert (
        "commentary, not a rule"
        in answer_on_rules("Did respondents ask for a minimum DSCR?", rulebook, small()).text
    )


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("Which limits does the deal breach?", ["Loan to value"]),
        ("Does the loan pass the ICR test?", ["Interest cover"]),
        ("What still needs review?", ["Net worth"]),
        ("Is the deal compliant?", ["Loan to value", "Interest cover", "Net worth"]),
    ],
)
def test_a_status_comes_from_the_matrix(small, rulebook, question, shown):
    assert [each.quote for each in answer_on_rules(question, rulebook, small(), MATRIX).citations] == shown


def test_a_shock_is_answered_by_its_own_sensitivity(small, rulebook):
    answer = answer_on_rules("What happens if interest rates rise?", rulebook, small(), MATRIX)
    assert "Rates rise 2 points" in answer.text
    assert "Income" not in answer.text


def test_with_no_guidelines_the_answer_says_so(small):
    assert (
        "No guidelines are loaded" in answer_on_rules("What is the maximum LTV?", Rulebook([]), small()).text
    )


def test_a_hosted_model_cites_what_search_found_and_is_told_what_is_commentary(model_for, rulebook):
    model, server = model_for(lambda body: "A hotel is nearest to an office, at 60% (POLICY.1).")
    answer = answer_on_rules("What is the maximum LTV for hotels?", rulebook, model)
    assert "60% (policy.pdf, p. 1)" in answer.text
    assert "(commentary, not a rule) Respondents" in prompt_of(server.requests[0])
