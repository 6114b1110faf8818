import hashlib
import json
import re
import threading
import time
from collections import Counter
from datetime import date

import pytest
from markdown_it import MarkdownIt
from prefect import flow
from prefect.artifacts import Artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter

from tests.model_server import Response, prompt_of
from tests.replies import LEVELS, NAMES, QUOTE_F1, persona_in, said, sound
from tests.strategy.days import F1, F2, scripted
from tests.strategy.reader import is_chair, is_reader, reading
from tieout.briefs import Briefs
from tieout.errors import InputError
from tieout.prompts import DEFAULT_PERSONAS
from tieout.store import open_store
from tieout.strategy.personas import load_personas
from tieout.tasks.artifacts import publish_briefs

IDS = [f"m{number}" for number in range(1, 16)]


def artifacts_of(state):
    mine = ArtifactFilter(flow_run_id={"any_": [state.state_details.flow_run_id]})
    with get_client(sync_client=True) as client:
        return {artifact.key: artifact for artifact in client.read_artifacts(artifact_filter=mine)}


def all_but(name, fault):
    return lambda body: fault if persona_in(body) == name else sound(body)


def test_five_calls_at_once_give_fifteen_moves_as_files_and_artifacts(run_moves, model, tmp_path):
    together = threading.Barrier(5, timeout=60)
    model.respond = lambda body: (together.wait(), sound(body))[1]

    state = run_moves(ticker="brk/b", return_state=True)

    run, folder = state.result(), tmp_path / "out/BRK.B/2026-03-05"
    assert (state.name, run.status, run.usage.calls) == ("Completed", "complete", 5)
    assert [(m.move_id, m.persona, m.risk_level, m.title, m.status) for m in run.move_suggestions] == [
        (IDS[3 * seat + step], name, level, f"{name}'s {level} move", "ok")
        for seat, name in enumerate(NAMES)
        for step, level in enumerate(LEVELS)
    ]
    assert json.loads((folder / "run.json").read_bytes()) == run.model_dump(mode="json")
    assert set(run.files) == {
        *(f"{id}.md" for id in IDS),
        "index.md",
        "f1.md",
        "f2.md",
        "workpapers.json",
        "report.html",
        "checked.txt",
        "proofs.json",
    }
    assert all(
        hashlib.sha256((folder / name).read_bytes()).hexdigest() == run.files[name] for name in run.files
    )
    assert f'- F1: "{QUOTE_F1}"' in (folder / "m12.md").read_text("utf-8")
    assert (run.status_updates[-1].artifacts, run.status_updates[-1].total_moves) == (IDS, 15)

    artifacts = artifacts_of(state)
    assert set(artifacts) == {f"brk-b-{name}" for name in [*IDS, "index", "f1", "f2"]}
    assert artifacts["brk-b-m7"].data == (folder / "m7.md").read_text("utf-8")
    assert str(artifacts["brk-b-m7"].id) in artifacts["brk-b-index"].data

    personas = {persona.name: persona.system_prompt for persona in load_personas(DEFAULT_PERSONAS)}
    for body in model.requests:
        assert prompt_of(body).index(QUOTE_F1) < prompt_of(body).index(personas[persona_in(body)])
    assert len({prompt_of(body).split("You are the ")[0] for body in model.requests}) == 1


def test_s3_holds_the_same_bytes_as_a_folder_and_a_repeat_makes_no_call(run_moves, model, bucket, tmp_path):
    local = run_moves(cache=f"{bucket}/cache")
    remote = run_moves(cache=f"{bucket}/cache", out=f"{bucket}/moves")

    stored = open_store(f"{bucket}/moves/KSTL/2026-03-05")
    assert (len(model.requests), local.usage.calls, remote.usage.calls) == (5, 5, 0)
    assert json.loads(stored.read("run.json"))["status"] == "complete"
    for id in IDS:
        assert stored.read(f"{id}.md") == (tmp_path / f"out/KSTL/2026-03-05/{id}.md").read_bytes()


def test_one_analyst_down_leaves_a_partial_run_and_the_rerun_pays_for_that_one(run_moves, model, tmp_path):
    model.respond = all_but("Operations Expert", Response("Overloaded", status=503))

    state = run_moves(return_state=True)

    run = state.result(raise_on_failure=False)
    assert (state.name, state.is_failed(), run.status, run.total_moves) == ("Partial", True, "partial", 12)
    assert [(move.move_id, move.status) for move in run.missing] == [
        (id, "failed") for id in ("m7", "m8", "m9")
    ]
    assert "m7, m8, m9" in state.message
    assert "run the same command again" in (tmp_path / "out/KSTL/2026-03-05/m8.md").read_text("utf-8")
    assert "kstl-m10" in artifacts_of(state)

    model.respond = sound
    assert run_moves().status == "complete"
    assert [persona_in(body) for body in model.requests[5:]] == ["Operations Expert"]


