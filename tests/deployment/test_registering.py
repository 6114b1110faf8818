"""What `tieout up` and `tieout prune` do to a real server, where no worker is needed to show it."""

import os
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import httpx
import pytest
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.schedules import CronSchedule
from prefect.flow_engine import run_flow
from prefect.states import Completed, Scheduled
from pydantic import SecretStr

from tests.deployment.running import zone_of_another_date
from tieout.blocks import ModelBlock, PersonasBlock, StorageBlock, saved_block
from tieout.cli.main import main
from tieout.errors import InputError
from tieout.flows import strategy_moves
from tieout.flows.digest import watchlist_digest
from tieout.flows.history import DIGEST_FLOW, find_runs
from tieout.flows.run_settings import RunSettings
from tieout.flows.schedule import catch_up
from tieout.strategy.personas import Persona


@pytest.fixture
def client(bare_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return bare_server


def up(watchlist, *flags):
    Path("list.yaml").write_text(watchlist)
    assert main(["up", "--no-worker", "--watchlist", "list.yaml", *flags]) == 0


def schedules(client):
    return {
        deployment.name: [(each.schedule.cron, each.schedule.timezone) for each in deployment.schedules]
        for deployment in client.read_deployments()
    }


def test_a_second_start_follows_the_list_and_keeps_what_was_edited(client, capsys, tmp_path):
    first = "[aapl, M&M.NS, {ticker: BRK/B, time: 16:15, timezone: Asia/Tokyo, f2: f2.md}]"
    up(first, "--timezone", "UTC", "--model", "openai/a", "--out", "results")
    assert "3 tickers are likely to take" in capsys.readouterr().out
    assert schedules(client) == {
        "any-deal": [],
        "any-query": [],
        "any-ticker": [],
        "AAPL": [("0 6 * * *", "UTC")],
        "M_M.NS": [("0 6 * * *", "UTC")],
        "BRK.B": [("15 16 * * *", "Asia/Tokyo")],
        "digest": [("45 16 * * *", "Asia/Tokyo")],
    }
    berkshire = client.read_deployment_by_name("strategy_moves/BRK.B")
    assert berkshire.parameters == {"ticker": "BRK.B", "f2_trend_inference": str(tmp_path / "f2.md")}
    assert saved_block(StorageBlock).out == str(tmp_path / "results")
    client.pause_deployment(berkshire.id)
    ModelBlock(model="openai/b", api_key=SecretStr("sk-edited"), retries=7).save("default", overwrite=True)

    up("[AAPL, {ticker: BRK.B, time: 9:00}]", "--timezone", "UTC", "--max-cost", "2")

    assert schedules(client) == {
        "any-deal": [],
        "any-query": [],
        "any-ticker": [],
        "AAPL": [("0 6 * * *", "UTC")],
        "BRK.B": [("0 9 * * *", "UTC")],
        "digest": [("30 9 * * *", "UTC")],
    }
    assert client.read_deployment(berkshire.id).paused
    model = saved_block(ModelBlock)
    assert (model.model, model.api_key.get_secret_value(), model.retries, model.max_cost) == (
        "openai/b",
        "sk-edited",
        7,
        2,
    )
    assert len(client.read_block_documents()) == 6

    up("[AAPL]", "--model", "anthropic/c")
    assert saved_block(ModelBlock).api_key is None
    assert "sk-edited" not in "".join(capsys.readouterr())


def test_an_upgrade_that_changes_the_form_keeps_what_was_edited(client, monkeypatch):
    up("[AAPL]", "--timezone", "UTC")
    apple = client.read_deployment_by_name("strategy_moves/AAPL")
    client.update_deployment(apple.id, DeploymentUpdate(parameters={"ticker": "AAPL", "debate": True}))
    client.update_deployment_schedule(
        apple.id, apple.schedules[0].id, schedule=CronSchedule(cron="5 7 * * *")
    )
    monkeypatch.setitem(strategy_moves.parameters.properties["ticker"], "description", "Reworded.")

    up("[AAPL]", "--timezone", "UTC")

    apple = client.read_deployment(apple.id)
    assert apple.parameter_openapi_schema["properties"]["ticker"]["description"] == "Reworded."
    assert (apple.parameters["debate"], apple.schedules[0].schedule.cron) == (True, "5 7 * * *")
    assert "watchlist" in apple.tags


@pytest.mark.parametrize("first_to_wake", ["up", "a worker"])
def test_after_a_week_switched_off_today_is_run_once(client, first_to_wake):
    zone = zone_of_another_date()
    up("[AAPL]", "--timezone", zone.key)
    apple = client.read_deployment_by_name("strategy_moves/AAPL").id
    for days in (5, 6, 7):
        missed = Scheduled(scheduled_time=datetime.now(UTC) - timedelta(days=days))
        oldest = client.create_flow_run_from_deployment(apple, state=missed, tags=["auto-scheduled"])

    if first_to_wake == "up":
        up("[AAPL]", "--timezone", zone.key)
    else:
        run_flow(strategy_moves, flow_run=oldest, return_type="state")

    runs = find_runs(client, deployment_id={"any_": [apple]})
    assert sorted((run.state.name, run.parameters.get("as_of")) for run in runs) == [
        ("Scheduled", datetime.now(zone).date().isoformat()),
        *[("Skipped", None)] * 3,
    ]
    assert catch_up(client) == 0


def test_after_a_week_switched_off_one_digest_follows_todays_runs(client):
    up("[AAPL]", "--timezone", "UTC")
    digest = client.read_deployment_by_name(f"{DIGEST_FLOW}/digest")
    # With it paused, the scheduler adds no run of its own for today.
    client.pause_deployment(digest.id)
    for days in (2, 3):
        missed = Scheduled(scheduled_time=datetime.now(UTC) - timedelta(days=days))
        oldest = client.create_flow_run_from_deployment(digest.id, state=missed, tags=["auto-scheduled"])

    run_flow(watchlist_digest, flow_run=oldest, return_type="state")

    runs = find_runs(client, [DIGEST_FLOW], deployment_id={"any_": [digest.id]})
    assert sorted(run.state.name for run in runs) == ["Scheduled", "Skipped", "Skipped"]
    assert max(run.expected_start_time for run in runs) > datetime.now(UTC)


def test_the_scheduled_digest_has_each_active_ticker_on_the_day_of_its_own_zone(client, tmp_path):
    zones = {"EAST": "Pacific/Kiritimati", "WEST": "Pacific/Pago_Pago", "IDLE": "UTC"}
    up(str([{"ticker": ticker, "timezone": zone} for ticker, zone in zones.items()]), "--out", "results")
    due = datetime.now(UTC) - timedelta(seconds=1)
    for ticker in zones:
        own = client.read_deployment_by_name(f"strategy_moves/{ticker}").id
        client.create_flow_run_from_deployment(
            own, state=Scheduled(scheduled_time=due), tags=["auto-scheduled"]
        )
    client.pause_deployment(own)
    run = client.create_flow_run_from_deployment(client.read_deployment_by_name(f"{DIGEST_FLOW}/digest").id)

    digest = run_flow(watchlist_digest, flow_run=run, parameters=run.parameters)

    days = {ticker: due.astimezone(ZoneInfo(zones[ticker])).date() for ticker in ("EAST", "WEST")}
    assert {each.ticker: each.as_of for each in digest.tickers} == days
    assert f"| WEST ({days['WEST']}) | Not started" in (tmp_path / "results" / digest.key).read_text("utf-8")


def test_a_setting_comes_from_the_parameter_then_the_block_then_the_environment(monkeypatch, tmp_path):
    (tmp_path / "env.yaml").write_text("- {name: Of the environment, system_prompt: x}")
    for name, value in {
        "MODEL": "env",
        "RETRIES": "1",
        "TIMEOUT": "1",
        "PERSONAS": tmp_path / "env.yaml",
    }.items():
        monkeypatch.setenv(f"TIEOUT_{name}", str(value))
    personas = PersonasBlock(personas=[Persona(name="Of the block", system_prompt="x")])
    blocks = ModelBlock(model="block", retries=2, api_base=None), StorageBlock(), personas

    desk = RunSettings("strategy", {"model": "parameter", "blocks": True}, blocks).strategy_desk()

    assert (desk.model.name, desk.model.retries, desk.model.timeout) == ("parameter", 2, 1)
    assert (desk.personas[0].name, desk.out.url()) == ("Of the block", str(tmp_path / "home/artifacts"))
    with pytest.raises(InputError, match="relative path 'artifacts'"):
        RunSettings("strategy", {"out": "artifacts", "blocks": True}, blocks)


def test_prune_clears_old_cache_and_history_and_nothing_else(client, tmp_path):
    old = [f"analysts/{'a' * 64}.json", f"briefs/v1/feed/{'b' * 32}"]
    kept = [
        "AAPL/2020-01-01/m1.md",
        "briefs/mine.md",
        "spending/2020-01-01.json",
        f"analysts/{'c' * 64}.json",
    ]
    for name in old + kept:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
        if name != kept[-1]:
            os.utime(tmp_path / name, (0, time.time() - 91 * 86_400))
    then = datetime.now(UTC) - timedelta(days=91)
    ours, theirs, waiting = (
        client.create_flow_run(flow, state=Scheduled(scheduled_time=then))
        for flow in (strategy_moves, strategy_moves.with_options(name="theirs"), strategy_moves)
    )
    for run in (ours, theirs):
        client.set_flow_run_state(run.id, Completed(), force=True)

    assert main(["prune", "--older-than", "90", "--cache", "."]) == 0

    assert [name for name in old + kept if (tmp_path / name).exists()] == kept
    runs = [ours.id, theirs.id, waiting.id]
    assert len(find_runs(client, ["strategy_moves", "theirs"], id={"any_": runs})) == 3, "it ended only now"

    assert main(["prune", "--older-than", "0", "--cache", "."]) == 0

    left = find_runs(client, ["strategy_moves", "theirs"], id={"any_": runs})
    assert {run.id for run in left} == {theirs.id, waiting.id}
    assert [name for name in kept if (tmp_path / name).exists()] == kept[:-1]


@pytest.mark.parametrize(
    ("path", "detail", "said"),
    [
        ("/work_pools/", "Your plan does not support hybrid or push work pools.", "allows no work pool"),
        (
            "/deployments/",
            "You have reached the maximum number of deployments.",
            "allows no more deployments",
        ),
    ],
)
def test_what_a_cloud_plan_refuses_is_named(client, monkeypatch, capsys, path, detail, said):
    """Against a stand-in for Cloud, whose refusals have the words that Prefect's client looks for."""
    handle = httpx.HTTPTransport.handle_request

    def refuse(transport, request):
        refused = request.method == "POST" and request.url.path.endswith(path)
        return httpx.Response(403, json={"detail": detail}) if refused else handle(transport, request)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", refuse)
    assert main(["up", "--no-worker"]) == 1
    assert said in capsys.readouterr().err
