import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchmarks.credit.matrix import NoModel
from tieout.credit import policy as store
from tieout.credit.context import Context
from tieout.credit.deals import DealFolder
from tieout.credit.desk import policy_shelf
from tieout.credit.papers import Paper, having
from tieout.credit.readers import reader_for
from tieout.credit.standing import standing_guidelines
from tieout.errors import InputError
from tieout.settings import home

TEXT = "# Policy\n\nThe LTV must not exceed 75%.\n\nThe tenor must not exceed 7 years.\n\nA guarantee is required.\n"
POLICY = (Paper(name="policy.md", role="guidelines", text=TEXT),)
NEXT = (Paper(name="policy-2027.md", role="guidelines", text=TEXT.replace("Policy", "Policy, 2027")),)
SAMPLES = Path(__file__).parents[2] / "release/samples/0.1.0/home"


@pytest.fixture
def shelf():
    return policy_shelf()


def read(papers):
    return store.read_policy(papers, reader_for(NoModel(), lambda _: None), policy_shelf())


def limits(papers):
    return [rule.shown for rule in read(papers).rules if rule.test]


def test_a_correction_holds_until_it_is_taken_back(shelf):
    store.correct_limit(POLICY, shelf, "L1", "60")
    store.correct_limit(POLICY, shelf, "L2", None)
    store.add_limit(POLICY, shelf, "The debt yield must be at least 9%.")
    assert limits(POLICY) == ["at most 60%", "at least 9%"]

    store.restore_limit(POLICY, shelf, "L1")
    store.restore_limit(POLICY, shelf, "L2")
    store.remove_limit(POLICY, shelf, "L4")
    assert limits(POLICY) == ["at most 75%", "at most 7 years"]


@pytest.mark.parametrize(("id", "value"), [("L1", "5 years"), ("L1", "soon"), ("L3", "5%"), ("L9", "5%")])
def test_a_correction_that_cannot_be_is_refused(shelf, id, value):
    with pytest.raises(InputError):
        store.correct_limit(POLICY, shelf, id, value)
    assert not store.corrections_digest(POLICY, shelf)


def test_an_added_sentence_that_code_cannot_read_is_still_a_rule(shelf):
    store.add_limit(POLICY, shelf, "We keep away from casinos")
    assert read(POLICY).rules[-1].rule.quote == "We keep away from casinos"


def test_the_old_limit_is_nowhere_in_the_guidelines(shelf):
    read(POLICY)
    store.correct_limit(POLICY, shelf, "L1", "60%")
    store.correct_limit(POLICY, shelf, "L3", None)
    text = "".join(
        each.text for each in standing_guidelines(Context(id="", created=datetime.now(UTC), papers=POLICY))
    )
    assert [words in text for words in ("75%", "guarantee", "60%", "7 years")] == [False, False, True, True]


def test_a_correction_is_offered_to_a_new_edition_and_never_applied_unasked(shelf):
    store.correct_limit(POLICY, shelf, "L1", "60%")
    store.add_limit(POLICY, shelf, "The debt yield must be at least 9%.")
    assert limits(NEXT) == ["at most 75%", "at most 7 years"]

    for offer in read(NEXT).offers:
        store.carry_over(NEXT, shelf, offer.id)

    assert (limits(NEXT), read(NEXT).offers) == (["at most 60%", "at most 7 years", "at least 9%"], ())


def test_a_policy_under_another_name_is_cited_by_that_name(shelf):
    read(POLICY)
    renamed = [POLICY[0].model_copy(update={"name": "régles.md"})]
    assert {rule.rule.source for rule in store.shelved_policy(renamed, shelf).rules} == {"régles.md"}


def test_the_first_releases_deal_and_corrections_open_as_they_were(shelf):
    shutil.copytree(SAMPLES, home(), dirs_exist_ok=True)
    context = DealFolder("5a5ef6075e7c").load()
    papers = having(context.papers, "guidelines")
    was = ["at most 60%", "at least 1.75x", "at least 9%"]

    assert [rule.shown for rule in store.shelved_policy(papers, shelf).rules if rule.test] == was
    assert limits(papers) == was
    assert [term.value for term in context.analysis.terms if term.name == "amount"] == ["EUR 14 million"]
    assert [term.value for term in context.analysis.replaced] == ["EUR 15 million"]
    assert [each.name for each in context.analysis.conflicts] == ["tenor"]
    assert context.matrix.checks[0].status == "FAIL"
