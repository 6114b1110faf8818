r"""Windows paths between double quotes, where `C:\new\f1.md` would hold a line end and a form feed."""

import re

_WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|\\|\.\.?|~)\\.*|[^\s\\]+\\.*\.[A-Za-z]\w{1,4}")
_ESCAPE = re.compile(r"\\[\\/]|\\u[0-9a-f]{4}")


def is_unescaped_path(quoted: str) -> bool:
    return "\\" in _ESCAPE.sub("", quoted) and bool(_WINDOWS_PATH.fullmatch(quoted))
