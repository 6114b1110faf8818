import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.model_server import ModelServer, Response, prompt_of
from tests.replies import F1, F2, NAMES, persona_in, sound
from tieout.cli.main import main

MOVES = ["moves", "KSTL", "--f1", "f1.md", "--f2", "f2.md", "--as-of", "2026-03-05", "--retries", "0"]


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f1.md").write_text(F1, "utf-8")
    Path("f2.md").write_text(F2, "utf-8")
    with ModelServer(sound) as server:
        monkeypatch.setenv("TIEOUT_MODEL", "stand-in")
        monkeypatch.setenv("TIEOUT_API_BASE", server.url)
        yield server


def test_the_summary_says_where_the_files_are(prefect_server, capsys, tmp_path):
    assert main(MOVES) == 0
    out, err = capsys.readouterr()
    assert "complete, 15 of 15 moves" in out
    assert "  1. m1: Conservative Strategist's low move" in out
    assert str(tmp_path / "artifacts/KSTL/2026-03-05") in out
    assert all(f"{name}: 3 of 3 moves" in err for name in NAMES)


@pytest.mark.slow
def test_a_hosted_model_reads_the_whole_of_a_full_brief_with_its_peers(
    prefect_server, model, corpus, monkeypatch
):
    monkeypatch.setenv("TIEOUT_SEC_URL", str(corpus / "sec"))
    monkeypatch.setenv("TIEOUT_CONTEXT_WINDOW", "200000")
    main(["moves", "NVDA", "--as-of", "2025-09-01", "--feeds", "sec", "--peers", "MRVL", "--retries", "0"])
    prompt = prompt_of(model.requests[0])
    assert all(said in prompt for said in ("(MRVL)", "would rescind", "$45,774"))
    assert "narrowed" not in Path("artifacts/NVDA/2025-09-01/run.json").read_text("utf-8")


@pytest.mark.slow
def test_a_thesis_replayed_over_real_filings_breaks_when_the_quarter_is_filed_and_no_sooner(
    prefect_server, corpus, monkeypatch, capsys
):
    monkeypatch.setenv("TIEOUT_SEC_URL", str(corpus / "sec"))
    monkeypatch.setenv("TIEOUT_CONTEXT_WINDOW", "32768")
    Path("thesis.md").write_text("Gross margin stays above 70%")
    Path("one.json").write_text(json.dumps([{"name": NAMES[0], "system_prompt": "Go."}]))
    states = []
    for day, flags in (("2025-05-27", ["--thesis", "thesis.md"]), ("2025-05-29", []), ("2025-09-01", [])):
        main(["moves", "NVDA", "--as-of", day, "--feeds", "none", "--personas", "one.json", "--json", *flags])
        run = json.loads(capsys.readouterr().out)
        states += [(each["status"], each["why"]) for each in run["committee"]["signposts"]]
    assert states == [
        ("holding", "Gross margin in Q4 FY2025: 73.0% (10-K filed 2025-02-26)."),
        ("broken", "Gross margin in Q1 FY2026: 60.5% (10-Q filed 2025-05-28)."),
        ("holding", "Gross margin in Q2 FY2026: 72.4% (10-Q filed 2025-08-27)."),
    ]
    assert ("10-q-2025-08-27.md" in run["files"], "narrowed" in str(run["warnings"])) == (True, False)


@pytest.mark.parametrize(("down", "code", "status"), [(NAMES[:1], 3, "partial"), (NAMES, 1, "failed")])
def test_the_exit_code_tells_how_much_came_out(
    prefect_server, model, capsys, monkeypatch, down, code, status
):
    monkeypatch.setenv("TIEOUT_API_KEY", "sk-very-secret-key")
    refusal = Response("Incorrect API key: sk-very-secret-key", status=401)
    model.respond = lambda body: refusal if persona_in(body) in down else sound(body)

    assert main([*MOVES, "--json"]) == code

    out, err = capsys.readouterr()
    assert json.loads(out)["status"] == status
    assert "m1, m2, m3" in err
    assert "very-secret" not in out + err


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--f1", "gone.md"], "gone.md"),
        (["--f1", "empty.md"], "empty.md"),
        (["--f2", "binary.md"], "binary.md"),
        (["--personas", "f1.md"], "f1.md"),
        (["--out", "f1.md/below"], "f1.md/below"),
        (["--out", "s3://no-such-bucket/x"], "no-such-bucket"),
        (["--cache", "f1.md"], "f1.md"),
        (["--timeout", "soon"], "--timeout"),
        (["--timeout", "1e9"], "--timeout"),
        (["--max-cost", "nan"], "--max-cost"),
        (["--as-of", "yesterday"], "yesterday"),
    ],
)
def test_bad_input_is_one_message_before_any_call(model, bucket, capsys, flags, says):
    Path("empty.md").write_text(" \n")
    Path("binary.md").write_bytes(bytes(range(256)) * 8)
    assert main([*MOVES, *flags]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("error: "), model.requests) == ("", 1, [])
    assert says in err


def test_a_ticker_cannot_name_a_path(capsys):
    assert main(["moves", "../x", *MOVES[2:]]) == 2
    assert "'../x' is not a ticker" in capsys.readouterr().err


@pytest.mark.slow
def test_with_no_server_runs_are_recorded_and_ctrl_c_leaves_nothing_behind(model, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    environment["PREFECT_HOME"] = str(tmp_path / "prefect")
    asked = threading.Semaphore(0)
    model.respond = lambda body: (asked.release(), Response(sound(body), stall=600))[1]

    with subprocess.Popen(
        [sys.executable, "-m", "tieout", *MOVES], env=environment, stderr=subprocess.PIPE, text=True
    ) as command:
        assert all(asked.acquire(timeout=300) for _ in NAMES)
        children = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(signal.SIGINT)
        assert "Traceback" not in command.communicate(timeout=120)[1]

    assert command.returncode == 130
    assert children
    assert not any(child.is_running() for child in children)
    with closing(sqlite3.connect(tmp_path / "prefect/prefect.db")) as database:
        assert database.execute("select name, state_type from flow_run").fetchall() == [
            ("KSTL 2026-03-05", "CRASHED")
        ]
        assert set(NAMES) <= {name for (name,) in database.execute("select name from task_run")}


def test_help_loads_no_heavy_library():
    code = "import sys, tieout.cli.main as m; m.build_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pydantic", "prefect", "litellm", "rich"} & set(loaded.split())


def test_doctor_names_the_fix_for_what_is_broken(prefect_server, model, capsys):
    assert main(["doctor", "--feeds", "none"]) == 0
    model.respond = lambda body: Response("Incorrect API key", status=401)
    assert main(["doctor", "--feeds", "none", "--out", "f1.md/below"]) == 1
    failed = [line.split()[1] for line in capsys.readouterr().out.splitlines() if line.startswith("FAIL")]
    assert failed == ["model", "output"]


def test_an_ascii_locale_garbles_no_message():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    Path("memo.md").write_text("Revenue was €840 million in FY2025.", "utf-8")
    command = [sys.executable, "-m", "tieout", "check", "memo.md", "--source", "f1.md", "--json"]
    checked = subprocess.run(command, env=environment, capture_output=True)
    assert json.loads(checked.stdout)["findings"][0]["text"] == "€840 million"
