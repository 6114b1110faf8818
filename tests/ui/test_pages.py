"""What pages show in cases that need no browser."""

import html
import re
import time

import httpx
import pytest

from tests.credit.analysis.conftest import example_with
from tests.strategy.stored_runs import keep, stored_run_of
from tests.ui.running import running_app
from tests.ui.test_guards import NO_MODEL
from tieout.credit.deal.entries import entry_citations, entry_for
from tieout.credit.deals import DealFolder
from tieout.credit.links import cite
from tieout.store import Folder
from tieout.strategy.committee.records import Changes, Committee, Debate, MoveChange, Pick, Rubric
from tieout.ui.linked_html import render

DAY = "/strategy/KSTL/2026-03-05"
TEASER = "# Loan teaser\n\nBorrower: Alder Mills Ltd\n\nLoan amount: EUR {} million\n\nTenor: 5 years\n"


@pytest.fixture
def client(tmp_path):
    with (
        running_app(NO_MODEL, tmp_path / "out") as url,
        httpx.Client(base_url=url, trust_env=False, timeout=120, follow_redirects=True) as client,
    ):
        yield client


def settled(client, response):
    while "data-busy" in response.text:
        time.sleep(0.2)
        response = client.get(response.url)
    return response


def open_deal(client, text):
    return settled(client, client.post("/deals", files={"teaser": ("teaser.md", text)})).url.path


def test_a_citation_into_a_file_that_was_replaced_marks_nothing(client):
    deal, passage = open_deal(client, TEASER.format(12)), {"source": "teaser.md", "start": 42, "end": 69}
    assert "<mark>Loan amount: EUR 12 million</mark>" in client.get(f"{deal}/source/1", params=passage).text
    settled(client, client.post(f"{deal}/message", files={"files": ("teaser.md", TEASER.format(99))}))
    stale = client.get(f"{deal}/source/1", params=passage).text
    assert "loaded again" in stale
    assert "<mark>" not in stale
    assert "<mark>Loan amount: EUR 99 million</mark>" in client.get(f"{deal}/source/2", params=passage).text


def test_an_old_citation_into_the_entries_follows_its_line_or_says_that_it_changed(client):
    deal = open_deal(client, TEASER.format(12))
    values = {"Base rate": "3%", "Rating": "BB"}
    for label, value in values.items():
        client.post(f"{deal}/entry", data={"label": label, "value": value})
    _, citation = entry_citations({label: entry_for(label, value) for label, value in values.items()})[1]
    address = html.unescape(re.search('href="(.+?)"', render(cite(citation), f"{deal}/source/3"))[1])

    client.post(f"{deal}/entry", data={"label": "Base rate", "value": "3.125% from January"})
    assert "<mark>Rating: BB</mark>" in client.get(address).text
    client.post(f"{deal}/entry", data={"label": "Rating", "value": "BBB"})
    page = client.get(address).text
    assert ("It read: “Rating: BB”" in page, "<mark>" in page) == (True, False)


def test_a_message_that_is_too_long_is_refused_while_it_is_still_in_its_box(client):
    refusal = client.post(f"{open_deal(client, TEASER.format(12))}/message", data={"text": "word " * 1000})
    assert (refusal.status_code, "4,000" in refusal.text) == (400, True)


def test_refused_uploads_leave_no_deal(client):
    refusal = client.post("/deals", files={"teaser": ("teaser.md", b"")})
    assert (refusal.status_code, "teaser.md is empty" in refusal.text) == (400, True)
    assert "None yet." in client.get("/").text


def test_financials_and_scenarios_show_the_analysis_and_a_what_if_can_be_adopted(client):
    context = example_with()
    folder = DealFolder()
    folder.save(context.model_copy(update={"id": folder.id}))
    deal = f"/deals/{folder.id}"
    page = client.get(f"{deal}/financials").text
    assert ("37,800,000" in page, f'src="{deal}/chart/debt"' in page) == (True, True)
    assert client.get(f"{deal}/chart/debt").content.startswith(b"\x89PNG")
    supposed = {"label": ["Amount", "Tenor"], "value": ["39m", ""], "view": "scenarios"}
    assert "What if: Amount: 39m" in client.post(f"{deal}/what-if", data=supposed).text
    assert not folder.load().entries
    client.post(f"{deal}/adopt", data={"scenario": 1})
    assert folder.load().analysis.term("amount").number == 39_000_000


