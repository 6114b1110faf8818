import threading
import uuid

import httpx
import pytest
from prefect import flow, tags
from prefect.client.base import PrefectHttpxSyncClient
from prefect.client.orchestration import get_client
from prefect.settings import PREFECT_CLIENT_MAX_RETRIES

from tieout.events import watching
from tieout.flows.history import STRATEGY_FLOW, find_runs
from tieout.flows.line import one_line
from tieout.flows.record_flow import RecordFlow


@pytest.fixture
def tag(prefect_server):
    with tags(name := uuid.uuid4().hex):
        yield name


@pytest.fixture
def intercept(monkeypatch):
    """Puts a function in the place of a request with all its retries. It is given the real one to call."""
    send = PrefectHttpxSyncClient.send

    def install(function):
        def through(client, request, **options):
            return function(request, lambda: send(client, request, **options))

        monkeypatch.setattr(PrefectHttpxSyncClient, "send", through)

    return install


def states(tag):
    with get_client(sync_client=True) as client:
        return [run.state_name for run in find_runs(client, tags={"all_": [tag]})]


def test_a_run_interrupted_as_it_is_created_is_not_left_pending(tag, intercept):
    interruptions = [KeyboardInterrupt()]

    def answer_lost(request, send):
        response = send()
        if request.url.path.endswith("/flow_runs/") and interruptions:
            raise interruptions.pop()
        return response

    intercept(answer_lost)
    with pytest.raises(KeyboardInterrupt), one_line():
        flow(name=STRATEGY_FLOW)(lambda: None)()
    assert states(tag) == ["Crashed"]


def test_a_server_that_used_up_the_retries_gets_none_until_it_answers(prefect_server, intercept):
    retries = []

    def away_twice(request, send):
        retries.append(PREFECT_CLIENT_MAX_RETRIES.value())
        if len(retries) <= 2:
            raise httpx.ConnectError("Refused")
        return send()

    with get_client(sync_client=True) as client:
        client.raise_for_api_version_mismatch_once()
    intercept(away_twice)
    with one_line(), get_client(sync_client=True) as client:
        for _ in range(2):
            with pytest.raises(httpx.ConnectError):
                client.hello()
        client.hello()
        client.hello()
    assert [bool(count) for count in retries] == [True, False, False, True]


def test_a_request_that_a_busy_database_beat_on_every_retry_is_made_again(tag, intercept):
    turned_away = threading.Event()

    def busy_at_first(request, send):
        if request.url.path.endswith("/flow_runs/") and not turned_away.is_set():
            turned_away.set()
            httpx.Response(
                503, json={"exception_message": "Service Unavailable"}, request=request
            ).raise_for_status()
        return send()

    intercept(busy_at_first)
    with one_line():
        flow(name=STRATEGY_FLOW)(lambda: None)()
    assert (turned_away.is_set(), states(tag)) == (True, ["Completed"])


def test_a_stored_run_whose_end_the_server_missed_is_returned_and_not_left_running(tag, intercept):
    heard, away = [], threading.Event()

    def refused_while_away(request, send):
        if away.is_set():
            raise httpx.ConnectError("Refused")
        return send()

    def work():
        away.set()
        return "the record"

    intercept(refused_while_away)
    with one_line(), watching(heard.append):
        assert RecordFlow(work, name=STRATEGY_FLOW)() == "the record"
        away.clear()
    assert "does not answer" in heard[0].text
    assert states(tag) == ["Crashed"]
