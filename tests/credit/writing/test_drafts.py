import pytest

from tests.credit.writing.conftest import POLICY, TEASER, Colleagues, cited, quiet
from tests.model_server import in_turn, prompt_of
from tieout.credit.pages import PAGES
from tieout.credit.writing.drafts import draft_section
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.evidence import sources_for
from tieout.credit.writing.records import Section
from tieout.errors import InputError
from tieout.models import ModelError, UnfitReply

SUMMARY, PROPERTY, COMPLIANCE = (
    Section(title=each) for each in ("Executive summary", "Property", "Policy compliance")
)
VALUE = "The market value is EUR 60.0 million."
WRONG = "The market value is EUR 66.0 million."


def drafted(deal, model, section=PROPERTY, ask=None, instruction=""):
    return draft_section(section, deal, model, ask or Colleagues(), quiet, instruction)


def holding(deal, *drafts, **fields):
    return deal.model_copy(update={"drafts": {draft.name: draft for draft in drafts}, **fields})


def test_the_model_chooses_the_questions_and_they_go_out_at_once(deal, model_for):
    questions = (
        "1. **ProcessAnalyst**: Who is the largest tenant?\nComplianceAdvisor: What caps development loans?"
    )
    text = "Brevanta Fulfilment pays 46% of the rent. A development loan's loan-to-cost ratio must not exceed 60%."
    model, server = model_for(in_turn(questions, text))
    ask = Colleagues(cited(TEASER, "largest tenant"), cited(POLICY, "60%"))
    draft = drafted(deal, model, ask=ask)
    assert ask.rounds == [
        [
            ("ProcessAnalyst", "Who is the largest tenant?"),
            ("ComplianceAdvisor", "What caps development loans?"),
        ]
    ]
    assert "Q: Who is the largest tenant?\nA: The largest tenant" in prompt_of(server.requests[1])
    assert "46% of the rent (teaser.md, The property)." in draft.content
    assert "60% (policy.md, Development loans)." in draft.content
    assert (draft.unverified, len(draft.agent_queries)) == ((), 2)


def test_writer_may_ask_nothing_and_knows_what_went_before(deal, scripted):
    first = drafted(deal, scripted("ProcessAnalyst: Who is the sponsor?", VALUE)[0], SUMMARY)
    (model, requests), ask = scripted("None", "Occupancy is 96%."), Colleagues()
    drafted(holding(deal, first), model, ask=ask)
    assert not ask.rounds
    assert "Already asked: Who is the sponsor?" in requests[0].user
    assert "Executive summary: The market value" in requests[1].user


def test_the_small_model_asks_two_at_most_and_both_prompts_open_alike(deal, scripted):
    questions = "Deal: Who rents it?\nDeal: Who rents it?\nPolicy: Who values it?\nDeal: When was it built?"
    (model, requests), ask = scripted(questions, VALUE, small=True), Colleagues()
    drafted(deal, model, ask=ask)
    assert ask.rounds == [[("ProcessAnalyst", "Who rents it?"), ("ComplianceAdvisor", "Who values it?")]]
    assert requests[1].user.startswith(requests[0].user.partition("</notes>")[0])
    assert '"The value" |' in requests[1].grammar
    assert '"The park has" |' in requests[1].grammar
    assert all(request.grammar and len(request.user) < 1500 for request in requests)


def test_a_question_on_the_banks_policy_goes_to_the_agent_who_has_read_it(deal, scripted):
    question = "What LTV does the bank's policy allow?"
    (model, _), ask = scripted(f"Deal: {question}\nPolicy: {question}", VALUE, small=True), Colleagues()
    drafted(deal, model, ask=ask)
    assert ask.rounds == [[("ComplianceAdvisor", question)]]


