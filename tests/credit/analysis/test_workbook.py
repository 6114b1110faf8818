"""pack.xlsx, stripped of its stored values and worked out again by LibreOffice."""

import io
import shutil
import subprocess

import openpyxl
import pytest

from tests.conftest import skip_without
from tests.credit.analysis.conftest import deal, example_with, terms
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.workbook import write_workbook

LEVEL = terms(
    Amount="USD 1,234,567",
    Base_rate="4.31%",
    Margin="2.75%",
    Tenor="7 years",
    Amortisation="20 years",
    NOI="USD 190,000",
)


def workbook_of(context, values=False):
    appraisal = Appraisal(context)
    data = write_workbook(context.title, appraisal.sheets, appraisal.lacks)
    return openpyxl.load_workbook(io.BytesIO(data), data_only=values)


def figures_in(book):
    cells = (cell for sheet in book if sheet.title != "Inputs" for row in sheet.iter_rows() for cell in row)
    return {
        (cell.parent.title, cell.coordinate): cell.value
        for cell in cells
        if isinstance(cell.value, int | float)
    }


@pytest.fixture(scope="module")
def recalculated(example, tmp_path_factory):
    if not shutil.which("soffice"):
        skip_without("LibreOffice")
    folder = tmp_path_factory.mktemp("workbooks")
    books = {
        "example": workbook_of(example),
        "changed": workbook_of(example),
        "level": workbook_of(deal(LEVEL)),
    }
    [amount] = (row[1] for row in books["changed"]["Inputs"].iter_rows() if row[0].value == "Amount")
    amount.value = 39_000_000
    own = books["level"].create_sheet("Own")
    for year in range(7):
        arguments = f"0.0706/12,240,1234567,{year * 12 + 1},{year * 12 + 12},0"
        own.append([f"=-CUMIPMT({arguments})", f"=-CUMPRINC({arguments})"])
    for name, book in books.items():
        book.save(folder / f"{name}.xlsx")
    command = [
        "soffice",
        f"-env:UserInstallation={(folder / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "xlsx",
    ]
    subprocess.run(
        [*command, "--outdir", folder / "out", *folder.glob("*.xlsx")],
        check=True,
        capture_output=True,
        timeout=300,
    )
    return {name: openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True) for name in books}


def test_the_formulas_give_the_packs_figures(recalculated, example):
    for name, context in (("example", example), ("level", deal(LEVEL))):
        ours, theirs = figures_in(workbook_of(context, values=True)), figures_in(recalculated[name])
        assert len(ours) > 500
        assert {place: theirs.get(place) for place in ours} == pytest.approx(ours, rel=1e-9, abs=1e-6)


def test_a_changed_input_moves_the_sheets_as_an_entry_moves_the_pack(recalculated):
    ours = figures_in(workbook_of(example_with(amount="EUR 39 million"), values=True))
    ours = {place: number for place, number in ours.items() if place[0] in ("Debt model", "Months")}
    theirs = figures_in(recalculated["changed"])
    assert {place: theirs[place] for place in ours} == pytest.approx(ours, rel=1e-9, abs=1e-6)


def test_level_payments_agree_with_the_spreadsheets_own_functions_to_the_cent(recalculated):
    theirs = [
        (round(interest, 2), round(principal, 2))
        for interest, principal in recalculated["level"]["Own"].values
    ]
    assert [(year.interest, year.principal) for year in Appraisal(deal(LEVEL)).debt.years] == theirs


def test_a_documents_words_stay_text_and_each_input_has_a_source():
    accounts = "| USD | 2025 |\n|---|---|\n| =Sales | 900,000 |\n| @EBITDA | 90,000 |\n"
    book = workbook_of(deal(LEVEL.replace("Alder Ltd", "=1+1"), accounts=accounts))
    rows = list(book["Inputs"].iter_rows(min_row=3))
    assert "=Sales, 2025" in [row[0].value for row in rows]
    assert {cell.data_type for row in book["Inputs"].iter_rows() for cell in row} == {"s", "n"}
    assert all(row[2].value for row in rows)
