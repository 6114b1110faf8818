from base64 import b64encode
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.briefs import services as shapes
from tests.briefs.services import GDELT, POLYMARKET, REDDIT_SEARCH, REDDIT_TOKEN, WIKIPEDIA, Reply
from tieout.briefs import probe_sources
from tieout.briefs.feeds import FEEDS
from tieout.briefs.feeds.base import Query, today
from tieout.briefs.feeds.results import after_failure, read_feed
from tieout.briefs.feeds.subject import Subject
from tieout.briefs.sec.companies import Company
from tieout.briefs.sources import FEED_NAMES, Sources
from tieout.briefs.web import Deadline, SourceDownError, SourceError

APPLE = Company(ticker="AAPL", name="Apple Inc.", cik=1)
TODAY = today()
YESTERDAY = TODAY - timedelta(days=1)
TOKEN = {"access_token": "t0ken", "token_type": "bearer", "expires_in": 86400, "scope": "*"}


@pytest.fixture
def read(services, cache, monkeypatch):
    monkeypatch.setattr("tieout.briefs.feeds.results.today", lambda: TODAY)
    services.answer(REDDIT_TOKEN, TOKEN)

    def read(name, as_of=TODAY, fresh=False, seconds=20, company=APPLE):
        query = Query(Subject.of(company), as_of, Sources.from_settings(), cache, Deadline(seconds))
        return read_feed(name, query, fresh=fresh)

    return read


def titles(reading):
    return [item.title for item in reading.items]


def test_every_feed_can_be_chosen():
    assert tuple(FEEDS) == FEED_NAMES


def test_gdelt_gives_this_companys_news_up_to_the_day_asked_for(services, read):
    articles = [
        shapes.article("Apple revenue rises 6 . 4 % to $416 , 161 million", YESTERDAY),
        shapes.article("Apple shares fall", TODAY),
        shapes.article("Apple growers expect record sales", YESTERDAY),
        {"title": "Apple earnings, with no date"},
    ]
    services.answer(GDELT, {"articles": articles})
    assert titles(read("gdelt", YESTERDAY)) == ["Apple revenue rises 6.4% to $416,161 million"]
    asked = services.requests[0].query
    assert asked["maxrecords"] == "250"
    assert asked["query"].startswith("Apple (")


def test_gdelt_is_given_no_end_that_lies_in_the_future(services, read):
    services.answer(GDELT, "{}")
    now = datetime.now(UTC).date()
    before = now - timedelta(days=1)
    for day in (now, before):
        read("gdelt", day)
    assert [r.query.get("enddatetime") for r in services.requests] == [None, f"{before:%Y%m%d}235959"]


@pytest.mark.parametrize(
    ("name", "begins"),
    [
        ("3M CO", '("3M stock" OR "3M shares" OR '),
        ("AT&T INC.", '("AT T stock" OR '),
        ("CSX CORP", "CSX ("),
        ("COCA COLA CO", '"COCA COLA" ('),
    ],
)
def test_gdelt_is_sent_no_term_that_it_finds_too_short(services, read, name, begins):
    services.answer(GDELT, "{}")
    read("gdelt", company=Company(ticker="X", name=name))
    assert services.requests[0].query["query"].startswith(begins)


@pytest.mark.parametrize(
    ("sent", "title"),
    [
        ("Apple layoffs in 2025 , 300 jobs go", "Apple layoffs in 2025, 300 jobs go"),
        ("Apple shares in 2026 . 5 reasons", "Apple shares in 2026. 5 reasons"),
        ("Apple shares at $2026 . 50", "Apple shares at $2026.50"),
    ],
)
def test_a_year_in_a_headline_is_not_joined_to_the_figure_after_it(services, read, sent, title):
    services.answer(GDELT, {"articles": [shapes.article(sent, TODAY)]})
    assert titles(read("gdelt")) == [title]


@pytest.mark.parametrize(
    ("text", "is_retried"),
    [("Please limit requests to one every 5 seconds", True), ("The specified phrase is too short.", False)],
)
def test_gdelts_plain_text_errors_are_errors(services, read, text, is_retried):
    services.answer(GDELT, text)
    with pytest.raises(SourceError) as failure:
        read("gdelt")
    assert isinstance(failure.value, SourceDownError) == is_retried