def test_no_rules_are_asked_about_when_none_are_loaded(deal, scripted):
    (model, requests), ask = scripted("ComplianceAdvisor: What is the limit?", VALUE), Colleagues()
    drafted(holding(deal, papers=(TEASER,), compliance=None), model, ask=ask)
    assert not ask.rounds
    assert "ComplianceAdvisor" not in requests[0].user


def test_a_hosted_model_gets_one_repair(deal, scripted):
    model, requests = scripted("None", WRONG, VALUE)
    assert drafted(deal, model).content == "The market value is EUR 60.0 million (teaser.md, The property)."
    assert f'In "{WRONG}"' in requests[2].user


def test_what_the_repair_leaves_wrong_is_marked_or_left_out(deal, scripted):
    text = f"{WRONG} The deal meets all policy limits. The loan is approved. The lease ends in 2041."
    draft = drafted(deal, scripted("None", text, text)[0])
    assert draft.content.startswith(
        "The market value is EUR 66.0 million [unverified]. The lease ends in 2041 [unv"
    )
    assert (len(draft.unverified), len(draft.notes)) == (2, 2)


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        (WRONG, "did not tie"),
        ("The park enjoys excellent solar panels and a superb reputation.", "do not bear it out"),
        (
            "The park does not have three warehouses of lettable space, completed in 2019.",
            "do not bear it out",
        ),
        ("The sponsor's new park might also affect rents, though vacancy is low.", "do not bear it out"),
        ("The LTV is within the limit.", "compliance matrix"),
        (VALUE, "already says"),
    ],
)
def test_the_small_model_loses_a_doubtful_sentence_and_the_user_is_told(deal, scripted, sentence, why):
    ask = Colleagues(cited(TEASER, "three warehouses"), cited(TEASER, "market value"))
    model, _ = scripted(
        "Deal: What is on the site?\nDeal: What is it worth?", f"{VALUE} {sentence}", small=True
    )
    draft = drafted(deal, model, ask=ask)
    assert draft.content == "The market value is EUR 60.0 million (teaser.md, The property)."
    assert why in PAGES.render("draft", draft=draft)


def test_a_sentence_is_marked_instead_where_no_section_would_remain(deal, scripted):
    draft = drafted(deal, scripted("None", "The value is EUR 66.0 million.", small=True)[0])
    assert draft.content == "The value is EUR 66.0 million [unverified]."


def test_a_sentence_without_figures_gets_the_page_that_it_follows(deal, scripted):
    draft = drafted(
        deal, scripted("None", "- Leases are indexed to consumer prices.\n- We like the asset.")[0]
    )
    assert (
        draft.content
        == "- Leases are indexed to consumer prices (teaser.md, The property).\n- We like the asset."
    )


def test_a_citation_that_the_words_do_not_bear_out_is_not_printed(deal, scripted):
    [lease] = (each.id for each in sources_for(deal, ()).passages if "indexed to" in each.text)
    text = f"Rents follow inflation, as leases are indexed ({lease}). The manager is outstanding ({lease})."
    assert drafted(deal, scripted("None", text)[0]).content == (
        "Rents follow inflation, as leases are indexed (teaser.md, The property). The manager is outstanding."
    )


def test_a_sentence_goes_with_the_one_that_it_refers_to(deal, scripted):
    text = f"The loan is approved. This is good news. {VALUE}"
    assert drafted(deal, scripted("None", text, text)[0]).content.startswith("The market value")


def test_a_figure_is_cited_to_its_document_before_the_workings(deal, scripted):
    draft = drafted(deal, scripted("None", "The loan amount is EUR 42.0 million. The LTV is 70.0%.")[0])
    assert [citation.source for citation in draft.citations] == ["teaser.md", "workings"]


def test_only_the_rules_that_were_cited_can_bear_a_figure_out(deal):
    rules = [each for each in sources_for(deal, ()).passages if each.source == POLICY.name]
    assert not any("1.75x" in passage.text for passage in rules)
    assert all(POLICY.text[each.start : each.end] == each.text for each in rules)
    assert {"Leverage", "Cash flow"} <= {passage.section for passage in rules}


