import io

import pypdfium2
import pypdfium2.raw as raw
import pytest

from tests.documents.samples import lines, pdf
from tests.documents.test_pdf import scan, together
from tieout.documents.files import parse_with_cautions

LOAN, VALUE = "Loan: EUR 42.0 million.", "Value: EUR 90.0 million."


def read(*parts, **options):
    text, cautions = parse_with_cautions(pdf(together(lines(LOAN, y=700), *parts), **options), "a.pdf")
    return " ".join(text.split()), " ".join(cautions)


def written(words=VALUE, colour="black", size=10, mode=0, x=72, y=600, alpha=1):
    def draw(canvas):
        canvas.saveState()
        canvas.setFillColor(colour, alpha)
        text = canvas.beginText(x, y)
        text.setFont("Helvetica", size)
        text.setTextRenderMode(mode)
        text.textOut(words)
        canvas.drawText(text)
        canvas.restoreState()

    return draw


def box(colour, x=60, width=300, alpha=1):
    def draw(canvas):
        canvas.saveState()
        canvas.setFillColor(colour, alpha)
        canvas.rect(x, 595, width, 16, stroke=0, fill=1)
        canvas.restoreState()

    return draw


def line(start, end, y=603):
    return lambda canvas: canvas.line(start, y, end, y)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 50, 50)
    canvas.clipPath(path, stroke=0)


def in_a_form(*parts):
    def draw(canvas):
        canvas.beginForm("inner")
        together(*parts)(canvas)
        canvas.endForm()
        canvas.translate(20, -100)
        canvas.doForm("inner")

    return draw


@pytest.mark.parametrize(
    ("parts", "says"),
    [
        ([written(colour="white")], "colour of its background"),
        ([written(colour="#fafafa")], "colour of its background"),
        ([written(colour="white", y=700)], "colour of its background"),
        ([box("navy"), written(colour="navy")], "hidden"),
        ([written(mode=3)], "hidden"),
        ([written(alpha=0)], "hidden"),
        ([clipped, written()], "hidden"),
        ([written(), box("white")], "covered"),
        ([written(), box("black")], "covered"),
        ([in_a_form(written(), box("white"))], "covered"),
        ([written(y=-50)], "outside the page"),
        ([written(size=1)], "too small"),
        ([written(), line(70, 190)], "struck-out"),
        ([in_a_form(written(), line(70, 190))], "struck-out"),
    ],
)
def test_what_a_reader_cannot_see_is_left_out_with_a_warning(parts, says):
    text, warning = read(*parts)
    assert text == LOAN
    assert says in warning
    assert "page 1" in warning
    assert "90" not in warning


@pytest.mark.parametrize(
    "parts",
    [
        [box("navy"), written(colour="white")],
        [written(colour="#bbbbbb")],
        [written(size=4)],
        [written(), box("yellow", alpha=0.4)],
        [written(), line(72, 190, y=598.5)],
        [written(x=200), line(30, 580)],
        [written(colour="white"), written()],
        [written(), box("white"), written()],
    ],
    ids=["on dark", "grey", "small", "highlit", "underlined", "grid line", "shadow", "drawn again"],
)
def test_what_a_reader_can_see_stays_without_a_warning(parts):
    assert read(*parts) == (f"{LOAN} {VALUE}", "")


def test_a_figure_that_was_painted_out_and_written_over_is_the_new_one():
    text, warning = read(written(), box("white", x=126, width=21.5), written("60.0", x=127))
    assert "60.0" in text
    assert "90" not in text
    assert "covered" in warning


def test_a_redline_reads_as_one_sentence():
    text, _ = read(written("The margin is 2.252.75% a year."), line(135.3, 154.8))
    assert text == f"{LOAN} The margin is 2.75% a year."


def test_a_reviewers_strike_out_counts():
    document, buffer = pypdfium2.PdfDocument(pdf(together(lines(LOAN), written()))), io.BytesIO()
    page = document[0]
    mark = raw.FPDFPage_CreateAnnot(page.raw, raw.FPDF_ANNOT_STRIKEOUT)
    raw.FPDFAnnot_AppendAttachmentPoints(mark, raw.FS_QUADPOINTSF(70, 610, 200, 610, 70, 597, 200, 597))
    raw.FPDFPage_CloseAnnot(mark)
    document.save(buffer)
    assert parse_with_cautions(buffer.getvalue(), "a.pdf").text.strip() == LOAN


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_page_that_is_shown_turned_is_judged_alike(turn):
    document, buffer = (
        pypdfium2.PdfDocument(pdf(together(lines(LOAN), written(colour="white")))),
        io.BytesIO(),
    )
    document[0].set_rotation(turn)
    document[0].set_cropbox(30, 40, 500, 750)
    document.save(buffer)
    assert parse_with_cautions(buffer.getvalue(), "a.pdf").text.strip() == LOAN


@pytest.mark.parametrize("stamp", [(), ("Received",)])
@pytest.mark.parametrize("under", [False, True])
def test_the_ocr_layer_of_a_scan_stays(under, stamp):
    texts = [f"Line {number} of the letter says that the loan is EUR 42.0 million." for number in range(5)]
    layer = [written(text, mode=0 if under else 3, y=650 - 12 * index) for index, text in enumerate(texts)]
    parts = [*layer, scan(*texts)] if under else [scan(*texts), *layer]
    document = parse_with_cautions(pdf(together(*parts, lines(*stamp, y=100))), "a.pdf")
    assert all(text in " ".join(document.text.split()) for text in texts)
    assert not document.cautions


def test_text_in_a_font_that_this_machine_lacks_stays():
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfbase.pdfmetrics import registerFont

    registerFont(UnicodeCIDFont("STSong-Light"))
    assert "营业收入" in read(lambda canvas: canvas.setFont("STSong-Light", 10), lines("营业收入"))[0]


@pytest.mark.parametrize(
    ("glyph", "text", "warns"), [("minus", "−3,127", False), ("dagger", "\ufffd3,127", True)]
)
def test_a_sign_that_the_file_gives_no_meaning_is_known_by_its_shape_or_warned_of(glyph, text, warns):
    def stream(content):
        return f"<</Length {len(content)}>>stream\n{content}\nendstream"

    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        stream("BT /F 10 Tf 72 600 Td (Income was ~3,127) Tj ET"),
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[126/{glyph}]>>/ToUnicode 6 0 R>>",
        stream("begincmap 1 beginbfchar <7E> <0003> endbfchar endcmap"),
    ]
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    document = parse_with_cautions(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode(), "a.pdf")
    assert (document.text.strip(), bool(document.cautions)) == (f"Income was {text}", warns)


def test_a_raised_mark_of_full_size_is_no_digit():
    assert "950²" in read(written("Spent 950"), written("2", x=117.6, y=603))[0]


def test_a_slides_key_figures_go_with_the_labels_under_them():
    cards = [
        ("EUR 42m", "Loan", 72, 500),
        ("5 years", "Tenor", 350, 500),
        ("70%", "LTV", 72, 400),
        ("BB", "Rating", 350, 400),
    ]
    parts = [together(written(a, size=28, x=x, y=y), written(b, x=x, y=y - 20)) for a, b, x, y in cards]
    assert read(*parts)[0] == f"{LOAN} Loan: EUR 42m Tenor: 5 years LTV: 70% Rating: BB"