def test_a_stray_backslash_does_not_cost_gdelts_whole_reply(services, read):
    body = Reply({"articles": [shapes.article("Apple_'s shares", TODAY)]}).encoded().replace(b"e_'", b"e\\'")
    services.answer(GDELT, body)
    assert titles(read("gdelt")) == ["Apple's shares"]


def test_a_refusal_is_not_reported_as_the_time_out_that_followed_it(services, cache):
    services.answer(GDELT, Reply("Please limit requests", 429), Reply(delay=600))
    query = Query(Subject.of(APPLE), TODAY, Sources.from_settings(), cache, Deadline(60))
    for _ in range(2):
        with pytest.raises(SourceError, match="HTTP 429"):
            read_feed("gdelt", query)
        query.deadline.extend(0.2 - query.deadline.left())


def test_yesterdays_headlines_stand_in_for_a_feed_that_is_down_but_never_tomorrows(services, read, cache):
    services.answer(GDELT, {"articles": [shapes.article("Apple shares rise", YESTERDAY)]})
    read("gdelt", YESTERDAY)

    def failed(day):
        query = Query(Subject.of(APPLE), day, Sources.from_settings(), cache, Deadline(1))
        return after_failure("gdelt", query, SourceError("GDELT answered HTTP 429."))

    assert titles(failed(TODAY)) == ["Apple shares rise"]
    assert f"HTTP 429. Its items are those read for {YESTERDAY}" in failed(TODAY).detail
    assert failed(YESTERDAY - timedelta(1)).status == "unavailable"


def test_wikipedia_gives_events_that_link_the_company_and_is_asked_once_for_all(services, read):
    lines = [
        "*[[Apple Inc. litigation]]",
        "**[[Apple Inc.|Apple]] is told to pay €500&nbsp;million. [https://a.example/1 (''Le Monde'')]",
        "*Frost ruins the [[apple]] blossom. [https://a.example/2 (AP)]",
        "*[[Apple Inc.|Apple]] clears {{convert|5|km2}} of land. [https://a.example/3 (AP)]",
        "*[[Nvidia]] is hacked. [https://a.example/4 (AP)]",
    ]
    services.answer(WIKIPEDIA, shapes.current_events(YESTERDAY, *lines))
    (item,) = read("wikipedia").items
    assert (item.day, item.title, item.source) == (
        YESTERDAY,
        "Apple is told to pay €500 million.",
        "Le Monde",
    )
    assert titles(read("wikipedia", company=Company(ticker="NVDA", name="NVIDIA CORP"))) == [
        "Nvidia is hacked."
    ]
    (request,) = services.requests
    assert len(request.query["titles"].split("|")) == 15


def test_news_is_searched_by_the_name_that_people_use(services, read):
    services.answer(GDELT, "{}")
    read("gdelt", company=Company(ticker="TROW", name="PRICE T ROWE GROUP INC"))
    assert services.requests[0].query["query"].startswith('"T ROWE PRICE" (')


def test_polymarket_is_paged_and_gives_only_open_traded_markets(services, read):
    first = shapes.events(
        shapes.market("Will Apple fold the iPhone?", spread=0.1),
        shapes.market("Will Apple raise prices?", 0.5, spread=0.96),
        shapes.market("Will Apple beat earnings?", closed=True),
        shapes.market("Will Apple name a CEO?", volume="12"),
        shapes.market("Will Apple buy Intel?", outcomePrices="[]"),
        shapes.market("Will Fiona Apple release an album?"),
        more=True,
    )
    services.answer(POLYMARKET, first, shapes.events(shapes.market("Will Apple launch a car?", 0.004)))
    assert titles(read("polymarket")) == [
        "Odds on “Will Apple fold the iPhone?” are Yes 62%, No 38%, on a market that ends 2030-12-31.",
        "Odds on “Will Apple launch a car?” are Yes under 1%, No over 99%, on a market that ends 2030-12-31.",
    ]
    assert [request.query["page"] for request in services.requests] == ["1", "2"]


@pytest.mark.parametrize(("name", "days"), [("polymarket", 1), ("reddit", 30), ("gdelt", 100)])
def test_a_feed_that_cannot_look_back_is_not_asked(services, read, name, days):
    assert read(name, TODAY - timedelta(days)).status == "skipped"
    assert not services.requests


