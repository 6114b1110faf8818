"""Text that cannot be seen, raised marks and scales outside the cells, in Markdown, HTML, Word and Excel."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, PatternFill

from tests.documents.samples import html, saved, table_rows, workbook
from tieout.documents.files import parse_with_cautions
from tieout.documents.number_formats import displayed
from tieout.evidence import figures_in


def outcome(data, name):
    """Whether the figure 999 is read, and whether there is a warning."""
    text, cautions = parse_with_cautions(data, name)
    assert "Loan" in text
    return "999" in text, bool(cautions)


LEFT_OUT, KEPT = (False, True), (True, False)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        *(
            (f'<p style="{css}">999', LEFT_OUT)
            for css in (
                "color:#fff",
                "color:rgb(253,253,253)",
                "color:transparent",
                "background:black",
                "opacity:0",
                "font-size:1px",
                "font:0/0 serif",
                "position:absolute;left:-9999px",
                "height:0;overflow:hidden",
                "display:none",
            )
        ),
        ("<font color=white>999</font>", LEFT_OUT),
        ("<s>999</s>", LEFT_OUT),
        ("<style>div > #a {color: white}</style><div><p id=a>999</div>", LEFT_OUT),
        ("<style>.a {display: none}</style><p class=a>999", LEFT_OUT),
        ("<style>.a {color: white !important}</style><p class=a style='color:red'>999", LEFT_OUT),
        ("<table><tbody hidden><tr><td>a<td>999</table>", LEFT_OUT),
        ("<style>.a {display: none} p.a {display: block}</style><p class=a>999", KEPT),
        ("<style>@media print {p {display: none}}</style><p>999", KEPT),
        (
            "<style>thead {background: navy} th {color: #fff}</style><table><thead><tr><th>a<th>999</table>",
            KEPT,
        ),
        ("<table><tr bgcolor=000080><td>a<td><font color=#ffffff>999</font></table>", KEPT),
        ("<div style='background:url(a.png)'><p style='color:white'>999</div>", KEPT),
        ("<link rel=stylesheet href=a.css><div class=banner><p style='color:white'>999</div>", KEPT),
        ("<div style='font-size:0'><span style='font-size:14px'>999</span></div>", KEPT),
        ("<div style='height:1%;overflow:hidden'>999</div>", KEPT),
        ("<div style='display:none'><ix:header>999</ix:header></div>", (False, False)),
    ],
)
def test_a_web_page_is_read_as_it_is_seen(page, expected):
    assert outcome(f"<p>Loan</p>{page}".encode(), "a.html") == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("~~EUR 999~~", LEFT_OUT),
        ("<del>999</del>", LEFT_OUT),
        ("<!-- Value:\n999 -->", LEFT_OUT),
        ('<span style="color:white">999</span>', LEFT_OUT),
        ('<td bgcolor="navy"><span style="color:white">999</span>', KEPT),
        ("`~~999~~`", KEPT),
        ("```\n<!-- 999 -->\n```", KEPT),
        ("~999 to ~1,200\n~~~~~~", KEPT),
    ],
)
def test_markdown_is_read_as_it_is_shown(marked, expected):
    assert outcome(f"Loan\n\n{marked}".encode(), "a.md") == expected


def test_a_struck_cell_keeps_its_column():
    page = "<table><tr><th>Item<th>2025<th>2024<tr><td>Sales<td style='text-decoration:line-through'>9<td>8"
    assert table_rows(html(f"{page}<tr><td>Costs<td>5<td>4"))[1] == ["Sales", "", "8"]


@pytest.mark.parametrize("css", ["vertical-align:top", "vertical-align:4pt", "position:relative;bottom:.4em"])
def test_a_small_raised_span_is_a_footnote_mark(css):
    assert html(f"<p>$950<span style='{css};font-size:7pt'>2</span>") == "$950²\n"
    assert html(f"<p><span style='{css};font-size:7pt'>950</span>") == "950\n"


def word(body):
    document = docx.Document()
    document.add_paragraph("Loan")
    for index, element in enumerate(parse_xml(f"<w:body {nsdecls('w', 'wp')}>{body}</w:body>"), 1):
        document.element.body.insert(index, element)
    return document


def run(settings, text="999"):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def cell(content, own="", table=""):
    row = f"<w:tr><w:tc><w:tcPr>{own}</w:tcPr><w:p>{content}</w:p></w:tc></w:tr>"
    return f"<w:tbl><w:tblPr>{table}</w:tblPr>{row}</w:tbl>"


WHITE, NAVY = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="000080"/>'
SHAPE = "<w:p><w:r><w:drawing><wp:anchor><wp:wrapNone/></wp:anchor></w:drawing></w:r></w:p>"
NEW_PAGE = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        *(
            (f"<w:p>{run(each)}</w:p>", LEFT_OUT)
            for each in (
                WHITE,
                '<w:sz w:val="2"/>',
                "<w:vanish/>",
                "<w:strike/>",
                '<w:w w:val="1"/>',
                '<w:color w:val="000000"/><w:highlight w:val="black"/>',
            )
        ),
        (cell(run(WHITE)), LEFT_OUT),
        (cell(run('<w:color w:val="000080"/>'), NAVY), LEFT_OUT),
        (f"{SHAPE}{NEW_PAGE}<w:p>{run(WHITE)}</w:p>", LEFT_OUT),
        (f"<w:p>{run(WHITE + NAVY)}</w:p>", KEPT),
        (f"<w:p><w:pPr>{NAVY}</w:pPr>{run(WHITE)}</w:p>", KEPT),
        (cell(run(WHITE), NAVY), KEPT),
        (cell(run(WHITE), table='<w:tblStyle w:val="LightList-Accent1"/>'), KEPT),
        (f"{SHAPE}<w:p>{run(WHITE)}</w:p>", KEPT),
    ],
)
def test_a_word_file_is_read_as_it_is_seen(body, expected):
    assert outcome(saved(word(body)), "a.docx") == expected


def test_a_mark_that_was_raised_by_hand_is_no_digit():
    up = '<w:position w:val="8"/>'
    body = f"<w:p>{run('', '$950')}{run(up, '2')}</w:p><w:p>{run(up, '$95')}{run(up, '0')}</w:p>"
    assert parse_with_cautions(saved(word(body)), "a.docx").text.split() == ["Loan", "$950²", "$950"]


def test_a_unit_in_a_pages_margin_opens_its_section():
    document = word("")
    document.sections[0].header.paragraphs[0].text = "Acme, page 7"
    document.sections[0].footer.paragraphs[0].text = "Amounts in EUR thousands"
    second = document.add_section()
    second.header.is_linked_to_previous = second.footer.is_linked_to_previous = False
    second.header.paragraphs[0].text = "Alle Beträge in TEUR"
    document.add_paragraph("Annex")
    text = parse_with_cautions(saved(document), "a.docx").text
    assert text == "Amounts in EUR thousands\n\nLoan\n\nAlle Beträge in TEUR\n\nAnnex\n"


def sheet(value=999, **style):
    book = workbook(["Loan", 5], ["Value", value])
    for name, setting in style.items():
        setattr(book.active["B2"], name, setting)
    return book


@pytest.mark.parametrize("value", [999, "EUR 999"])
@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({"font": Font(color="FFFFFF")}, LEFT_OUT),
        ({"font": Font(color=Color(theme=0))}, LEFT_OUT),
        ({"font": Font(color=Color(indexed=9))}, LEFT_OUT),
        ({"font": Font(size=1)}, LEFT_OUT),
        ({"font": Font(strike=True)}, LEFT_OUT),
        ({"fill": PatternFill("solid", "000000")}, LEFT_OUT),
        ({"number_format": ";;;"}, LEFT_OUT),
        ({"font": Font(color="FFFFFF"), "fill": PatternFill("solid", Color(theme=3))}, KEPT),
        ({"font": Font(color=Color(theme=0, tint=-0.5))}, KEPT),
    ],
)
def test_a_workbook_is_read_as_it_is_seen(value, style, expected):
    assert outcome(saved(sheet(value, **style)), "a.xlsx") == expected


def test_white_text_that_a_rule_may_put_on_a_fill_stays():
    book = sheet(font=Font(color="FFFFFF"))
    book.active.conditional_formatting.add(
        "B1:B9", CellIsRule("greaterThan", ["0"], fill=PatternFill(bgColor="FF0000"))
    )
    assert outcome(saved(book), "a.xlsx") == KEPT


def test_a_hidden_sheet_and_a_row_of_no_height_earn_a_warning():
    book = sheet()
    book.active.row_dimensions[2].height = 0.5
    book.create_sheet().sheet_state = "hidden"
    text, cautions = parse_with_cautions(saved(book), "a.xlsx")
    assert ("999" in text, len(cautions)) == (False, 2)


@pytest.mark.parametrize("code", ["#,##0,", "#,##0,,;(#,##0,,)", "$0.0,,,", '#,##0,, "EUR"'])
@pytest.mark.parametrize("value", [8_412_000_000, -212_000_000])
def test_a_format_that_divides_a_value_leaves_its_size(code, value):
    [figure] = figures_in(displayed(value, code))
    assert figure.size == abs(value)


def test_a_scale_that_the_sheet_or_the_format_states_is_not_said_twice():
    book = sheet(8_412_650_000, number_format="#,##0,,")
    book.active.oddHeader.center.text = "USD in millions"
    text = parse_with_cautions(saved(book), "a.xlsx").text
    assert "USD in millions" in text
    assert table_rows(text)[-1] == ["Value", "8,413"]
    assert displayed(8_412_650_000, '0.0,,"m"') == "8412.7m"


def test_a_column_of_units_doubles_no_percent_sign():
    text = parse_with_cautions(b"Input,Value,Unit\nTax,27.00%,%\n", "a.csv").text
    assert table_rows(text)[1] == ["Tax", "27.00%", "%"]
