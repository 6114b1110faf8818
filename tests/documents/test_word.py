import io
import zipfile

import docx
import pytest

from tests.documents.samples import saved, table_rows
from tieout.documents import parse_document, read_document

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def read(body, **parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{xml}</w:{name}>")
    return parse_document(buffer.getvalue(), "a.docx")


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_headings_lists_and_merged_cells_are_kept():
    document = docx.Document()
    document.add_heading("Terms", 2)
    document.add_paragraph("Secured", "List Bullet")
    table = document.add_table(3, 3)
    for row, texts in zip(
        table.rows, [["", "Year", ""], ["", "2025", "2024"], ["Sales", "9", "8"]], strict=True
    ):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(0, 1).merge(table.cell(0, 2))
    text = parse_document(saved(document), "a.docx")
    assert text.startswith("## Terms\n\n- Secured\n\n")
    assert table_rows(text) == [["", "Year 2025", "Year 2024"], ["Sales", "9", "8"]]


def test_tracked_changes_read_as_accepted():
    changed = f"<w:del><w:r><w:delText>40</w:delText></w:r></w:del><w:ins>{run('45')}</w:ins>"
    moved = f"<w:p><w:moveFrom>{run('Moved.')}</w:moveFrom></w:p>"
    hidden = run("99", "<w:vanish/>") + run("98", "<w:strike/>")
    assert read(f"<w:p>{run('Loan: $')}{changed}{hidden}{run('m.')}</w:p>{moved}") == "Loan: $45m.\n"


def test_content_controls_are_read_but_not_their_placeholders():
    control = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent><w:p>{}</w:p></w:sdtContent></w:sdt>"
    body = control.format("", run("Margin 3%.")) + control.format("<w:showingPlcHdr/>", run("Enter 0%."))
    assert read(body) == "Margin 3%.\n"


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent><w:p>{run('LTV is 60%.')}</w:p></w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    assert read(f"<w:p>{run('See box.')}<w:r>{both}</w:r></w:p>") == "See box.\n\nLTV is 60%.\n"


def test_a_footnote_follows_its_paragraph():
    body = (
        f'<w:p>{run("Rent is 500")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p><w:p>{run("Next.")}</w:p>'
    )
    note = f'<w:footnote w:id="7"><w:p>{run("Before a 2% fee.")}</w:p></w:footnote>'
    assert read(body, footnotes=note) == "Rent is 500¹\n\n¹ Before a 2% fee.\n\nNext.\n"


def test_clauses_carry_the_numbers_that_word_shows():
    level = '<w:lvl><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'
    levels = level.format("decimal", "%1.") + level.format("lowerLetter", "%1(%2)")
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    clause = '<w:p><w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr></w:pPr>{}</w:p>'
    text = read("".join(clause.format(depth, run("x")) for depth in (0, 1, 1, 0, 1)), numbering=numbering)
    assert text.split()[::2] == ["1.", "1(a)", "1(b)", "2.", "2(a)"]

    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    text = read(clause.format(0, run("x")) * 2, numbering=numbering.replace("</w:num>", restart))
    assert text.split()[::2] == ["7.", "8."]


def test_a_list_style_and_legal_numbering_give_the_numbers_that_word_shows():
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:styleLink w:val="Clauses"/>'
        '<w:lvl><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl><w:lvl/></w:abstractNum>'
        '<w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Clauses"/></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="1"><w:lvl><w:isLgl/>'
        '<w:numFmt w:val="decimalZero"/><w:lvlText w:val="%1.%2"/></w:lvl></w:lvlOverride></w:num>'
    )
    clause = '<w:p><w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr></w:pPr>{}</w:p>'
    text = read("".join(clause.format(depth, run("x")) for depth in (0, 0, 1)), numbering=numbering)
    assert text.split()[::2] == ["I.", "II.", "2.01"]


def field(state):
    return f"<w:r><w:fldChar><w:ffData>{state}</w:ffData></w:fldChar></w:r><w:r><w:instrText>X 9</w:instrText></w:r>"


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (run("£", '<w:rFonts w:ascii="Symbol"/>') + run("6") + run("5%", "<w:b/>"), "≤65%"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "≥"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F0A3"/></w:r>', "☐"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑"),
        (field("<w:checkBox><w:checked/></w:checkBox>") + field("<w:checkBox/>"), "☒☐"),
        (
            field(
                '<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'
            ),
            "B",
        ),
        (f"<w:oMath><w:f><w:num>{run('1')}</w:num><w:den>{run('2')}</w:den></w:f></w:oMath>", "(1)/(2)"),
    ],
    ids=lambda value: value[-8:],
)
def test_signs_boxes_and_equations_read_as_they_are_drawn(content, shown):
    assert read(f"<w:p>{run('Is ')}{content}</w:p>") == f"Is {shown}\n"


def test_a_paragraph_whose_end_was_deleted_goes_on_in_the_next():
    first = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('LTV must not ')}</w:p>"
    assert read(f"{first}<w:p>{run('exceed 65%.')}</w:p>") == "LTV must not exceed 65%.\n"


def typed(*lines):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    return parse_document(saved(document), "a.docx")


def test_a_table_typed_with_tabs_keeps_its_columns():
    text = typed("\t\t2024\t2025", "Sales\t\t100\t200", "Net income\t10\t20")
    assert table_rows(text) == [["", "2024", "2025"], ["Sales", "100", "200"], ["Net income", "10", "20"]]


def test_other_tabs_are_spaces_that_join_no_two_figures():
    text = typed("1.1\tScope", "Rule 2\tLimits", "Loan:\t$5m", "Tenor:\t5 years", "Sales\t100\t200")
    assert text.split("\n\n") == [
        "1.1 Scope",
        "Rule 2 Limits",
        "Loan: $5m",
        "Tenor: 5 years",
        "Sales 100; 200\n",
    ]


def test_an_embedded_sheet_is_named_as_unread(caplog):
    read(f"<w:p>{run('See:')}<w:r><w:object><w:OLEObject/></w:object></w:r></w:p>")
    assert "embedded sheets and documents are not read" in caplog.text


def test_a_real_term_sheet_keeps_its_sections_and_amount(corpus):
    text = read_document(corpus / "credit/deals/so-good-term-sheet.docx")
    assert "$45,500,000.00" in text.split("\n## II. ")[1].split("\n## III. ")[0]
