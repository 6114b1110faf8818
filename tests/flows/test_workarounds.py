import asyncio
import os
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import httpx
import pytest
from prefect import tags
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.context import TagsContext
from prefect.settings import temporary_settings
from prefect.utilities.callables import parameter_schema
from prefect.utilities.schema_tools import validate

from tieout.cli.runtime import prefect_session
from tieout.events import watching
from tieout.flows import credit_pack, strategy_moves
from tieout.flows.digest import watchlist_digest
from tieout.flows.history import STRATEGY_FLOW, find_runs
from tieout.flows.record_flow import record_flow
from tieout.flows.workarounds import RetryWhenBusy, tracked_run


@pytest.fixture
def states(prefect_server):
    """Gives the states of the runs that the test has started."""
    with tags(tag := uuid.uuid4().hex), get_client(sync_client=True) as client:
        yield lambda: [run.state_name for run in find_runs(client, tags={"all_": [tag]})]


def test_runs_created_at_once_all_succeed_for_a_client_that_never_retries(prefect_server):
    user, password = os.environ["PREFECT_API_AUTH_STRING"].split(":")
    with httpx.Client(base_url=prefect_server, auth=(user, password), timeout=300, trust_env=False) as http:
        flow = http.post("/flows/", json={"name": "crowded"}).json()["id"]
        deployment = http.post("/deployments/", json={"name": "crowded", "flow_id": flow}).json()["id"]

        def create(number):
            return http.post(f"/deployments/{deployment}/create_flow_run", json={"name": f"run {number}"})

        with ThreadPoolExecutor(12) as pool:
            created = list(pool.map(create, range(24)))
        runs = http.post("/flow_runs/count", json={"flows": {"id": {"any_": [flow]}}}).json()
        http.delete(f"/flows/{flow}")

    assert [response.status_code for response in created] == [201] * 24
    assert runs == 24


@pytest.mark.parametrize("flow", [strategy_moves, credit_pack, watchlist_digest], ids=lambda flow: flow.name)
def test_the_server_accepts_a_form_that_is_left_as_it_opens(flow):
    # As `tieout up` and as `prefect deploy` register it.
    for form in (flow.parameters.model_dump_for_openapi(), parameter_schema(flow).model_dump_for_openapi()):
        opening = {name: field["default"] for name, field in form["properties"].items() if "default" in field}
        assert validate(opening, form, ignore_required=True) == []


def test_ctrl_c_leaves_no_run_of_another_thread_running(states):
    begun, released = threading.Event(), threading.Event()
    waiting = record_flow(STRATEGY_FLOW, "waiting")(lambda: (begun.set(), released.wait()))

    def interrupted_batch(pool):
        with prefect_session():
            pool.submit(copy_context().run, waiting)
            begun.wait()
            raise KeyboardInterrupt

    with ThreadPoolExecutor() as pool:
        try:
            with pytest.raises(KeyboardInterrupt):
                interrupted_batch(pool)
            assert states() == ["Crashed"]
        finally:
            released.set()


def test_ctrl_c_as_a_run_is_created_does_not_leave_it_pending(states, monkeypatch):
    create = SyncPrefectClient.create_flow_run

    def interrupted(*arguments, **keywords):
        create(*arguments, **keywords)
        raise KeyboardInterrupt

    monkeypatch.setattr(SyncPrefectClient, "create_flow_run", interrupted)
    with pytest.raises(KeyboardInterrupt), prefect_session():
        strategy_moves("KSTL")
    assert states() == ["Crashed"]


def test_a_forked_process_tags_its_runs_apart_from_its_parents(monkeypatch):
    def tags_of_a_run():
        with tracked_run():
            return TagsContext.get().current_tags

    parents = tags_of_a_run()
    assert tags_of_a_run() == parents
    monkeypatch.setattr("os.getpid", lambda: -1)
    assert tags_of_a_run().isdisjoint(parents)


@pytest.mark.parametrize(("hung_up", "attempts"), [(False, 2), (True, 1)])
def test_a_busy_server_repeats_a_request_only_while_its_sender_waits(hung_up, attempts):
    statuses, sent = [503, 201], []
    messages = [{"type": "http.request"}, *[{"type": "http.disconnect"}] * hung_up]

    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": statuses.pop(0)})

    async def receive():
        return messages.pop(0) if messages else await asyncio.Future()

    async def send(message):
        sent.append(message["status"])

    asyncio.run(RetryWhenBusy(app)({"type": "http"}, receive, send))
    assert (2 - len(statuses), sent) == (attempts, [] if hung_up else [201])


def test_no_new_request_gets_ahead_of_one_that_is_being_repeated():
    served, later = [], []

    async def app(scope, receive, send):
        if scope["path"] == "long" and served:
            later.append(asyncio.create_task(request("new")))
            for _ in range(10):
                await asyncio.sleep(0)
        served.append(scope["path"])
        await send({"type": "http.response.start", "status": 201 if served[1:] else 503})

    async def request(path):
        messages = asyncio.Queue()
        messages.put_nowait({"type": "http.request"})
        await server({"type": "http", "path": path}, messages.get, asyncio.Queue().put)

    async def both():
        await request("long")
        await later[0]

    server = RetryWhenBusy(app)
    asyncio.run(both())
    assert served == ["long", "long", "new"]


def test_a_stored_run_whose_end_the_server_missed_is_returned_and_not_left_running(states, monkeypatch):
    def refuse(transport, request):
        raise httpx.ConnectError("Refused")

    def work():
        away.setattr(httpx.HTTPTransport, "handle_request", refuse)
        return "the record"

    heard = []
    with (
        prefect_session(),
        temporary_settings({"client.max_retries": 0}),
        watching(heard.append),
        monkeypatch.context() as away,
    ):
        assert record_flow(STRATEGY_FLOW, "unheard")(work)() == "the record"
    assert "does not answer" in heard[0].text
    assert states() == ["Crashed"]
