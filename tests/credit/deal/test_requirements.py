import pytest

from tests.credit.deal.conftest import HEAD, papers, replying
from tieout.credit.deal import discover_requirements, entry_for, refill, with_entries
from tieout.credit.links import unlinked
from tieout.credit.pages import PAGES
from tieout.credit.papers import ENTRIES, Paper

PROCEDURE = """# Procedure

The pack has these sections:

1. Summary
2. Risks

## Required documents

- An independent valuation
- Flood certificate
- Monitoring surveyor's report (construction loans only)

The analyst must obtain a site visit report and the owner's tax returns.
"""


@pytest.fixture
def needs(read, scripted):
    def discover(text, *more, model=None):
        analysis, others = (
            read(HEAD + text),
            [Paper(name="rules.md", role="procedure", text=each) for each in more],
        )
        found = discover_requirements(
            analysis, papers(HEAD + text) + others, model or scripted(), lambda step: None
        )
        return analysis, {each.name: each for each in found}

    return discover


@pytest.mark.parametrize(
    ("purpose", "needed", "not_needed"),
    [
        ("Construction of 80 apartments", "Permits", "EBITDA"),
        ("Acquisition of an office building", "Net operating income", "Due diligence on the target"),
        ("Acquisition of Tern Ltd", "Due diligence on the target", "Appraised value"),
        ("To buy new machinery", "Appraised value", "Leases and tenants"),
        ("To build a warehouse\n\nEBITDA: £4m", "EBITDA", "Net operating income"),
    ],
)
def test_the_kind_of_deal_decides_what_it_needs(needs, purpose, needed, not_needed):
    _, found = needs(f"Purpose: {purpose}")
    assert needed in found
    assert not_needed not in found


def test_a_floating_rate_needs_a_base_rate_until_one_is_entered(needs):
    assert "Base rate" not in needs("Interest rate: 6% fixed")[1]
    analysis, found = needs("Pricing: SONIA + 3%")
    assert (found["Base rate"].status, found["Base rate"].priority) == ("open", "critical")
    typed = {"base_rate": entry_for("base rate", "4.3%")}
    filled = refill(tuple(found.values()), with_entries(analysis, typed), typed)
    base_rate = next(each for each in filled if each.term == "base_rate")
    assert (base_rate.status, base_rate.value, base_rate.citation.source) == ("filled", "4.3%", ENTRIES)
    assert refill(filled, analysis, {}) == tuple(found.values())


def test_an_entry_fills_a_requirement_by_its_label(needs):
    analysis, found = needs("Purpose: construction of flats")
    typed = {
        entry.name: entry
        for entry in (entry_for(name, "on file") for name in ("permits", "Environmental report"))
    }
    filled = refill(tuple(found.values()), with_entries(analysis, typed), typed)
    assert {each.name for each in filled if each.value == "on file"} == {"Permits", "Environmental report"}


def test_a_promise_a_projection_or_a_dispute_fills_nothing(needs):
    text = (
        "Purpose: construction of flats\n\nGDV: £20m\n\nTenor: 2 years\n\nThe loan has a term of 3 years.\n\n"
    )
    _, found = needs(
        text + "Planning permission was granted in May.\n\nAn environmental survey has been ordered."
    )
    assert (found["Permits"].status, found["Permits"].value) == (
        "filled",
        "Planning permission was granted in May",
    )
    for name, why in (
        ("Environmental report", "Mentioned"),
        ("Appraised value", "projection"),
        ("Tenor", "disagree"),
    ):
        assert found[name].status == "open"
        assert why in found[name].note


def test_a_procedure_adds_its_demands_but_not_its_sections(needs):
    _, found = needs(
        "Purpose: to buy an office\n\nValuation: £16m\n\nThe flood certificate is attached.", PROCEDURE
    )
    demanded = {name: each.status for name, each in found.items() if each.rule}
    assert demanded == {
        "Appraised value": "filled",
        "Flood certificate": "filled",
        "Site visit report": "open",
        "Owner's tax returns": "open",
    }
    page = unlinked(PAGES.render("requirements", requirements=tuple(found.values())))
    assert (
        "| Site visit report | Procedure | critical | The procedure asks for it. (rules.md, Required" in page
    )


def test_a_hosted_model_adds_needs_and_fills_them_only_with_a_files_words(needs, scripted):
    need = {"category": "Legal", "why": "It may lapse.", "priority": "important", "passage": "FILE0.3"}
    added = [
        {**need, "name": "Export licence", "words": "holds an export licence"},
        {**need, "name": "Patent", "words": "holds a patent"},
        {**need, "name": "Loan amount"},
    ]
    _, found = needs("Acme holds an export licence.", model=scripted(replying(requirements=added), "hosted"))
    assert (found["Export licence"].status, found["Patent"].status) == ("filled", "open")
    assert "Loan amount" not in found
