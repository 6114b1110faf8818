"""Reading a file: a path or bytes, checked against the limits and handed to its format's reader."""

import os
import re
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tieout.documents.encoding import decode
from tieout.documents.formats import PLAIN, SUFFIXES, Format, identify
from tieout.documents.limits import MAX_BYTES, MAX_TEXT_BYTES, MIB, SPLIT_IT
from tieout.documents.reading import Reading
from tieout.errors import InputError

# Each module has `read(data, reading) -> str`.
_READERS = {
    Format.TEXT: "plain_text",
    Format.HTML: "web",
    Format.CSV: "delimited",
    Format.MAIL: "mail",
    Format.PDF: "pdf.document",
    Format.DOCX: "word",
    Format.XLSX: "workbook",
    Format.PPTX: "slides.presentation",
}
_NOT_PLAIN = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
_WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|\\|\.\.?|~)\\.*|[^\s\\]+\\.*\.[A-Za-z]\w{1,4}")
_ESCAPE = re.compile(r"\\[\\/]|\\u[0-9a-f]{4}")


class Document(NamedTuple):
    text: str
    cautions: tuple[str, ...] = ()
    """What was left out of the text, or may be misread in it."""


def read_document(path: str | Path) -> str:
    """The file at `path`, as Markdown. In a source that has pages, each ends with a form feed."""
    return parse_document(read_bytes(path), str(path))


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    """At most one byte past the limit, which is enough for the caller to refuse it."""
    try:
        with expanded(path).open("rb") as file:
            return file.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{path} does not exist.", _fix_for_missing(expanded(path))) from error
    except IsADirectoryError as error:
        raise InputError(f"{path} is a folder, not a file.", "Name a file in it.") from error
    except OSError as error:
        fix = "Check its path and permissions, and close any program that has it open."
        raise InputError(f"{path} cannot be read: {error.strerror}.", fix) from error
    except ValueError as error:
        raise InputError(f"{str(path)[:200]!r} is not a path.", "Check it.") from error


def expanded(path: str | Path) -> Path:
    """With `~` as the home folder. `Path.expanduser` raises on a name such as Office's `~$teaser.docx`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def is_unescaped_path(quoted: str) -> bool:
    r"""Whether it is a Windows path, which between double quotes makes a line end of the `\n` in `C:\new`."""
    return "\\" in _ESCAPE.sub("", quoted) and bool(_WINDOWS_PATH.fullmatch(quoted))


def as_text(data: bytes, name: str) -> str:
    """For a file of settings, which a word processor may have saved in a format of its own."""
    if data.startswith(_NOT_PLAIN):
        raise InputError(
            f"{name} is a document, not plain text.",
            "Save it as plain text. In TextEdit, choose Format > Make Plain Text first.",
        )
    return decode(data, name)


def parse_document(data: bytes, name: str) -> str:
    """`read_document` for bytes. The extension of `name` says which format to expect."""
    return parse_with_cautions(data, name).text


def parse_with_cautions(data: bytes, name: str) -> Document:
    """`parse_document`, with its warnings, for a caller whose user does not see the log."""
    if not data:
        raise InputError(f"{name} is empty.", "Pass a file with some text in it.")
    _refuse_past(MAX_BYTES, data, name)
    kind = identify(data, name)
    if kind in PLAIN:
        _refuse_past(MAX_TEXT_BYTES, data, name)
    reading = Reading(name)
    text = import_module(f"tieout.documents.{_READERS[kind]}").read(data, reading)
    cautions = reading.finish()
    if not text.strip():
        raise InputError(f"{name} is empty: it holds no text.", "Pass a file with some text in it.")
    return Document(text, cautions)


def shown_name(name: str) -> str:
    """A file's name need not be valid Unicode."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _fix_for_missing(missing: Path) -> str:
    """Windows and macOS hide the extension that an editor adds to the name that was typed."""
    longer = (f"{missing}{suffix}" for suffix in (".txt", ".rtf", missing.suffix, *sorted(SUFFIXES)))
    found = next(filter(os.path.isfile, longer), None)
    if found:
        return f"Did you mean {Path(found).name}?"
    return "Check the path." + (
        " On this system a backslash parts no folders." if "\\" in missing.name else ""
    )


def _refuse_past(limit: int, data: bytes, name: str) -> None:
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {limit // MIB} MiB.", SPLIT_IT)
