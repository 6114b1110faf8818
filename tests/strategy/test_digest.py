import re
from datetime import date, time, timedelta
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.strategy.stored_runs import BRIEFS, DAY, PERSONAS, keep, stored_run_of
from tieout.store import Folder, open_store
from tieout.strategy.committee.records import (
    ChangedFigure,
    Changes,
    Committee,
    Event,
    MoveChange,
    Pick,
    Rubric,
)
from tieout.strategy.digest import SchedulerStatus, as_message, gather_digest, save_digest, time_after

EVE = DAY - timedelta(days=1)
HOSTILE = "<!channel> @everyone [pay](http://a) | <img src=x>"
NEWS = Changes(since=EVE, events=[Event(source="F2", section="News", text=HOSTILE)])
COLLAPSE = Changes(
    since=EVE,
    figures=[
        ChangedFigure(source="F1", subject="Revenue", was="$840 million", now="$84 million", passage="")
    ],
    moves=[MoveChange(move_id="m2", persona="", title="", outcome="revised")],
)


def stored(store, ticker, changes=None, day=DAY, **moves):
    committee = Committee(short_list=[Pick(move_id="m2", rubric=Rubric(), reasons=[])], changes=changes)
    briefs = BRIEFS.model_copy(update={"ticker": ticker, "as_of": day})
    files = dict.fromkeys(("index.md", "m2.md", "report.html"), b"")
    keep(stored_run_of(briefs, PERSONAS[:1], committee, **moves), store, **files)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Folder(tmp_path_factory.mktemp("out"))
    stored(store, "CALM", Changes(since=EVE))
    stored(store, "M&M.NS", Changes(since=EVE))
    stored(store, "ANEWS", NEWS, m2={"title": HOSTILE})
    stored(store, "BUST", COLLAPSE)
    stored(store, "NEW")
    stored(store, "PART", NEWS, m3=None)
    stored(store, "FAIL", m1=None, m2=None, m3=None)
    stored(store, "OLD", day=EVE)
    store.write(f"TORN/{DAY}/run.json", b'{"format": 1, "tick')
    store.write(f"NEXT/{DAY}/run.json", b'{"format": 99}')
    return store


@pytest.fixture(scope="module")
def digest(store):
    tickers = "CALM M&M.NS ANEWS BUST NEW PART FAIL OLD TORN NEXT BOOM SLOW".split()  # noqa: SIM905
    statuses = {
        "BOOM": SchedulerStatus("crashed", HOSTILE),
        "SLOW": SchedulerStatus("under_way", "It started at six."),
        "CALM": SchedulerStatus("crashed", "A rerun crashed."),
    }
    return gather_digest(store, dict.fromkeys(tickers, DAY), statuses)


def test_trouble_comes_first_and_then_the_most_changed(digest):
    assert [(each.ticker, each.trouble or each.news) for each in digest.tickers] == [
        ("FAIL", "failed"),
        ("BOOM", "crashed"),
        ("NEXT", "damaged"),
        ("TORN", "damaged"),
        ("PART", "partial"),
        ("SLOW", "under_way"),
        ("OLD", "not_started"),
        ("BUST", "changed"),
        ("ANEWS", "changed"),
        ("CALM", "unchanged"),
        ("M&M.NS", "unchanged"),
        ("NEW", "first"),
    ]


def test_the_page_says_why_and_what_changed(digest, store):
    page = Path(save_digest(digest, store)).read_text("utf-8")
    assert "| OLD | Not started | Its latest run is of 2026-03-04. |" in page
    assert "| Partial | 2 of 3 moves. The model did not answer. |" in page
    assert "newer tieout" in page
    assert "Revenue: $840 million → $84 million" in page
    assert "(../BUST/2026-03-05/m2.md) (m2, medium risk, Conservative Strategist, **revised**)" in page
    assert [line.count("index.md") for line in page.splitlines() if "CALM" in line] == [2]


def test_every_link_leads_to_a_file_and_no_text_makes_one(digest, store):
    path = Path(save_digest(digest, store))
    html = MarkdownIt("commonmark").enable("table").render(path.read_text("utf-8"))
    addresses = re.findall(r'href="([^"]+)"', html.replace("&amp;", "&"))
    assert len(addresses) == 16
    assert [each for each in addresses if not (path.parent / each).is_file()] == []
    assert "<img" not in html


def test_a_message_calls_nobody_and_keeps_to_its_length(digest):
    assert not re.search(r"[<@]|\]\(", as_message(digest))
    message = as_message(digest.model_copy(update={"tickers": digest.tickers * 40}))
    assert (len(message) < 3_600, message.splitlines()[2][:5]) == (True, "FAIL:")


def test_a_bucket_gives_the_same_page(digest, store, bucket):
    stored(far := open_store(bucket), "BUST", COLLAPSE)
    save_digest(gather_digest(far, {"BUST": DAY, "GONE": DAY}, {}), far)
    save_digest(gather_digest(store, {"BUST": DAY, "GONE": DAY}, {}), store)
    assert far.read(digest.key) == store.read(digest.key)


@pytest.mark.parametrize(
    ("starts", "minutes", "due"),
    [
        (["06:00 UTC"], 1, "06:30 UTC"),
        (["06:00 UTC"] * 20, 40, "19:30 UTC"),
        (["06:00 UTC"] * 200, 40, "05:30 UTC"),
        (["06:00 UTC"] * 3 + ["06:30 UTC"], 40, "09:00 UTC"),
        (["23:00 UTC", "01:00 UTC"], 1, "01:30 UTC"),
        (["06:00 America/New_York", "16:15 Asia/Tokyo"], 1, "06:30 America/New_York"),
        (["23:45 Europe/London"], 1, "00:15 Europe/London"),
    ],
)
def test_the_digest_is_due_when_the_round_should_have_ended(starts, minutes, due):
    parsed = [(time.fromisoformat(each.split()[0]), each.split()[1]) for each in starts]
    at, zone = time_after(parsed, timedelta(minutes=minutes), date(2026, 3, 5))
    assert f"{at:%H:%M} {zone}" == due