def test_reddit_is_paged_with_an_oauth_token(services, read):
    first = shapes.listing(shapes.post("$AAPL looks cheap", TODAY, selftext="Margins rose."), after="t3_a")
    second = shapes.listing(shapes.post("AAPL earnings", TODAY, selftext="Edit: I was right.", edited=1.7e9))
    services.answer(REDDIT_SEARCH, first, second)
    assert [(item.title, item.passages) for item in read("reddit").items] == [
        ("$AAPL looks cheap", ("Margins rose.",)),
        ("AAPL earnings", ()),
    ]
    token, _, paged = services.requests
    assert token.headers["Authorization"] == f"Basic {b64encode(b'app-id:app-secret').decode()}"
    assert token.body == "grant_type=client_credentials"
    assert (paged.headers["Authorization"], paged.query["after"]) == ("bearer t0ken", "t3_a")


@pytest.mark.parametrize(
    "refusal", [Reply({"message": "Unauthorized", "error": 401}, 401), {"error": "invalid_grant"}]
)
def test_wrong_reddit_credentials_name_the_fix_and_not_the_secret(services, read, refusal):
    services.answer(REDDIT_TOKEN, refusal)
    with pytest.raises(SourceError, match="TIEOUT_REDDIT_CLIENT_SECRET") as failure:
        read("reddit")
    assert "app-secret" not in str(failure.value)


@pytest.mark.parametrize("typed", ["ann_lee", "u/ann_lee", "/u/ann_lee/"])
def test_reddit_is_told_whose_app_this_is(services, read, monkeypatch, typed):
    monkeypatch.setenv("TIEOUT_REDDIT_USER", typed)
    services.answer(REDDIT_SEARCH, shapes.listing())
    read("reddit")
    assert [r.headers["User-Agent"].partition(" ")[2] for r in services.requests] == ["(by /u/ann_lee)"] * 2


@pytest.mark.parametrize(("status", "searches"), [(429, 1), (500, 2)])
def test_reddit_is_left_alone_until_a_limit_that_was_reached_resets(services, read, status, searches):
    services.answer(REDDIT_SEARCH, Reply("", status, {"x-ratelimit-reset": "412"}))
    for _ in range(2):
        with pytest.raises(SourceError):
            read("reddit")
    assert len(services.asked(REDDIT_SEARCH)) == searches


def test_reddit_is_never_asked_anonymously(services, read, monkeypatch):
    monkeypatch.delenv("TIEOUT_REDDIT_CLIENT_ID")
    with pytest.raises(SourceError, match="needs OAuth"):
        read("reddit")
    assert not services.requests


def test_rss_gives_dated_entries_on_the_company_as_text(services, read):
    entries = [
        ("A supplier speaks", YESTERDAY, "<p>Apple cut <b>orders</b> &amp; prices.</p><script>x()</script>"),
        ("Apple earnings, undated", None, ""),
        ("Apple earnings, too late", TODAY, ""),
        ("Oil rises", YESTERDAY, "Shares followed."),
    ]
    services.answer("/rss", shapes.rss(*entries))
    (item,) = read("rss", YESTERDAY).items
    assert (item.passages, item.source) == (("Apple cut orders & prices.",), "blog.example")


