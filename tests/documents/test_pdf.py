import io
import textwrap

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.utils import ImageReader
from reportlab.platypus import SimpleDocTemplate, Table

from tests.conftest import skip_without
from tests.documents.samples import lines, pdf, table_rows
from tieout.documents import parse_document, read_document
from tieout.documents.pdf import ocr
from tieout.errors import InputError

FIRST = (
    "Revenue rose to $5 million in the year, as demand for pumps recovered in every region that the company "
    "serves, and prices held firm through the second half despite the arrival of two new rivals."
)
SECOND = (
    "Costs fell to $3 million over the same period, because the new plant ran at full capacity and freight "
    "rates came down from the peak that they had reached in the winter of the year before."
)


def read(*pages):
    return parse_document(pdf(*pages), "a.pdf")


def together(*parts):
    return lambda canvas: [part(canvas) for part in parts]


def statement(*rows, y=600):
    """Labels on the left and amounts aligned right, with no rules."""

    def draw(canvas):
        for index, (label, *values) in enumerate(rows):
            canvas.drawString(72, y - 14 * index, label)
            for column, value in enumerate(values):
                canvas.drawRightString(300 + 70 * column, y - 14 * index, value)

    return draw


def scan(*texts):
    picture = pypdfium2.PdfDocument(pdf(lines(*texts)))[0].render(scale=2).to_pil()
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)


def test_paragraphs_are_unwrapped_under_their_heading():
    def heading(canvas):
        canvas.setFont("Helvetica-Bold", 14)
        canvas.drawString(72, 680, "Results")

    page = together(lines(*textwrap.wrap(FIRST, 80), "", *textwrap.wrap(SECOND, 80)), heading)
    assert read(page) == f"# Results\n\n{FIRST}\n\n{SECOND}\n\n\f"


def test_every_page_ends_with_a_form_feed_even_if_blank_or_mid_sentence():
    text = read(lines("One."), lines(), lines("Sales rose by"), lines("five percent."))
    assert [page.strip() for page in text.split("\f")] == ["One.", "", "Sales rose by", "five percent.", ""]


def test_two_columns_are_read_one_after_the_other():
    left, right = textwrap.wrap(FIRST, 45), textwrap.wrap(SECOND, 45)
    rows = [
        together(lines(a, y=650 - 12 * i), lines(b, x=320, y=650 - 12 * i))
        for i, (a, b) in enumerate(zip(left, right, strict=True))
    ]
    assert read(together(*rows)) == f"{FIRST}\n\n{SECOND}\n\n\f"


def test_running_headers_and_page_numbers_go_but_like_lines_stay():
    def page(number):
        margins = lines("Acme Annual Report", y=760), lines(f"Page {number} of 4", y=30)
        return together(*margins, lines(f"Plant {number} made {number * 7} pumps.", y=720))

    assert (
        read(*map(page, range(1, 5))).split()
        == " ".join(f"Plant {number} made {number * 7} pumps." for number in range(1, 5)).split()
    )


def test_a_table_without_rules_gets_its_spanning_header_and_unit():
    def spans(canvas):
        canvas.drawCentredString(322, 614, "Quarter")
        canvas.drawCentredString(462, 614, "Year")

    rows = [["Revenue", "$1,234", "987", "4,321", "3,900"], ["Other", "(12)", "", "(40)", "7"]]
    table = statement(["", "2025", "2024", "2025", "2024"], *rows)
    text = read(together(lines("(In millions)", y=640), spans, table))
    assert text.startswith("(In millions)\n\n|")
    assert table_rows(text) == [["", "Quarter 2025", "Quarter 2024", "Year 2025", "Year 2024"], *rows]


def test_a_table_that_runs_over_a_page_repeats_its_header_and_unit():
    head = ["Item", "2025", "2024"]
    first = together(lines("Results (in millions)", y=625), statement(head, ["Sales", "9", "8"]))
    second = read(first, statement(["Costs", "5", "4"], ["Tax", "2", "1"])).split("\f")[1]
    assert second.strip().startswith("(in millions)")
    assert table_rows(second) == [head, ["Costs", "5", "4"], ["Tax", "2", "1"]]


def test_a_term_sheet_keeps_each_wrapped_value_with_its_term():
    terms = lines("Borrower", "", "Purpose", "", "", "", "Amount")
    values = lines("Acme Ltd", "", *textwrap.wrap(FIRST, 70), "", "$5,000,000", x=200)
    expected = [["Borrower", "Acme Ltd"], ["Purpose", FIRST], ["Amount", "$5,000,000"]]
    assert table_rows(read(together(terms, values)))[1:] == expected


