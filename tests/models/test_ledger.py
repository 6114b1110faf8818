import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tieout.models import Budget, BudgetExceeded, ModelError, Usage, budget
from tieout.store import open_store


def usage(tokens, cost=0.0):
    return Usage(calls=1, input_tokens=tokens, cost_usd=cost)


@pytest.mark.parametrize("where", ["tmp_path", "bucket"])
def test_workers_that_share_a_store_spend_up_to_the_cap_and_never_past_it(request, where):
    place = request.getfixturevalue(where)

    def call(store):
        try:
            Budget(0.08, store=store).reserve(usage(30, 0.03))(usage(10, 0.01))
        except BudgetExceeded:
            return False
        return True

    store = open_store(place)
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(call, [store] * 10)) == 6
    [ledger] = [json.loads(store.read(entry.key)) for entry in store.entries("spending")]
    assert (ledger["spent"]["cost_usd"], ledger["holds"]) == (0.06, {})


def test_a_killed_workers_call_counts_at_its_worst_until_the_next_day(tmp_path, monkeypatch):
    cap = Budget(None, 100, store=open_store(tmp_path), call_seconds=-61)
    cap.reserve(usage(60))
    with pytest.raises(BudgetExceeded, match="60 of the daily cap of 100"):
        cap.reserve(usage(60))
    monkeypatch.setattr(budget, "_today", lambda: "spending/tomorrow.json")
    cap.reserve(usage(100))


def test_an_unpriced_model_neither_passes_a_dollar_cap_nor_blots_out_the_days_dollars(tmp_path):
    in_tokens, in_dollars = (Budget(*caps, store=open_store(tmp_path)) for caps in [(None, 100), (1, None)])
    in_dollars.reserve(usage(1, 0.9))(usage(1, 0.9))
    in_tokens.reserve(usage(1, None))(usage(1, None))
    for worst in (usage(1, None), usage(1, 0.2)):
        with pytest.raises(BudgetExceeded):
            in_dollars.reserve(worst)


@pytest.mark.parametrize(("data", "says"), [(b"{", "damaged"), (b'{"format": 2}', "newer tieout")])
def test_a_count_that_cannot_be_read_is_not_taken_for_zero(tmp_path, data, says):
    store = open_store(tmp_path)
    store.write(budget._today(), data)
    with pytest.raises(ModelError, match=says):
        Budget(1, store=store).reserve(usage(1))
