"""Whatever a source sends, the result is a brief or an error of ours."""

import copy
import json
from contextlib import suppress
from datetime import date
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.briefs import services as shapes
from tests.briefs.test_financials import FY23, FY24, fact
from tieout.briefs import Briefs
from tieout.briefs.f1.write import Material, write_f1
from tieout.briefs.f2 import with_f2
from tieout.briefs.feeds.base import Query, today
from tieout.briefs.feeds.results import read_feed
from tieout.briefs.feeds.subject import Subject
from tieout.briefs.financials import fetch_financials
from tieout.briefs.sec.companies import Company, find_company
from tieout.briefs.sec.edgar import Edgar
from tieout.briefs.sources import Sources
from tieout.briefs.web import Deadline, Service
from tieout.errors import TieoutError

APPLE = Company(ticker="AAPL", name="Apple Inc.", cik=1)
SOURCES = Sources(
    sec_url="http://127.0.0.1",
    wikipedia_url="http://127.0.0.1",
    reddit_client_id="id",
    reddit_client_secret="secret",
    rss=("http://127.0.0.1",),
)
TITLE = "Apple shares rise 5%"
ODD = [None, "", "x", True, -1, 1e308, float("nan"), 10**400, [], {}, "9999-12-31", f"{TITLE} \ud83d"]


class NoCache:
    def read(self, key):
        return None

    def write(self, key, data):
        pass


def answering(body):
    data = (body if isinstance(body, str) else json.dumps(body)).encode()
    token = b'{"access_token": "t"}'
    return patch.object(Service, "fetch", lambda _, url, *__, **___: token if "token" in url else data)


def f2_from(name):
    query = Query(Subject.of(APPLE), today(), SOURCES, NoCache(), Deadline(20))
    return with_f2(
        Briefs(ticker="AAPL", as_of=query.as_of, f1="", f2=""), {name: read_feed(name, query)}, []
    ).f2


def f1():
    day = date(2025, 6, 1)
    return write_f1(
        Material(APPLE, fetch_financials(APPLE, day, Edgar(SOURCES, NoCache()))), day, NoCache()
    ).f1


def company_facts(*values):
    rows = [fact("Revenues", year, value)[2] for year, value in zip((FY23, FY24), values, strict=True)]
    return {"facts": {"us-gaap": {"Revenues": {"units": {"USD": rows}}}}}


def places(value):
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


REPLIES = {
    "gdelt": ({"articles": [shapes.article(TITLE, today())]}, lambda: f2_from("gdelt")),
    "wikipedia": (
        shapes.current_events(today(), f"*{TITLE} [https://a.example (A)]"),
        lambda: f2_from("wikipedia"),
    ),
    "polymarket": (shapes.events(shapes.market(TITLE)), lambda: f2_from("polymarket")),
    "reddit": (shapes.listing(shapes.post(TITLE, today())), lambda: f2_from("reddit")),
    "filings": (shapes.submissions(("8-K", today(), "5.02")), lambda: f2_from("sec")),
    "facts": (company_facts(5e9, 6e9), f1),
    "tickers": (
        {"0": {"ticker": "AAPL", "cik_str": 1, "title": "Apple"}},
        lambda: find_company("AAPL", Edgar(SOURCES, NoCache())).model_dump_json(),
    ),
}


@pytest.mark.parametrize("source", REPLIES)
def test_an_odd_value_anywhere_in_a_reply_crashes_nothing(source):
    sound, build = REPLIES[source]
    for index in range(len(places(sound := json.loads(json.dumps(sound))))):
        for odd in ODD:
            holder, key = places(reply := copy.deepcopy(sound))[index]
            holder[key] = odd
            with answering(reply), suppress(TieoutError):
                assert build().encode()


@settings(max_examples=40)
@given(st.floats(0, 1), st.sampled_from(["<", "&#0;", "]]>", "\0", "99999", "</item>", "&#xD83D;"]))
def test_a_broken_rss_feed_crashes_nothing(place, junk):
    feed = shapes.rss((TITLE, today(), "<p>Apple shares rose.</p>"))
    at = int(place * len(feed))
    with answering(feed[:at] + junk + feed[at:]), suppress(TieoutError):
        assert f2_from("rss").encode()


def test_a_headline_that_ends_in_half_an_emoji_is_kept():
    with answering({"articles": [shapes.article(TITLE, today()) | {"title": f"{TITLE}\ud83d"}]}):
        assert f"{TITLE}\n" in f2_from("gdelt")


@pytest.mark.parametrize("value", [float("nan"), 1e308, True])
def test_a_fact_that_is_no_amount_is_left_out(value):
    with answering(company_facts(value, 6e9)):
        assert "Revenue in FY2024 was $6.00 billion (10-K" in f1()
