import datetime
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents.samples import saved, word, workbook
from tieout.errors import InputError
from tieout.watchlist import gather, read_watchlist

SYMBOLS = ["AAPL", "MSFT", "BRK.B"]
BROKER = """"Positions for account Individual ...123 as of 04:10 PM ET, 2026/03/05"

"Description","Symbol","Quantity","Market Value"
"APPLE INC","AAPL","120","$26,400.00"
"MONEY MARKET","SPAXX**","",""
"MICROSOFT, CORP","MSFT","40","$16,000.00"
"BERKSHIRE HATHAWAY","BRK/B","3","$1,400.00"
"--","Cash & Cash Investments","--","$12.00"
"--","Account Total","--","$43,812.00"

"Brokerage services are provided by a member of the exchange."
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="list.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_watchlist(tmp_path / name)

    return read


def tickers(watchlist):
    return [entry.ticker for entry in watchlist.entries]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# My tickers, 2026\naapl  # phones\n\n MSFT\r\nAAPL\n$brk.b\nBRK B\n"),
        ("a.txt", "AAPL, msft; BRK-B,\n"),
        ("a.txt", "AAPL MSFT BRK.B"),
        ("a.txt", "Aapl\nMsft\nBrk.b"),
        ("a.csv", "AAPL,BUY\nMSFT,Hold\nBRK.B,SELL"),
        ("a.txt", "BUY AAPL\nHOLD MSFT\nSELL BRK.B"),
        ("a.txt", "- AAPL\n- NASDAQ:MSFT\n3. BRK.B // insurance\n"),
        ("a.txt", "Ticker\nAAPL\nMSFT\nBRK.B\n".encode("utf-16")),
        ("a.txt", "tickers:\n  - AAPL\n  - MSFT\n  - BRK.B\n"),
        (
            "a.csv",
            "\ufeffsep=;\nStock;Ticker Symbol;Price\nApple;aapl;1,5\n;;\nMicrosoft;MSFT;2\nBerkshire;BRK.B;3",
        ),
        ("a.csv", "# held\nsymbol,name\nAAPL,Apple\n# TSLA,sold\nMSFT,Microsoft\nBRK.B,Berkshire\n"),
        ("a.tsv", 'Name\tTicker\nApple\t="AAPL"\nMicrosoft\tMSFT\nBerkshire\tBRK B\n'),
        ("a.csv", BROKER),
        ("a.yaml", "[aapl, MSFT, brk.b, AAPL]"),
        ("a.yml", "AAPL:\nMSFT: {time: 7:00}\nBRK.B: ~\n"),
        ("a.yaml", "tickers: [AAPL, ＭＳＦＴ, BRK.B]\n"),
        ("a.yaml", "tickers: AAPL, MSFT BRK.B"),
        ("a.yaml", "Tickers:\n- AAPL\n- MSFT\n- BRK–B\n-\n"),
        ("a.yaml.txt", "- AAPL\n- ticker: MSFT\n- BRK.B"),
        ("a.txt", '{"tickers": ["AAPL", "MSFT", "BRK.B"]}'),
        ("a.txt", "\uf0b7\tAAPL\no\tMSFT\na.\tBRK.B\n"),
        ("a.txt", "AAPL US Equity\nMSFT US\nBRK/B US Equity\n"),
        ("a.csv", "Ticker,Held\nAPPLE INC. (XNAS:AAPL),1\nMSFT,2\nN/A,3\nBRK.B,4\n"),
        ("a.xlsx", saved(workbook(["Held"], [], ["Name", "Ticker"], *(["x, y", s] for s in SYMBOLS)))),
        ("a.xlsx", saved(workbook(*([None, symbol] for symbol in SYMBOLS)))),
        ("a.json", '{\n\t"tickers": ["AAPL", {"symbol": "MSFT", "max_cost": 1}, "BRK.B"]}'),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_list_reads_the_same_however_it_is_kept(read, name, content):
    watchlist = read(content, name)
    assert (tickers(watchlist), watchlist.rejected) == (SYMBOLS, ())


def test_yaml_turns_no_ticker_into_a_number_or_a_truth(read):
    assert tickers(read("[ON, NO, 0700, 7203, Y, 1E3]", "a.yaml")) == ["ON", "NO", "0700", "7203", "Y", "1E3"]


def test_what_excel_made_of_a_ticker_is_undone_or_named(read):
    book = workbook(["Ticker"], [7203], [True], [datetime.date(2026, 3, 1)], ["#N/A"], ["7974.0"], [700])
    book.active["A4"].number_format, book.active["A7"].number_format = "d-mmm", "0000"
    watchlist = read(saved(book), "a.xlsx")
    assert tickers(watchlist) == ["7203", "TRUE", "7974", "0700"]
    assert [rejected.ticker for rejected in watchlist.rejected] == ["1-Mar", "#N/A"]
    assert "cell A4: '1-Mar' looks like a ticker that a spreadsheet took" in watchlist.rejected[0].problem


def test_of_a_workbook_the_first_sheet_with_tickers_is_read_and_the_next_is_named(read, caplog):
    book = workbook(["Read me"])
    for title, symbol in (("Held", "AAPL"), ("Sold", "TSLA")):
        book.create_sheet(title).append(["Symbol"])
        book[title].append([symbol])
    assert tickers(read(saved(book), "a.xlsx")) == ["AAPL"]
    assert "not 'Sold'" in caplog.text


@pytest.mark.parametrize("typed", [r"'briefs\new\f1.md'", r'"briefs\\new\\f1.md"', r"briefs\new\f1.md"])
def test_a_windows_path_keeps_its_backslashes(read, tmp_path, typed):
    [entry] = read(f"- ticker: AAPL\n  f1: {typed}\n  token_budget: 200.000", "a.yaml").entries
    assert (entry.f1, entry.token_budget) == (str(tmp_path / r"briefs\new\f1.md"), 200_000)


def test_a_ticker_has_its_own_settings_or_the_lists_and_paths_start_at_the_file(read, tmp_path):
    text = """
