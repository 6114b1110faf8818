"""A `.env` file, as it is written for a Unix shell, for cmd or for PowerShell."""

import io
import logging
import re

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from tieout.documents.files import is_unescaped_path
from tieout.errors import InputError

_log = logging.getLogger(__name__)

# The Windows shells' lines in Unix's form. None adds or takes away a line.
_WINDOWS_LINES = (
    (r"^[ \t]*(?:(?:@?echo off|rem)\b|::).*", ""),
    (r"^[ \t]*(?:set[ \t]+|\$env:)", ""),
    (r"^[ \t]*setx[ \t]+(\w+)[ \t]+", r"\1="),
    # As cmd's `set "NAME=value"` has it, and as its `echo "NAME=value" > .env` writes it.
    (r"^([\"'])(\w+)=(.*)\1[ \t]*$", r"\2=\1\3\1"),
    (r"^(TIEOUT_\w+[ \t]*=[ \t]*\"?)(?:%(\w+)%|\$(?:env:)?(\w+))(?=[\\/])", r"\1${\2\3}"),
)
# Curly quotes and unseen characters would become a part of a key. A code fence is a chat's.
_PASTED = re.compile(r"^\s*(?:```|[^=#]*=\s*\"?[“„”‘])|^[^#]*[\0\xa0\u200b\ufeff]")
_QUOTED = re.compile(r"=[ \t]*+([\"'])([^\"'\n]*+)\1")
_SHAPE = "Type one NAME=value on each line, with straight quotation marks, and close each of them."


def parse_dotenv(text: str, name: str) -> dict[str, str]:
    """The file's variables. Other programs share it, so a line in a syntax of theirs earns only a warning."""
    for pattern, replacement in _WINDOWS_LINES:
        text = re.sub(pattern, replacement, text, flags=re.I | re.M)
    text = _QUOTED.sub(
        lambda found: found[0].replace("\\", "\\\\") if is_unescaped_path(found[2]) else found[0], text
    )
    values = dotenv_values(stream=io.StringIO("".join(_sound_lines(text, name))))
    return {_spelled(variable): value for variable, value in values.items() if value}


def _sound_lines(text: str, name: str) -> list[str]:
    sound = []
    for variable, value, (lines, first), error in parse_stream(io.StringIO(text)):
        is_setting = variable is None or (value is not None and re.fullmatch(r"[\w.-]+", variable))
        pasted = _PASTED.search(lines)
        if is_setting and not error and not pasted:
            sound.append(lines)
            continue
        # The line itself is never shown: it may hold a key.
        number = first + lines[: len(lines) - len(lines.lstrip())].count("\n")
        problem = f"{name}, line {number}, is not a setting."
        if pasted or "TIEOUT_" in lines.upper():
            raise InputError(problem, _SHAPE)
        _log.warning("%s It is left out. %s", problem, _SHAPE)
    return sound


def _spelled(variable: str) -> str:
    """On Windows the case of a name does not matter."""
    return variable.upper() if variable.upper().startswith("TIEOUT_") else variable
