import json
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

import pytest
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter

from tests.credit.stand_in import kind_of, respond
from tests.model_server import ModelServer, Response, prompt_of
from tieout.blocks import ModelBlock
from tieout.cli.main import main
from tieout.cli.services import deployed_desks
from tieout.flows import credit_chat
from tieout.flows.chat import delete_deal, open_chat
from tieout.flows.history import BUS_FLOW, CHAT_FLOW, PACK_FLOW, find_runs
from tieout.settings import home

EXAMPLE = Path(__file__).parents[2] / "examples" / "credit"


@pytest.fixture
def model(prefect_server, encoder_weights):
    with ModelServer(respond) as server:
        yield server


def pages_of(client, runs):
    theirs = ArtifactFilter(flow_run_id={"any_": [run.id for run in runs]}, type={"any_": ["markdown"]})
    return [artifact.data for artifact in client.read_artifacts(artifact_filter=theirs)]


def test_a_turn_is_a_run_that_retries_holds_the_log_and_goes_with_its_deal(model):
    faults = [Response(status=503)]
    model.respond = lambda body: faults.pop() if faults else respond(body)
    chat = credit_chat(model="stand-in", api_base=model.url)

    result = chat.process_message("Ask ProcessAnalyst who the largest tenant is", [EXAMPLE / "teaser.md"])

    assert "Brevanta" in result["response"]
    assert any("Trying again" in step for step in result["thinking"])
    with get_client(sync_client=True) as client:
        tagged = {"tags": {"all_": [f"deal-{chat.id}"]}}
        [turn], [query] = (find_runs(client, [flow], **tagged) for flow in (CHAT_FLOW, BUS_FLOW))
        assert (str(turn.id), str(query.id)) == (chat.state.turns[0].run_id, chat.state.messages[0].run_id)
        assert result["agent_communication"] in pages_of(client, [turn])[0]

        delete_deal(chat.id)

        assert (find_runs(client, [CHAT_FLOW, BUS_FLOW], **tagged), pages_of(client, [turn, query])) == (
            [],
            [],
        )
    assert not (home() / "deals" / chat.id).exists()


def test_under_tieout_up_an_edit_to_the_credit_block_counts_at_the_next_turn(model, monkeypatch):
    # Under a name of its own, since other tests share the server.
    monkeypatch.setattr("tieout.blocks.CREDIT_BLOCK_NAME", name := f"credit-{uuid4().hex}")
    desks = deployed_desks(None, "")
    chat = open_chat(desks.credit_parameters)
    assert desks.credit_model().embedded
    try:
        ModelBlock(model="stand-in", api_base=model.url).save(name)
        assert chat.process_message("Good morning", [EXAMPLE / "teaser.md"])["outcome"] == "done"
        ModelBlock(model="stand-in", api_base=model.url, token_budget=10).save(name, overwrite=True)
        assert "daily cap" in chat.process_message("Analyze the deal")["response"]
    finally:
        ModelBlock.delete(name)
    assert len(model.requests) == 1


def test_a_pack_that_fails_midway_keeps_its_sections_and_a_rerun_pays_for_the_rest(model, tmp_path, capsys):
    (tmp_path / "procedure.md").write_text(
        "# Procedure\n\nA pack has these sections:\n\n1. Summary\n2. Risks\n3. Tenants\n"
    )

    def pack(*flags):
        files = [
            EXAMPLE / "teaser.md",
            "--guidelines",
            EXAMPLE / "policy.md",
            "--procedure",
            tmp_path / "procedure.md",
        ]
        model_flags = ["--model", "stand-in", "--api-base", model.url, "--retries", "0"]
        code = main(
            ["pack", *map(str, files), *model_flags, "--out", str(tmp_path / "out"), "--json", *flags]
        )
        return code, json.loads(capsys.readouterr().out)

    def failing(body):
        last = kind_of(body) == "draft" and "pack: Tenants" in prompt_of(body)
        return Response(status=500) if last else respond(body)

    model.respond, began = failing, datetime.now(UTC)
    code, partial = pack()
    assert (code, [each["status"] for each in partial["sections"]]) == (3, ["draft", "draft", "missing"])

    model.respond, paid = respond, len(model.requests)
    code, whole = pack()
    folder = tmp_path / "out" / "teaser"
    assert (code, whole["status"], whole["approved"]) == (0, "complete", False)
    assert ["pack: Tenants" in prompt_of(body) for body in model.requests[paid:]] == [True] * whole["usage"][
        "calls"
    ]
    assert whole == json.loads((folder / "pack.json").read_text("utf-8"))
    assert {path.name for path in folder.iterdir()} == {
        "pack.md",
        "pack.docx",
        "pack.xlsx",
        "log.md",
        "pack.json",
    }
    assert [each["status"] for each in whole["compliance_checks"]].count("FAIL") == 1
    assert {each["from_agent"] for each in whole["messages"]} == {"Writer"}

    model.respond = failing
    assert pack("--value", "net worth=EUR 30 million", "--fresh")[0] == 3
    assert whole == json.loads((folder / "pack.json").read_text("utf-8"))
    assert "your entries" in (folder / "unfinished" / "pack.md").read_text("utf-8")
    with get_client(sync_client=True) as client:
        runs = sorted(
            find_runs(client, [PACK_FLOW], start_time={"after_": began}), key=lambda run: run.start_time
        )
        assert [run.state_name for run in runs] == ["Partial", "Completed", "Partial"]
        assert (folder / "pack.md").read_text("utf-8") in pages_of(client, runs)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["missing.pdf"], "missing.pdf does not exist"),
        ([EXAMPLE / "teaser.md", "--guidelines", "nowhere"], "nowhere"),
        ([EXAMPLE / "teaser.md", "--value", "base rate"], "NAME=VALUE"),
    ],
)
def test_bad_input_is_refused_before_prefect_starts(arguments, problem, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["pack", *map(str, arguments)]) == 2
    assert problem in capsys.readouterr().err
    assert not (tmp_path / "artifacts").exists()
