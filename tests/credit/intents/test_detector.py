import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.credit.intents import HARMLESS, SETS, UNDECIDED, phrasings
from tieout.credit.intents import detect
from tieout.credit.intents.words import vocabulary
from tieout.text.vocabulary import words

SECTIONS = ("Executive Summary", "Borrower and Sponsor", "Financial Analysis", "Policy Compliance")
IN_DOUBT = "Take this teaser apart for me"
REQUESTS = (
    "analyse the deal",
    "discover requirements",
    "check compliance",
    "generate the structure",
    "draft it",
)
PHRASES = [phrase for entry in vocabulary()["tags"].values() for phrase in words(entry)]


@pytest.mark.parametrize("path", SETS[:4], ids=lambda path: path.stem)
def test_nearly_all_requests_are_read_rightly_with_no_model(path):
    cases = list(phrasings(path))
    wrong = [case.text for case in cases if case.misread(detect(case.text, None, case.sections))]
    assert len(wrong) <= 0.03 * len(cases), wrong


@pytest.mark.parametrize("path", SETS[4:], ids=lambda path: path.stem)
def test_no_misreading_changes_the_deal_unless_the_model_agrees(path):
    for case in phrasings(path):
        reading = detect(case.text, UNDECIDED, case.sections)
        assert "intent" not in case.misread(reading) or reading.intent in HARMLESS, case.text


@pytest.mark.parametrize("request_", REQUESTS)
@pytest.mark.parametrize(
    "frame",
    ["Don't {}", "Please do not {} yet", "Don’t {}.", "No need to {}", "Wait before you {}", "{} later"],
)
def test_a_refused_step_is_not_taken(frame, request_):
    assert detect(frame.format(request_), None, SECTIONS).intent == "hold"


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Ask ProcessAnalyst about the borrower's rating", "What is known about the borrower's rating?"),
        ("ask the analyst what the loan is for", "Tell me what the loan is for."),
        ("Ask ComplianceAdvisor if 70% is allowed", "Tell me if 70% is allowed."),
        ("ComplianceAdvisor: what is the limit on LTV, and on LTC?", "What is the limit on LTV, and on LTC?"),
        ('Ask ProcessAnalyst "who is the sponsor?"', "Who is the sponsor?"),
        ("Ask ProcessAnalyst to list the tenants", "List the tenants."),
        ("Thanks. Is the rating BB+?", "Is the rating BB+?"),
        ("If rates rise by 2%, what is the DSCR?", "If rates rise by 2%, what is the DSCR?"),
        ("What is the LTV? Then check compliance", "What is the LTV?"),
        ("Ask ProcessAnalyst", ""),
    ],
)
def test_a_question_loses_its_wrapper_and_nothing_else(text, question):
    assert detect(text, None).question == question


@pytest.mark.parametrize(
    ("text", "instruction"),
    [
        ("Please draft the executive summary", ""),
        ("Redraft section 2", ""),
        ("Make it shorter", "Make it shorter"),
        ("Draft section 2, and stress the breach", "Draft section 2, and stress the breach"),
        ("Draft it in 100 words, then show the log", "Draft it in 100 words"),
    ],
)
def test_an_instruction_is_the_users_own_words(text, instruction):
    assert detect(text, None, SECTIONS).instruction == instruction


@pytest.mark.parametrize(
    "text",
    [
        "Is the LTV 60%?",
        "The LTV is not 60%",
        "The LTV is above 65%",
        "Assuming a base rate of 6%, what is the DSCR?",
        "What if the base rate is 6%?",
        "If the base rate is 6%, do we comply?",
        "Don't set the LTV to 60%",
        "Change the tone to formal",
        "The sponsor is weak",
        "The rent is low compared with 2019",
        "Rents rose in 2024",
    ],
)
def test_a_value_that_is_only_mentioned_is_not_entered(text):
    assert detect(text, None, SECTIONS).intent != "enter_value"


@pytest.mark.parametrize(
    "text",
    [
        "Yes but the sponsor worries me",
        "Proceed only if the LTV holds",
        "Should I approve?",
        "Should we approve this deal?",
        "Can we approve it?",
        "This is not ok",
        "Yes, once the sponsor confirms",
        "Go ahead unless legal objects",
        "Great summary",
    ],
)
def test_a_hedged_yes_approves_nothing(text):
    assert detect(text, None).intent != "proceed"


def test_plain_wording_costs_no_call(model_for):
    model, server = model_for(lambda call: "other")
    assert [detect(text, model).by_model for text in REQUESTS] == [False] * len(REQUESTS)
    assert not server.requests


def test_wording_in_doubt_costs_one_call_ever(model_for):
    model, server = model_for(lambda call: "**Requirements**")
    first, again = detect(IN_DOUBT, model), detect(IN_DOUBT, model)
    assert (first.intent, first.by_model, again, len(server.requests)) == (
        "discover_requirements",
        True,
        first,
        1,
    )


def test_the_model_picks_the_intent_and_code_cuts_out_the_value(model_for):
    model, _ = model_for(lambda call: "value")
    assert detect("the sector is cold storage", model).entries == (("sector", "cold storage"),)
    assert detect(IN_DOUBT, model).intent == "help"


def test_a_reply_that_is_no_choice_leaves_the_rules_guess(model_for):
    model, _ = model_for(lambda call: "Either draft or outline.")
    assert detect(IN_DOUBT, model) == detect(IN_DOUBT, None)


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(PHRASES) | st.sampled_from([*",.?:=@", "4.3%", "²"]) | st.text(max_size=4), max_size=7
    )
)
def test_any_message_gets_a_reading_cut_from_its_own_words(parts):
    text = " ".join(parts)
    reading = detect(text, None, SECTIONS)
    assert all(value in " ".join(text.split()) for _, value in reading.entries)
    assert reading.instruction in text


@pytest.mark.parametrize(
    "text",
    [
        "not yet, I need to read this first",
        "stop. we need to analyse this internally",
        "I want to review it myself",
        "I'm going to read the teaser",
        "I will draft it later",
        "no, I need to look at the requirements first",
        "No I haven't finished reading the analysis",
        "No. The compliance results look wrong to me",
        "My boss has to review the structure first",
        "I'm still reviewing the requirements",
        "We can check compliance next week",
        "nah, the analysis needs a second look",
        "I already checked compliance",
    ],
)
def test_what_the_user_means_to_do_is_no_request(text):
    assert detect(text, None).intent == "hold"


def test_an_order_after_a_no_is_still_taken():
    assert detect("No, check compliance first", None).intent == "check_compliance"


@pytest.mark.parametrize(
    "text",
    [
        "No, I want to check compliance first",
        "Is the analysis done?",
        "Would this survive our underwriting standards?",
        "Is the information too thin anywhere?",
        "The outline was my idea",
        "The sponsor improved its offer",
        "Draft it once the valuation arrives",
        "Check whether the teaser mentions a guarantee",
    ],
)
def test_a_weak_cue_is_left_to_the_model(model_for, text):
    model, _ = model_for(lambda call: "compliance")
    assert detect(text, model, SECTIONS).by_model