@pytest.mark.parametrize("rule", ["GRID", "BOX", "LINEBELOW", "INNERGRID"])
def test_a_table_reads_the_same_however_it_is_ruled(rule):
    rows = [["Facility", "Amount", "Margin"], ["Term loan", "$375m", "3.75%"], ["Revolver", "$75m", "3.25%"]]
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer).build([Table(rows, style=[(rule, (0, 0), (-1, -1), 0.5, "black")])])
    assert table_rows(parse_document(buffer.getvalue(), "a.pdf")) == rows


def test_a_sideways_page_is_read_and_a_slanted_watermark_is_not():
    def page(canvas):
        canvas.translate(612, 0)
        canvas.rotate(90)
        statement(["Item", "2025"], ["Sales", "9"], y=400)(canvas)
        canvas.rotate(-40)
        canvas.drawString(0, 400, "DRAFT 7")

    assert read(page) == "| Item | 2025 |\n| --- | --- |\n| Sales | 9 |\n\n\f"


def test_a_footnote_mark_is_not_a_digit_of_its_figure():
    def page(canvas):
        text = canvas.beginText(72, 650)
        text.textOut("Sales were 1,234")
        text.setFont("Helvetica", 6)
        text.setRise(4)
        text.textOut("1")
        canvas.drawText(text)

    assert read(page).startswith("Sales were 1,234¹\n")


def test_what_was_typed_into_a_form_is_read():
    page = together(
        lines("Amount:"), lambda canvas: canvas.acroForm.textfield(value="$750,000", x=120, y=630)
    )
    assert "$750,000" in read(page)


def test_a_scanned_page_is_read_by_ocr_in_its_place(caplog):
    if not ocr.is_installed():
        skip_without("the ocr extra")
    pages = read(lines("Typed."), scan("Revenue was $416.2 million.")).split("\f")
    assert [page.strip() for page in pages] == ["Typed.", "Revenue was $416.2 million.", ""]
    assert "page 2 by OCR" in caplog.text


def test_without_ocr_a_scan_is_refused_and_a_scanned_page_is_named(monkeypatch, caplog):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pytest.raises(InputError, match=r"looks scanned.*ocr extra"):
        read(scan("Revenue"))
    assert "was not read" in read(lines("Typed."), scan("Revenue")).split("\f")[1]
    assert "scanned page 2" in caplog.text


WORDS = st.sampled_from(
    ["$", ")", "•", "1.", "2024", "Sales:", "(in millions)", "....", FIRST[:44], None, None]
)


@settings(max_examples=150)
@given(
    st.dictionaries(st.tuples(st.integers(0, 9), st.sampled_from([30, 270, 330, 390])), WORDS, max_size=30)
)
def test_no_arrangement_of_words_loses_an_amount(placed):
    texts = {(row, x): text or f"{x},{row}11" for (row, x), text in placed.items()}
    text = read(
        together(lines("Text.", y=700), *(lines(t, x=x, y=600 - 13 * row) for (row, x), t in texts.items()))
    )
    assert all(amount in text for amount in texts.values() if amount.endswith("11"))


def test_a_real_memo_keeps_its_tables_and_sections(corpus):
    text = read_document(corpus / "credit/deals/meridian-packaging.pdf")
    assert "\n### 3.1 Proposed facilities\n" in text
    assert next(row for row in table_rows(text) if row[0] == "Revenue")[1:4] == ["548.0", "581.0", "612.0"]


def test_a_term_that_is_centred_beside_its_definition_stays_out_of_it():
    meanings = [
        "means a loan that is secured on a building",
        "which is let to tenants other than the",
        "owner.",
    ]

    def draw(canvas):
        lines("For the purposes of this policy, the following definitions apply:", y=690)(canvas)
        for top, term in ((660, "Investment loan"), (610, "Income loan"), (560, "Rental loan")):
            lines(*meanings, x=255, y=top)(canvas)
            lines(term, x=77, y=top - 12)(canvas)
            for left, right in ((72, 250), (250, 520)) if top > 560 else ():
                canvas.line(left, top - 34, right, top - 34)

    rows = table_rows(parse_document(pdf(draw), "a.pdf"))
    assert rows[1:] == [[f"{kind} loan", " ".join(meanings)] for kind in ("Investment", "Income", "Rental")]
