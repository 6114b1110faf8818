"""What a message's actions do, that nothing of the user's is lost by them, and that each can be taken back."""

import json

import pytest

from tests.credit import chat_stand_in
from tests.credit.stand_in import kind_of, respond
from tests.credit.writing.conftest import Scripted
from tests.model_server import prompt_of
from tieout.bus import AgentBus
from tieout.credit.chat import actions
from tieout.credit.chat.limits import described_rules
from tieout.credit.chat.orchestrator import answer_message
from tieout.credit.chat.planner import plan
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.deals import DealFolder
from tieout.credit.writing.records import Section
from tieout.errors import InputError
from tieout.models import Model
from tieout.prompts import PROMPTS

SUMMARY = "Executive summary"


@pytest.fixture
def say(drafted, model):
    """`say(text, *actions)` sends a message that the model reads as these."""

    def send(text, *wanted):
        reply = json.dumps({"actions": wanted})
        model.respond = lambda body: reply if kind_of(body) == "actions" else respond(body)
        return drafted.process_message(text)

    return send


def titles(chat):
    return [section.title for section in chat.state.sections]


def ltv_rule(chat):
    return next(id for id, words in described_rules(chat.state).items() if "65%" in words)


def test_one_message_changes_a_value_a_limit_and_the_structure_and_one_undo_takes_all_back(drafted, say):
    before, rules = titles(drafted), described_rules(drafted.state)
    say(
        "valuer says 62m, our cap is 72% now, and put the summary last",
        {"do": "enter_value", "label": "value", "value": "62m"},
        {"do": "correct_limit", "limit": ltv_rule(drafted), "value": "72%"},
        {"do": "change_section", "title": SUMMARY, "position": 6},
        {"do": "check_compliance"},
    )
    assert "FAIL" not in [check.status for check in drafted.state.matrix.checks]
    assert titles(drafted) == [*before[1:], SUMMARY]
    drafted.process_message("undo")
    assert (drafted.state.entries, titles(drafted), described_rules(drafted.state)) == ({}, before, rules)


@pytest.mark.parametrize("value", ["EUR 40 million", "2m off 4"])
def test_a_number_that_the_user_did_not_write_is_never_recorded(drafted, say, value):
    result = say("take 2m off 42m", {"do": "enter_value", "label": "loan amount", "value": value})
    assert (result["outcome"], drafted.state.entries) == ("failed", {})


def test_the_steps_that_a_request_needs_are_taken_first_and_none_is_approved(chat):
    result = chat.process_message("Draft the next section")
    assert (result["action"], list(chat.state.drafts), chat.state.approvals) == (
        "section_drafted",
        [SUMMARY],
        (),
    )
    chat.process_message("approve")
    assert len(chat.state.approvals) == 5


def test_the_users_text_is_replaced_only_after_a_yes_and_can_be_brought_back(drafted, say):
    drafted.edit_draft(SUMMARY, "We like it.")
    approvals = drafted.state.approvals
    assert "your own text" in drafted.process_message("Redraft the summary: shorter")["next_suggestion"]
    drafted.process_message("no")
    assert (drafted.state.drafts[SUMMARY].edited, drafted.state.offer) == (True, None)
    drafted.process_message("Redraft the summary: shorter")
    drafted.process_message("yes")
    assert (drafted.state.drafts[SUMMARY].edited, drafted.state.approvals) == (False, approvals)
    drafted.process_message("undo")
    assert drafted.state.drafts[SUMMARY].prose == "We like it."


def test_the_users_structure_is_replaced_only_after_a_yes(drafted):
    drafted.set_structure([Section(title="Tenants")])
    drafted.process_message("Generate the structure")
    assert titles(drafted) == ["Tenants"]
    drafted.process_message("yes")
    assert len(titles(drafted)) == 6


def test_a_button_drafts_a_section_whatever_it_is_called_with_no_model_to_read_it(drafted, model):
    drafted.set_structure([Section(title="Structure")])
    drafted.request("Draft “Structure”", [actions.Draft(titles=("Structure",))])
    assert (titles(drafted), "Structure" in drafted.state.drafts) == (["Structure"], True)
    assert "actions" not in map(kind_of, model.requests)


