"""A day on real parts: `tieout up` with its server and worker, a second worker, moto's S3 and Chromium.

They take a minute of CPU to start, so one test takes them through all its steps.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import SMALL, skip_without
from tests.deployment.running import eventually, kill_all, up, zone_of_another_date
from tests.model_server import ModelServer, Response, prompt_of
from tests.replies import F1, F2, NAMES, persona_in, sound
from tieout.store import open_store

ROOT = Path(__file__).parents[2]
PREFECT = [sys.executable, "-m", "prefect"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PICTURES = """
![Logo](/1-logo.png) <img src="/2-logo.png">

```mermaid
flowchart
  A@{ img: "/3-logo.png" }
```

That is all.
"""
KEY = "sk-very-secret-key"


class Day:
    def __init__(self, services, model, bucket, folder, zone):
        self.zone = zone
        self.up, self.model, self.out, self.folder = services, model, open_store(f"{bucket}/moves"), folder

    def deployment(self, name):
        return self.up.api(f"deployments/name/strategy_moves/{name}", method="GET")

    def edit_block(self, kind, **data):
        block = self.up.api(f"block_types/slug/tieout-{kind}/block_documents/name/default", method="GET")
        self.up.api(f"block_documents/{block['id']}", {"data": data}, "PATCH")

    def start(self, ticker, folder=Path()):
        """With no folder, its paths are relative."""
        briefs = {
            "f1_financial_inference": str(folder / "f1.md"),
            "f2_trend_inference": str(folder / "f2.md"),
        }
        path = f"deployments/{self.deployment('any-ticker')['id']}/create_flow_run"
        return self.up.api(path, {"parameters": {"ticker": ticker, "as_of": "2026-03-05", **briefs}})["id"]

    def record(self, run):
        return json.loads(self.out.read(f"{run['name'].replace(' ', '/')}/run.json"))


@pytest.fixture
def day(tmp_path, bucket):
    if not shutil.which("chromium"):
        skip_without("Chromium")
    (tmp_path / "f1.md").write_text(F1, "utf-8")
    (tmp_path / "f2.md").write_text(F2 + PICTURES, "utf-8")
    # Neither its schedule nor the digest's may fire by the clock while the test runs.
    zone = zone_of_another_date()
    later = f"time: '{datetime.now(zone) + timedelta(minutes=55):%H:%M}', timezone: {zone}"
    (tmp_path / "list.yaml").write_text(f"- {{ticker: kstl, f1: f1.md, f2: f2.md, {later}}}")
    with ModelServer(sound) as model:
        flags = [
            "--watchlist",
            "list.yaml",
            "--model",
            "stand-in",
            "--api-base",
            model.url,
            "--reader",
            "rules",
            "--token-budget",
            "500000",
        ]
        storage = ["--out", f"{bucket}/moves", "--cache", f"{bucket}/cache"]
        with up(
            tmp_path,
            flags + storage,
            TIEOUT_API_KEY=KEY,
            TIEOUT_THREADS="1",
            HF_HUB_OFFLINE="1",
            PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS="2",
        ) as services:
            yield Day(services, model, bucket, tmp_path, zone)


@pytest.mark.usefixtures("small_weights")
def test_a_day_of_schedules_forms_kills_and_retries(day, bucket):
    a_schedule_fires_into_s3_within_the_providers_limit(day)
    with only_a_teams_worker(day) as worker:
        a_run_from_the_form_reuses_the_other_workers_cache(day)
        killed = a_worker_is_killed_in_mid_run(day, worker)
    the_retry_pays_for_the_unfinished_and_reports_that_it_is_partial(day, killed)
    spending = open_store(f"{bucket}/cache/spending")
    assert sum(json.loads(spending.read(each.key))["spent"]["calls"] for each in spending.entries()) == 10
    assert day.up.password not in day.up.said
    assert KEY not in day.up.said + json.dumps(
        [day.up.api("logs/filter", {}), day.up.api("flow_runs/filter", {})]
    )
    two_runs_share_one_embedded_engine(day)
    ctrl_c_leaves_no_process_and_puts_the_run_back(day)


def a_schedule_fires_into_s3_within_the_providers_limit(day):
    [limit] = day.up.api("v2/concurrency_limits/filter", {})
    day.up.api(f"v2/concurrency_limits/{limit['id']}", {"limit": 2}, "PATCH")
    free, crowded = threading.Semaphore(2), []

    def respond(body):
        crowded.append(not free.acquire(blocking=False))
        day.model.closing.wait(1)
        free.release()
        return sound(body)

    day.model.respond = respond
    kestrel = day.deployment("KSTL")
    # The scheduler has planned the next run. The clock cannot be turned, so that run is brought forward.
    ours = {"flow_runs": {"deployment_id": {"any_": [kestrel["id"]]}}, "sort": "EXPECTED_START_TIME_ASC"}
    planned = eventually(lambda: day.up.api("flow_runs/filter", ours))[0]
    due = datetime.fromisoformat(planned["expected_start_time"]).astimezone(day.zone)
    assert f"{due.minute} {due.hour} * * *" == kestrel["schedules"][0]["schedule"]["cron"]
    now = {"type": "SCHEDULED", "state_details": {"scheduled_time": datetime.now(UTC).isoformat()}}
    day.up.api(f"flow_runs/{planned['id']}/set_state", {"state": now, "force": True})

    [run] = eventually(lambda: day.up.ended("KSTL"))

    assert (run["name"], run["state_name"], run["auto_scheduled"]) == (
        f"KSTL {due.date()}",
        "Completed",
        True,
    )
    assert all(day.out.read(f"KSTL/{due.date()}/m{number}.md") for number in range(1, 16))
    assert crowded == [False] * 5
    day.up.api(f"v2/concurrency_limits/{limit['id']}", {"limit": 20}, "PATCH")


@contextmanager
def only_a_teams_worker(day):
    """Prefect's own worker, on the deployments of prefect.yaml, while that of `up` is held still."""
    environment = day.up.environment | {
        "PREFECT_WORKER_QUERY_SECONDS": "2",
        "TIEOUT_HOME": str(day.folder / "other"),
        # A prompt holds the day, so the form's run has to fall on that of the scheduled one.
        "TZ": day.zone.key,
    }
    shutil.copy(ROOT / "prefect.yaml", day.folder)
    subprocess.run([*PREFECT, "--no-prompt", "deploy", "--all"], cwd=day.folder, env=environment, check=True)
    assert day.deployment("daily")["schedules"][0]["parameters"] == {"ticker": "AAPL"}
    [first] = day.up.descendants("worker_process")
    first.suspend()
    with subprocess.Popen(
        [*PREFECT, "worker", "start", "--pool", "tieout"], cwd=day.folder, env=environment
    ) as worker:
        try:
            yield worker
        finally:
            kill_all(worker.pid)
            first.resume()


