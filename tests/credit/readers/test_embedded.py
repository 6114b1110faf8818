from pathlib import Path

import pytest

from benchmarks.credit import fictional
from benchmarks.credit.matrix import NoModel, paper
from tests.conftest import SMALL
from tieout.credit.papers import Paper
from tieout.credit.policy import decide, read_policy
from tieout.credit.readers import reader_for
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.store import Folder

EXAMPLE = Path(__file__).parents[3] / "examples/credit"
DEAL = Paper(name="t.md", role="teaser", text="Loan amount: $42m\n\nIt has a market value of $60m.\n")
RULES = Paper(name="p.md", role="guidelines", text="The LTV must not exceed 65%.")


class Says(NoModel):
    def __init__(self, label):
        self.label = label

    def ask_text(self, prompt, read, /, **_):
        return read(self.label)


@pytest.fixture
def checked(tmp_path):
    def check(model, deal=DEAL, rules=RULES, approved=False):
        reader = reader_for(model, lambda _: None)
        analysis, policy = reader.read_deal([deal]), read_policy([rules], reader, Folder(tmp_path))
        return decide(analysis, policy, reader.read_against(analysis, policy, [deal]), approved).checks

    return check


def test_the_example_fails_its_ltv_and_passes_no_ratio_while_figures_are_unread(checked):
    checks = checked(
        NoModel(), paper(EXAMPLE / "teaser.md", "teaser"), paper(EXAMPLE / "policy.md", "guidelines")
    )
    decided = [(each.criterion, each.value, each.status) for each in checks if each.status != "REVIEW"]
    assert decided == [("Loan to value", "70.0%", "FAIL"), ("Tenor", "5 years", "PASS")]


@pytest.mark.parametrize(("label", "status"), [("value", "FAIL"), ("someone else's figure", "REVIEW")])
def test_the_model_may_doubt_what_code_read(checked, label, status):
    assert checked(Says(label))[0].status == status


@pytest.mark.parametrize(("approved", "status"), [(False, "REVIEW"), (True, "FAIL")])
def test_what_the_model_offers_decides_nothing_until_it_is_approved(checked, approved, status):
    deal = DEAL.model_copy(update={"text": "Loan amount: $42m\n\nThe valuation came in at $60m.\n"})
    assert checked(Says("value"), deal, approved=approved)[0].status == status


@pytest.mark.parametrize("name", "abcdef")
def test_no_status_is_wrong_on_the_fictional_deals(name, tmp_path):
    found = fictional.outcomes(name, reader_for(NoModel(), lambda _: None), Folder(tmp_path))
    assert [what for kind, what in found if kind == "wrong status"] == []


def test_real_weights_keep_to_the_labels(checked, small_weights, monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_ENGINE_DIR", str(tmp_path / "engine"))
    monkeypatch.setenv("TIEOUT_THREADS", "1")
    with Gateway(ModelSettings(name=SMALL)) as gateway:
        [check] = checked(Model(gateway, PROMPTS))
    assert gateway.usage.calls == 1
    assert gateway.usage.output_tokens < 10
    assert check.status == "FAIL" or "the model takes it for" in check.reason
