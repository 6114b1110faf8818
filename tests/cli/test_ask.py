import json
from dataclasses import replace
from pathlib import Path

import pytest
from prefect import flow
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter
from prefect.runtime import flow_run

from tests.model_server import ModelServer, prompt_of
from tests.replies import RIGHT, WRONG, said
from tests.strategy.stored_runs import BRIEFS, DAY, PERSONAS, keep, stored_run_of
from tieout.cli.main import main
from tieout.flows.bus import prefect_bus
from tieout.flows.history import BUS_FLOW, find_runs
from tieout.flows.questions import debate
from tieout.flows.run_settings import RunSettings
from tieout.flows.run_tools import open_model
from tieout.store import Folder
from tieout.strategy.committee.records import Committee, Pick, Rubric
from tieout.strategy.questions import find_analyst


@pytest.fixture(scope="module")
def stored_run():
    return stored_run_of(
        committee=Committee(short_list=[Pick(move_id="m1", rubric=Rubric(), reasons=[])]), m15=None
    )


@pytest.fixture(autouse=True)
def model(stored_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keep(stored_run, Folder(tmp_path / "artifacts"))
    with ModelServer(lambda body: said(f"{RIGHT}\n\n{WRONG}\x1b[2J")) as server:
        monkeypatch.setenv("TIEOUT_MODEL", "stand-in")
        monkeypatch.setenv("TIEOUT_API_BASE", server.url)
        yield server


@pytest.mark.parametrize(
    ("typed", "move_id"),
    [
        ("Market Contrarian", None),
        (" the contrarian", None),
        ("Analyst 4", None),
        ("analyst_4", None),
        ("M12", "m12"),
    ],
)
def test_an_analyst_is_found_by_name_id_or_move_in_the_latest_run(tmp_path, typed, move_id):
    earlier = BRIEFS.model_copy(update={"as_of": DAY.replace(day=4)})
    keep(stored_run_of(earlier, PERSONAS[:1]), store := Folder(tmp_path / "artifacts"))
    asked = find_analyst(store, "kstl", typed)
    assert (asked.persona.name, asked.move_id, asked.stored_run.run.as_of) == (
        "Market Contrarian",
        move_id,
        DAY,
    )


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["OTTR", "m1", "Why?"], "ask about one of KSTL"),
        (["KSTL", "m1", "Why?", "--out", "elsewhere"], "holds no run of KSTL"),
        (["KSTL", "m1", "Why?", "--as-of", "2026-03-04"], "among 2026-03-05"),
        (["KSTL", "m1", "Why?", "--as-of", "March"], "YYYY-MM-DD"),
        (["KSTL", "Oracle", "Why?"], "Growth Hacker (analyst_2)"),
        (["KSTL", "m16", "Why?"], "m1 to m15"),
        (["KSTL", "m15", "Why?"], "m15 is missing"),
        (["KSTL", "m1", " ?"], "question is empty"),
        (["KSTL", "m1", "Why? " * 500], "2,000 characters"),
        (["../KSTL", "m1", "Why?"], "not a ticker"),
    ],
)
def test_bad_input_is_refused_before_prefect_starts(monkeypatch, capsys, words, told):
    monkeypatch.setattr("tieout.cli.ask.prefect_session", pytest.fail)
    assert main(["ask", *words]) == 2
    assert told in capsys.readouterr().err
    assert not Path("elsewhere").exists()


def test_a_damaged_latest_day_is_not_answered_from_an_earlier_one(capsys):
    Path("artifacts/KSTL/2026-03-06").mkdir()
    Path("artifacts/KSTL/2026-03-06/run.json").write_text("{")
    assert main(["ask", "KSTL", "m1", "Why?"]) == 2
    assert "damaged run.json" in capsys.readouterr().err


def test_an_answer_is_tied_out_and_paid_for_once(prefect_server, model, capsys):
    assert main(["ask", "KSTL", "m12", "How big is it?"]) == 0
    shown = capsys.readouterr().out
    assert shown.startswith(
        "Revenue was $840 million in FY2025 (F1: Revenue).\n\nRevenue was $480 million [unverified]"
    )
    assert "Unverified: $480 million. F1 gives" in shown
    assert "\x1b" not in shown

    assert main(["ask", "KSTL", "m12", "how big is it", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["persona"], answer["unverified"], answer["declined"]) == (
        "Market Contrarian",
        ["$480 million"],
        False,
    )
    assert len(model.requests) == 1


def test_a_debate_goes_over_the_bus_and_a_rerun_pays_nothing(prefect_server, stored_run, model):
    settings = RunSettings("strategy", {})
    cache = settings.strategy_desk().cache

    @flow(persist_result=False)
    def committee():
        with open_model(settings, cache, print) as llm:
            runs = (stored_run, replace(stored_run, run=stored_run.run.model_copy(update={"id": "second"})))
            return flow_run.id, [debate(each, llm, prefect_bus(settings, cache, llm), print) for each in runs]

    parent, (first, again) = committee()

    assert (first, first[0].debate.challenger) == (again, "Growth Hacker")
    assert ["A colleague objects" in prompt_of(body) for body in model.requests] == [False, True]
    with get_client(sync_client=True) as client:
        queries = find_runs(client, [BUS_FLOW], parent_flow_run_id={"any_": [parent]})
        ours = ArtifactFilter.model_validate(
            {"flow_run_id": {"any_": [parent, *(run.id for run in queries)]}}
        )
        artifacts = client.read_artifacts(artifact_filter=ours)
    assert sorted(run.state_name for run in queries) == ["Cached", "Cached", "Completed", "Completed"]
    assert {each.description for each in artifacts} == {
        "Committee → Growth Hacker",
        "Growth Hacker → Conservative Strategist",
        "Agent communication log",
    }
