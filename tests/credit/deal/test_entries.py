from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.credit.facts import deal, entered, fact, row, rule
from tieout.credit.context import Context
from tieout.credit.deal import entry_for, with_entries
from tieout.credit.deal.facts import with_conflicts
from tieout.credit.deal.records import Analysis
from tieout.credit.papers import Paper, sources_of
from tieout.credit.prose import Prose
from tieout.credit.readers.labelled import statements_in, terms_of
from tieout.credit.standing import standing_sources
from tieout.errors import InputError

COVER = rule("dscr", "at least", "1.25x")


def office(**service):
    return deal(
        fact("amount", "€42.0m", id="f1"),
        fact("fixed_rate", "5.10%", id="f2"),
        fact("annual_principal", "€840,000", id="f3"),
        fact("debt_service", "€2,982,000", id="f4", basis="pro_forma", **service),
        noi="€4,150,000",
        pricing="5.10% fixed",
    )


@pytest.mark.parametrize("service", [{}, {"formula": "f1 * f2 + f3"}])
@pytest.mark.parametrize("entry", [("Interest rate", "7.5% fixed"), ("fixed rate", "7.5"), ("rate", "7.5%")])
def test_a_corrected_rate_replaces_the_debt_service_that_followed_from_it(service, entry):
    assert row(office(**service), COVER).status == "PASS"
    analysis = entered(office(**service), entry)
    check = row(analysis, COVER)
    assert (check.status, check.value) == ("FAIL", "1.04x")
    assert not [term for term in analysis.terms if "5.10" in term.value or "2,982" in term.value]


def test_what_cannot_be_worked_out_again_is_gone():
    analysis = deal(fact("debt_service", "€3m", basis="pro_forma"), noi="€4m", amount="€42m", ltv="60%")
    assert [term.name for term in entered(analysis, ("amount", "€50m")).terms] == ["noi", "amount"]


def test_an_entry_that_agrees_with_the_files_supersedes_nothing():
    assert not entered(office(), ("amount", "EUR 42 million")).replaced


def test_an_entry_can_be_taken_back():
    assert with_entries(entered(office(), ("amount", "€50m")), {}) == office()


def test_an_entry_settles_a_dispute_and_leaves_other_years_and_parties_alone():
    years = (
        fact("revenue", value, period=year)
        for value, year in (("$9m", "2025"), ("$8m", "2025"), ("$7m", "2024"))
    )
    analysis = entered(deal(*years, fact("revenue", "$1m", party="guarantor")), ("Revenue", "$8.5m"))
    assert [(term.value, term.disputed) for term in analysis.terms] == [
        ("$8.5m", False),
        ("$7m", False),
        ("$1m", False),
    ]
    assert (len(analysis.settled), analysis.conflicts) == (1, ())


def test_a_risk_that_rests_on_the_old_figure_is_left_out_with_a_note():
    risks = (Prose(linked="The loan of EUR 42 million is large."), Prose(linked="One tenant pays 46%."))
    analysis = entered(office().model_copy(update={"risks": risks}), ("amount", "€36m"))
    assert (analysis.risks, len(analysis.notes)) == (risks[1:], 1)


@pytest.mark.parametrize(
    ("label", "value", "name", "number"),
    [
        ("SOFR", "4.3", "base_rate", "0.043"),
        ("Maturity", "five years", "tenor", "60"),
        ("Facility", "$5m", "amount", "5000000"),
        ("Margin", "250 bps", "margin", "0.025"),
        ("Pricing", "Prime minus 0.50%", "margin", "-0.005"),
        ("Market value", "EUR 52,5 Mio.", "value", "52500000"),
        ("DSCR", "1.25:1", "dscr", "1.25"),
    ],
)
def test_an_entry_is_named_by_its_label(label, value, name, number):
    assert entered(deal(), (label, value)).term(name).number == Decimal(number)


@pytest.mark.parametrize(
    "entry", [("amount", "soon"), ("amount", "45"), ("tenor", "5%"), ("value", "-$1m"), ("", "x")]
)
def test_a_value_that_cannot_be_the_term_is_refused(entry):
    with pytest.raises(InputError):
        entry_for(*entry)


def test_the_old_figure_is_nowhere_in_the_sources_and_ties_to_nothing():
    text = (
        "# A loan of EUR 42.0 million\n\nLoan amount: EUR 42.0 million\n\nMarket value: EUR 60.0 million\n\n"
        "We ask for €42m.\n\n| EUR thousands | Sum |\n|---|---|\n| Senior debt | 42,000 |\n"
    )
    teaser, entries = Paper(name="t.md", role="teaser", text=text), {"amount": entry_for("amount", "EUR 36m")}
    analysis = with_entries(with_conflicts(Analysis(terms=terms_of(statements_in(teaser)))), entries)
    context = Context(id="", created=datetime.now(UTC), papers=(teaser,), entries=entries, analysis=analysis)

    papers = standing_sources(context)

    assert "42" not in papers[0].text
    assert papers[0].text.index("EUR 60.0 million") == text.index("EUR 60.0 million")
    assert not sources_of(papers).check("The loan is EUR 42.0 million.", proposals=False).ok
