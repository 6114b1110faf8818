import contextlib
import io
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.documents.samples import lines, pdf, rezipped, saved, word, workbook
from tieout.documents import parse_document, read_document
from tieout.documents.limits import MAX_BYTES, MAX_CELLS, MAX_PAGES, MAX_UNPACKED_BYTES
from tieout.errors import InputError

SOUND = {
    "a.pdf": pdf(lines("Revenue was $5 million.")),
    "a.docx": word(),
    "a.xlsx": saved(workbook(["Revenue", "$5 million"])),
    "a.csv": b"Revenue,$5 million\n",
    "a.html": b"<html><p>Revenue was $5 million.</p>",
    "a.eml": b"Subject: Results\nContent-Type: text/plain; charset=utf-8\n\nRevenue was $5 million.",
    "a.md": b"Revenue was $5 million.",
}


def archive(member):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as packed:
        packed.writestr(member, "5")
    return buffer.getvalue()


def strict(xml):
    return xml.replace(
        b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
    )


def test_a_no_break_space_spoils_no_heading_and_parts_no_number():
    assert parse_document("#\xa0Title\n-\xa0One\n-\xa0500".encode(), "a.md") == "# Title\n- One\n-\xa0500"


def test_a_terminals_colour_codes_are_no_part_of_the_text():
    rest = " for five years." * 20
    assert parse_document(f"\x1b[1;32mLoan\x1b[0m: 5m{rest}".encode(), "a.txt") == f"Loan: 5m{rest}"