def test_of_a_briefs_images_only_our_own_chart_is_shown(prefect_server):
    theirs = "![Logo](logo.png) <img src=logo.png>"
    briefs = Briefs(
        ticker="PICT", as_of=date(2026, 3, 5), f1=f"![Chart](f1.png)\n\n{theirs}", f2=theirs, chart=b"ours"
    )

    flow(lambda: publish_briefs(briefs))()

    pages = [MarkdownIt().render(Artifact.get(key).data) for key in ("pict-f1", "pict-f2")]
    assert re.findall("<img src=([^ >]+)", "".join(pages)) == ['"data:image/png;base64,b3Vycw=="']


def test_a_failed_rerun_leaves_the_good_days_artifacts_as_the_newest(run_moves, model):
    good = artifacts_of(run_moves(ticker="GOOD", return_state=True))
    model.respond = lambda body: Response(status=401)

    failed = run_moves(ticker="GOOD", fresh=True, return_state=True)

    assert failed.is_failed()
    assert set(artifacts_of(failed)) == {None}
    assert all(Artifact.get(f"good-{name}").id == good[f"good-{name}"].id for name in ("index", "m1", "f1"))

    model.respond = sound
    assert set(artifacts_of(run_moves(ticker="GOOD", return_state=True))) == set(good)


def test_the_next_day_remembers_and_a_debate_that_fails_in_part_costs_no_move(run_moves, model, tmp_path):
    model.respond = scripted()
    briefs = {"f1_financial_inference": F1, "f2_trend_inference": F2}
    first, second, third = (pick.move_id for pick in run_moves(**briefs).committee.short_list)

    def respond(body):
        if f"Challenge {third} " in prompt_of(body):
            return Response("Incorrect API key", status=401)
        return said(
            "Revenue was $49.0 billion in Q3 FY2025." if "Challenge" in prompt_of(body) else "It stands."
        )

    model.respond = respond
    state = run_moves(**briefs, as_of="2026-03-06", debate=True, return_state=True)

    run, page = state.result(), artifacts_of(state)["kstl-index"].data
    assert (run.status, run.usage.calls, run.committee.changes.nothing) == ("complete", 5, True)
    assert [debate.move_id for debate in run.committee.debates] == [first, second]
    assert "objects:** Revenue was $49.0 billion [unverified]" in page
    assert f"{third} was not debated" in page
    assert "It stands." in (tmp_path / "out/KSTL/2026-03-06/report.html").read_text("utf-8")


def test_passing_faults_are_retried_and_a_wrong_key_is_not(run_moves, model):
    first_answers = {
        "Conservative Strategist": Response(status=429, headers={"Retry-After": "3"}),
        "Growth Hacker": Response(drop=True),
        "Operations Expert": Response(""),
        "Market Contrarian": Response(status=500),
        "Stakeholder Diplomat": Response("Incorrect API key", status=401),
    }
    asked_at = []

    def respond(body):
        if persona_in(body) == "Conservative Strategist":
            asked_at.append(time.monotonic())
        return first_answers.pop(persona_in(body), None) or sound(body)

    model.respond = respond
    run = run_moves(retries=2)

    assert Counter(map(persona_in, model.requests)) == dict.fromkeys(NAMES, 2) | {"Stakeholder Diplomat": 1}
    assert (run.status, run.usage.calls) == ("partial", 9)
    assert "key" in run.missing[0].error
    assert asked_at[1] - asked_at[0] >= 3


def test_a_budget_that_runs_out_leaves_a_partial_run_within_it(run_moves, model):
    model.respond = lambda body: Response(sound(body), usage=(1_000, 3_000))
    run = run_moves(token_budget=16_000, retries=3)
    assert run.status == "partial"
    assert run.usage.input_tokens + run.usage.output_tokens <= 16_000
    assert len(model.requests) * 3 == run.total_moves


@pytest.mark.parametrize(
    "bad", [{"ticker": "../x"}, {"f1_financial_inference": "no/such/f1.md"}, {"max_cost": 1}]
)
def test_bad_input_is_raised_before_any_call(run_moves, model, bad):
    with pytest.raises(InputError):
        run_moves(**bad)
    assert not model.requests


def test_another_reader_is_cached_and_counted_and_checks_the_debate_too(run_moves, model, tmp_path):
    model.respond = reading(lambda body: said("It is so.") if "committee" in prompt_of(body) else sound(body))
    (personas := tmp_path / "two.json").write_text(
        json.dumps([{"name": n, "system_prompt": "Go."} for n in NAMES[:2]])
    )
    asked = {
        "reader": "stand-in-large",
        "personas": personas,
        "debate": True,
        "thesis": ["Net margin stays above 5%"],
    }

    run = run_moves(**asked)

    by_reader = [body["model"] == "stand-in-large" for body in model.requests]
    assert by_reader == [
        is_reader(body) or is_chair(body) or "Which of them" in prompt_of(body) for body in model.requests
    ]
    assert (run.reader, run.usage.calls, run.committee.chaired) == ("stand-in-large", len(by_reader), True)
    assert [each.outcome for each in run.committee.debates] == ["stands"] * 3
    assert [each.signpost.metric for each in run.committee.signposts] == ["net_margin"]
    assert run_moves(**asked | {"thesis": []}).usage.calls == 0
