"""Which header and which scale a table's cell stands under."""

import pytest

from tieout.documents import read_document
from tieout.text.passages.split import split_passages


def readings(text):
    return [passage.reading for passage in split_passages("a.txt", text)]


@pytest.mark.parametrize("corner", ["Results\n", "\n", "The year went well.\n"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_table_that_word_saved_as_text_has_its_columns(corner, end):
    text = f"{corner}FY2025\n2024\nRevenue\n$4,820 million\n$4,492 million\nOther\n(12)\n\nIt is unaudited.\n"
    assert readings(text.replace("\n", end))[-3:] == [
        "Revenue: FY2025 $4,820 million; 2024 $4,492 million",
        "Other: FY2025 (12)",
        "It is unaudited.",
    ]


@pytest.mark.parametrize("text", ["Terms\nLoan\n$5m\nTenor\n5 years\n", "Acme\nLoan book\nRates\n5%\n6%\n"])
def test_other_short_lines_are_no_table(text):
    assert not any(passage.cells for passage in split_passages("a.txt", text))


@pytest.mark.parametrize(
    "caption",
    [
        "(In millions, except number of shares, which are reflected in thousands, and per-share amounts)",
        "(Shares in thousands, dollars in millions)",
        "(In millions, except share data in thousands)",
    ],
)
def test_a_captions_exception_for_shares_holds(caption):
    rows = "| | 2025 |\n|---|---|\n| Share-based pay | 11 |\n| Shares used: | |\n| Diluted | 15,408 |"
    pay, shares = split_passages("a.md", f"{caption}\n\n{rows}")[-2:]
    assert ("millions" in pay.unit, shares.unit) == (True, "in thousands")


def test_a_column_of_shares_takes_the_exception_alone():
    rows = "| | Shares | Amount |\n|---|---|---|\n| Shares bought back | 100 | 5,000 |"
    row = split_passages("a.md", f"(In millions, except shares in thousands)\n\n{rows}")[-1]
    assert (row.unit, row.headers[1:]) == ("In millions", ("Shares (in thousands)", "Amount"))


def test_apples_shares_are_in_thousands(corpus):
    text = read_document(next(corpus.glob("sec/Archives/**/aapl-20240928.htm")))
    units = [each.unit for each in split_passages("a.htm", text) if "15,408,095" in each.cells]
    assert units == ["in thousands"] * 2
