"""A `.env` file, as it is written for a Unix shell, for cmd or for PowerShell."""

import io
import logging
import re

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from tieout.documents.typed import as_windows_path, unfenced
from tieout.errors import InputError

_log = logging.getLogger(__name__)

# Each is tried on every line in turn, and none adds or takes away a line.
_REPAIRS = (
    ("[\0\u200b\ufeff]", ""),
    ("\xa0", " "),
    (r"^[ \t]*(?:(?:@?echo off|rem)\b|::|//|;).*", ""),
    (r"^[ \t]*(?:set[ \t]+|\$env:)", ""),
    (r"^[ \t]*setx[ \t]+(\w+)[ \t]+", r"\1="),
    # As cmd's `set "NAME=value"` has it, and as its `echo "NAME=value" > .env` writes it.
    (r"^([\"'])(\w+)=(.*)\1[ \t]*$", r"\2=\1\3\1"),
    (r"=[ \t]*+[“„”‘\"]([^“„”‘\"\n]*)[”“’\"](?<![^“”’]\")(?=[ \t]*+(?:#|$))", r'="\1"'),
    (r"^(TIEOUT_\w+[ \t]*=[ \t]*\"?)(?:%(\w+)%|\$(?:env:)?(\w+))(?=[\\/])", r"\1${\2\3}"),
)
_QUOTED = re.compile(r"=([ \t]*+)([\"'])([^\"'\n]*+)\2")
_SHAPE = "Write one NAME=value on each line, and close every quotation mark."


def parse_dotenv(text: str, name: str) -> dict[str, str]:
    """Other programs share the file, so a line that makes no sense is an error only if it is about tieout."""
    text = unfenced(text)
    for pattern, replacement in _REPAIRS:
        text = re.sub(pattern, replacement, text, flags=re.I | re.M)
    text = _QUOTED.sub(lambda found: f"={found[1]}{found[2]}{as_windows_path(found[3])}{found[2]}", text)
    values = dotenv_values(stream=io.StringIO("".join(_sound_lines(text, name))))
    return {_spelled(variable): value for variable, value in values.items() if value}


def _sound_lines(text: str, name: str) -> list[str]:
    sound = []
    for variable, value, (lines, first), error in parse_stream(io.StringIO(text)):
        if not error and (variable is None or (value is not None and re.fullmatch(r"[\w.-]+", variable))):
            sound.append(lines)
            continue
        # The line itself is never shown: it may hold a key.
        number = first + lines[: len(lines) - len(lines.lstrip())].count("\n")
        problem = f"{name}, line {number}, is not a setting."
        if "TIEOUT_" in lines.upper():
            raise InputError(problem, _SHAPE)
        _log.warning("%s It is left out. %s", problem, _SHAPE)
    return sound


def _spelled(variable: str) -> str:
    """On Windows the case of a name does not matter."""
    return variable.upper() if variable.upper().startswith("TIEOUT_") else variable