def a_run_from_the_form_reuses_the_other_workers_cache(day):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY]
        ).new_page()
        page.set_default_timeout(300_000)
        page.goto(f"{day.up.dashboard}/v2")
        page.locator("input[type=password]").fill(day.up.password)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Deployments").first.wait_for()
        page.goto(f"{day.up.dashboard}/v2/deployments/deployment/{day.deployment('any-ticker')['id']}/run")
        page.get_by_label("Ticker").fill("kstl")
        page.get_by_label("Financial brief").fill(str(day.folder / "f1.md"))
        page.get_by_label("Trend brief").fill(str(day.folder / "f2.md"))
        with page.expect_response("**/create_flow_run") as created:
            page.get_by_role("button", name="Submit").click()
        assert created.value.ok, created.value.text()
        run_id = created.value.json()["id"]
        page.goto("about:blank")

        [run] = eventually(lambda: [run for run in day.up.ended("KSTL") if run["id"] == run_id])

        assert (run["state_name"], day.record(run)["usage"]["calls"], len(day.model.requests)) == (
            "Completed",
            0,
            5,
        )
        artifacts = day.up.api("artifacts/filter", {"artifacts": {"flow_run_id": {"any_": [run_id]}}})
        assert [each["data"] for each in artifacts if each["type"] == "progress"] == [100]
        [index] = [each["id"] for each in artifacts if each["key"] == "kstl-index"]
        page.goto(f"{day.up.dashboard}/v2/artifacts/artifact/{index}")
        page.get_by_role("table").get_by_role("link", name="Market Contrarian's high move").click()
        expect(page.get_by_text("Revenue was $840 million in FY2025.").first).to_be_visible(timeout=300_000)
        header = page.locator("p", has_text="Risk Level:").inner_text()
        assert header.splitlines() == [
            "Agent: Market Contrarian (analyst_4)",
            "Risk Level: High",
            "Company: KSTL",
        ]
        assert "/v2/" in page.url

        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        [brief] = [each["id"] for each in artifacts if each["key"] == "kstl-f2"]
        page.goto(f"{day.up.dashboard}/v2/artifacts/artifact/{brief}")
        expect(page.get_by_text("3-logo.png").first).to_be_visible(timeout=300_000)
        assert [url for url in fetched if "-logo.png" in url] == []


