import json
from pathlib import Path

import pytest

from tests.model_server import ModelServer, Response
from tests.replies import F1, F2, sound
from tieout.cli.main import main

FLAGS = ["--f1", "{ticker}.md", "--f2", "f2.md", "--as-of", "2026-03-05", "--personas", "one.yaml"]


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for ticker in ("AAA", "BBB", "CCC"):
        Path(f"{ticker}.md").write_text(F1, "utf-8")
    Path("f2.md").write_text(F2, "utf-8")
    Path("one.yaml").write_text("- {name: Founder, system_prompt: You think in decades.}")
    Path("other.yaml").write_text("- {name: Activist, system_prompt: You press boards.}")
    with ModelServer(sound) as server:
        monkeypatch.setenv("TIEOUT_MODEL", "stand-in")
        monkeypatch.setenv("TIEOUT_API_BASE", server.url)
        yield server


def test_each_ticker_gets_a_line_and_a_bad_one_does_not_stop_the_rest(prefect_server, capsys):
    Path("list.yaml").write_text("- GONE\n- BBB: {personas: other.yaml}\n- CCC: {token_budget: 1}\n- aaa")

    assert main(["moves", "AAA", "../x", "--watchlist", "list.yaml", *FLAGS, "--json"]) == 3

    runs = {run["ticker"]: run for run in map(json.loads, capsys.readouterr().out.splitlines())}
    assert [(ticker, run["status"]) for ticker, run in runs.items()] == [
        ("../x", "failed"),
        ("AAA", "complete"),
        ("GONE", "failed"),
        ("BBB", "complete"),
        ("CCC", "failed"),
    ]
    assert "GONE.md" in runs["GONE"]["error"]
    assert [runs[ticker]["move_suggestions"][0]["persona"] for ticker in ("AAA", "BBB")] == [
        "Founder",
        "Activist",
    ]
    assert json.loads(Path("artifacts/BBB/2026-03-05/run.json").read_bytes()) == runs["BBB"]


def test_one_budget_covers_the_whole_command(prefect_server, model, capsys):
    model.respond = lambda body: Response(sound(body), usage=(1_000, 3_000))
    assert main(["moves", "AAA", "BBB", "CCC", *FLAGS, "--token-budget", "11000"]) == 3
    assert 0 < len(model.requests) * 4_000 <= 11_000
    assert f"{len(model.requests)} of 3 tickers are complete" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["moves"], "No ticker"),
        (["moves", "--watchlist", "gone.txt"], "gone.txt"),
        (["moves", "X", "Y", *FLAGS], "None of the 2 tickers"),
        (["moves", "AAA", "BBB", "--f1", "AAA.md"], "{ticker}"),
        (["moves", "AAA", "--at-once", "0"], "--at-once"),
        (["up", "--watchlist", "one.yaml"], "item 1"),
        (["up", "--time", "noon"], "--time"),
        (["up", "--timezone", "Mars"], "--timezone"),
        (["up", "--time", "7:00"], "--watchlist"),
        (["up", "--max-cost", "lots"], "--max-cost"),
        (["prune", "--older-than=-1"], "--older-than"),
    ],
)
def test_bad_input_is_one_message_before_anything_starts(model, capsys, words, says):
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("error: "), model.requests) == ("", 1, [])
    assert says in err
