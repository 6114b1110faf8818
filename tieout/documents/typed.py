"""What finds its way into a file that is typed or pasted by hand."""

import re

OPENING_QUOTES = "“„”‘"

_FENCE = re.compile(r"^```\w*[ \t]*$", re.M)
_WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|\\|\.\.?|~)\\.*|[^\s\\]+\\.*\.[A-Za-z]\w{1,4}")
_ESCAPE = re.compile(r"\\[\\/]|\\u[0-9a-f]{4}")


def unfenced(text: str) -> str:
    """Without the code fence that a chat puts around a file. Lines keep their numbers."""
    return _FENCE.sub("", text)


def as_windows_path(quoted: str) -> str:
    r"""Doubles the backslashes of `C:\new\f1.md`, which between quotes would be a line end and a form feed."""
    is_bare = "\\" in _ESCAPE.sub("", quoted) and _WINDOWS_PATH.fullmatch(quoted)
    return quoted.replace("\\", "\\\\") if is_bare else quoted
