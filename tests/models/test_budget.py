from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from tests.model_server import Response
from tests.models.conftest import REQUEST, tokens_spent
from tieout.models import Budget, BudgetExceeded, TransientModelError, Usage
from tieout.models.budget import find_budget, start_budget


def tokens(count):
    return Usage(calls=1, input_tokens=count)


def test_an_unknown_cost_stays_unknown_in_a_sum():
    assert (Usage(cost_usd=0.1) + Usage(cost_usd=0.2)).cost_usd == 0.3
    assert (Usage(cost_usd=0.1) + Usage(cost_usd=None)).cost_usd is None


@pytest.mark.parametrize(("spent", "fits"), [(40, True), (41, False)])
def test_an_attempt_waits_for_open_reservations_and_then_knows(spent, fits):
    budget = Budget(max_tokens=100)
    settle = budget.reserve(tokens(60))
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(budget.reserve, tokens(60))
        waited = not wait([second], timeout=0.1).done
        settle(tokens(spent))
        assert waited
        assert (second.exception() is None) == fits


def test_an_inner_budget_is_bound_by_both_caps_and_holds_nothing_when_refused():
    command = start_budget(None, 100)
    first, second = (find_budget(start_budget(None, 70, within=command), 60) for _ in range(2))
    first.reserve(tokens(70))(tokens(60))
    with pytest.raises(BudgetExceeded, match="of 70"):
        first.reserve(tokens(11))
    with pytest.raises(BudgetExceeded, match="of 100"):
        second.reserve(tokens(41))
    second.reserve(tokens(40))(tokens(40))
    with pytest.raises(BudgetExceeded, match="100 of the budget of 100"):
        find_budget(command, 60).reserve(tokens(1))


@pytest.mark.parametrize(
    ("caps", "flag"), [({"max_cost": 0.00001}, "--max-cost"), ({"max_tokens": 100}, "--token-budget")]
)
def test_a_call_whose_worst_case_does_not_fit_is_not_made(scripted, caps, flag):
    gateway, server = scripted("fine", name="gpt-4o-mini", budget=Budget(**caps))
    with pytest.raises(BudgetExceeded, match=flag):
        gateway.complete(REQUEST)
    assert (server.requests, gateway.usage.calls) == ([], 0)


def test_parallel_calls_use_the_budget_up_and_never_pass_it(scripted):
    budget = Budget(max_tokens=500)
    gateway, server = scripted(Response("fine", usage=(20, 80)), budget=budget)
    with ThreadPoolExecutor(10) as pool:
        errors = [call.exception() for call in [pool.submit(gateway.complete, REQUEST) for _ in range(10)]]
    assert sum(isinstance(error, BudgetExceeded) for error in errors) == 6
    assert (len(server.requests), tokens_spent(budget)) == (4, 400)


@pytest.mark.parametrize(
    ("response", "billed"),
    [
        (Response(drop=True), True),
        (Response(stall=30), True),
        (Response(body="{"), True),
        (Response(status=504), True),
        (Response(status=429), False),
        (Response(status=500), False),
    ],
)
def test_an_attempt_that_may_have_been_billed_keeps_its_worst_case(scripted, response, billed):
    budget = Budget(max_tokens=900)
    gateway, _ = scripted(response, budget=budget, timeout=0.3 if response.stall else None)
    with pytest.raises(TransientModelError):
        gateway.complete(REQUEST)
    assert tokens_spent(budget) > REQUEST.max_tokens if billed else tokens_spent(budget) == 0