def test_a_renamed_section_keeps_its_text_and_its_tables(drafted, say):
    drafted.edit_draft(SUMMARY, "We like it.")
    say("call it In brief", {"do": "change_section", "title": SUMMARY, "new_title": "In brief"})
    first = json.loads(drafted.pack_files()["pack.json"])["sections"][0]
    assert (first["name"], first["status"]) == ("In brief", "draft")
    assert first["content"].startswith("We like it.\n\n### Key terms")
    drafted.process_message("undo")
    assert drafted.state.drafts[SUMMARY].prose == "We like it."


def test_a_stale_save_is_refused_and_its_text_is_kept(drafted):
    version, structure = drafted.state.drafts[SUMMARY].version, drafted.state.structure
    drafted.edit_draft(SUMMARY, "Hers.", version)
    with pytest.raises(InputError, match="has changed"):
        drafted.edit_draft(SUMMARY, "His.", version)
    draft = drafted.state.drafts[SUMMARY]
    assert (draft.prose, draft.earlier[-1].prose) == ("Hers.", "His.")
    drafted.set_structure(structure.sections[:2], version=structure.version)
    with pytest.raises(InputError, match="You had: Tenants"):
        drafted.set_structure([Section(title="Tenants")], version=structure.version)


def test_the_reader_reads_the_users_text_before_it_is_approved(drafted, model):
    drafted.edit_draft(SUMMARY, "All limits are met.")
    model.respond = lambda body: json.dumps(chat_stand_in.proofs(prompt_of(body), "limits are met"))
    assert "All limits are met. [unverified]" in drafted.process_message("approve")["response"]
    assert "Approved: “Executive summary”" in drafted.process_message("approve")["response"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Analyze this deal", actions.TakeStep(do="analyze_deal")),
        ("Check compliance", actions.TakeStep(do="check_compliance")),
        ("Draft all sections", actions.Draft(which="remaining")),
        (
            "Redraft the summary, and lead with the tenants",
            actions.Draft(titles=(SUMMARY,), instruction="lead with the tenants"),
        ),
        (
            "Who is the largest tenant?",
            actions.Ask(agent="ProcessAnalyst", question="Who is the largest tenant?"),
        ),
        (
            "Ask ComplianceAdvisor who may approve an exception",
            actions.Ask(agent="ComplianceAdvisor", question="who may approve an exception"),
        ),
        ("The base rate is 3.9%", actions.Enter(label="base rate", value="3.9%")),
        ("Proceed", actions.Proceed()),
    ],
)
def test_the_manuals_messages_need_no_call_to_the_embedded_model(drafted, text, meant):
    assert plan(text, drafted.state, {}, Model(Scripted((), small=True), PROMPTS)) == ([meant], False)


def test_what_the_embedded_model_guesses_is_confirmed_first(drafted):
    folder = DealFolder(drafted.id)
    log = TurnLog(folder, folder.load(), "yes, once the valuation is in")
    turn = answer_message(log, Model(Scripted(["yes"], small=True), PROMPTS), AgentBus())
    assert (turn.action, turn.next_suggestion) == (None, "Approve the last step, and take the next?")
    assert len(drafted.state.approvals) == 4
    assert drafted.process_message("yes")["action"] == "section_drafted"


def test_a_section_that_is_given_a_new_title_keeps_its_draft(drafted):
    first, *others = drafted.state.sections
    drafted.set_structure([first.model_copy(update={"title": "In brief"}), *others], were=titles(drafted))
    assert list(drafted.state.drafts) == ["In brief"]


def test_undoing_a_fresh_structure_gives_each_section_its_own_text_back(drafted):
    first = drafted.state.sections[0]
    drafted.set_structure([Section(title="In brief", description=first.description)])
    drafted.edit_draft("In brief", "We like it.")
    for message in ("Generate the structure", "yes", "undo"):
        drafted.process_message(message)
    assert (titles(drafted), drafted.state.drafts["In brief"].prose) == (["In brief"], "We like it.")


def test_one_yes_confirms_only_what_was_asked_about(drafted, say):
    drafted.edit_draft(SUMMARY, "We like it.")
    say(
        "redo it, and bin the policy",
        {"do": "draft_section", "titles": [SUMMARY]},
        {"do": "remove_file", "name": "policy.md"},
    )
    assert drafted.process_message("yes")["next_suggestion"].startswith("Remove policy.md?")
    assert (drafted.state.drafts[SUMMARY].edited, len(drafted.state.papers)) == (False, 6)
