"""What-ifs, a deal's name, a revised teaser, and the questions that the published standards answer."""

from tests.credit.analysis.conftest import EXAMPLE
from tests.model_server import prompt_of
from tieout.credit.chat import actions
from tieout.credit.deals import saved_deals


def test_a_what_if_calls_no_model_and_changes_nothing_until_it_is_adopted(drafted, model):
    before, calls = drafted.state, len(model.requests)
    response = drafted.process_message("What if the amount is 39m and the tenor is 7 years?")["response"]
    assert "| 70.0% | FAIL | 65.0% | PASS |" in response
    unchanged = ("entries", "analysis", "compliance", "out_of_date", "approvals")
    assert [getattr(drafted.state, name) for name in unchanged] == [
        getattr(before, name) for name in unchanged
    ]
    drafted.process_message("adopt")
    assert (drafted.state.analysis.term("amount").number, len(model.requests)) == (39_000_000, calls)
    drafted.process_message("undo")
    assert not drafted.state.entries


def test_a_deal_can_be_renamed(chat):
    chat.edit("Renamed", actions.Rename(name="Project\nHeron"))
    assert [each.title for each in saved_deals()] == ["Project Heron"]


def test_a_revised_teaser_replaces_the_old_one_and_other_terms_do_not(chat):
    chat.process_message("", {"teaser v2.md": EXAMPLE["teaser.md"].replace("42.0", "40.0")})
    chat.process_message("", {"term sheet.md": "Loan amount: EUR 3 million\n\nBorrower: Alder Ltd"})
    roles = {paper.name: paper.role for paper in chat.state.papers}
    assert (roles["teaser v2.md"], roles["term sheet.md"], "teaser.md" in roles) == ("teaser", "deal", False)


def test_an_agent_is_shown_the_general_standards_as_not_the_banks(drafted, model):
    calls = len(model.requests)
    drafted.process_message("Ask ComplianceAdvisor: What is the IFRS 9 classification?")
    prompt = prompt_of(model.requests[calls])
    assert "Stage 2 holds" in prompt
    assert "general, not the bank's" in prompt


def test_with_no_guidelines_the_advisor_says_that_it_has_only_the_general_standards(open_chat):
    result = open_chat().process_message(
        "Ask ComplianceAdvisor: Basel III?", {"teaser.md": EXAMPLE["teaser.md"]}
    )
    assert ("No guidelines are loaded" in result["response"], result["action"]) == (True, "agent_queried")
