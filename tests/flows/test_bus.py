import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter

from tests.credit.stand_in import respond
from tests.model_server import Response
from tieout.errors import InputError
from tieout.flows import bus_query, credit_chat
from tieout.flows.chat import delete_deal

pytestmark = pytest.mark.usefixtures("prefect_server", "encoder_weights")

TEASER = Path(__file__).parents[2] / "examples/credit/teaser.md"
QUESTION = "Ask ProcessAnalyst: who is the largest tenant?"


def shown(message):
    """The message's run, and its artifact."""
    with get_client(sync_client=True) as client:
        run = client.read_flow_run(message.run_id)
        its_pages = ArtifactFilter(flow_run_id={"any_": [run.id]}, type={"any_": ["markdown"]})
        [artifact] = client.read_artifacts(artifact_filter=its_pages)
        return run, artifact.data


@pytest.fixture
def asked(model):
    """A conversation in which ProcessAnalyst has been asked one question."""
    model.respond = respond
    chat = credit_chat(model="stand-in", api_base=model.url)
    chat.process_message("", {"teaser.md": TEASER.read_text("utf-8")})
    chat.process_message(QUESTION)
    return chat


def test_a_query_is_a_subflow_with_an_artifact_and_a_repeat_is_cached_and_logged(asked, model):
    paid = len(model.requests)
    asked.process_message(QUESTION)

    (first, page), (again, _) = map(shown, asked.state.messages)
    assert [run.state_name for run in (first, again)] == ["Completed", "Cached"]
    assert (len(model.requests), asked.state.usage.calls) == (paid, paid)
    assert first.parent_task_run_id
    assert set(first.parameters) == {"from_agent", "to_agent", "query", "context_ref"}
    assert first.name == "User → ProcessAnalyst"
    assert "Brevanta" in page


def test_a_query_runs_by_itself_from_its_parameters_until_its_deal_is_deleted(asked):
    run, _ = shown(asked.state.messages[0])
    assert bus_query(**run.parameters).text == asked.state.messages[0].response
    with pytest.raises(InputError, match="no agent called 'Nobody'"):
        bus_query(**run.parameters | {"to_agent": "Nobody"})

    delete_deal(asked.id)
    with pytest.raises(InputError, match="No context is stored"):
        bus_query(**run.parameters)


def test_cancelling_a_turn_ends_the_call_that_its_query_is_waiting_for(asked, model):
    called = threading.Event()
    model.respond = lambda body: called.set() or Response("{}", stall=600)
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(asked.process_message, "Ask ProcessAnalyst: who is the sponsor?")
        assert called.wait(300)
        asked.cancel()
        assert turn.result(300)["outcome"] == "cancelled"
