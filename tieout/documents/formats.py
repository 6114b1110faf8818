"""Which format a file is in, by its content, and whether its name agrees."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path, PurePath

from tieout.documents.limits import MAX_UNPACKED_BYTES, MIB, SPLIT_IT
from tieout.errors import InputError


class Format(StrEnum):
    TEXT = "text"
    HTML = "HTML"
    CSV = "CSV"
    MAIL = "mail"
    PDF = "PDF"
    DOCX = "DOCX"
    XLSX = "XLSX"
    PPTX = "PPTX"


PLAIN = {Format.TEXT, Format.HTML, Format.CSV, Format.MAIL}
_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown", ".txt", ".text"), Format.TEXT),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
    **dict.fromkeys((".csv", ".tsv"), Format.CSV),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), Format.MAIL),
    ".pdf": Format.PDF,
    **dict.fromkeys((".docx", ".docm", ".dotx"), Format.DOCX),
    **dict.fromkeys((".xlsx", ".xlsm", ".xltx"), Format.XLSX),
    **dict.fromkeys((".pptx", ".pptm"), Format.PPTX),
}
SUFFIXES = frozenset(_BY_SUFFIX)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_UNREAD = {
    _OLD_OFFICE: "in an old Office format (.doc, .xls, .ppt, .msg)",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"II*\0": "an image",
    b"\x1f\x8b": "a gzip archive",
    b"bplist": "a Safari web archive",
    b'{"":"WARNING! DO NOT EDIT': "a link to a Google document",
}
# By a file or folder that they hold.
_UNREAD_ARCHIVES = {
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "content.xml": "an OpenDocument file",
    "Index": "a Pages, Numbers or Keynote file",
}
_OFFICE_XML = re.compile(rb"\W*<\?xml[^>]*>\s*<\?mso-application")
_PAGE_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*<(!doctype html|html)", re.I | re.S)
_FRAGMENT_START = re.compile(r"\s*<(table|meta|head|body|style|div)\b", re.I)
_MAIL_START = re.compile(r"\s*([\w-]+:.*\n([ \t].*\n)*)*MIME-Version: ", re.I)
# Hidden files, the lock files of Office and LibreOffice, editors' backups, and thumbnails.
_LITTER = re.compile(r"^\.|^~\$|^~.*\.tmp$|~$|^(thumbs\.db|desktop\.ini|__macosx|icon\r)$", re.I)
_CONVERT = "Save it as PDF, DOCX, XLSX, PPTX, CSV, HTML, Markdown or text."


def identify(data: bytes, name: str) -> Format:
    path = PurePath(name.lower())
    if path.name.startswith("~$") or data.startswith(b"\0\x05\x16\x07"):
        raise InputError(
            f"{name} is no document, but a file that Office or macOS keeps beside one.", "Leave it out."
        )
    named = _BY_SUFFIX.get(path.suffix)
    found = _by_content(data, name)
    if found is None and named in (None, *PLAIN):
        return _plain(data, path)
    if found is None:
        holds = "it holds a web page" if _PAGE_START.match(_opening(data)) else "it is damaged or mislabelled"
        raise InputError(
            f"{name} is not a {named} file: {holds}.",
            "Download or save it again, or give it the extension of its real format.",
        )
    if named not in (None, found):
        raise InputError(
            f"{name} is mislabelled: it is a {found} file, not {named}.",
            f"Rename it to end in .{found.lower()}.",
        )
    return found


def is_litter(name: str) -> bool:
    """Whether a program, and not the user, put the file or folder of this name there."""
    return bool(_LITTER.search(name))


def without_lock_files(paths: list[Path]) -> list[Path]:
    """While a document is open, `*.docx` takes in Office's lock file too. One that is named alone is refused later."""
    return [path for path in paths if not path.name.startswith("~$")] or paths


def _plain(data: bytes, path: PurePath) -> Format:
    """Banks and wikis name a web page .xls or .doc, and Notepad puts .txt after any name."""
    suffix = PurePath(path.stem).suffix if path.suffix == ".txt" else path.suffix
    named, opening = _BY_SUFFIX.get(suffix), _opening(data)
    if _PAGE_START.match(opening) or (named is None and _FRAGMENT_START.match(opening)):
        return Format.HTML
    if named is None and _MAIL_START.match(opening):
        return Format.MAIL
    return named if named in PLAIN else Format.CSV if suffix == ".xls" else Format.TEXT


def _opening(data: bytes) -> str:
    """The ASCII in the first lines, whatever the encoding."""
    return data[:8192].replace(b"\0", b"").decode("ascii", "ignore")


def _by_content(data: bytes, name: str) -> Format | None:
    """The binary format that `data` is in, or None for anything that may be text."""
    # Mail and web servers leave lines before a PDF's header. Notes that mention one have no end mark.
    if data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"%%EOF" in data[-1024:]):
        return Format.PDF
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _archived(data, name)
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise encrypted(name)
    if _OFFICE_XML.match(data[:1024]):
        raise unread(name, "an Office document saved as XML")
    for start, what in _UNREAD.items():
        if data.startswith(start):
            raise unread(name, what)
    return None


def _archived(data: bytes, name: str) -> Format:
    with refusing_damage(name, zipfile.BadZipFile, NotImplementedError, ValueError):
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    # zipfile stops at a member's declared size, so a false declaration unpacks no more than this.
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // MIB} MiB.", SPLIT_IT
        )
    if any(member.flag_bits & 1 for member in members):
        raise encrypted(name)
    held = {part for member in members for part in (member.filename, member.filename.partition("/")[0])}
    for part, what in _UNREAD_ARCHIVES.items():
        if part in held:
            raise unread(name, what)
    for folder, kind in (("word", Format.DOCX), ("xl", Format.XLSX), ("ppt", Format.PPTX)):
        if folder in held:
            return kind
    raise InputError(f"{name} is a ZIP archive.", "Unpack it, and pass the documents in it.")


def unread(name: str, what: str) -> InputError:
    return InputError(f"{name} is {what}, which tieout does not read.", _CONVERT)


def damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or cut short.", "Download or save it again.")


@contextmanager
def refusing_damage(name: str, *kinds: type[Exception]) -> Iterator[None]:
    """Refuse the file as damaged if its parser raises one of these."""
    try:
        yield
    except InputError:
        raise
    except kinds as error:
        raise damaged(name) from error


def encrypted(name: str) -> InputError:
    return InputError(
        f"{name} is encrypted.", "Open it, and save a copy with no password and no protecting label."
    )
