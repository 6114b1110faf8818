import io
import zipfile

import docx
from docx.enum.text import WD_COLOR_INDEX
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tieout.documents import parse_document
from tieout.documents.docx_writer import Cover, write_docx
from tieout.documents.docx_writer.tables import column_widths

TABLE = (
    "| Limit | Status | Amount |\n|---|---|--:|\n| LTV \\| gross | FAIL | 70% |\n| It may FAIL | PASS | 5 |\n"
)


def written(markdown, cover=None, **options):
    return docx.Document(io.BytesIO(write_docx(markdown, cover or Cover("A pack"), **options)))


def test_blocks_take_words_own_styles():
    document = written("# T\n\n## A\n\n### B\n\nText\n\n- one\n  - inner\n\n1. first\n\n> quoted")
    styles = [
        "Title",
        "Heading 1",
        "Heading 2",
        "Normal",
        "List Bullet",
        "List Bullet 2",
        "List Number",
        "Quote",
    ]
    assert [paragraph.style.name for paragraph in document.paragraphs] == styles


def test_each_numbered_list_counts_afresh():
    text = parse_document(write_docx("1. a\n2. b\n\nThen\n\n1. c", Cover("T")), "t.docx")
    assert [line for line in text.splitlines() if "." in line] == ["1. a", "2. b", "1. c"]


def test_a_table_repeats_its_header_and_colours_only_whole_statuses():
    [table] = written(TABLE, tones={"FAIL": "bad", "PASS": "good"}).tables
    assert [cell.text for cell in table.rows[1].cells] == ["LTV | gross", "FAIL", "70%"]
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in table.rows] == [True, False, False]
    fills = [[cell._tc.xpath(".//w:shd/@w:fill") for cell in row.cells] for row in table.rows[1:]]
    assert fills == [[[], ["FBE1E1"], []], [[], ["E2F1E3"], []]]


def test_long_columns_get_the_room_and_short_ones_keep_their_words_whole():
    status, reason = column_widths([["Status", "Reason"], ["REVIEW", "a long reason " * 30]], 480)
    assert 40 < status < 60
    assert round(status + reason) == 480


def test_links_become_looks_and_lead_nowhere():
    looks = {"#a": "note", "#h": "highlight"}
    markdown = "It is [9%](#h) ([p. 2](#a); [p. 3](#a)). [See](https://example.com) ![it](x.png) <b>"
    document = written(markdown, look_of=lambda address: looks.get(address, "plain"))
    paragraph, *notes = document.paragraphs
    assert paragraph.text == "It is 9%[1,2]. See it <b>"
    assert [each.text for each in notes] == ["Notes", "[1] p. 2", "[2] p. 3"]
    assert [run.text for run in paragraph.runs if run.font.highlight_color == WD_COLOR_INDEX.YELLOW] == ["9%"]
    assert [run.text for run in paragraph.runs if run.style.name == "Note Number"] == ["[1,2]"]
    assert not any(relation.is_external for relation in document.part.rels.values())


def test_a_place_that_is_cited_again_keeps_its_number():
    markdown = "A ([p. 2](#a)). B ([p. 3](#a)) ([p. 2](#a)) ([p. 2](#a))."
    assert written(markdown, look_of=lambda _: "note").paragraphs[0].text == "A[1]. B[1,2]."


def test_only_pictures_that_are_handed_over_are_placed():
    png = io.BytesIO()
    Image.new("RGB", (40, 10)).save(png, "PNG")
    document = written("![Cover](#chart)\n\n![Other](/etc/x.png)", pictures={"#chart": png.getvalue()})
    assert [shape._inline.docPr.get("descr") for shape in document.inline_shapes] == ["Cover"]


def test_a_crowded_table_gets_smaller_type_and_a_rule_starts_a_page():
    document = written("|" + " 123,456,789 |" * 9 + "\n|" + "---|" * 9 + "\n\n---\n\n## Next")
    assert document.tables[0].cell(0, 0).paragraphs[0].runs[0].font.size.pt == 6
    assert document.paragraphs[-1].paragraph_format.page_break_before


def test_pages_are_headed_and_numbered_and_the_file_has_its_properties():
    data = write_docx("Text", Cover("Pack\x00 " + "long " * 80, "Draft", "tieout"))
    document = docx.Document(io.BytesIO(data))
    [page], properties = document.sections, document.core_properties
    assert page.header.paragraphs[0].text.endswith("…\tDraft")
    assert page.footer._element.xpath(".//w:instrText/text()") == ["PAGE", "NUMPAGES"]
    assert (properties.title[:9], properties.author, properties.comments) == ("Pack long", "tieout", "")
    assert not any("thumbnail" in name for name in zipfile.ZipFile(io.BytesIO(data)).namelist())


@settings(max_examples=8)
@given(st.text(st.characters(exclude_categories=()), max_size=30))
def test_any_characters_give_a_file_that_opens(text):
    nasty = f"{text}\x0b\x1b\ud800\uffff&#1;&#xFFFE;"
    document = written(f"start {nasty}\n\n| a |\n|---|\n| {nasty} |", Cover(nasty, nasty, nasty))
    assert document.paragraphs[0].text.startswith("start")
