"""A correction is the truth from then on: in what the models are shown, in the tie-out, and in the download."""

import io
import json

import docx

from tests.credit.chat.test_actions import SUMMARY, ltv_rule
from tests.credit.stand_in import kind_of
from tests.model_server import prompt_of
from tieout.credit.chat import actions
from tieout.credit.chat.limits import described_rules
from tieout.example import example_uploads

TEASER, POLICY, *_ = example_uploads()
OLD = ("42.0 million", "42,000,000", "65%", "70.0%")


def words_in_word(chat):
    return " ".join(docx.Document(io.BytesIO(chat.pack_files()["pack.docx"])).element.xpath("//w:t/text()"))


def correct(chat):
    chat.edit("Amount", actions.Enter(label="loan amount", value="EUR 39.4 million"))
    chat.edit("Limit", actions.CorrectLimit(limit=ltv_rule(chat), value="68%"))


def test_no_old_figure_reaches_writer_the_agents_or_the_word_file(drafted, model):
    assert all(figure in words_in_word(drafted) for figure in ("42.0 million", "65%"))
    correct(drafted)
    drafted.process_message("Draft all sections")
    drafted.process_message("Ask ComplianceAdvisor: what is the most that the LTV may be?")
    shown = " ".join(
        prompt_of(each) for each in model.requests if kind_of(each) in ("questions", "answer", "draft")
    )
    for text in (shown, words_in_word(drafted)):
        assert [figure for figure in OLD if figure in text] == []
        assert all(figure in text for figure in ("39.4 million", "68%"))


def test_an_old_figure_no_longer_ties_in_a_section_that_is_out_of_date(drafted):
    drafted.edit_draft(SUMMARY, "The loan amount is EUR 42.0 million. The LTV must not exceed 65%.")
    assert drafted.state.drafts[SUMMARY].unverified == ()
    correct(drafted)
    stale = json.loads(drafted.pack_files()["pack.json"])["sections"][0]
    assert stale["status"] == "out_of_date"
    assert stale["content"].startswith(
        "The loan amount is EUR 42.0 million [unverified]. The LTV must not exceed 65% [unverified]."
    )


def test_a_strike_and_an_added_limit_are_each_taken_back(drafted):
    rules = described_rules(drafted.state)
    drafted.edit("Strike it", actions.StrikeLimit(limit=ltv_rule(drafted)))
    drafted.edit("Add it", actions.AddLimit(words="The loan amount must not exceed EUR 40 million."))
    for _ in range(2):
        assert described_rules(drafted.state) != rules
        drafted.edit("Undo", actions.Undo())
    assert described_rules(drafted.state) == rules


def test_a_correction_to_an_earlier_edition_is_an_open_point_until_it_is_carried_over(drafted, open_chat):
    drafted.edit("Correct it", actions.CorrectLimit(limit=ltv_rule(drafted), value="72%"))
    later = open_chat()
    later.process_message(
        "Check compliance", {"teaser.md": TEASER.data, "policy-2027.md": POLICY.data + b"\nEnd.\n"}
    )
    [offer] = later.state.matrix.offers
    assert (
        "72%" in later.pack_files()["pack.md"].decode().partition("## Open points")[2].partition("\n## ")[0]
    )
    later.edit("Carry it over", actions.CarryOver(offer=offer.id))
    later.process_message("Check compliance")
    assert "FAIL" not in [check.status for check in later.state.matrix.checks]
