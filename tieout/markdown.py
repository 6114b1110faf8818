"""Keeps text from a model, a document or a user as text when it is put into Markdown, a page or a terminal."""

import re

# Control codes but tabs and the ends of lines and pages; marks that turn text back to front; halves of characters.
_UNSAFE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# These have no width, and word processors scatter them.
_STRAY = re.compile(r"[\u061c\u200b\u200e\u200f\ufeff]")
# A tag, a link's or an image's address, a code span, and a backslash that would undo the escape of one of these.
_ACTIVE = re.compile(r"<(?=[A-Za-z/!?])|(?<=\])[(:]|`|\\")
# A heading, a quotation, a fence, a table, a rule or a heading's underline.
_BLOCK = re.compile(r"^((?:[-+*] +|\d+[.)] +)*)(?=[#>|]|~~~|[-=_* ]+$)(?=\S)")
# A tag or an image. A backslash is no escape after a bare web address, which takes it in, so they become entities.
_LOADING = re.compile(r"\\\\|\\?<(?=[A-Za-z/!?])|!\[")
_ENTITIES = {"<": "&lt;", "![": "!&#91;"}
# A fence that names a language. The dashboard draws those of Mermaid, with their images.
_LANGUAGE = re.compile(r"(?:^|(?<=\r))([-+*>.)\d \t]*(?:`{3,}+|~{3,}+))(?![ \t]*(?:text)?\r?$)", re.MULTILINE)


def printable(text: str) -> str:
    """One line, with nothing that could steer a terminal."""
    return " ".join(_STRAY.sub("", _UNSAFE.sub("", " ".join(text.split()))).split())


def visible(text: str) -> str:
    """One harmless character for each that could make a line show what it does not say, so that offsets hold."""
    return _STRAY.sub("\u200b", _UNSAFE.sub("\ufffd", text))


def inline(text: str) -> str:
    """Emphasis stays; nothing can load, link or run."""
    return _ACTIVE.sub(r"\\\g<0>", printable(text))


def paragraph(text: str) -> str:
    """Lists stay; no line can pose as a part of the document around it."""
    return "\n".join(_BLOCK.sub(r"\1\\", inline(line)) for line in text.split("\n"))


def cell(text: str) -> str:
    return inline(text).replace("|", r"\|")


def label(text: str) -> str:
    """The words of a link, in a table."""
    return re.sub(r"[][]", r"\\\g<0>", cell(text))


def fenced(text: str) -> str:
    """Shown line for line, as it is."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}\n"


def for_dashboard(markdown: str) -> str:
    """Any Markdown, made unable to load anything in Prefect's dashboard. Headings, tables and links stay."""
    passive = _LOADING.sub(lambda found: _ENTITIES.get(found[0].lstrip("\\"), found[0]), markdown)
    # The older of Prefect's two UIs strikes out what stands between two tildes, as in "~$5B to ~$6B".
    return re.sub(r"(?<![\\~])~(?!~)", r"\\~", _LANGUAGE.sub(r"\1text ", passive))
