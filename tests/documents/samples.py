"""Small files in each format, made as the tests run."""

import io
import zipfile

import docx
import openpyxl
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from reportlab.pdfgen.canvas import Canvas

from tieout.documents import parse_document


def saved(thing):
    buffer = io.BytesIO()
    thing.save(buffer)
    return buffer.getvalue()


def pdf(*pages, **options):
    """Each page is a function that draws it."""
    canvas = Canvas(None, pagesize=(612, 792), invariant=True, **options)
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    return canvas.getpdfdata()


def lines(*texts, x=72, y=650):
    def draw(canvas):
        for index, text in enumerate(texts):
            canvas.drawString(x, y - 12 * index, text)

    return draw


def word(text="Revenue was $5 million."):
    document = docx.Document()
    document.add_paragraph(text)
    return saved(document)


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def rezipped(data, **changes):
    """The archive, with each part that a keyword names passed through its function."""
    source, buffer = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as target:
        for name in source.namelist():
            change = changes.get(name.rpartition("/")[2].removesuffix(".xml"), bytes)
            target.writestr(name, change(source.read(name)))
    return buffer.getvalue()


def with_shared_strings(data, **runs):
    """The workbook as Excel keeps it, with these runs in a part of their own in place of the words named."""

    def referring(xml):
        for index, word in enumerate(runs):
            xml = xml.replace(f'"inlineStr"><is><t>{word}</t></is>'.encode(), b'"s"><v>%d</v>' % index)
        return xml

    listed = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/></Types>'.encode()
    changes = {"sheet1": referring, "[Content_Types]": lambda xml: xml.replace(b"</Types>", listed)}
    buffer = io.BytesIO(rezipped(data, **changes))
    with zipfile.ZipFile(buffer, "a") as archive:
        strings = "".join(f"<si>{each}</si>" for each in runs.values())
        archive.writestr("xl/strings.xml", f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>')
    return buffer.getvalue()


def table_rows(text):
    found = [line for line in text.split("\n") if line.startswith("|") and not line.startswith("| ---")]
    return [[cell.strip() for cell in line[1:-1].split(" | ")] for line in found]


def html(source):
    return parse_document(source.encode(), "page.html")


def with_a_hidden_row():
    book = workbook(["Measure", "Limit"], ["LTV", "60%"], ["DSCR", "1.2x"])
    book.active.row_dimensions[2].hidden = True
    return saved(book)