def test_the_examples_facts_reach_no_prompt_and_are_marked_if_they_reach_the_pack(deal, scripted):
    text = "Marrowby Leisure Group asks for GBP 18.5 million."
    model, requests = scripted("None", text, text)
    draft = drafted(deal, model, SUMMARY)
    assert "We regard the income as sound but …" in requests[1].user
    assert not any(
        word in each.user for word in ("Quillon", "Marrowby", "18.5", "hotel") for each in requests[:2]
    )
    assert draft.content.startswith(
        "Marrowby Leisure Group [unverified] asks for GBP 18.5 million [unverified]"
    )


def test_a_redraft_sees_the_instruction_the_last_draft_and_its_answers(deal, scripted):
    ask = Colleagues(cited(TEASER, "largest tenant"))
    first = drafted(deal, scripted("ProcessAnalyst: Who rents it?", VALUE)[0], ask=ask)
    model, requests = scripted("ProcessAnalyst: Who rents it?", "Occupancy is 96%.")
    second = drafted(holding(deal, first), model, ask=ask, instruction="Lead with occupancy")
    assert all(words in requests[1].user for words in ("Lead with occupancy", VALUE, "Q: Who rents it?"))
    assert (len(ask.rounds), second.agent_queries) == (1, first.agent_queries)


def test_an_unreadable_reply_is_said_and_never_replaces_a_draft(deal, scripted):
    draft = drafted(deal, scripted(*["Certainly!"] * 2, *["# Heading only"] * 2)[0], COMPLIANCE)
    assert (len(draft.notes), draft.prose) == (2, "")
    assert "FAIL" in draft.content
    with pytest.raises(UnfitReply):
        drafted(holding(deal, draft), scripted("None", *["# Heading only"] * 2)[0], COMPLIANCE)
    with pytest.raises(ModelError, match="down"):
        drafted(deal, scripted("None", ModelError("The model is down."))[0])


def test_a_models_markup_stays_text(deal, scripted):
    draft = drafted(deal, scripted("None", "See [this](#tie/tied/teaser.md/a-b/) and <img src=x>.")[0])
    assert draft.linked == r"See [this]\(#tie/tied/teaser.md/a-b/) and \<img src=x>."


def test_a_rewrite_is_tied_out_and_loses_no_word(deal):
    text = f"## Value\n{WRONG} All limits are met.\n\n| Item | Now |\n|---|---|\n| Occupancy | 96% |"
    draft = edit_draft(PROPERTY, text, deal)
    assert draft.content == (
        "**Value**\nThe market value is EUR 66.0 million [unverified]. All limits are met.\n\n"
        "- Occupancy: 96% (teaser.md, The property)"
    )
    assert draft.edited
    assert "All limits are met." in draft.notes[0]


def test_saving_a_section_as_it_stands_changes_nothing(deal, scripted):
    text = (
        "The LTV of 70.0% breaches the limit of 65%. Leases are indexed to consumer prices. It is <b>9%</b>."
    )
    draft = drafted(deal, scripted("None", text, text)[0], COMPLIANCE)
    assert edit_draft(COMPLIANCE, draft.content, holding(deal, draft)).content == draft.content


def test_a_rewrite_cannot_change_the_matrix(deal):
    first = edit_draft(COMPLIANCE, "See below.", deal)
    second = edit_draft(COMPLIANCE, first.content.replace("| FAIL", "| PASS").replace("*FAIL", "*PASS"), deal)
    assert second.content == first.content
    assert "cannot be rewritten" in second.notes[-1]


@pytest.mark.parametrize("text", [" \n", "word " * 20_000], ids=["empty", "long"])
def test_a_rewrite_that_is_no_section_is_refused(deal, text):
    with pytest.raises(InputError):
        edit_draft(PROPERTY, text, deal)
