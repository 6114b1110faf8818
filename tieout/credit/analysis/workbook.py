"""pack.xlsx: the sheets as live formulas over one sheet of inputs, each with its source."""

import io
import re
from collections.abc import Sequence
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell as address

from tieout.credit.analysis.debt import SCHEDULED, DebtModel
from tieout.credit.analysis.records import Input
from tieout.credit.analysis.schedule import METHODS, Facility, months_of
from tieout.credit.analysis.sheet import NAME, PRIOR, Cell, Sheet
from tieout.markdown import printable

_FORMATS = {"%": "0.00%", "x": '0.00"x"', "days": "0", "months": "0", "": "General", "count": "General"}
_MONEY = "#,##0;(#,##0);0"
_AMOUNTS = ("Opening", "Interest", "Principal", "Closing", "At year's end", "Floating")
_MONTHS = ("Facility", "Month", "Year", *_AMOUNTS)
_SUMS = {"interest": "E", "principal": "F", "balance": "H", "average_balance": "D", "floating_balance": "I"}
_FIRST_ROW = 2
_NAVY = "#1F3552"


def write_workbook(title: str, sheets: Sequence[Sheet], lacks: Sequence[str]) -> bytes:
    saved = io.BytesIO()
    with Workbook(saved, {"in_memory": True}) as book:
        book.set_properties({"title": printable(title), "author": "tieout"})
        writer = _Writer(book, title)
        for sheet in sheets:
            writer.add(sheet)
        if lacks:
            page = writer.page("Open items", "What could not be worked out, or does not add up", (), (140,))
            for at, words in enumerate(lacks):
                page.write_string(_FIRST_ROW + at, 0, printable(words))
    return saved.getvalue()


