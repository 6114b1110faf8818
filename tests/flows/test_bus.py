import pytest
from prefect import flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter

from tieout.bus import Answer
from tieout.errors import InputError, TieoutError
from tieout.flows import bus_query
from tieout.flows.bus import prefect_bus
from tieout.models import ModelSettings
from tieout.store import Folder

pytestmark = pytest.mark.usefixtures("prefect_server")


def shown(message):
    """The message's run, and its artifact."""
    with get_client(sync_client=True) as client:
        run = client.read_flow_run(message.run_id)
        its_pages = ArtifactFilter(flow_run_id={"any_": [run.id]}, type={"any_": ["markdown"]})
        [artifact] = client.read_artifacts(artifact_filter=its_pages)
        return run, artifact.data


def test_each_query_is_a_subflow_with_an_artifact_however_long_its_document(tmp_path):
    asked = []

    def respond(query, context):
        asked.append(query)
        if query == "Why?":
            raise TieoutError("The model is down.")
        return Answer(text=f"It has {len(context['teaser_text'])} letters.", sources=("teaser.pdf, p. 2",))

    bus = prefect_bus(Folder(tmp_path), ModelSettings(name="stand-in"))
    bus.register_responder("ProcessAnalyst", respond)
    context = {"teaser_text": "x" * 2_000_000}

    @flow
    def turn():
        with pytest.raises(TieoutError, match="is down"):
            bus.query_all([("Writer", "ProcessAnalyst", query) for query in ("How long?", "Why?")], context)
        bus.query("User", "ProcessAnalyst", "How long?", context)

    turn()

    (first, page), (failed, failure), (again, _) = map(
        shown, sorted(bus.messages, key=lambda m: (m.cached, m.failed))
    )
    assert sorted(asked) == ["How long?", "Why?"]
    assert [run.state_name for run in (first, failed, again)] == ["Completed", "Failed", "Cached"]
    assert all(run.parent_task_run_id for run in (first, failed, again))
    assert set(first.parameters) == {"from_agent", "to_agent", "query", "context_ref"}
    assert first.name == "Writer → ProcessAnalyst"
    assert all(part in page for part in ("How long?", "It has 2000000 letters.", "- teaser.pdf, p. 2"))
    assert "The model is down." in failure


def test_the_flow_alone_says_how_it_is_meant_to_be_run():
    with pytest.raises(InputError, match="credit_chat"):
        bus_query("User", "ProcessAnalyst", "How much?", "0" * 64)
