import pytest

from tests.model_server import ModelServer, Response, in_turn
from tests.models.conftest import REQUEST
from tieout.models import Gateway, ModelSettings, TransientModelError
from tieout.tasks.calls import _seconds_to_wait


def waits_after(response):
    with ModelServer(in_turn(response)) as server:
        model = ModelSettings(name="stand-in", api_base=server.url)
        with pytest.raises(TransientModelError) as fault:
            Gateway(model).complete(REQUEST)
    return [_seconds_to_wait(fault.value, attempt) for attempt in range(1, model.retries + 1)]


def test_the_retries_of_a_429_that_names_no_wait_begin_soon_and_outlast_a_minute():
    waits = waits_after(Response(status=429))
    assert waits[0] <= 5
    assert sum(waits) > 60


def test_a_named_wait_is_kept_and_other_faults_add_none():
    assert waits_after(Response(status=429, headers={"Retry-After": "0"})) == [0, 0, 0]
    assert waits_after(Response(status=503)) == [0, 0, 0]
