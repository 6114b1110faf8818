import json
from decimal import Decimal

import pytest

from tests.credit.analysis.conftest import deal, example_with, terms
from tieout.credit.analysis import replies
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.reading import as_accounts, read_accounts
from tieout.credit.analysis.spreads import spread
from tieout.credit.deal.records import Analysis
from tieout.credit.papers import Paper, sources_of

LOAN = terms(Amount="GBP 1,000,000", Fixed_rate="6%", Tenor="5 years", Repayment="Interest only")
INCOME = """| GBP thousands | 2025 | 2024 | 2026F |
|---|---|---|---|
| Turnover | 1,200 | 1,000 | 1,500 |
| Cost of sales | (600) | (550) | (700) |
| Overheads | (250) | (200) | (300) |
| Rent | (50) | (50) | (50) |
| Depreciation | (40) | (40) | (40) |
| Interest | (20) | (25) | (60) |
| Tax | (60) | (35) | (90) |
| Net profit | 180 | 100 | 260 |
"""
BALANCE = """
## Balance sheet

| GBP thousands | 2024 | 2025 |
|---|---|---|
| Cash | 50 | 80 |
| Debtors | 100 | 120 |
| Fixed assets | 400 | 400 |
| Total assets | 550 | 600 |
| Creditors | 55 | 60 |
| Bank loans | 300 | 250 |
| Equity | 195 | 240 |
"""


def spreads_of(accounts):
    return Appraisal(deal(LOAN, accounts=accounts)).spreads


def test_rows_are_added_up_in_whole_units_with_actuals_apart_from_projections():
    actual, projected = spreads_of(INCOME)
    assert (actual.columns, projected.columns, actual.currency) == (("2024", "2025"), ("2026",), "GBP")
    assert (actual.numbers("ebitda"), projected.numbers("ebitda")) == ([200_000, 300_000], [450_000])
    assert actual.numbers("growth") == [None, Decimal("0.2")]
    assert actual.numbers("gross_margin") == [Decimal("0.45"), Decimal("0.5")]
    assert not actual.notes


def test_a_total_that_its_lines_do_not_give_and_a_sheet_that_does_not_balance_are_reported():
    actual, _ = spreads_of(INCOME.replace("| 180 |", "| 210 |") + BALANCE)
    assert actual.balanced == ("2024",)
    assert actual.numbers("net_income") == [100_000, 210_000]
    assert actual.numbers("receivable_days") == [Decimal("36.5")] * 2
    assert actual.notes == (
        "2025: Net profit is stated as £210,000, but its lines add up to £180,000.",
        "2025: the balance sheet does not balance: assets exceed liabilities and net worth by £50,000.",
    )


def test_an_extract_is_not_added_up():
    [actual] = spreads_of(
        "| GBP | 2025 |\n|---|---|\n| Cash | 50,000 |\n| Sales | 900,000 |\n| EBITDA | 90,000 |\n"
    )
    assert {row.name for row in actual.rows} == {"cash", "revenue", "ebitda", "ebitda_margin"}


def test_a_cell_with_no_figure_leaves_its_totals_blank_and_says_so():
    actual, _ = spreads_of(INCOME.replace("(250)", "n/a"))
    assert actual.numbers("ebitda") == [200_000, None]
    assert "2025: the file has no figure for operating costs" in actual.notes[0]


def test_the_examples_accounts_balance_and_an_entry_takes_the_place_of_its_year(example):
    [accounts] = Appraisal(example).spreads
    assert (accounts.balanced, accounts.notes) == (("2023", "2024", "2025"), ())
    [corrected] = Appraisal(example_with(NOI="EUR 3,900,000")).spreads
    assert corrected.numbers("ebitda") == [3_832_000, 3_975_000, 3_900_000]


def test_cash_flow_is_added_across_borrower_and_guarantor():
    context = deal(LOAN, accounts=f"# Borrower\n\n{INCOME}\n# Guarantor\n\n{INCOME}", existing_debt="0")
    assert Appraisal(context).together.numbers("cover") == [4, 12, 6]


def test_a_model_maps_rows_and_code_reads_the_cells(model_for):
    text = "Figures in lakhs.\n\n| Item | Yr 1 |\n|---|---|\n| Beer | Rs 87.00 |\n| Malt | 45.50 |\n"
    text += "| Less: stock | 2.50 |\n"
    paper = Paper(name="a.md", role="teaser", text=text)
    caption, *ids = (each.id for each in sources_of((paper,)).passages)
    lines = zip(ids, ("revenue", "cost_of_sales", "cost_of_sales"), strict=True)
    table = {
        "whole": True,
        "scale": 100_000,
        "caption": caption,
        "periods": [{"cell": 1, "period": "Year 1", "projected": True}],
        "rows": [{"passage": id, "line": line, "flip": id == ids[-1]} for id, line in lines],
    }
    model, _ = model_for(lambda body: json.dumps({"tables": [table]}))
    [statements] = read_accounts([paper], model).statements
    assert spread(statements, Analysis(terms=())).numbers("gross_profit") == [4_400_000]


@pytest.mark.parametrize("fault", [{"scale": 1000}, {"rows": [{"passage": "Z.9", "line": "revenue"}]}])
def test_a_scale_or_a_row_that_the_file_lacks_gives_no_figure(fault):
    sources = sources_of(
        (Paper(name="a.md", role="deal", text="| Item | 2025 |\n|---|---|\n| Sales | 87 |\n"),)
    )
    rows = [{"passage": sources.passages[0].id, "line": "revenue"}]
    table = {"whole": True, "periods": [{"cell": 1, "period": "2025"}], "rows": rows, **fault}
    accounts = as_accounts([replies.Accounts(tables=[table])], sources)
    assert not accounts.statements
    assert accounts.notes


def test_a_row_that_stops_short_is_blank_in_the_later_years():
    text = "| USD | 2024 | 2025 |\n|---|---|---|\n| Sales | 90,000 | 95,000 |\n| Goods | 50,000 | 60,000 |\n"
    text += "| Freight | 5,000 | |\n"
    sources = sources_of((Paper(name="a.md", role="deal", text=text),))
    lines = zip(sources.passages, ("revenue", "cost_of_sales", "cost_of_sales"), strict=True)
    periods = [{"cell": 1, "period": "2024"}, {"cell": 2, "period": "2025"}]
    table = {
        "whole": True,
        "periods": periods,
        "rows": [{"passage": row.id, "line": line} for row, line in lines],
    }
    [statements] = as_accounts([replies.Accounts(tables=[table])], sources).statements
    assert spread(statements, Analysis(terms=())).numbers("gross_profit") == [35_000, 35_000]
