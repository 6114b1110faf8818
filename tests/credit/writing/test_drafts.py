import json

import pytest

from tests.credit.writing.conftest import POLICY, TEASER, Colleagues, cited, draft_of, questions, quiet, read
from tieout.credit.pages import PAGES
from tieout.credit.writing.drafts import draft_section, sources_for
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.files import pack_files
from tieout.credit.writing.records import Section
from tieout.errors import InputError
from tieout.models import ModelError, UnfitReply

SUMMARY, PROPERTY, COMPLIANCE = (
    Section(title=each) for each in ("Executive summary", "Property", "Policy compliance")
)
VALUE = "The market value is EUR 60.0 million."
WRONG = "The market value is EUR 66.0 million."
NONE = questions()


def drafted(deal, model, section=PROPERTY, ask=None, instruction=""):
    return draft_section(section, deal, model, ask or Colleagues(), quiet, instruction)


def holding(deal, *drafts, **fields):
    return deal.model_copy(update={"drafts": {draft.name: draft for draft in drafts}, **fields})


def test_writer_asks_drafts_from_the_answers_and_its_proofs_are_kept(deal, scripted):
    asked = [
        ("ProcessAnalyst", "Who is the largest tenant?"),
        ("ComplianceAdvisor", "What caps development loans?"),
    ]
    model, requests = scripted(questions(*asked), draft_of("Brevanta pays 46% of the rent."), read)
    ask = Colleagues(cited(TEASER, "largest tenant"), cited(POLICY, "60%"))
    draft = drafted(deal, model, ask=ask)
    assert ask.rounds == [asked]
    assert "Q: Who is the largest tenant?\nA: The largest tenant" in requests[1].user
    assert draft.content == "Brevanta pays 46% of the rent (teaser.md, The property)."
    assert (draft.checked_by, [proof.text for proof in draft.proofs]) == ("reader", ["46%"])
    assert sources_for(deal, draft.agent_queries).verify(draft.words, draft.proofs).ok


def test_no_rules_are_asked_about_when_none_are_loaded(deal, scripted):
    (model, _), ask = (
        scripted(questions(("ComplianceAdvisor", "What is the limit?")), draft_of(VALUE), read),
        Colleagues(),
    )
    drafted(holding(deal, papers=(TEASER,), compliance=None), model, ask=ask)
    assert not ask.rounds


def test_an_error_gets_one_repair(deal, scripted):
    model, requests = scripted(NONE, draft_of(WRONG), read, draft_of(VALUE), read)
    assert drafted(deal, model).content == "The market value is EUR 60.0 million (teaser.md, The property)."
    assert "- EUR 66.0 million:" in requests[3].user


def test_what_the_repair_leaves_wrong_is_marked_and_nothing_is_deleted(deal, scripted):
    text = draft_of(f"{WRONG} The deal meets all limits. We like it.")
    draft = drafted(deal, scripted(NONE, text, read, text, read)[0])
    assert draft.content == (
        "The market value is EUR 66.0 million [unverified]. The deal meets all limits. [unverified] We like it."
    )
    assert "“The deal meets all limits.”" in PAGES.render("draft", draft=draft)


def test_if_the_reader_fails_the_rules_check_nothing_is_repaired_and_the_pack_says_so(deal, scripted):
    draft = drafted(deal, scripted(NONE, draft_of(WRONG), ModelError("The model is down."))[0])
    assert (draft.checked_by, len(draft.unverified)) == ("rules", 1)
    assert b"Only the rules checked this text" in pack_files(holding(deal, draft))["pack.md"]


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry, but I can't help with that.",
        '{"text": "The market value is',
        json.dumps({"text": "I cannot help with that.", "passages": []}),
        draft_of("# Heading only"),
    ],
)
def test_a_refusal_or_broken_json_is_no_draft(deal, scripted, reply):
    with pytest.raises(UnfitReply):
        drafted(deal, scripted(NONE, reply, reply)[0])


