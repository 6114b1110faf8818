import io
import json

import docx
import pytest

from tests.credit.writing.conftest import (
    TEASER,
    Colleagues,
    cited,
    context_of,
    draft_of,
    questions,
    quiet,
    read,
)
from tieout.credit import agenda, revisions
from tieout.credit.context import Approval
from tieout.credit.deal import entry_for, with_entries
from tieout.credit.deal.records import Conflict
from tieout.credit.links import unlinked
from tieout.credit.policy.records import Authority, Condition
from tieout.credit.writing.drafts import draft_section
from tieout.credit.writing.edits import edit_draft
from tieout.credit.writing.exhibits import exhibits_of, unplaced
from tieout.credit.writing.files import pack_files
from tieout.credit.writing.pack import Pack, pack_of
from tieout.credit.writing.records import Section, Structure


def changed(context, **fields):
    return context.model_copy(update=fields)


def titled(context, *titles):
    return changed(
        context, structure=Structure(sections=[Section(title=each) for each in titles], origin="user")
    )


@pytest.fixture(scope="module")
def written(deal):
    texts = {"Property": "The market value is EUR 66.0 million.", "Recommendation": "All limits are met."}
    sections = deal.structure.sections
    drafts = {
        each.title: edit_draft(each, texts.get(each.title, "Occupancy is 96%."), deal) for each in sections
    }
    return changed(deal, drafts=drafts, models=("SmolLM3-3B",), small_model=True)


@pytest.fixture(scope="module")
def files(written):
    return pack_files(written)


def test_each_table_is_placed_once_where_it_belongs(deal):
    assert [list(exhibits_of(section, deal)) for section in deal.structure.sections] == [
        ["terms"],
        [],
        ["financials", "ratios"],
        ["risks", "rating"],
        ["compliance"],
        ["requirements"],
    ]
    assert unplaced(deal) == {}


def test_a_section_about_a_topic_is_preferred_to_one_that_mentions_it(deal):
    other = titled(
        deal, "Risk rating", "Summary of strengths and weaknesses", "Facility", "Summary and conclusions"
    )
    placed = [list(exhibits_of(section, other)) for section in other.structure.sections]
    assert placed == [["rating"], ["risks"], ["terms"], ["requirements"]]


def test_the_matrix_and_the_ratios_are_there_whatever_the_structure(written):
    appendix = pack_files(titled(written, "Property"))["pack.md"].decode().partition("## Appendix")[2]
    assert all(words in appendix for words in ("FAIL", "1.39x", "Key terms"))


def test_the_decision_comes_first_and_the_open_points_and_sources_last(files):
    text = files["pack.md"].decode()
    headings = [line for line in text.splitlines() if line.startswith("## ")]
    assert (headings[0], *headings[-2:]) == ("## Decision", "## Open points", "## Sources")
    assert all(
        words in text.partition("## ")[0]
        for words in ("not yet approved", "SmolLM3-3B", "small model's draft")
    )
    points = Pack.model_validate_json(files["pack.json"]).open_points
    assert [point.kind for point in points] == ["breach", "review", "unverified", "figures", "requirement"]


def test_no_file_holds_the_browsers_links(written, scripted):
    model, _ = scripted(
        questions(("ProcessAnalyst", "Who rents <b>it?")), draft_of("Occupancy is 96%."), read
    )
    draft = draft_section(
        Section(title="Property"), written, model, Colleagues(cited(TEASER, "largest tenant")), quiet
    )
    files = pack_files(changed(written, drafts={"Property": draft}))
    assert not any(b"#tie" in files[name] for name in ("pack.md", "pack.json", "log.md"))
    assert "Writer → ProcessAnalyst\n  Q: Who rents \\<b>it?" in files["log.md"].decode()
    record = json.loads(files["pack.json"])
    assert {"format", "terms", "ratios", "requirements", "compliance_checks", "sections", "usage"} < set(
        record
    )
    assert len(record["messages"]) == 1


def test_the_docx_colours_statuses_and_highlights_what_is_unverified(files):
    document = docx.Document(io.BytesIO(files["pack.docx"]))
    runs = [run for paragraph in document.paragraphs for run in paragraph.runs]
    assert [run.text for run in runs if run.font.highlight_color] == ["EUR 66.0 million [unverified]"]
    assert "FAIL" in document.element.xpath("//w:tc[w:tcPr/w:shd/@w:fill='FBE1E1']//w:t/text()")
    assert "not yet approved" in document.sections[0].header.paragraphs[0].text


def test_a_pack_is_approved_only_while_every_step_is(written):
    approvals = tuple(Approval(checkpoint=each, at=written.created) for each in agenda.reached(written))
    assert pack_of(changed(written, approvals=approvals)).approved
    assert not pack_of(changed(written, approvals=approvals[1:])).approved
    stale = pack_of(changed(written, approvals=approvals, out_of_date=("draft:Risks",)))
    assert (stale.approved, stale.status, stale.sections[3].status) == (False, "partial", "out_of_date")
    assert "Risks" in stale.open_points[-1].text


def test_a_pack_whose_teaser_was_removed_is_neither_complete_nor_approved(written):
    pack = pack_of(revisions.without_paper(revisions.approved(written, agenda.reached(written)), TEASER.name))
    assert (pack.status, pack.approved) == ("partial", False)


def test_a_dispute_is_an_open_point(deal):
    conflict = Conflict(name="amount", label="Loan | amount", sides=deal.analysis.terms[1:3])
    text = pack_files(changed(deal, analysis=changed(deal.analysis, conflicts=(conflict,))))[
        "pack.md"
    ].decode()
    assert r"| Disputed | **Loan \| amount**: EUR 42.0 million (teaser.md, The request) against Value" in text


def test_a_value_that_the_user_replaced_is_not_in_the_pack(deal):
    entries = {"value": entry_for("value", "EUR 55 million")}
    pack = pack_of(changed(deal, entries=entries, analysis=with_entries(deal.analysis, entries)))
    assert "| Value | EUR 55 million (your entries) |" in unlinked(pack.sections[0].content)
    assert [term.value for term in pack.terms if term.name == "value"] == ["EUR 55 million"]


def test_a_pack_can_be_made_at_any_stage_and_says_what_it_lacks(deal):
    assert b"No document is loaded" in pack_files(context_of())["pack.md"]
    unchecked = pack_of(changed(deal, papers=(TEASER,), compliance=None))
    assert [point.kind for point in unchecked.open_points] == [
        "figures",
        "requirement",
        "missing",
        "not_assessed",
    ]
    assert "has not been checked against any limit" in unchecked.recommendation.text


def test_an_authoritys_scope_stands_apart_from_the_sentence_on_page_one_and_under_the_matrix(deal):
    committee = Authority(
        who="Credit Committee",
        thresholds=(),
        shown="any amount",
        rule=deal.compliance.checks[0].rule,
        conditions=(Condition(words="Any loan."),),
    )
    matrix = deal.compliance.model_copy(update={"approvers": (committee,)})
    text = pack_files(deal.model_copy(update={"compliance": matrix}))["pack.md"].decode()
    assert text.count("Credit Committee (Any loan) (policy.md") == 2