def test_a_page_that_is_behind_cannot_approve(client):
    deal = open_deal(client, TEASER.format(12))
    client.post(f"{deal}/entry", data={"label": "Base rate", "value": "3%"})
    refusal = client.post(f"{deal}/message", data={"text": "Proceed", "seen": "1"})
    assert (refusal.status_code, "has changed" in refusal.text) == (400, True)


def test_a_long_text_opens_at_the_part_that_holds_the_passage(client):
    deal = open_deal(client, TEASER.format(12))
    text = "A line of the notes.\n\n" * 6_000 + "The end.\n"
    settled(
        client, client.post(f"{deal}/message", data={"role": "example"}, files={"files": ("long.md", text)})
    )
    page = client.get(
        f"{deal}/source/now", params={"source": "long.md", "start": len(text) - 9, "end": len(text)}
    )
    assert "Part 2 of 2" in page.text
    assert "<mark>The end.</mark>" in page.text


def test_an_original_is_only_ever_a_download(client):
    deal = open_deal(client, TEASER.format(12))
    original = client.get(f"{deal}/source/now", params={"source": "teaser.md", "view": "original"})
    assert original.text == TEASER.format(12)
    assert original.headers["Content-Type"] == "application/octet-stream"
    assert original.headers["Content-Disposition"].startswith("attachment")


def test_a_damaged_deal_says_so_and_offers_its_deletion(client, tmp_path):
    folder = tmp_path / "home/deals/0123456789ab"
    Folder(folder).write("context.json", b"{")
    page = client.get("/deals/0123456789ab")
    assert "is damaged" in page.text
    assert 'action="/deals/0123456789ab/delete"' in page.text


def test_a_partial_run_shows_its_debate_its_changes_and_what_is_missing(client, tmp_path):
    doubt = MoveChange(move_id="m3", persona="A", title="T", outcome="kept", in_doubt=True, why="<b>Gone</b>")
    committee = Committee(
        short_list=[Pick(move_id="m1", rubric=Rubric(size=2), reasons=["It is large (F1: Revenue)."])],
        chaired=True,
        changes=Changes(since="2026-03-04", moves=[doubt]),
        debates=[
            Debate(move_id="m1", challenger="B", challenge="Total debt was $310 million.", answer="No.")
        ],
    )
    keep(stored_run_of(committee=committee, m2=None), Folder(tmp_path / "out"))
    page, moves = client.get("/strategy/kstl").text, client.get(f"{DAY}/moves").text
    assert all(words in page for words in ("14 of 15 moves", "Kept, but in doubt", "&lt;b&gt;Gone"))
    assert "The model did not answer." in moves
    for shown, words, passage in (
        (page, "Revenue", "$840 million"),
        (moves, r"\$310 million", "$310 million"),
    ):
        address = re.search(rf'href="([^"]+)" data-source>{words}</a>', shown)[1].replace("&amp;", "&")
        assert passage in re.search("<mark>(.*)</mark>", client.get(address).text)[1]


def test_a_run_without_workpapers_can_be_read_and_a_damaged_one_says_so(client, tmp_path):
    out = Folder(tmp_path / "out")
    keep(stored_run_of(), out)
    out.delete("KSTL/2026-03-05/runs/first/workpapers.json")
    for view in ("", "/moves", "/ask"):
        assert "workpapers are missing" in client.get(DAY + view).text
    out.write("KSTL/2026-03-05/run.json", b"{")
    assert "record is damaged" in client.get(DAY).text


def test_a_run_is_not_started_on_a_bad_ticker_day_or_brief(client):
    assert "is not a ticker" in client.post("/strategy", data={"ticker": "a b c"}).text
    assert "in the future" in client.post("/strategy", data={"ticker": "KSTL", "day": "2999-01-01"}).text
    assert (
        "not a PDF" in client.post("/strategy", data={"ticker": "KSTL"}, files={"f1": ("f1.pdf", "x")}).text
    )
