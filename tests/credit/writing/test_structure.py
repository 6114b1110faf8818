import pytest

from tests.credit.writing.conftest import EXAMPLE, PROCEDURE, context_of, quiet
from tieout.credit.pages import PAGES
from tieout.credit.papers import Paper
from tieout.credit.writing.structure import outline

THREE = ["Summary", "Borrower", "Key risks"]
IN_PROSE = (
    "Each memo opens with a summary. It then turns to the borrower, and the memo closes with the key risks."
)


def titles(structure):
    return [section.title for section in structure.sections]


def paper(role, text):
    return Paper(name=f"{role}.md", role=role, text=text)


def test_the_procedure_comes_before_the_example_and_needs_no_model(scripted):
    structure = outline(context_of(EXAMPLE, PROCEDURE), scripted()[0], quiet)
    assert (structure.origin, len(structure.sections)) == ("procedure", 6)
    assert "2. **Property and security**: The property, its tenants" in PAGES.render(
        "structure", structure=structure
    )


@pytest.mark.parametrize(
    "listing",
    [
        "The memo has these sections:\n\n- Summary\n- Borrower – who they are\n- Key risks (with mitigants)",
        "Every credit paper must contain:\r\n\r\n(a) a summary;\r\n(b) the borrower; and\r\n(c) key risks.",
        "## Memo structure\n\n1. Summary\n   - amount\n   - tenor\n2. Borrower\n\n   Who they\n   are.\n3. Key risks",
        "## The pack\n\n| No. | Section | Content |\n|---|---|---|\n| 1 | Summary | All |\n| 2 | Borrower | Who |\n"
        "| 3 | Key risks | What |",
        "4.1 The credit memo has three sections:\n\n4.1.1 Summary\n\n4.1.2 Borrower. Who it is.\n\n4.1.3 Key risks",
        "## Pack sections\n\n### 3.1 Summary\nShort.\n\n### 3.2 Borrower\nWho.\n\n### 3.3 Key risks\nAll.\n\n## End",
        "A pack comprises these sections: summary, borrower and key risks. It is short.",
    ],
)
def test_a_procedure_may_list_its_sections_in_any_layout(scripted, listing):
    papers = "## Papers\n\nObtain these documents for the pack:\n\n- Valuation\n- Accounts\n- Guarantee\n\n## Next\n\n"
    structure = outline(context_of(paper("procedure", papers + listing)), scripted()[0], quiet)
    assert titles(structure) == THREE


def test_a_procedures_own_headings_are_not_the_packs(scripted):
    headings = ("Summary", "Risk review", "Approval authority", "Borrower files", "Monitoring", "Archiving")
    text = "# Credit procedure\n\n## Contents\n\n" + "".join(f"- {each}\n" for each in headings)
    text += "".join(f"## {each}\n\nA rule.\n\n" for each in headings)
    assert outline(context_of(paper("procedure", text)), scripted("None")[0], quiet).origin == "default"


@pytest.mark.parametrize("small", [False, True])
def test_the_model_reads_a_procedure_in_prose_and_cannot_add_to_it(scripted, small):
    model, _ = scripted("- Summary\n- Borrower\n- Astrology\n- Key risks", small=small)
    assert titles(outline(context_of(paper("procedure", IN_PROSE)), model, quiet)) == THREE


@pytest.mark.parametrize(("reply", "note"), [("None", "No sections"), ("Gladly!", "could not read")])
def test_a_procedure_that_is_passed_over_is_named(scripted, reply, note):
    structure = outline(context_of(paper("procedure", IN_PROSE)), scripted(reply)[0], quiet)
    assert structure.origin == "default"
    assert note in PAGES.render("structure", structure=structure)


@pytest.mark.parametrize(
    "text",
    [
        "# Memo\n\n## Contents\n\n## Summary\n\n### Detail\n\n## Borrower\n\n## Key risks\n\n## Summary",
        "CREDIT MEMO\n\nSUMMARY\nText.\n\nBORROWER\nText.\n\nKEY RISKS\nText.",
        "**Summary**\n\nText.\n\n**Borrower**\n\nText.\n\n**Key risks**\n\nText.",
        "1. Summary\n\nText.\n\n2. Borrower\n\nText.\n\n3. Key risks\n\nText.",
        "Memo\n====\n\nSummary\n---\n\nBorrower\n---\n\nKey risks\n---\n",
        "Summary\nIt is a loan.\n\nBorrower\nIt is a firm.\n\nKey risks:\nThere are some.",
    ],
)
def test_an_example_may_mark_its_sections_in_any_way(scripted, text):
    assert titles(outline(context_of(paper("example", text)), scripted()[0], quiet)) == THREE


def test_the_other_borrower_stays_out_of_the_structure(scripted):
    structure = outline(context_of(EXAMPLE), scripted()[0], quiet)
    assert titles(structure)[:3] == ["Executive summary", "About the borrower", "Property and security"]
    assert not any(word in structure.model_dump_json() for word in ("Quillon", "hotel", "18.5"))


@pytest.mark.parametrize(
    ("heading", "cleaned"),
    [
        ("Zentrix's Financial Performance in FY2023", "The borrower's Financial Performance"),
        ("Sponsor: Halvard Capital", "Sponsor"),
        ("ZENTRIX GMBH OVERVIEW", "The borrower overview"),
        ("Facility of EUR 12.5 million", "Facility"),
        ("Property (Oakmere Tower)", "Property"),
        ("Mission Fit and Impact", "Mission Fit and Impact"),
    ],
)
def test_a_heading_loses_its_names_and_figures(scripted, heading, cleaned):
    body = (
        "Borrower: Zentrix GmbH\n\nIt is owned by Halvard Capital, which also bought and let Oakmere Tower."
    )
    text = f"# Credit memo\n\n## {heading}\n\n{body}\n\n## Risks\n\n## Conclusion"
    assert titles(outline(context_of(paper("example", text)), scripted()[0], quiet))[0] == cleaned


def test_an_example_with_no_headings_reaches_the_model_without_its_facts(scripted):
    model, requests = scripted("- Summary: Quay\n- Borrower\n- Key risks")
    text = "We recommend a loan of £7.5m to Quay Dairies, which lost its licence in 2021."
    assert titles(outline(context_of(paper("example", text)), model, quiet)) == THREE
    assert "We recommend a loan of … to …, which … its … in …." in requests[0].user


def test_a_real_template_is_followed_by_its_numbers_where_its_styles_slip(scripted, real_paper):
    structure = outline(context_of(real_paper("example-pack.docx", "example")), scripted()[0], quiet)
    assert len(structure.sections) == 14
    assert titles(structure)[8] == "Construction"
