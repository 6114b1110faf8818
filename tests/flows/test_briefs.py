import threading
from datetime import timedelta

import pytest
from prefect import flow

from tests.briefs import services as shapes
from tests.briefs.conftest import cache, services  # noqa: F401
from tests.briefs.services import GDELT, POLYMARKET, Reply
from tieout.blocks.feeds import FeedsBlock
from tieout.briefs import BriefRequest
from tieout.briefs.feeds.base import today
from tieout.errors import InputError, TieoutError
from tieout.flows.briefs import gather_briefs

F1 = "# Moncler S.p.A. (MONC.MI)\n\nRevenue was €3.1 billion."


@pytest.fixture
def gather(prefect_server, services, cache):  # noqa: F811
    def gather(ticker, block=None, as_of=None, **fields):
        request = BriefRequest(ticker=ticker, as_of=as_of or today(), **fields)
        return flow(lambda: gather_briefs(request, cache=cache, feeds=block), name="test")()

    gather.services = services
    return gather


def test_with_both_briefs_supplied_nothing_is_fetched(gather, tmp_path):
    (tmp_path / "prices.md").write_text("The shares closed at €52.")
    briefs = gather("MONC.MI", f1=F1, f2="# Trends\n\nDemand is firm.", notes=(str(tmp_path / "prices.md"),))
    assert (briefs.f1, list(briefs.files())) == (F1, ["f1.md", "f2.md"])
    assert "## Note: prices.md" in briefs.f2
    assert not gather.services.requests


def test_feeds_are_retried_side_by_side_and_those_that_are_down_are_named(gather, monkeypatch):
    monkeypatch.delenv("TIEOUT_SEC_URL")
    monkeypatch.setenv("TIEOUT_FEEDS", "none")
    news = {"articles": [shapes.article("Moncler sales beat forecasts", today() - timedelta(1))]}
    gather.services.answer(GDELT, Reply("Please limit requests to one every 5 seconds", 429), news)
    gather.services.answer(POLYMARKET, Reply("<html>Forbidden</html>", 403))
    reply_to, both_asked = gather.services.reply_to, threading.Event()

    def gdelt_last(path):
        if path.endswith(POLYMARKET):
            both_asked.set()
        both_asked.wait(60 * path.endswith(GDELT))
        return reply_to(path)

    gather.services.reply_to = gdelt_last
    briefs = gather("MONC.MI", FeedsBlock(feeds="sec, gdelt, polymarket"), f1=F1)
    assert [(feed.name, feed.status, feed.items) for feed in briefs.feeds] == [
        ("sec", "unavailable", 0),
        ("gdelt", "ok", 1),
        ("polymarket", "unavailable", 0),
    ]
    assert "Moncler sales beat forecasts" in briefs.f2
    assert "TIEOUT_SEC_CONTACT" in briefs.warnings[0]
    (refused,) = gather.services.asked(POLYMARKET)
    assert refused.at < gather.services.asked(GDELT)[1].at


def test_the_sec_out_of_reach_is_a_failure_that_names_the_way_around(gather):
    gather.services.answer("tickers.json", Reply("<html>Down</html>", 503))
    with pytest.raises(TieoutError, match=r"HTTP 503.*--f1") as failure:
        gather("AAPL", feeds=())
    assert not isinstance(failure.value, InputError)
    assert len(gather.services.requests) == 3


def test_a_company_with_no_facts_never_gets_an_empty_brief(gather, corpus):
    gather.services.mirror = corpus / "sec"
    with pytest.raises(InputError, match="no company facts for MICROSOFT"):
        gather("MSFT", feeds=())