time: 6:30
time zone: america/new york
f1: briefs/{ticker}.md
tickers:
  - AAPL
  - ticker: MSFT
    time: 4:15 pm
    f2: s3://bucket/f2.md
    notes: call.txt
    peers: aapl, brk/b
    cik: 0000789019
    feeds: [sec, gdelt]
    personas: ../people.yaml
    max-cost: $0.50
  - msft
"""
    apple, microsoft = read(text, "a.yaml").entries
    assert (apple.time, microsoft.time) == (datetime.time(6, 30), datetime.time(16, 15))
    assert apple.timezone == microsoft.timezone == "America/New_York"
    assert microsoft.parameters() == {
        "ticker": "MSFT",
        "f1_financial_inference": str(tmp_path / "briefs/{ticker}.md"),
        "f2_trend_inference": "s3://bucket/f2.md",
        "feeds": "sec,gdelt",
        "notes": [str(tmp_path / "call.txt")],
        "peers": ["AAPL", "BRK.B"],
        "cik": 789019,
        "personas": str(tmp_path / "../people.yaml"),
        "max_cost": 0.5,
    }


def test_what_is_no_ticker_is_named_with_its_line_and_the_rest_stand(read):
    watchlist = read("AAPL\n../x\nApple Computer\nMSFT\n")
    assert tickers(watchlist) == ["AAPL", "MSFT"]
    assert [rejected.ticker for rejected in watchlist.rejected] == ["../x", "Apple Computer"]
    assert "line 2" in watchlist.rejected[0].problem


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.txt", "# nothing yet\n", "lists no tickers"),
        ("a.csv", "AAPL,Apple,120\n", "line 1"),
        ("a.csv", "AAPL,APPLE INC\n", "line 1"),
        ("a.csv", "AAPL,120\n", "head the column"),
        ("a.csv", "AAPL,TECH\nJPM,BANKS\n", "line 1: it is not clear"),
        ("a.txt", "AAPL USD LONG CORE\nMSFT USD SHORT SWAP\n", "line 1: it is not clear"),
        ("a.csv", 'Symbol,Name\nAAPL,"Apple\nMSFT,Microsoft\n', "quotation mark"),
        ("a.xlsx", b"PK\x03\x04", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old Office format"),
        ("a.docx", word("AAPL"), "not plain text"),
        ("a.txt", r"{\rtf1\ansi AAPL}", "Make Plain Text"),
        ("a.json", '{"tickers": ["AAPL"], "tickers": ["MSFT"]}', "set twice"),
        ("a.txt", b"A\n" * 3_000_000, "5 MB"),
        ("a.yaml", "tickers: [AAPL", "line 1"),
        ("a.yaml", "- {ticker: AAPL, tiem: 6:00}", "'tiem' is not a setting"),
        ("a.yaml", "- {ticker: AAPL, time: 25:00}", "AAPL: time cannot be '25:00'"),
        ("a.yaml", "timezone: Mars\ntickers: [AAPL]", "America/New_York"),
        ("a.yaml", "- {ticker: AAPL, max_cost: -1}", "max_cost"),
        ("a.yaml", "- AAPL: {time: 6:00}\n- aapl: {time: 7:00}", "listed twice"),
        ("a.yaml", "tickers: [AAPL]\ntickers: [MSFT]", "set twice"),
        ("a.yaml", "- {ticker: AAPL, peers: [../x]}", "AAPL: peers cannot be"),
        ("a.yaml", "cik: 7\ntickers: [AAPL, MSFT]", "cik stands beside"),
        ("a.yaml", "- [AAPL]", "item 1"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_list_that_cannot_be_trusted_is_refused_with_the_cause(read, name, content, says):
    with pytest.raises(InputError, match=says):
        read(content, name)


@pytest.mark.parametrize(
    ("content", "reported"),
    [
        ("Tech\nAAPL\nMSFT\n\nBanks\nJPM\n", ["Tech", "Banks"]),
        ("tech\nAAPL\nMSFT\n\nbanks\nJPM\n", ["tech", "banks"]),
        ("Ticker,Held\nTech,\nAAPL,1\nMSFT,2\nBanks,\nJPM,3\n", ["Tech", "Banks"]),
        ("AAPL\nMC FP\nMSFT\nAIR FP Equity\nJPM US\n", ["MC FP", "AIR FP Equity"]),
        ("AAPL\n700\nMSFT\n5\nJPM\n", ["700", "5"]),
    ],
)
def test_what_only_looks_like_a_ticker_is_reported_and_not_run(read, content, reported):
    watchlist = read(content)
    assert tickers(watchlist) == ["AAPL", "MSFT", "JPM"]
    assert [rejected.ticker for rejected in watchlist.rejected] == reported


def test_a_number_in_a_workbook_is_named_by_its_cell(read):
    book = workbook([None, "Name", "Ticker"], [None, "Apple", "AAPL"], [None, "Tencent", 700])
    (rejected,) = read(saved(book), "a.xlsx").rejected
    assert "cell C3: '700' is a number" in rejected.problem


def test_typed_symbols_come_first_and_keep_the_files_settings(tmp_path):
    (tmp_path / "a.yaml").write_text("[NVDA, {ticker: MSFT, max_cost: 2}]")
    watchlist = gather(["msft,aapl", "AAPL"], tmp_path / "a.yaml")
    assert (tickers(watchlist), watchlist.entries[0].max_cost) == (["MSFT", "AAPL", "NVDA"], 2)


PIECES = ["AAPL", "ticker", "tickers", "time", "notes", "- ", ": ", *'\n\t ,;"#[]{}&*!~<1“”–\\?']


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["a.csv", "a.yaml"]))
def test_any_text_gives_distinct_tickers_or_a_plain_refusal(tmp_path_factory, text, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text)
    with suppress(InputError):
        found = tickers(read_watchlist(path))
        assert len(found) == len(set(found)) > 0
