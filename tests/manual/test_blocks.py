"""Each page's blocks are run in order, as a reader would run them. CONTRIBUTING.md has the rules."""

import json
import os
import re
import shutil
from pathlib import Path
from unittest.mock import patch

import docx
import pytest

from tests.credit.stand_in import kind_of
from tests.manual.not_run import NOT_RUN, check_without_running
from tests.manual.pages import PAGES, ROOT, blocks, commands
from tests.release.conftest import client, model  # noqa: F401
from tests.release.stand_ins import pdf_of, respond
from tests.replies import F1, F2, RIGHT
from tieout.cli.main import main
from tieout.prompts import DEFAULT_PERSONAS
from tieout.strategy.personas import load_personas

# What a command must print, where the page shows none of its output.
SAYS = {
    "ask": r"Tie-out: (\d+) of \1 figures? ties?",
    "brief": r"F1: through FY2024",
    "check": r"1 of 1 figure ties",
    "digest": r"(?s)2 run for the first time.*File: .*digests",
    "doctor": r"ok +model +\S+ answers",
    "moves": r"complete, (\d+) of \1 moves",
    "pack": r"(?s)not yet approved.*FAIL Loan to value: 70.0%",
    "prune": r"Cache entries deleted",
    "up": r"(?s)s3://research/moves.*2 at 06:00 America/New_York, 1 at 16:15 Asia/Tokyo",
}
TEASER = (
    "Loan teaser\n\nBorrower: Alder Quay Ltd\n\nLoan amount: EUR 14 million\n\nMarket value: EUR 20 million"
)
POLICY = "# Lending policy\n\nThe loan-to-value ratio must not exceed 65%.\n"


@pytest.fixture
def reader(prefect_server, model, monkeypatch, request):  # noqa: F811
    """Has a clone's examples, and fictional files under the names that the manual uses."""
    # To save time, one of the five analysts stands for all, and Writer asks no questions.
    Path("contrarian.json").write_text(json.dumps([dict(load_personas(DEFAULT_PERSONAS)[3])]))
    monkeypatch.setenv("TIEOUT_PERSONAS", "contrarian.json")
    model.respond = lambda body: '{"questions": []}' if kind_of(body) == "questions" else respond(body)
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("output"))
    texts = {"news.md": F2, "policies/lending.md": POLICY, "briefs/AAPL.md": F1, "briefs/MSFT.md": F1}
    texts |= {
        "financials.pdf": F1,
        "10-K.pdf": F1,
        "teaser.pdf": TEASER,
        "memo.docx": RIGHT,
        "thesis.docx": F2,
    }
    for name, text in texts.items():
        _save(Path(name), text)
    # A page's exports and its .env end with it.
    with patch.dict(os.environ):
        yield Reader(request)


def _save(path, text):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".docx":
        document = docx.Document()
        document.add_paragraph(text)
        document.save(str(path))
    else:
        path.write_bytes(pdf_of(text) if path.suffix == ".pdf" else text.encode())


class Reader:
    def __init__(self, request):
        self._fixture = request.getfixturevalue
        self._capsys = self._fixture("capsys")
        self._printed = ""

    def follow(self, block, shown_next):
        match block.language:
            case _ if block.file:
                self._keep(block)
            case "sh":
                self._printed = "".join(self._run(command, shown_next) for command in commands(block))
            case "python":
                exec(block.text, {})
                self._printed = self._capsys.readouterr().out
                assert shown_next, f"Show what this prints, in a text block:\n{self._printed}"
            case "text":
                pattern = ".*".join(map(re.escape, block.text.split("…")))
                assert re.fullmatch(pattern, self._printed), f"The page should show:\n{self._printed}"
            case language:
                assert language == "mermaid", f"Nothing tests this block:\n{block.text}"

    def _keep(self, block):
        Path(block.file).write_text(block.text, "utf-8")
        for name in re.findall(r"^\w+", block.text, re.MULTILINE) if block.file == ".env" else ():
            os.environ.pop(name, None)

    def _run(self, command, shown_next):
        if str(command) in NOT_RUN:
            return ""
        program, *words = command.words
        if program == "export":
            os.environ.update(word.split("=", 1) for word in words)
            return ""
        assert program == "tieout", f"No test can run {command}. List it in NOT_RUN."
        assert words[0] not in ("chat", "up") or "--no-worker" in words, f"List {command} in NOT_RUN."
        self._set_up_for(words)
        with patch.dict(os.environ, command.variables):
            code, (out, err) = main(words), self._capsys.readouterr()
        assert code == command.exits, f"{command}\n{out}{err}"
        assert shown_next or re.search(SAYS[words[0]], out), f"{command}\n{out}"
        return out

    def _set_up_for(self, words):
        """Only what it needs, since each takes seconds to start."""
        self._fixture(
            {"check": "model", "search": "encoder_weights", "up": "client"}.get(words[0], "prefect_server")
        )
        for name in set(re.findall(r"s3://(\w+)", " ".join(words))):
            import boto3

            self._fixture("bucket")
            boto3.Session().client("s3").create_bucket(Bucket=name)


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))], ids=lambda page: page.name)
def test_a_reader_can_follow_the_page(page, reader):
    found = list(blocks(page))
    for block, following in zip(found, [*found[1:], None], strict=True):
        reader.follow(block, shown_next=following is not None and following.language == "text")


def test_the_commands_that_are_not_run_are_in_the_manual_and_well_formed():
    scripts = [block for page in PAGES for block in blocks(page) if block.language == "sh"]
    written = {str(command): command.words for block in scripts for command in commands(block)}
    for command in NOT_RUN:
        check_without_running(written[command])
