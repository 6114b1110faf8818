import json

import pytest

from tests.credit.policy.conftest import Unasked, guidelines, office
from tieout.credit.pages import PAGES
from tieout.credit.policy import (
    add_limit,
    check_deal,
    correct_limit,
    corrections_digest,
    read_policy,
    shelved_policy,
)
from tieout.errors import InputError, StorageError

PAPERS = guidelines("- Maximum LTV: 65%\n- Maximum loan amount: €50 million\n- A guarantee is required.")
GERMAN = guidelines(
    "## Grenzen\n\nDer Beleihungsauslauf darf 60 % nicht überschreiten. Die Bank hat 412 Filialen."
)


def shown(policy):
    return {each.id: each.shown for each in policy.limits}


def test_a_policy_is_read_once_and_again_when_its_text_changes(shelf):
    told = []
    assert shelved_policy(PAPERS, shelf) is None
    first = read_policy(PAPERS, Unasked(), shelf, told.append)
    assert read_policy(PAPERS, Unasked(), shelf, told.append) == first == shelved_policy(PAPERS, shelf)
    assert told == ["Reading the limits in policy.md"]
    assert shown(read_policy(guidelines("Maximum LTV: 60%"), Unasked(), shelf, told.append)) == {
        "L1": "at most 60%"
    }


@pytest.mark.parametrize(
    ("id", "value", "expected"),
    [
        ("L1", "75%", "at most 75%"),
        (" l1", "75", "at most 75%"),
        ("L1", "0.75", "at most 75%"),
        ("L1", "below 72,5 %", "below 72.5%"),
        ("L2", "60m", "at most €60 million"),
        ("L2", "$60 million", "at most $60 million"),
    ],
)
def test_a_correction_is_taken_as_people_type_it(shelf, id, value, expected):
    correct_limit(PAPERS, shelf, id, value)
    assert shown(shelved_policy(PAPERS, shelf))[id.strip().upper()] == expected


@pytest.mark.parametrize(
    ("id", "value"),
    [("L9", "5%"), ("L1", "soon"), ("L1", "$5m"), ("L1", "5% or 6%"), ("L2", "60"), ("L3", "5%")],
)
def test_a_correction_that_makes_no_sense_is_refused_and_changes_nothing(shelf, id, value):
    before = read_policy(PAPERS, Unasked(), shelf, print)
    with pytest.raises(InputError):
        correct_limit(PAPERS, shelf, id, value)
    assert shelved_policy(PAPERS, shelf) == before


def test_corrections_outlast_a_new_reading_and_other_papers_and_are_cited_as_the_users(shelf):
    correct_limit(PAPERS, shelf, "L1", "75%")
    correct_limit(PAPERS, shelf, "L3", None)
    add_limit(PAPERS, shelf, "For offices, the debt yield must be at least 11%.")
    for entry in [each for each in shelf.entries() if each.key.endswith("limits.json")]:
        shelf.write(entry.key, b"damaged")
    papers = guidelines("Maximum tenor: 9 years", "other.md") + PAPERS
    policy = read_policy(papers, Unasked(), shelf, print)
    compliance = check_deal(office(), policy, (), Unasked(), print)
    theirs = {
        each.limit_id: each.status for each in compliance.checks if each.rule.source == "your corrections"
    }
    assert theirs == {"L2": "PASS", "L5": "FAIL"}
    assert compliance.notes == ("You struck out L4: “A guarantee is required.”",)
    assert "in place of at most 65% in policy.md” (your corrections)" in PAGES.render("limits", policy=policy)


def edit_corrections(shelf, old, new):
    """As if an earlier release, which read the policy otherwise, had written them."""
    (key,) = (each.key for each in shelf.entries() if "corrections" in each.key)
    shelf.write(key, shelf.read(key).replace(old, new))


def test_a_correction_finds_its_rule_by_its_words_and_number(shelf):
    correct_limit(PAPERS, shelf, "L1", "60%")
    edit_corrections(shelf, b"Maximum LTV: 65%", b"maximum  LTV 65 %")
    edit_corrections(shelf, b'"ltv"', b'""')
    assert shown(shelved_policy(PAPERS, shelf))["L1"] == "at most 60%"


def test_a_correction_leaves_the_same_words_in_another_section_alone(shelf):
    papers = guidelines("## Hotels\n\nMaximum LTV: 65%\n\n## Offices\n\nMaximum LTV: 65%")
    correct_limit(papers, shelf, "L2", "60%")
    assert shown(shelved_policy(papers, shelf)) == {"L1": "at most 65%", "L2": "at most 60%"}


def test_corrections_that_fit_no_rule_are_named_in_the_matrix(shelf):
    correct_limit(PAPERS, shelf, "L1", "60%")
    add_limit(PAPERS, shelf, "The DSCR must be at least 2x.")
    edit_corrections(shelf, b"Maximum LTV", b"Maximum LTC")
    edit_corrections(shelf, b"must be at least 2x", b"matters")
    (note,) = check_deal(office(), shelved_policy(PAPERS, shelf), (), Unasked(), print).notes
    assert note.endswith("“The DSCR matters.” added; “Maximum LTC: 65%” changed to 60%.")


def test_a_new_edition_says_which_corrections_it_starts_without(shelf):
    correct_limit(PAPERS, shelf, "L3", None)
    page = PAGES.render("limits", policy=read_policy(guidelines("Maximum LTV: 70%"), Unasked(), shelf, print))
    assert "do not hold for this one: “A guarantee is required.” struck out" in page
    assert not read_policy(guidelines("Maximum LTV: 70%", "other.md"), Unasked(), shelf, print).notes


def test_the_digest_changes_with_each_correction(shelf):
    digests = [corrections_digest(PAPERS, shelf)]
    for value in ("60%", "55%"):
        correct_limit(PAPERS, shelf, "L1", value)
        digests.append(corrections_digest(PAPERS, shelf))
    assert (digests[0], len(set(digests))) == ("", 3)


def test_words_that_set_no_limit_are_not_added(shelf):
    with pytest.raises(InputError, match="No limit can be read"):
        add_limit(PAPERS, shelf, "Be careful with hotels")


def test_corrections_that_cannot_be_read_are_never_passed_over(shelf):
    correct_limit(PAPERS, shelf, "L1", "60%")
    (key,) = (each.key for each in shelf.entries() if "corrections" in each.key)
    shelf.write(key, b'{"format": 2}')
    with pytest.raises(StorageError, match="corrections"):
        read_policy(PAPERS, Unasked(), shelf, print)


def test_a_hosted_model_names_what_code_could_not_and_code_checks_it(shelf, model_for):
    named = [
        {"figure": 1, "measure": "ltv", "bound": "max"},
        {"figure": 2, "measure": "dscr", "bound": "min"},
    ]
    model, server = model_for(lambda body: json.dumps({"limits": named}))
    assert "No limit" in read_policy(GERMAN, Unasked(), shelf, print).not_assessed[0]
    policy = read_policy(GERMAN, model, shelf, print)
    (check,) = check_deal(office(), policy, (), model, print).checks
    assert (check.limit, check.status, len(server.requests)) == ("at most 60%", "FAIL", 1)
    assert "A model named the measure" in check.reason


def test_a_reply_that_cannot_be_read_leaves_the_section_named(shelf, model_for):
    model, _ = model_for(lambda body: "Sorry.")
    policy = read_policy(GERMAN, model, shelf, print)
    assert (policy.limits, len(policy.not_assessed)) == ((), 1)
