"""Opening a PDF, and reading each page from its text or, failing that, from its picture."""

import re
import threading
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.documents.formats import damaged, encrypted
from tieout.documents.limits import MAX_PAGES, MAX_SCANNED_PAGES, refuse_past
from tieout.documents.markdown import to_markdown
from tieout.documents.pdf import ocr
from tieout.documents.pdf.drawing import pictured_share
from tieout.documents.pdf.extraction import UNMAPPED, extract
from tieout.documents.pdf.geometry import Page
from tieout.documents.pdf.layout import Sheet, lay_out
from tieout.documents.reading import Reading, first_few
from tieout.errors import InputError

# PDFium must never be entered by two threads at once, even for different files.
pdfium_lock = threading.Lock()

_INSTALL = "Pass a version with text, or add the ocr extra: in a clone of tieout, run pip install '.[ocr]'."
_UNREAD = "[This page is a picture, and was not read: the ocr extra is not installed.]"
_WORDLESS = "[This page is a picture, in which OCR found no text.]"
# A scan may carry a stamp or a page number as real text.
_MOST_STAMPED_LETTERS = 200
_UNKNOWN_SIGN = re.compile(rf"{UNMAPPED.pattern}[$€£¥]?\d|\d\ufffd")


def read(data: bytes, reading: Reading) -> str:
    # PDFium opens what it can of a download that was cut short, and says nothing of the rest.
    if b"%%EOF" not in data.rstrip(b"\0\t\r\n ")[-4096:]:
        raise damaged(reading.name)
    try:
        with pdfium_lock, closing(pdfium.PdfDocument(data)) as document:
            sheets = _sheets(document, reading)
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (encrypted(reading.name) if locked else damaged(reading.name)) from error
    return to_markdown(lay_out(sheets), paged=True)


def _sheets(document: pdfium.PdfDocument, reading: Reading) -> list[Sheet]:
    refuse_past(MAX_PAGES, len(document), "pages", reading.name)
    sheets, scanned, unsigned = [], [], []
    for index in range(len(document)):
        with closing(_page(document, index)) as page:
            content = extract(page)
            scanned += [index] if _needs_ocr(page, content) else []
        sheets.append(Sheet(content))
        for why, text in content.left_out:
            reading.leave_out(why, text, f"page {index + 1}")
        if index not in scanned and any(_UNKNOWN_SIGN.search(word.text) for word in content.words):
            unsigned.append(index)
    if unsigned:
        reading.warn(f"a sign beside a number cannot be read, and may be a minus ({_named(unsigned)}).")
    if scanned and ocr.is_installed():
        _recognise(document, scanned, sheets, reading)
    elif scanned:
        _mark_unread(scanned, sheets, reading)
    return sheets


def _page(document: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    if document.get_formtype() != raw.FORMTYPE_NONE:
        # What was typed into a form's fields becomes page text only once it is flattened.
        with closing(document[index]) as page:
            raw.FPDFPage_Flatten(page.raw, raw.FLAT_NORMALDISPLAY)
    return document[index]


def _needs_ocr(page: pdfium.PdfPage, content: Page) -> bool:
    text = "".join(word.text for word in content.words)
    garbled = len(UNMAPPED.findall(text))
    if garbled > max(20, 0.2 * len(text)):
        return True
    return len(text) < _MOST_STAMPED_LETTERS and pictured_share(page) > (0.4 if text else 0.05)


def _recognise(
    document: pdfium.PdfDocument, scanned: list[int], sheets: list[Sheet], reading: Reading
) -> None:
    refuse_past(MAX_SCANNED_PAGES, len(scanned), "scanned pages for OCR", reading.name)
    reading.warn(f"reading {_named(scanned)} by OCR, which is slow and can misread a digit.")
    for index in scanned:
        with closing(document[index]) as page:
            recognised = ocr.recognise(page)
        if recognised.words:
            sheets[index] = Sheet(recognised)
        else:
            sheets[index].notice = _WORDLESS
    if not any(sheet.lines or sheet.tables for sheet in sheets):
        raise InputError(
            f"{reading.name} looks scanned, and OCR found no text in it.", "Pass a version with text."
        )


def _mark_unread(scanned: list[int], sheets: list[Sheet], reading: Reading) -> None:
    if not any(sheet.lines or sheet.tables for index, sheet in enumerate(sheets) if index not in scanned):
        raise InputError(f"{reading.name} has no text layer (it looks scanned).", _INSTALL)
    reading.warn(f"did not read scanned {_named(scanned)}. {_INSTALL}")
    for index in scanned:
        sheets[index].notice = _UNREAD


def _named(indexes: list[int]) -> str:
    return f"page{'s' * (len(indexes) > 1)} {first_few([str(index + 1) for index in indexes], 10)}"
