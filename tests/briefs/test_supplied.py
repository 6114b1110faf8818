from datetime import date

import boto3
import pytest
from moto import mock_aws

from tests.documents.samples import with_a_hidden_row
from tieout.briefs import BriefRequest, Briefs, read_supplied
from tieout.briefs.sources import Sources
from tieout.briefs.supplied import MOST_CHARACTERS
from tieout.errors import InputError

DAY = date(2026, 3, 5)


def supplied(s3=None, **fields):
    return read_supplied(BriefRequest(**{"ticker": "brk-b", "as_of": DAY, **fields}), s3)


def test_a_path_may_hold_the_ticker_and_the_date(tmp_path):
    (tmp_path / "BRK.B 2026-03-05.md").write_text("Revenue rose.")
    assert supplied(f1=str(tmp_path / "{ticker} {date}.md")).f1.strip() == "Revenue rose."


@mock_aws
def test_a_brief_may_be_in_s3():
    s3 = boto3.client("s3", region_name="us-east-1")
    s3.create_bucket(Bucket="desk")
    s3.put_object(Bucket="desk", Key="BRK.B/f2.md", Body=b"Sentiment is good.")
    assert supplied(s3, f2="s3://desk/{ticker}/f2.md").f2.strip() == "Sentiment is good."


@pytest.mark.parametrize(
    "text",
    [
        "# F1\n\nSee {date}/a.md",
        "Revenue rose 6.4% in FY2025.",
        "Revenue $416B, net income $112B",
        "营收增长，利润下降。",
    ],
)
def test_a_brief_may_be_its_own_text(text):
    assert supplied(f1=text).f1 == text


@pytest.mark.parametrize(
    "path",
    [
        "f1.mdd",
        "f1",
        "reports/f1",
        "My Q3 report, final v2.pdf",
        "Q3 report for Apple",
        "C:\\a b\\c, d e",
        "f1.md\n",
    ],
)
def test_a_mistyped_path_is_never_taken_for_text(path):
    with pytest.raises(InputError, match="does not exist"):
        supplied(f1=path)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"as_of": date(2999, 1, 1)}, "in the future"),
        ({"feeds": ("twitter",)}, "no feed named 'twitter'"),
        ({"notes": ("nowhere.md",)}, "does not exist"),
        ({"f1": "https://example.com/f1.md"}, "neither a file nor"),
        ({"f2": "a\n" * MOST_CHARACTERS}, "a brief may have"),
    ],
    ids=["future", "feed", "note", "url", "size"],
)
def test_bad_input_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        supplied(**fields)


def test_the_default_feeds_are_those_that_have_what_they_need(monkeypatch):
    assert Sources.from_settings().chosen(None) == ("sec", "gdelt", "wikipedia", "polymarket")
    monkeypatch.setenv("TIEOUT_RSS", "https://a.example/?tags=a,b,https://b.example")
    assert Sources.from_settings().rss == ("https://a.example/?tags=a,b", "https://b.example")
    assert Sources.from_settings().chosen(None)[-1] == "rss"
    assert Sources.from_settings(feeds="None").chosen(None) == ()
    assert Sources.from_settings(feeds="none").chosen(("rss", "SEC")) == ("sec", "rss")


def test_briefs_with_a_chart_survive_being_stored():
    briefs = Briefs(ticker="AAPL", as_of=DAY, f1="first", f2="", chart=b"\x89PNG")
    assert Briefs.model_validate_json(briefs.model_dump_json()) == briefs


def test_what_was_left_out_of_a_brief_is_a_warning_of_the_run(tmp_path):
    (tmp_path / "f1.xlsx").write_bytes(with_a_hidden_row())
    [warning] = supplied(f1=str(tmp_path / "f1.xlsx"), f2="# News\n\nNone.").warnings
    assert warning == "F1: on sheet 'Sheet', hidden rows and columns are left out (cells: 2)."


@pytest.mark.parametrize("ticker", ["AAPL", "GOOGL", "MONC.MI", "NVDA", "SMCI", "TSLA"])
def test_a_brief_on_another_company_is_warned_of(corpus, ticker):
    def warnings(asked):
        request = BriefRequest(
            ticker=asked, as_of=date(2025, 9, 1), f1=str(corpus / "reports" / ticker / "f1.md")
        )
        return [warning for warning in read_supplied(request).warnings if "seems" in warning]

    assert warnings(ticker) == []
    assert warnings("WMT") == [f"F1 seems to be about {ticker}, and never names WMT. Check the file."]


@pytest.mark.parametrize(
    "title",
    [
        "Walmart: Trailing Twelve Months (TTM)",
        "Walmart Results (USD)",
        "Walmart against Target Corp (TGT), for WMT",
    ],
)
def test_a_brief_that_only_holds_an_abbreviation_or_a_rival_is_not(title):
    request = BriefRequest(ticker="WMT", as_of=date(2025, 9, 1), f1=f"# {title}\n\nSales rose.")
    assert read_supplied(request).warnings == ()
