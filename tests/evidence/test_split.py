import pytest
from hypothesis import given

from tests.evidence.strategies import texts
from tieout.evidence import Sources, split_passages

TABLE = """## 2. 📊 Results

(in millions)

| | FY2025 | FY2024 |
|---|---|---|
| **Revenue** | 416,161 | 391,035 |
"""


def test_a_table_row_carries_its_headers_and_unit():
    row = split_passages("f1.md", TABLE)[-1]
    assert (row.id, row.section, row.page) == ("F1.2", "Results", None)
    assert row.quote == "Revenue | 416,161 | 391,035"
    assert row.reading == "Revenue (in millions): FY2025 416,161; FY2024 391,035"
    assert row.columns == "FY2025 | FY2024 (in millions)"


@pytest.mark.parametrize(
    "table",
    [
        "|  | Year ended |  |\n|---|---|---|\n|  | 2025 | 2024 |\n| Sales | $5 | $(4) |",
        "| Year ended |\n| 2025 | 2024 |\n| Sales | $ | 5 | $ | (4 | ) |",
        "          Year ended 2025   Year ended 2024\nSales                  $5              $(4)",
        "\tYear ended 2025\tYear ended 2024\nSales\t$5\t$(4)",
    ],
)
def test_tables_read_the_same_in_any_layout(table):
    [row] = split_passages("t", table)
    assert row.reading == "Sales: Year ended 2025 $5; Year ended 2024 $(4)"


def test_a_list_item_keeps_its_lead_in_and_loses_its_marks():
    item = split_passages("F1", "In the last quarter:\n\n- **Revenue**: $5B\n")[-1]
    assert (item.lead, item.quote, item.reading, item.columns) == (
        "In the last quarter:",
        "Revenue: $5B",
        "Revenue: $5B",
        "",
    )


def test_plain_text_has_headings_wrapped_lines_and_pages():
    text = "OVERVIEW\r\n\r\nSales in the northern region rose for the third year in a\r\nrow.\r\n"
    text += "\fRisks\r\n-----\r\nFew.\f"
    assert [(each.section, each.page, each.quote) for each in split_passages("a.txt", text)] == [
        ("OVERVIEW", 1, "Sales in the northern region rose for the third year in a row."),
        ("Risks", 2, "Few."),
    ]


def test_a_table_may_end_at_a_page_break():
    assert [each.page for each in split_passages("a", "Sales   5\fCosts   4\f")] == [1, 2]


def test_a_long_paragraph_is_split_between_sentences():
    passages = split_passages("F1", "Acme Inc. sold 4.5 million units in the U.S. market. " * 30)
    assert all(len(each.text) <= 350 and each.text.startswith("Acme") for each in passages)


def test_each_source_gets_a_prefix_of_its_own():
    sources = Sources(
        {"f1.md": "One.", "annual report.pdf": "Two.", "audit-report.pdf": "Three.", "年报": "Four."}
    )
    assert [passage.id for passage in sources.passages] == ["F1.1", "AR.1", "AR2.1", "S.1"]
    assert sources.get("ar2.1").text == "Three."
    assert sources.get("F9.1") is None


@given(texts)
def test_spans_reproduce_their_text_and_quotes_are_found_again(text):
    sources, end = Sources({"F1": text}), 0
    for passage in sources.passages:
        assert end <= passage.start < passage.end
        assert text[passage.start : passage.end] == passage.text
        assert passage.reading
        assert sources.find_quote(passage.quote)
        end = passage.end


def test_a_sentence_that_runs_over_a_page_stays_whole():
    passages = split_passages("a", "Free cash flow for the year came to \f$41.5 million.\fDebt fell.")
    assert [(each.quote, each.page) for each in passages] == [
        ("Free cash flow for the year came to $41.5 million.", 1),
        ("Debt fell.", 3),
    ]


def test_a_unit_after_a_year_heads_its_column():
    [row] = split_passages(
        "a", "| | 2025 £'000 | FY24 £'000 |\n|---|---|---|\n| Turnover | 5,400 | 4,900 |\n", "A"
    )
    assert (row.headers[1], row.unit) == ("2025 £'000", "£'000")


def test_a_term_sheet_keeps_its_first_row_and_its_signs():
    table = (
        "| Loan | $45.5 million senior secured construction loan facility |\n|---|---|\n| DSCR | > 1.25x |\n"
    )
    first, second = split_passages("a", table, "A")
    assert (first.cells[0], second.reading) == ("Loan", "DSCR | > 1.25x")


def test_a_cell_keeps_its_greater_than_sign():
    [row] = split_passages("t", "| Test | Rating |\n|---|---|\n| Tenant | > BBB |")
    assert row.cells == ("Tenant", "> BBB")


def test_columns_that_spaces_do_not_line_up_go_by_their_order():
    rows = split_passages("t", "Year  Net sales  EBITDA  Net debt\n2024  43  5  11\n2025  45  6  12")
    assert rows[-1].reading == "2025: Net sales 45; EBITDA 6; Net debt 12"


@pytest.mark.parametrize(
    ("header", "amount"),
    [
        ("EURm", "€412 million"),
        ("GBPk", "£412,000"),
        ("mEUR", "€412m"),
        ("(000's)", "412,000"),
        ("(millions)", "412m"),
    ],
)
def test_a_tables_unit_is_read_in_its_usual_short_forms(header, amount):
    table = f"| {header} | 2025 |\n|---|---|\n| Revenue | 412 |"
    assert Sources({"t": table}).check(f"Revenue was {amount} in 2025.").score == "1 of 1 figure ties"


@pytest.mark.parametrize(
    "top",
    [
        "| | 2025 | 2024 |\n|---|---|---|\n| (In thousands) | | |\n| Assets: | | |\n",
        "| | (In thousands) | |\n|---|---|---|\n| | 2025 | 2024 |\n| Assets: | | |\n",
    ],
)
def test_a_scale_at_the_top_of_a_table_holds_under_later_headers_and_groups(top):
    [row] = split_passages("F1", top + "| Cash | $4,200 | $3,900 |\n")
    assert "thousands" in row.unit


def test_a_scale_above_the_whole_document_holds_for_its_tables_bare_numbers():
    table = "| Item | 2025 |\n|---|---|\n| Value | 60,000 |\n| Rent | EUR 4,150,000 |\n"
    *_, bare, in_full = split_passages(
        "T", f"All amounts in EUR thousands\n\n# Loan\n\nIt is let.\n\n{table}"
    )
    assert ("thousands" in bare.unit, in_full.unit) == (True, "")