def a_worker_is_killed_in_mid_run(day, worker):
    day.model.respond = lambda body: Response(sound(body), stall=0 if persona_in(body) in NAMES[:3] else 900)
    run_id = day.start("OTTR", day.folder)
    finished = {
        "flow_runs": {"id": {"any_": [run_id]}},
        "task_runs": {"state": {"type": {"any_": ["COMPLETED"]}}},
    }
    eventually(lambda: set(NAMES[:3]) <= {task["name"] for task in day.up.api("task_runs/filter", finished)})
    eventually(lambda: len(day.model.requests) == 10)
    kill_all(worker.pid)
    return run_id


def the_retry_pays_for_the_unfinished_and_reports_that_it_is_partial(day, run_id):
    (day.folder / "f2.md").write_text(F2 + "\nLater news.\n", "utf-8")
    day.model.respond = lambda body: Response(status=401) if persona_in(body) == NAMES[4] else sound(body)
    with ModelServer(lambda body: "ok") as webhook:
        kind = day.up.api("block_types/slug/custom-webhook", method="GET")["id"]
        [schema] = day.up.api("block_schemas/filter", {"block_schemas": {"block_type_id": {"any_": [kind]}}})
        hook = {"name": "desk", "url": webhook.url, "json_data": {"text": "{{subject}} {{body}}"}}
        day.up.api(
            "block_documents/",
            {"name": "desk", "block_type_id": kind, "block_schema_id": schema["id"], "data": hook},
        )
        day.edit_block("alerts", notify="custom-webhook/desk")
        retry = {"state": {"type": "SCHEDULED", "name": "AwaitingRetry"}, "force": True}
        day.up.api(f"flow_runs/{run_id}/set_state", retry)

        [run] = eventually(lambda: day.up.ended("OTTR"))
        [alert] = eventually(lambda: webhook.requests)

    assert (run["state_type"], run["state_name"], day.record(run)["status"]) == (
        "FAILED",
        "Partial",
        "partial",
    )
    assert sorted(map(persona_in, day.model.requests[10:])) == NAMES[3:]
    assert not any("Later news" in prompt_of(body) for body in day.model.requests)
    assert f"{run['name']}: Partial Missing: m13, m14, m15" in alert["text"]
    eventually(lambda: f"{run['name']}: Partial" in day.up.said)


def two_runs_share_one_embedded_engine(day):
    # Whole replies would take a minute of CPU each, so the calls are given up.
    day.edit_block("model", model=SMALL, api_base=None, timeout=10, retries=0)
    day.edit_block("personas", personas=[{"name": "Founder", "system_prompt": "You think in decades."}])
    day.edit_block("alerts", notify="")
    engines = []
    for ticker in ("EMB1", "EMB2"):
        day.start(ticker)

    eventually(
        lambda: (
            engines.append(len(day.up.descendants("embedded.serve")))
            or ("EMB1" in day.up.said and "EMB2" in day.up.said)
        )
    )

    records = [day.record(run) for run in day.up.ended("EMB")]
    assert [(record["small_model"], record["usage"]["calls"] > 0) for record in records] == [(True, True)] * 2
    assert {move["persona"] for record in records for move in record["move_suggestions"]} == {"Founder"}
    assert max(engines) == 1


def ctrl_c_leaves_no_process_and_puts_the_run_back(day):
    eventually(lambda: not day.up.descendants("prefect.engine"))
    run_id = day.start("LAST")
    eventually(lambda: day.up.descendants("prefect.engine"))
    processes = day.up.descendants()
    assert day.up.interrupt() == 0
    assert len(processes) >= 3
    assert not any(process.is_running() for process in processes)
    assert "Traceback" not in day.up.said
    with closing(sqlite3.connect(day.folder / "prefect/prefect.db")) as database:
        assert database.execute("select state_type from flow_run where id = ?", [run_id]).fetchall() == [
            ("SCHEDULED",)
        ]