class _Writer:
    """Text is written only as a string, so that no document's words can become a formula."""

    def __init__(self, book: Any, title: str) -> None:
        self._book, self._places = book, dict[Input, str]()
        self._styles: dict[str, Any] = {}
        headers, widths = ("Input", "Value", "Source", "The source's words"), (48, 16, 48, 90)
        self._inputs = self.page(
            "Inputs", f"{title}: change a blue figure, and the other sheets follow", headers, widths
        )

    def page(self, name: str, title: str, headers: Sequence[str], widths: Sequence[int]) -> Any:
        name = " ".join(re.sub(r"[^\w ]", " ", name).split())
        name = name if len(name) <= 28 else f"{name[:15]} {name.split()[-1][:12]}"
        taken = sum(each.name.casefold().startswith(name.casefold()) for each in self._book.worksheets())
        page = self._book.add_worksheet(f"{name} {taken + 1}" if taken else name)
        page.write_string(0, 0, printable(title), self._style(bold=True, font_size=13))
        for at, words in enumerate(headers):
            align = "right" if widths[at] < 20 else "left"
            style = self._style(bold=True, font_color="white", bg_color=_NAVY, align=align)
            page.write_string(1, at, printable(words), style)
        for at, width in enumerate(widths):
            page.set_column(at, at, width)
        page.freeze_panes(_FIRST_ROW, 1)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        return page

    def add(self, sheet: Sheet) -> None:
        unit = {"": "as stated", "money": ""}.get(sheet.currency, sheet.currency)
        page = self.page(sheet.title, sheet.title, (unit, *sheet.columns), (48, *[16] * len(sheet.columns)))
        parts = list(dict.fromkeys(row.part for row in sheet.rows))
        places, at = dict[str, int](), _FIRST_ROW
        for part in parts:
            if len(parts) > 1:
                page.write_string(
                    at, 0, part or "Workings", self._style(bold=True, font_color=_NAVY, bottom=1)
                )
                at += 1
            for row in (each for each in sheet.rows if each.part == part):
                places[row.name], at = at, at + 1
        months = self._months(sheet.facilities) if isinstance(sheet, DebtModel) else ""
        for row in sheet.rows:
            page.write_string(places[row.name], 0, printable(row.label), self._style(bold=row.total))
            for column, cell in ((at, each) for at, each in enumerate(row.cells, 1) if each):
                if months and row.name in SCHEDULED:
                    formula = _summed(row.name, column, months)
                else:
                    formula = self._formula(cell, sheet, places, column)
                style = self._style(bold=row.total, num_format=_FORMATS.get(row.unit, _MONEY))
                page.write_formula(places[row.name], column, f"={formula}", style, float(cell.number))

    def _formula(self, cell: Cell, sheet: Sheet, places: dict[str, int], column: int) -> str:
        def place(found: re.Match[str]) -> str:
            if (name := found[0]) in sheet.given:
                return self._input(sheet.given[name])
            return str(address(places[name.removeprefix(PRIOR)], column - name.startswith(PRIOR)))

        if not cell.formula:
            return "+".join(map(self._input, cell.inputs))
        return (
            NAME.sub(place, cell.formula).replace("**", "^").replace("min(", "MIN(").replace("max(", "MAX(")
        )

    def _input(self, given: Input, of: str = "") -> str:
        given = given.model_copy(update={"label": f"{given.label} ({of})"}) if of else given
        if given not in self._places:
            at, cited = _FIRST_ROW + len(self._places), given.citation
            style = self._style(font_color="#0000FF", num_format=_FORMATS.get(given.unit, _MONEY))
            self._inputs.write_string(at, 0, printable(given.label) + " (months)" * (given.unit == "months"))
            self._inputs.write_number(at, 1, float(given.number), style)
            source = ". ".join(filter(None, (cited.label if cited else "", given.note)))
            self._inputs.write_string(at, 2, printable(source))
            self._inputs.write_string(at, 3, printable(cited.quote) if cited else "")
            self._places[given] = f"Inputs!$B${at + 1}"
        return self._places[given]

    def _months(self, facilities: Sequence[Facility]) -> str:
        """Writes each facility's months, and gives a formula for the longest tenor."""
        terms = "; ".join(f"{each.name or 'The loan'}: {METHODS[each.method]}" for each in facilities)
        page = self.page("Months", f"{terms}. A longer tenor needs more rows", _MONTHS, (24, 8, 8, *[16] * 6))
        at, style = _FIRST_ROW, self._style(num_format="#,##0.00")
        for each in facilities:
            amount, rate, tenor = (
                self._input(given, each.name) for given in (each.amount, each.rate, each.tenor)
            )
            months = months_of(each)
            for number, (opening, interest, principal) in enumerate(months, 1):
                row, closing = at + 1, opening - principal
                ends_a_year = number == len(months) or not number % 12
                cells = (
                    (f"IF(B{row}>{tenor},0,{f'G{at}' if number > 1 else amount})", opening),
                    (f"D{row}*{rate}/12", interest),
                    (self._principal(each, row), principal),
                    (f"D{row}-F{row}", closing),
                    (f"IF(OR(MOD(B{row},12)=0,B{row}={tenor}),G{row},0)", closing * ends_a_year),
                    (f"D{row}*{int(each.floating)}", opening * each.floating),
                )
                page.write_string(at, 0, printable(each.name or "The loan"))
                page.write_row(at, 1, (number, (number + 11) // 12))
                for column, (formula, value) in enumerate(cells, 3):
                    page.write_formula(at, column, f"={formula}", style, float(value))
                at += 1
        tenors = ",".join(self._input(each.tenor, each.name) for each in facilities)
        return f"MAX({tenors})"

    def _principal(self, facility: Facility, row: int) -> str:
        def at(given: Input) -> str:
            return self._input(given, facility.name)

        if facility.method in ("interest_only", "bullet"):
            return "0"
        grace, interval = at(facility.grace), at(facility.interval)
        if facility.annual_principal:
            due = f"{at(facility.annual_principal)}*{interval}/12"
        elif facility.method == "level":
            count = f"{at(facility.amortisation)}/{interval}"
            due = f"PMT({at(facility.rate)}*{interval}/12,{count},-{at(facility.amount)})-E{row}*{interval}"
        else:
            due = f"{at(facility.amount)}*{interval}/{at(facility.amortisation)}"
        return f"IF(AND(B{row}>{grace},MOD(B{row}-{grace},{interval})=0),MAX(0,MIN(D{row},{due})),0)"

    def _style(self, **properties: object) -> Any:
        if (key := repr(properties)) not in self._styles:
            self._styles[key] = self._book.add_format(properties)
        return self._styles[key]


def _summed(name: str, year: int, tenor: str) -> str:
    if name == "months":
        return f"MAX(0,MIN(12,{tenor}-{12 * (year - 1)}))"
    total = f"SUMIF(Months!$C:$C,{year},Months!${_SUMS[name]}:${_SUMS[name]})"
    return f"{total}/12" if name.endswith("_balance") else total
