"""Markdown's marks taken off a text, to leave its own words."""

import re

MARKER = re.compile(
    r"[ \t>]*(?:[-*+•·▪◦●○■‣–][ \t]+|[•▪◦●○■‣]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)][ \t]+|\d{1,2}[）、])(?:\[[ x]\] )?"
)
_MARKED = re.compile(r"[*_`~\\\[<>]")
_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\([^()\s]{0,500}\)")
_BREAK = re.compile(r"<br\s?/?>", re.IGNORECASE)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# An asterisk with space on both sides, or between two numbers, multiplies; an underscore inside a word belongs to it.
_EMPHASIS = re.compile(
    r"(?=[*_`~])(?<!\\)(?!(?<=[\w)%])\*[\d($€£])(?:\*{2,3}|(?<=\S)\*|\*(?=\S)|`|~~|(?<!\w)_{1,3}(?=\w)|(?<=\S)_{1,3}(?!\w))"
)
_QUOTED = re.compile(r"^[ \t]*(?:>[ \t])+", re.MULTILINE)
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d{1,2})*[.)）、]|\d{1,2}(?:\.\d{1,2})+ |[IVX]{1,4}\. |[一二三四五六七八九十]+、)(?!(?<=\.)\d)"
)
_PICTURES = re.compile("[\U0001f000-\U0001faff\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\u20e3]")


def plain(text: str) -> str:
    """The words on one line."""
    text = text.replace("\u200b", "")
    if not _MARKED.search(text):
        return " ".join(text.split())
    text = _BREAK.sub(" ", _LINK.sub(r"\1", _QUOTED.sub("", text)))
    return " ".join(_ESCAPE.sub(r"\1", _EMPHASIS.sub("", text)).split())


def title(heading: str) -> str:
    """A heading without its marks, emoji and numbering."""
    words = plain(_PICTURES.sub(" ", heading)).strip("# ")
    return _NUMBERING.sub("", words).strip(" :：") or words


def blanked(text: str) -> str:
    """The text with spaces for its emphasis marks, so that offsets into it still hold."""
    return _EMPHASIS.sub(lambda mark: " " * len(mark[0]), text)