def test_the_embedded_model_only_chooses_among_the_documents_own_sentences(deal, scripted, encoder_weights):
    (model, requests), ask = (
        scripted("Deal: Who rents it?\nPolicy: Who values it?", "1, 2", small=True),
        Colleagues(),
    )
    draft = drafted(deal, model, SUMMARY, ask, "lead with the largest tenant")
    assert ask.rounds == [[("ProcessAnalyst", "Who rents it?"), ("ComplianceAdvisor", "Who values it?")]]
    assert all(request.grammar and len(request.user) < 1800 for request in requests)
    assert draft.content.startswith("The largest tenant, Brevanta Fulfilment, pays 46%")
    assert (draft.unverified, draft.checked_by) == ((), "rules")


def test_only_the_rules_that_were_cited_can_bear_a_figure_out(deal):
    rules = [each for each in sources_for(deal, ()).passages if each.source == POLICY.name]
    assert not any("1.75x" in passage.text for passage in rules)
    assert all(POLICY.text[each.start : each.end] == each.text for each in rules)


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        ("The LTV is 65%.", False),
        ("The DSCR is 1.25x.", False),
        ("The tenor is 7 years.", False),
        ("The LTV of 70.0% breaches the limit of 65%.", True),
    ],
)
def test_a_policys_limit_does_not_tie_as_the_deals_own_figure(deal, text, ties):
    assert (not edit_draft(PROPERTY, text, deal).unverified) == ties


def test_the_example_reaches_neither_writer_nor_the_reader(deal, scripted):
    model, requests = scripted(NONE, draft_of(VALUE), read)
    drafted(deal, model, SUMMARY)
    assert not any(word in each.user for word in ("Quillon", "Marrowby", "18.5") for each in requests)


def test_a_redraft_sees_the_instruction_and_the_last_draft_but_not_its_figures_once_out_of_date(
    deal, scripted
):
    first = edit_draft(PROPERTY, WRONG, deal)
    for stale, shown in (((), True), (("draft:Property",), False)):
        model, requests = scripted(NONE, draft_of(VALUE), read)
        drafted(holding(deal, first, out_of_date=stale), model, instruction="Lead with occupancy")
        assert all(words in requests[1].user for words in ("Lead with occupancy", "The market value is"))
        assert ("66.0" in requests[1].user) == shown


def test_a_models_markup_stays_text(deal, scripted):
    text = draft_of("See [this](#tie/tied/teaser.md/a-b/) and <img src=x>.")
    draft = drafted(deal, scripted(NONE, text, read)[0])
    assert draft.linked == r"See [this]\(#tie/tied/teaser.md/a-b/) and \<img src=x>."


def test_a_rewrite_is_tied_out_and_loses_no_word(deal):
    text = f"## Value\n{WRONG} All limits are met.\n\n| Item | Now |\n|---|---|\n| Occupancy | 96% |"
    assert edit_draft(PROPERTY, text, deal).content == (
        "**Value**\nThe market value is EUR 66.0 million [unverified]. All limits are met.\n\n"
        "Item, Now:\n- Occupancy: 96% (teaser.md, The property)"
    )


def test_a_rewrite_keeps_its_own_page_references_and_the_unit_of_its_table(deal):
    text = "It is let (but for the annex; p. 4).\n\n| EUR million | Then | Now |\n|---|---|---|\n| Rent | a | b |"
    draft = edit_draft(PROPERTY, text, deal)
    assert all(words in draft.content for words in ("[but for the annex; p. 4]", "EUR million:"))
    assert edit_draft(PROPERTY, draft.content, holding(deal, draft)).content == draft.content


def test_saving_a_section_as_it_stands_changes_nothing(deal):
    draft = edit_draft(COMPLIANCE, "The LTV of 70.0% breaches the limit of 65%. It is <b>9%</b>.", deal)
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
