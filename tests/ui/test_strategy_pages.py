"""The watchlist, the notes behind figures, the filters and the thesis, with no browser."""

import re
from dataclasses import replace
from datetime import date

import httpx
import lxml.html
import pytest

from tests.strategy.stored_runs import BRIEFS, keep, read_stored_run, stored_run_of
from tests.ui.running import running_app
from tests.ui.test_guards import NO_MODEL
from tieout.bus import AgentMessage
from tieout.store import Folder
from tieout.strategy.questions import Statement
from tieout.strategy.signposts.thesis import Thesis
from tieout.ui import watchlist
from tieout.ui.answers import keep_answer

DAY = "/strategy/KSTL/2026-03-05"


@pytest.fixture
def out(tmp_path):
    keep(read_stored_run(), out := Folder(tmp_path / "out"))
    return out


@pytest.fixture
def client(out):
    with (
        running_app(NO_MODEL, out.root) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=120, follow_redirects=True) as client,
    ):
        yield client


def visit(client, address):
    return lxml.html.fromstring(client.get(address).text)


def click(client, page, words):
    return visit(client, page.xpath("//a[contains(., $words)]/@href", words=words)[0])


def test_the_watchlist_shows_each_companys_latest_day_and_follows_a_workers_run(client, out, monkeypatch):
    monkeypatch.setattr(watchlist, "_SHORTEST_REST", 0)
    monkeypatch.setattr(watchlist, "_REST", 0)
    page = visit(client, "/strategy")
    row = page.xpath("//*[@id='watchlist']//tbody/tr")[0].text_content()
    assert all(
        each in row for each in ("Kestrel", "2026-03-05", "1 signpost broken", "$840M", "Move number m1")
    )
    version = page.get_element_by_id("app").get("data-version")
    assert client.get("/strategy/version").text == version

    keep(stored_run_of(BRIEFS.model_copy(update={"as_of": date(2026, 3, 6)}), m2=None), out)
    assert client.get("/strategy/version").text != version
    assert all(each in client.get("/strategy").text for each in ("2026-03-06", "Partial"))


def test_a_derived_figure_on_the_committees_page_opens_its_formula_and_each_input_its_passage(client):
    note = click(client, visit(client, DAY), "$140 million")
    assert all(each in note.text_content() for each in ("now - before", "A model, as reader"))
    assert "$700 million" in click(client, note, "before = $700 million").xpath("string(//mark)")


def test_a_contradicted_statement_is_marked_and_opens_what_contradicts_it(client):
    note = click(client, visit(client, f"{DAY}/moves"), "no debt. contradicted")
    assert "Total debt was $310 million" in note.xpath("string(//mark)")
    assert not re.search(r"F\d\.\d", note.text_content())


def test_filters_narrow_the_moves_together(client):
    def ids(page):
        return page.xpath("//article/@id")

    page = click(client, visit(client, f"{DAY}/moves"), "High")
    assert ids(page) == ["m3", "m6", "m9", "m12", "m15"]
    assert ids(click(client, page, "Growth Hacker")) == ["m6"]
    assert ids(visit(client, f"{DAY}/moves?show=New")) == ["m2"]


def test_an_answer_keeps_its_list_and_its_table(client):
    answer = Statement(paragraphs=("- one\n- two", "| Year | Trend |\n|---|---|\n| Last | Up |"))
    said = {"from_agent": "User", "to_agent": "A", "query": "Why?", "response": ""}
    keep_answer(stored_run_of().run, AgentMessage(**said, data=answer.model_dump(mode="json")))
    turn = visit(client, f"{DAY}/ask").get_element_by_id("turn-1")
    assert (turn.xpath(".//li/text()"), turn.xpath(".//td/text()")) == (["one", "two"], ["Last", "Up"])


def test_a_thesis_is_added_to_shown_with_its_status_and_taken_from(client, out):
    page = client.post(f"{DAY}/thesis", data={"text": "Debt stays low. No <b>ban</b> comes."}).text
    assert all(each in page for each in ("Broken on 2026-03-05", "The next run tests it."))
    client.post(f"{DAY}/thesis", data={"remove": "Debt stays low."})
    assert len(Thesis(out, "KSTL").sentences()) == 1
    assert client.post(f"{DAY}/thesis", data={"text": " "}).status_code == 400


def test_no_page_shows_a_path_or_a_flag(client, out):
    stored_run = read_stored_run()
    warning = f"{out.url('KSTL/notes.md')} is empty. Name another with --notes."
    keep(
        replace(stored_run, run=stored_run.run.model_copy(update={"id": "second", "warnings": [warning]})),
        out,
    )
    out.write("KSTL/thesis.json", b"{")
    for address in ("/strategy", DAY, f"{DAY}/moves", f"{DAY}/thesis"):
        assert not re.search(
            rf"--[a-z]|F\d\.\d|{out.root.parent.name}", visit(client, address).text_content()
        )
    assert "notes.md is empty." in client.get(DAY).text
