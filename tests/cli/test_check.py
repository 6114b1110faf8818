import json
from pathlib import Path

import pytest

from tests.documents.samples import lines, pdf, saved, word, workbook
from tests.model_server import ModelServer
from tieout.cli.main import main

RIGHT, WRONG = "Revenue was $416.2 million.", "Revenue was $461.2 million."


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"right.md": RIGHT, "wrong.md": WRONG, "source.md": RIGHT}.items():
        Path(name).write_text(text)


def run(command):
    return main(["check", *command.split()])


def test_a_sound_document_exits_0_with_its_score(capsys):
    assert run("right.md --source source.md") == 0
    assert capsys.readouterr().out == "1 of 1 figure ties\n"


def test_the_lock_file_of_an_open_document_is_no_source():
    Path("~$urce.docx").write_text("Anna")
    assert run("right.md --source source.md ~$urce.docx") == 0


def test_a_wrong_figure_exits_3_with_its_place(capsys):
    assert run("wrong.md --source source.md") == 3
    assert capsys.readouterr().out.startswith("wrong.md:1:13: unsupported figure: $461.2 million\n")


def test_json_is_one_line_even_beside_a_page(capsys):
    Path("source.md").write_text(f"# Sa\u2028les\x9b\n\n{RIGHT}", encoding="utf-8")
    assert run("wrong.md --source source.md --json --html out/check.html") == 3
    (line,) = capsys.readouterr().out.splitlines()
    (finding,) = json.loads(line)["findings"]
    assert WRONG[finding["start"] : finding["end"]] == finding["text"] == "$461.2 million"
    assert (json.loads(line)["format"], json.loads(line)["ok"]) == (1, False)
    assert "$461.2 million" in Path("out/check.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "data", "page"),
    [
        ("a.pdf", pdf(lines("Cover."), lines(RIGHT)), 2),
        ("a.docx", word(RIGHT), None),
        ("a.xlsx", saved(workbook(["$ in millions", "FY2025"], ["Revenue", 416.2])), None),
        ("a.csv", b"$ in millions,FY2025\nRevenue,416.2\n", None),
        ("a.html", f"<p>{RIGHT}".encode(), None),
    ],
    ids=["pdf", "docx", "xlsx", "csv", "html"],
)
def test_a_figure_ties_to_a_source_in_any_format(name, data, page, capsys):
    Path(name).write_bytes(data)
    assert run(f"right.md --source {name} --json") == 0
    passage = json.loads(capsys.readouterr().out)["findings"][0]["passages"][0]
    assert (passage["source"], passage["page"]) == (name, page)


@pytest.mark.parametrize("flags", ["--source a/f1.md b/f1.md", "--source a/f1.md --source b/f1.md"])
def test_two_sources_with_one_name_are_both_used(flags, capsys):
    for folder, text in {"a": RIGHT, "b": "Net income was $7.5 million."}.items():
        Path(folder).mkdir()
        Path(folder, "f1.md").write_text(text)
    Path("both.md").write_text(f"{RIGHT} Net income was $7.5 million.")
    assert run(f"both.md {flags} --json") == 0
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [finding["passages"][0]["source"] for finding in findings] == ["a/f1.md", "b/f1.md"]


def test_a_document_among_its_sources_cannot_vouch_for_itself(capsys):
    assert run("wrong.md --source source.md ./wrong.md") == 3
    assert "left out of the sources" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("gone.md --source source.md", "gone.md does not exist"),
        ("right.md --source .", "is a folder"),
        ("right.md --source source.md --html source.md", "would overwrite source.md"),
        ("right.md --source source.md --html .", "names a folder"),
        ("right.md --source source.md --html source.md/a.html", "cannot be written"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_changes_nothing(command, cause, capsys):
    assert run(f"{command} --json") == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out
    assert Path("source.md").read_text() == RIGHT


PROOF = {
    "text": "$416.2 million",
    "start": 12,
    "basis": "stated",
    "passage": "SOURCE.1",
    "quote": "$416.2 million",
}


def test_supplied_proofs_are_verified_and_come_back_in_the_json(capsys):
    Path("proofs.json").write_text(json.dumps([PROOF, PROOF | {"start": 90}]), encoding="utf-16")
    assert run("right.md --source source.md --proofs proofs.json --json") == 0
    printed = capsys.readouterr()
    (finding,) = json.loads(printed.out)["findings"]
    assert (finding["proof"], finding["checked_by"]) == (PROOF, "supplied")
    assert "proof 2 was not used" in printed.err
    assert run("wrong.md --source source.md --proofs proofs.json") == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--proofs bad.json", "bad.json, entry 2"),
        ("--proofs right.md", "not JSON"),
        ("--proofs none.json", "cannot be read"),
        ("--proofs bad.json --model openai/x", "one or the other"),
        ("--timeout 5", "needs --model"),
    ],
)
def test_bad_proofs_or_model_flags_exit_2(flags, message, capsys):
    Path("bad.json").write_text(json.dumps([PROOF, {"text": "5%"}]))
    assert run(f"right.md --source source.md {flags}") == 2
    assert message in capsys.readouterr().err


def test_only_the_flag_sends_anything_to_a_model(monkeypatch, capsys):
    Path("memo.md").write_text("The sponsor gives a guarantee.")
    sentence = {"unsupported": 1, "reason": "No source names a sponsor."}
    with ModelServer(lambda _: json.dumps({"figures": [], "sentences": [sentence]})) as server:
        for name, value in {"MODEL": "openai/x", "READER": "openai/x", "API_BASE": server.url}.items():
            monkeypatch.setenv(f"TIEOUT_{name}", value)
        assert (run("memo.md --source source.md"), server.requests) == (0, [])
        assert run(f"memo.md --source source.md --model openai/x --api-base {server.url}") == 3
    assert "memo.md:1:1: unsupported statement: The sponsor" in capsys.readouterr().out
