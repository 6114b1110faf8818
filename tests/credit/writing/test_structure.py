import json

import pytest

from tests.credit.writing.conftest import EXAMPLE, PROCEDURE, context_of, quiet
from tieout.credit.pages import PAGES
from tieout.credit.papers import Paper
from tieout.credit.writing.exhibits import place_of
from tieout.credit.writing.structure import outline
from tieout.models import UnfitReply

THREE = ["Summary", "Borrower", "Key risks"]


def titles(structure):
    return [section.title for section in structure.sections]


def reply(*sections, **fields):
    return json.dumps(
        {"sections": [each if isinstance(each, dict) else {"title": each} for each in sections], **fields}
    )


def by_layout(scripted, role, text):
    return outline(context_of(Paper(name="a.md", role=role, text=text)), scripted(small=True)[0], quiet)


def test_the_procedure_gives_the_sections_and_their_exhibits_and_the_example_the_style(scripted):
    german = reply("Antrag", {"title": "Prüfung", "exhibits": ["compliance"]}, "Votum")
    structure = outline(
        context_of(EXAMPLE, PROCEDURE), scripted(german, reply(*THREE, style="Terse."))[0], quiet
    )
    assert (structure.origin, structure.style) == ("procedure", "Terse.")
    assert place_of("compliance", structure.sections) == "Prüfung"


def test_a_procedure_that_lays_down_no_sections_is_named(scripted):
    structure = outline(context_of(PROCEDURE), scripted(reply())[0], quiet)
    assert structure.origin == "default"
    assert "No sections" in PAGES.render("structure", structure=structure)


@pytest.mark.parametrize(
    "leak",
    [reply("About Quillon", *THREE, names=["Quillon"]), reply(*THREE, style="As in GBP 18.5 million.")],
)
def test_an_outline_that_holds_the_examples_facts_is_refused(scripted, leak):
    with pytest.raises(UnfitReply):
        outline(context_of(EXAMPLE), scripted(leak, leak)[0], quiet)


@pytest.mark.parametrize(
    "listing",
    [
        "The memo has these sections:\n\n- Summary\n- Borrower – who they are\n- Key risks (with mitigants)",
        "## Memo structure\n\n1. Summary\n   - amount\n   - tenor\n2. Borrower\n3. Key risks",
        "| No. | Section | On |\n|-|-|-|\n| 1 | Summary | All |\n| 2 | Borrower | Who |\n| 3 | Key risks | What |",
    ],
)
def test_with_the_embedded_model_a_list_or_a_table_gives_the_sections(scripted, listing):
    papers = "## Papers\n\nObtain these:\n\n- Valuation\n- Accounts\n- Guarantee\n\n## Next\n\n"
    assert titles(by_layout(scripted, "procedure", papers + listing)) == THREE


def test_with_the_embedded_model_the_examples_own_files_give_their_sections_without_names(scripted):
    structure = by_layout(scripted, "procedure", PROCEDURE.text)
    assert "2. **Property and security**: The property, its tenants" in PAGES.render(
        "structure", structure=structure
    )
    structure = by_layout(scripted, "example", EXAMPLE.text)
    assert titles(structure)[:3] == ["Executive summary", "About …", "Property and security"]