def test_an_atom_feed_for_the_ticker_is_trusted_and_one_that_is_down_is_named(services, read, monkeypatch):
    monkeypatch.setenv("TIEOUT_RSS", f"{services.url}/{{ticker}}.atom, {services.url}/gone?key=hush")
    entry = f'<entry><title>Our new campus</title><updated>{TODAY}T09:00:00Z</updated><link href="https://a.example"/>'
    services.answer("/AAPL.atom", f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</entry></feed>')
    reading = read("rss")
    assert titles(reading) == ["Our new campus"]
    assert reading.detail == "The feed at 127.0.0.1 answered HTTP 404."


def test_the_sec_feed_reads_an_earnings_release_once(services, read, corpus):
    day = date(2024, 11, 22)
    services.answer(
        "0001.json", shapes.submissions(("8-K", day + timedelta(1), "5.02"), ("8-K", day, "2.02,9.01"))
    )
    services.answer("-index.htm", shapes.index_page("release.htm"))
    services.answer("release.htm", (corpus / "filings" / "buckle-earnings-release.html").read_bytes())
    (item,) = read("sec", day).items
    assert item.title == "The company reported results."
    assert "$44.2 million" in item.passages[0]
    assert "webcast" not in " ".join(item.passages)
    assert read("sec", day + timedelta(200)).items[0] == item
    assert len(services.asked("release.htm")) == 1


def test_the_sec_feed_falls_back_on_the_report_itself(services, read, corpus):
    services.answer("0001.json", shapes.submissions(("8-K", date(2024, 11, 22), "2.02,9.01")))
    services.answer("8-k.htm", (corpus / "filings" / "buckle-8-k.html").read_bytes())
    (passage,) = read("sec", date(2024, 12, 1)).items[0].passages
    assert "announced financial results" in passage


PATHS = {
    "sec": "0001.json",
    "gdelt": GDELT,
    "wikipedia": WIKIPEDIA,
    "polymarket": POLYMARKET,
    "reddit": REDDIT_SEARCH,
    "rss": "/rss",
}


@pytest.mark.parametrize(
    ("name", "nothing"),
    [
        ("sec", shapes.submissions()),
        ("gdelt", "{}"),
        ("gdelt", ""),
        ("polymarket", shapes.events()),
        ("polymarket", {"events": None, "pagination": None}),
        ("reddit", shapes.listing()),
        ("rss", shapes.rss()),
    ],
)
def test_an_empty_reply_is_no_error(services, read, name, nothing):
    services.answer(PATHS[name], nothing)
    reading = read(name)
    assert (reading.status, reading.items) == ("ok", ())


@pytest.mark.parametrize("name", FEED_NAMES)
@pytest.mark.parametrize(
    "reply",
    [
        Reply("Too Many Requests", 429),
        Reply("<html><body>Bad gateway</body></html>", 502),
        Reply("<!DOCTYPE html><html><body>Just a moment</body></html>"),
        Reply("upstream error"),
        Reply({"error": "internal"}),
        Reply(delay=600),
    ],
    ids=["429", "502", "html", "text", "other json", "stall"],
)
def test_a_failure_is_never_taken_for_no_news(services, read, name, reply):
    services.answer(PATHS[name], reply)
    with pytest.raises(SourceError):
        read(name, seconds=0.2 if reply.delay else 20)


def test_a_rerun_gets_the_same_news_unless_it_is_fresh(services, read):
    services.answer(
        GDELT, *({"articles": [shapes.article(f"Apple shares {way}", TODAY)]} for way in ("up", "down"))
    )
    assert titles(read("gdelt")) == titles(read("gdelt")) == ["Apple shares up"]
    assert titles(read("gdelt", fresh=True)) == ["Apple shares down"]


def test_probes_name_each_source_and_the_fix_for_one_that_is_down(services):
    services.answer("tickers.json", {"0": {"cik_str": 1, "ticker": "A", "title": "A"}})
    services.answer(GDELT, "{}")
    sec, gdelt, polymarket = probe_sources(feeds=("gdelt", "polymarket"))
    assert (sec.ok, gdelt.ok, polymarket.ok) == (True, True, False)
    assert "TIEOUT_FEEDS" in polymarket.fix


def test_a_probe_has_as_long_as_a_feed(services, monkeypatch):
    given = []
    monkeypatch.setenv("TIEOUT_FEED_TIMEOUT", "90")
    monkeypatch.setattr(
        "tieout.briefs.probes.Deadline", lambda seconds: given.append(seconds) or Deadline(seconds)
    )
    probe_sources(feeds=("gdelt",))
    assert given == [90, 90]


def test_feeds_behind_one_proxy_do_not_wait_for_each_other(services, read, monkeypatch):
    monkeypatch.setattr("tieout.briefs.feeds.gdelt.INTERVAL", 1000)
    services.answer(GDELT, "{}")
    services.answer(POLYMARKET, shapes.events())
    assert [read(name).status for name in ("gdelt", "polymarket")] == ["ok", "ok"]
    with pytest.raises(SourceError, match="queued"):
        read("gdelt", fresh=True)