TABLE = "<table><tr><td>Metric<td>2025<tr><td>Sales<td>€4,150,000</table>"
PACKED = TABLE.replace("€4,1", "=E2=82=AC4,1=\n")
MAIL = f"""From: a@example.com
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: quoted-printable

{PACKED}
--b
Content-Disposition: attachment; filename=terms.txt

999
--b--
"""


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (TABLE.encode(), "export.xls"),
        (f"<html>{TABLE}".encode("utf-16"), "wiki.doc"),
        (f"<!doctype html>{TABLE}".encode(), "page.txt"),
        ('Metric\t2025\nSales\t"€4,150,000"'.encode("utf-16"), "export.xls"),
        ("Metric;2025\nSales;€4,150,000".encode(), "sales.csv.txt"),
        (MAIL.encode(), "teaser.eml"),
        (MAIL.encode(), "wiki.doc"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_is_read_as_what_it_is_whatever_its_name(data, name):
    assert parse_document(data, name) == "| Metric | 2025 |\n| --- | --- |\n| Sales | €4,150,000 |\n"


def test_the_attachments_of_a_mail_are_named_as_unread(caplog):
    parse_document(MAIL.encode(), "teaser.eml")
    assert "terms.txt" in caplog.text


def test_a_lock_file_in_the_working_folder_is_taken_for_no_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~$aser.docx").write_text("Anna")
    with pytest.raises(InputError, match="keeps beside one"):
        read_document("~$aser.docx")


def test_an_extension_that_the_editor_added_is_pointed_out(tmp_path):
    (tmp_path / "f1.md.txt").touch()
    with pytest.raises(InputError, match=r"Did you mean f1\.md\.txt"):
        read_document(tmp_path / "f1.md")


def test_markdown_comes_back_unchanged(tmp_path):
    text = "# Title\n\n  *  odd   spacing |\n<b>5</b>"
    (tmp_path / "a.md").write_text(text)
    assert read_document(tmp_path / "a.md") == text


@pytest.mark.parametrize("name", SOUND)
def test_the_case_of_an_extension_does_not_matter(name):
    assert "$5 million" in parse_document(SOUND[name], name.upper())


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx", "a.html"])
def test_a_file_without_an_extension_is_known_by_its_content(name):
    assert parse_document(SOUND[name], "download") == parse_document(SOUND[name], name)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.md", "empty"),
        (b" \n\n", "a.txt", "empty"),
        (b"<html><script>5</script></html>", "a.html", "empty"),
        (word(""), "a.docx", "empty"),
        (saved(workbook()), "a.xlsx", "empty"),
        (pdf(lines()), "a.pdf", "empty"),
        (b"plain words", "a.pdf", "not a PDF"),
        (b"<!DOCTYPE html><p>Access denied", "a.pdf", "web page"),
        (SOUND["a.pdf"], "a.docx", "mislabelled: it is a PDF"),
        (SOUND["a.docx"], "a.txt", "mislabelled: it is a DOCX"),
        (SOUND["a.pdf"][:-300], "a.pdf", "damaged"),
        (b"%PDF-1.7 nothing else %%EOF", "a.pdf", "damaged"),
        (SOUND["a.docx"][:5000], "a.docx", "damaged"),
        (rezipped(SOUND["a.docx"], document=lambda xml: xml[:-30]), "a.docx", "damaged"),
        (rezipped(SOUND["a.xlsx"], sheet1=lambda xml: xml[:-150]), "a.xlsx", "damaged"),
        (pdf(lines("secret"), encrypt="password"), "a.pdf", "encrypted"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "encrypted"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "a.doc", "old Office format"),
        (b"\x04Anna" + b" " * 157, "~$aser.docx", "keeps beside one"),
        (b"\0\x05\x16\x07\0\x02", "._a.pdf", "keeps beside one"),
        (rb"{\rtf1 5}", "a.doc", "RTF"),
        (b'<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?>', "a.xls", "saved as XML"),
        (archive("xl/workbook.bin"), "a.xlsb", "binary workbook"),
        (archive("content.xml"), "a.odt", "OpenDocument"),
        (archive("teaser.pdf"), "a.zip", "Unpack it"),
        (rezipped(SOUND["a.xlsx"], workbook=strict), "a.xlsx", "Strict Open XML"),
        (b"<html><frameset><frame src=a><noframes>Uses frames", "a.htm", "only frames"),
        (b"\x89PNG\r\n", "a.png", "an image"),
        (b'a,b\n"never closed,2\n3,4\n', "a.csv", "not valid CSV"),
        (b"<div>" * 5000 + b"5", "a.html", "too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause_and_a_fix(data, name, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_document(data, name)
    assert name in caught.value.problem
    assert caught.value.fix


def test_a_missing_path_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_document(tmp_path / "gone.md")
    with pytest.raises(InputError, match="is a folder"):
        read_document(tmp_path)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(40 * MAX_BYTES)
    with pytest.raises(InputError, match="limit of 100 MiB"):
        read_document(tmp_path / "huge.pdf")


def test_an_archive_that_unpacks_past_the_limit_is_refused_unopened():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
        archive.filelist[0].file_size = 10 * MAX_UNPACKED_BYTES
    with pytest.raises(InputError, match="unpacks to more than"):
        parse_document(buffer.getvalue(), "a.docx")


def test_too_many_pages_or_cells_are_refused():
    with pytest.raises(InputError, match="more than the limit of 2,000 pages"):
        parse_document(pdf(*[lines()] * (MAX_PAGES + 1)), "a.pdf")
    with pytest.raises(InputError, match="table cells"):
        parse_document(b"1,2,3\n" * MAX_CELLS, "a.csv")


@pytest.mark.parametrize("name", SOUND)
@settings(max_examples=40)
@given(place=st.floats(0, 1), junk=st.binary(min_size=1, max_size=12))
def test_a_corrupted_file_is_read_or_refused_and_never_crashes(name, place, junk):
    at = int(place * len(SOUND[name]))
    with contextlib.suppress(InputError):
        assert parse_document(SOUND[name][:at] + junk + SOUND[name][at + len(junk) :], name).strip()


def test_importing_the_package_loads_no_format_library():
    code = "import sys, tieout.documents; print({'lxml', 'pypdfium2', 'openpyxl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
