from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from tests.documents.samples import rezipped, saved, table_rows, with_shared_strings, workbook
from tieout.documents import parse_document
from tieout.documents.number_formats import displayed

ROWS = [["Metric", "FY2025", "FY2024"], ["Revenue", "1,234.5", "987"], ["Margin", "12%", "11%"]]
ACCOUNTING = '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    "text",
    [
        'Metric,FY2025,FY2024\nRevenue,"1,234.5",987\nMargin,12%,11%',
        'Metric, FY2025, FY2024\r\n\r\nRevenue, "1,234.5", 987\r\n\r\nMargin, 12%, 11%\r\n',
        "Metric;FY2025;FY2024;\nRevenue;1,234.5;987;\n;;;\nMargin;12%;11%;\n",
        "Metric\tFY2025\tFY2024\nRevenue\t1,234.5\t987\nMargin\t12%\t11%\n",
        'sep=;\n;Metric;FY2025;FY2024\n;Revenue;1,234.5;="987"\n;Margin;12%;11%\n',
    ],
)
def test_csv_reads_the_same_however_it_was_saved(text):
    assert table_rows(parse_document(text.encode(), "a.csv")) == ROWS


def test_decimal_commas_are_not_separators():
    text = parse_document(b"Umsatz;1,5;2,5\nKosten;0,5;1,0\n", "a.csv")
    assert table_rows(text)[1] == ["Umsatz", "1,5", "2,5"]


def test_titles_above_a_table_are_its_caption():
    text = parse_document(b"Acme,,\nUSD in millions,,\n,,\nMetric,2025,2024\nSales,9,8\n", "a.csv")
    assert text.startswith("Acme. USD in millions.\n\n| Metric | 2025 | 2024 |\n")


def test_a_header_over_several_csv_columns_reaches_each():
    text = parse_document(b",2025,,2024,\nMetric,H1,H2,H1,H2\nSales,1,2,3,4\n", "a.csv")
    assert table_rows(text)[0] == ["Metric", "2025 H1", "2025 H2", "2024 H1", "2024 H2"]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.2695, "0.0%", "27.0%"),
        (-0.05, "0%", "-5%"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (2.5, "0", "3"),
        (0.1 + 0.2, "General", "0.3"),
        (416161000000, "General", "416161000000"),
        (1234, ACCOUNTING, "$1,234"),
        (-1234, ACCOUNTING, "$(1,234)"),
        (0, ACCOUNTING, "$-"),
        (-321, "#,##0;[Red]#,##0", "-321"),
        (1250000, '[$€-407]#,##0.0,,"m"', "€1.3m"),
        (1234567, '#\\ ###\\ ##0\\ "€"', "1,234,567 €"),
        (1.25, '0.00"x"', "1.25x"),
        (12, '0"%"', "12%"),
        (2025, '"FY"0', "FY2025"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (date(2025, 6, 28), "mm-dd-yy", "2025-06-28"),
        (datetime.fromisoformat("2025-06-28"), "[$-409]mmmm\\ d\\,\\ yyyy;@", "June 28, 2025"),
        (date(2025, 3, 31), "mmm-yy", "Mar-2025"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_reads_as_it_is_displayed(value, code, shown):
    assert displayed(value, code) == shown


@given(st.floats() | st.integers(-(10**18), 10**18), st.text('#0?.,%;"\\_*[]$<>=-()E+ x1', max_size=14))
def test_no_number_format_crashes(value, code):
    assert isinstance(displayed(value, code), str)


def test_a_workbook_keeps_its_sheets_formats_and_merged_headers():
    book = workbook([None, "Year"], ["Metric", 2025, 2024], ["Margin", 0.269, 0.24])
    book.active.title = "Results"
    book.active.merge_cells("B1:C1")
    book.active["B3"].number_format = book.active["C3"].number_format = "0.0%"
    book.create_sheet("Scratch").append(["Old", 999])
    book["Scratch"].sheet_state = "hidden"
    text = parse_document(saved(book), "a.xlsx")
    assert text.startswith("# Results\n")
    assert table_rows(text) == [["Metric", "Year 2025", "Year 2024"], ["Margin", "26.9%", "24.0%"]]


def test_a_formula_gives_its_stored_value_or_says_that_it_has_none(caplog):
    data = saved(workbook(["Sales", 9], ["Total", "=B1*2"]))
    stored = rezipped(
        data, sheet1=lambda xml: xml.replace(b"<v></v>", b"<v/>").replace(b"<v/>", b"<v>18</v>")
    )
    assert ["Total", "18"] in table_rows(parse_document(stored, "a.xlsx"))
    assert not caplog.text
    assert ["Total", "[formula with no stored value]"] in table_rows(parse_document(data, "a.xlsx"))
    assert "B2" in caplog.text


def test_hidden_rows_and_columns_are_left_out_with_a_warning_but_a_folded_group_is_read(caplog):
    book = workbook(*([row[0], "999", *row[1:]] for row in [ROWS[0], ["Old", "9", "9"], *ROWS[1:]]))
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["B"].hidden = True
    book.active.row_dimensions.group(3, 3, hidden=True)
    assert table_rows(parse_document(saved(book), "a.xlsx")) == ROWS
    assert "hidden rows and columns are left out (cells: 7)" in caplog.text


def test_a_cells_text_keeps_its_figures_apart():
    book = workbook(["Sales", "marked"], ["Loan", "revised"], ["Fees", "100_x000D_\n200"], ["Old", 999])
    book.active["A4"].font = book.active["B4"].font = Font(strike=True)
    data = with_shared_strings(
        saved(book),
        marked='<r><t>1,234</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>',
        revised="<r><rPr><strike/></rPr><t>40</t></r><r><t>45</t></r>",
    )
    rows = table_rows(parse_document(data, "a.xlsx"))
    assert rows[-3:] == [["Sales", "1,234¹"], ["Loan", "45"], ["Fees", "100; 200"]]


def test_a_wrongly_declared_size_loses_no_rows():
    data = rezipped(saved(workbook(*ROWS)), sheet1=lambda xml: xml.replace(b"A1:C3", b"A1:A1"))
    assert table_rows(parse_document(data, "a.xlsx")) == ROWS


def test_a_row_of_groups_above_the_names_is_part_of_the_header():
    text = parse_document(b"Details,,Values\nMetric,Area,FY2025\nSales,North,9\n", "a.csv")
    assert table_rows(text) == [["Details Metric", "Area", "Values FY2025"], ["Sales", "North", "9"]]


def test_labels_in_the_last_column_come_first():
    text = parse_document(b"FY2025,FY2024,Metric\n9,8,Sales\n", "a.csv")
    assert table_rows(text) == [["Metric", "FY2025", "FY2024"], ["Sales", "9", "8"]]
