from datetime import date

import pytest

from tests.briefs.services import Reply, filing_columns, submissions
from tieout.briefs.memo import remembered
from tieout.briefs.sec import edgar as edgar_module
from tieout.briefs.sec.companies import find_company
from tieout.briefs.sec.edgar import Edgar, MissingError
from tieout.briefs.sec.filings import list_filings
from tieout.briefs.sources import Sources
from tieout.briefs.web import SourceDownError, SourceError
from tieout.errors import InputError
from tieout.store import Folder
from tieout.ticker import normal_ticker


@pytest.fixture
def edgar(services, cache):
    return Edgar(Sources.from_settings(), cache)


@pytest.fixture
def live(services, cache, monkeypatch):
    """With no mirror, and the SEC's two hosts on loopback."""
    monkeypatch.setattr(edgar_module, "SITE", f"{services.url}/www")
    monkeypatch.setattr(edgar_module, "DATA_SITE", f"{services.url}/data")
    return Edgar(Sources(sec_contact="José Ruiz\njose@example.com"), cache)


@pytest.mark.parametrize("typed", ["BRK.B", "BRK-B", "brk/b"])
def test_a_share_class_is_found_however_it_is_typed(mirror, typed):
    assert find_company(normal_ticker(typed), mirror).cik == 1067983


@pytest.mark.parametrize(("typed", "meant"), [("APPL", "AAPL"), ("NVIDIA", "NVDA"), ("WALMART", "WMT")])
def test_an_unknown_ticker_gets_suggestions(mirror, typed, meant):
    with pytest.raises(InputError, match=f"Did you mean .*{meant} "):
        find_company(typed, mirror)


@pytest.mark.parametrize("ticker", ["MONC.MI", "0700.HK"])
def test_a_company_listed_abroad_is_told_to_pass_a_file(mirror, ticker):
    with pytest.raises(InputError, match="--f1") as refusal:
        find_company(ticker, mirror)
    assert "Did you mean" not in refusal.value.fix


def test_a_ticker_listed_since_the_list_was_cached_is_found(services, edgar):
    old = {"0": {"cik_str": 1, "ticker": "OLD", "title": "Old"}}
    services.answer("tickers.json", old, old | {"1": {"cik_str": 2, "ticker": "NEW", "title": "New"}})
    assert [find_company(ticker, edgar).cik for ticker in ("OLD", "OLD", "NEW")] == [1, 1, 2]
    assert len(services.requests) == 2


@pytest.mark.parametrize("contact", ["", "Ann Lee"])
def test_the_live_sec_needs_a_contact_with_an_address(cache, contact):
    with pytest.raises(InputError, match="TIEOUT_SEC_CONTACT"):
        Edgar(Sources(sec_contact=contact), cache).require_access()


def test_a_host_that_has_blocked_us_is_left_alone_and_the_other_is_still_read(services, live):
    services.answer("/www/Archives/a", Reply("<title>Request Rate Threshold Exceeded</title>", 429))
    services.answer("/data/api/c", "{}")
    for path in ("Archives/a", "files/b"):
        with pytest.raises(SourceError, match="again in 10 min") as failure:
            live.read(path)
        assert not isinstance(failure.value, SourceDownError)
    assert live.json("api/c") == {}
    assert len(services.requests) == 2


def test_each_path_goes_to_its_own_host_with_the_contact(services, live):
    services.answer("", "{}")
    for path in ("files/a", "api/b", "submissions/c", "Archives/d"):
        live.read(path)
    paths = ["/www/files/a", "/data/api/b", "/data/submissions/c", "/www/Archives/d"]
    assert [request.path for request in services.requests] == paths
    assert services.requests[0].headers["User-Agent"].endswith(" Jose Ruiz jose@example.com")


def test_a_404_in_xml_is_a_missing_file(edgar):
    with pytest.raises(MissingError):
        edgar.json("submissions/CIK0000000001.json")


def test_an_error_page_in_place_of_json_is_worth_another_try(services, edgar):
    services.answer("tickers.json", Reply("<html>Maintenance</html>"))
    with pytest.raises(SourceDownError):
        find_company("AAPL", edgar)


def test_a_filing_is_fetched_once_unless_its_copy_is_an_error_page_or_damaged(services, edgar, cache):
    text = b"text " * 5000
    services.answer("a.htm", "<html>Log in to the proxy</html>", text)
    edgar.archived("Archives/a.htm")
    assert edgar.archived("Archives/a.htm") == edgar.archived("Archives/a.htm") == text
    assert len(services.requests) == 2
    (entry,) = cache.entries()
    cache.write(entry.key, cache.read(entry.key)[:-3])
    assert edgar.archived("Archives/a.htm") == text


def test_a_past_day_reads_older_pages_until_it_has_an_annual_report(services, edgar):
    pages = [
        {"name": f"{y}.json", "filingFrom": f"{y}-01-01", "filingTo": f"{y}-12-31"}
        for y in (2020, 2021, 2024)
    ]
    services.answer("0001.json", submissions(("10-K", date(2025, 2, 1), ""), older=pages))
    services.answer(
        "2021.json", filing_columns(("8-K", date(2021, 9, 1), "2.02"), ("10-K", date(2021, 2, 1), ""))
    )
    assert [filing.name for filing in list_filings(1, date(2021, 6, 1), edgar)] == ["10-K filed 2021-02-01"]
    assert len(services.requests) == 2


def test_a_cache_that_cannot_be_written_loses_nothing_that_was_fetched(tmp_path):
    (tmp_path / "taken").write_text("a file, where the cache's folder should be")
    assert remembered(Folder(tmp_path / "taken"), "filings", "key", lambda: b"report") == b"report"
