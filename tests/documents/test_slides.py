import pytest
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Pt

from tests.documents.samples import rezipped, saved, table_rows
from tieout.documents.files import parse_with_cautions
from tieout.errors import InputError

WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 128)


@pytest.fixture
def deck():
    return Presentation()


def slide(deck, title="Terms"):
    added = deck.slides.add_slide(deck.slide_layouts[5])
    added.shapes.title.text = title
    return added


def text(holder, words, x=40, y=200, size=14, colour=None):
    shape = holder.shapes.add_textbox(Pt(x), Pt(y), Pt(200), Pt(1.6 * size))
    run = shape.text_frame.paragraphs[0].add_run()
    run.text, run.font.size = words, Pt(size)
    if colour:
        run.font.color.rgb = colour
    return run


def panel(holder, colour):
    shape = holder.shapes.add_shape(MSO_SHAPE.RECTANGLE, Pt(20), Pt(180), Pt(400), Pt(100))
    shape.fill.solid()
    shape.fill.fore_color.rgb = colour


def read(deck):
    return parse_with_cautions(saved(deck), "a.pptx")


def paragraphs(deck):
    return read(deck).text.strip().split("\n\n")


def test_a_slide_is_read_by_position_and_not_by_the_order_of_drawing(deck):
    first = slide(deck)
    for words, x, y in [("5 years", 300, 230), ("Tenor", 40, 230), ("EUR 42m", 300, 200), ("Loan", 40, 200)]:
        text(first, words, x, y)
    assert paragraphs(deck) == ["# Terms", "Loan", "EUR 42m", "Tenor", "5 years"]


def test_key_figures_go_with_their_labels_in_a_group_that_was_moved(deck):
    first = slide(deck)
    group = first.shapes.add_group_shape()
    for figure, label, x in [("EUR 42m", "Loan", 40), ("EUR 60m", "Value", 300)]:
        text(group, figure, x, 150, size=28)
        text(group, label, x, 195)
    group.top = Pt(400)
    text(first, "Key figures.", y=300)
    assert paragraphs(deck) == ["# Terms", "Key figures.", "Loan: EUR 42m", "Value: EUR 60m"]


def test_tables_and_charts_give_their_values(deck):
    rows = [["Item", "2025", "2024"], ["Sales", "9", "8"]]
    table = slide(deck).shapes.add_table(2, 3, Pt(40), Pt(200), Pt(400), Pt(80)).table
    for cell, words in zip(table.iter_cells(), rows[0] + rows[1], strict=True):
        cell.text = words
    data = CategoryChartData(number_format="0.0%")
    data.categories = ["FY2024", "FY2025"]
    data.add_series("Margin", [None, -0.125])
    data.add_series("Growth", [0.1, 0.2])
    frame = slide(deck).shapes.add_chart(XL_CHART_TYPE.LINE, Pt(40), Pt(200), Pt(400), Pt(200), data)
    frame.chart.chart_title.text_frame.text = "Trading"
    first, second, _ = read(deck).text.split("\f")
    assert table_rows(first) == rows
    assert "Trading" in second
    assert table_rows(second) == [
        ["", "Margin", "Growth"],
        ["FY2024", "", "10.0%"],
        ["FY2025", "-12.5%", "20.0%"],
    ]


def test_a_hidden_slide_is_an_empty_page(deck):
    slide(deck, "Value 999").element.set("show", "0")
    slide(deck)
    document = read(deck)
    assert [page.strip() for page in document.text.split("\f")] == ["", "# Terms", ""]
    assert document.cautions == ("hidden text is left out (2 words, on slide 1).",)


@pytest.mark.parametrize(
    "draw",
    [
        lambda on: text(on, "999", colour=WHITE),
        lambda on: setattr(text(on, "999").font.color, "theme_color", MSO_THEME_COLOR.BACKGROUND_1),
        lambda on: text(on, "999", size=1),
        lambda on: text(on, "999", x=900),
        lambda on: text(on, "999").font._element.set("strike", "sngStrike"),
        lambda on: (text(on, "999"), panel(on, WHITE)),
        lambda on: (panel(on, NAVY), text(on, "999", colour=NAVY)),
    ],
    ids=["white", "themed", "tiny", "off the slide", "struck", "covered", "navy on navy"],
)
def test_what_a_reader_cannot_see_is_left_out_with_a_warning(deck, draw):
    draw(slide(deck))
    assert paragraphs(deck) == ["# Terms"]
    assert "slide 1" in read(deck).cautions[0]


def test_white_text_on_a_dark_panel_or_master_stays(deck):
    first = slide(deck)
    panel(first, NAVY)
    text(first, "999", colour=WHITE)
    assert "999" in read(deck).text
    deck.slide_master.background.fill.solid()
    deck.slide_master.background.fill.fore_color.rgb = NAVY
    text(first, "888", y=400, colour=WHITE)
    assert ("888" in read(deck).text, read(deck).cautions) == (True, ())


def test_a_footnote_mark_is_no_digit(deck):
    first = slide(deck)
    text(first, "$950")
    mark = first.shapes[-1].text_frame.paragraphs[0].add_run()
    mark.text = "2"
    mark.font._element.set("baseline", "30000")
    assert paragraphs(deck)[-1] == "$950²"


def test_a_damaged_presentation_is_refused(deck):
    slide(deck)
    with pytest.raises(InputError, match="damaged"):
        parse_with_cautions(rezipped(saved(deck), slide1=lambda xml: xml[:-30]), "a.pptx")
