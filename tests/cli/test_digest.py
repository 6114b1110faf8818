import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from secrets import token_hex
from types import SimpleNamespace

import pytest
from prefect.blocks.notifications import CustomWebhookNotificationBlock
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter
from prefect.client.schemas.sorting import ArtifactSort
from prefect.states import Crashed, Running, Scheduled

from tests.model_server import ModelServer, Response
from tests.replies import F1, F2, sound
from tieout.cli.main import main
from tieout.flows import run_status, strategy_moves
from tieout.flows.digest import watchlist_digest

DAY = "2026-03-05"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def client(prefect_server):
    with get_client(sync_client=True) as client:
        yield client


def latest_artifact(client):
    ours = ArtifactFilter.model_validate({"key": {"any_": ["watchlist-digest"]}})
    return client.read_artifacts(artifact_filter=ours, sort=ArtifactSort.CREATED_DESC, limit=1)[0].data


def test_a_batch_leaves_a_digest_whose_artifact_links_to_the_runs(client, capsys):
    Path("KSTL.md").write_text(F1, "utf-8")
    Path("f2.md").write_text(F2, "utf-8")
    Path("one.yaml").write_text("- {name: Founder, system_prompt: You think in decades.}")
    Path("list.txt").write_text("KSTL\nGONE")
    flags = ["--watchlist", "list.txt", "--f1", "{ticker}.md", "--f2", "f2.md", "--personas", "one.yaml"]
    with ModelServer(sound) as model:
        assert main(["moves", *flags, "--as-of", DAY, "--model", "stand-in", "--api-base", model.url]) == 3

    assert f"digests/{DAY}.md" in capsys.readouterr().err
    page = Path(f"artifacts/digests/{DAY}.md").read_text("utf-8")
    [row] = [
        line for line in page.splitlines() if line.startswith("| GONE | Ended with nothing stored | Failed.")
    ]
    assert "GONE.md" in row
    assert f"### [KSTL](../KSTL/{DAY}/index.md)" in page
    index = latest_artifact(client).split("### [KSTL](../../artifacts/artifact/")[1][:36]
    [linked] = client.read_artifacts(artifact_filter=ArtifactFilter.model_validate({"id": {"any_": [index]}}))
    assert linked.key == "kstl-index"


def test_prefect_tells_a_crash_from_a_run_under_way_and_one_never_started(client, capsys, tmp_path):
    late = Scheduled(scheduled_time=datetime.now(UTC) - timedelta(minutes=1))
    runs = [
        ("BOOM", Crashed(message="Out of memory."), {}),
        ("SLOW", Crashed(), {}),
        ("slow", Running(), {}),
        ("LATE", late, {}),
        ("NONE", Crashed(), {"as_of": "2026-03-04"}),
        ("NONE", Crashed(), {"out": "s3://another/desk"}),
    ]
    for ticker, state, other in runs:
        parameters = {"ticker": ticker, "as_of": DAY, "out": str(tmp_path / "artifacts")} | other
        run = client.create_flow_run(strategy_moves, parameters=parameters, state=late)
        client.set_flow_run_state(run.id, state, force=True)

    assert main(["digest", "none", "late", "slow", "boom", "--as-of", DAY, "--json"]) == 0

    tickers = json.loads(capsys.readouterr().out)["tickers"]
    assert [(each["ticker"], each["trouble"], each["why"][:13]) for each in tickers] == [
        ("BOOM", "crashed", "Crashed. Out "),
        ("SLOW", "under_way", "It started at"),
        ("LATE", "not_started", "It was due at"),
        ("NONE", "not_started", "It has no sto"),
    ]
    assert "[Still running](../../runs/flow-run/" in latest_artifact(client)


def test_it_waits_for_a_run_under_way_and_not_for_one_that_needs_a_worker(client, monkeypatch):
    late = Scheduled(scheduled_time=datetime.now(UTC) - timedelta(minutes=1))
    slow, _ = (
        client.create_flow_run(strategy_moves, parameters={"ticker": ticker, "as_of": DAY}, state=late)
        for ticker in ("BUSY", "NEXT")
    )
    client.set_flow_run_state(slow.id, Running(), force=True)
    ends = iter([Running(), Crashed()])
    clock = SimpleNamespace(
        monotonic=lambda: 0, sleep=lambda _: client.set_flow_run_state(slow.id, next(ends), True)
    )
    monkeypatch.setattr(run_status, "time", clock)

    digest = watchlist_digest(["BUSY", "NEXT"], DAY, wait=60)

    assert [each.trouble for each in digest.tickers] == ["crashed", "not_started"]


def test_it_is_sent_through_a_block_and_a_refusal_costs_only_the_message(client, capsys):
    name = f"desk-{token_hex(3)}"
    words = ["digest", "NONE", "--as-of", DAY, "--notify", f"custom-webhook/{name}"]
    assert main(words) == 2
    with ModelServer(lambda body: "ok") as webhook:
        hook = {"url": f"{webhook.url}/secret-path", "json_data": {"text": "{{subject}}\n{{body}}"}}
        saved = CustomWebhookNotificationBlock(name=name, **hook).save(name)
        sent = main(words)
        Path(f"artifacts/digests/{DAY}.md").unlink()
        webhook.respond = lambda body: Response(status=403)
        refused = main(words)
    client.delete_block_document(saved)

    assert (sent, refused, Path(f"artifacts/digests/{DAY}.md").exists()) == (0, 1, True)
    assert webhook.requests[0]["text"].startswith(f"tieout digest of {DAY}: 1 failed or late\n")
    assert "NONE: Not started." in webhook.requests[0]["text"]
    said = capsys.readouterr().err
    assert ("not delivered (HTTP 403)" in said, "secret-path" in said) == (True, False)


@pytest.mark.parametrize("words", [["../x"], ["--watchlist", "gone.txt"], ["AAPL", "--as-of", "soon"]])
def test_bad_input_is_refused_before_prefect_starts(monkeypatch, words):
    monkeypatch.setattr("tieout.cli.digest.prefect_session", pytest.fail)
    assert main(["digest", *words]) == 2
