"""Writing Markdown in which other people's text stays text."""

import re
from pathlib import Path
from urllib.parse import quote

from tieout.markdown import printable
from tieout.templates import Templates

_MARKS = re.compile(r"[\\`*\[\]<|~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)")
_BLOCK_MARK = re.compile(r"^(?:[#>=+-]|\d+(?=[.)](?:\s|$)))")


def plain(text: str) -> str:
    """One line that renders as the characters given: no link, image, tag, heading or table."""
    line = _MARKS.sub(r"\\\g<0>", printable(text))
    return _BLOCK_MARK.sub(lambda mark: f"{mark[0]}\\" if mark[0].isdigit() else f"\\{mark[0]}", line)


def link(label: str, url: str) -> str:
    """Only web addresses become links."""
    if not re.match(r"https?://", url, re.IGNORECASE):
        return plain(label)
    return f"[{plain(label)}]({quote(url, safe=':/?#@!$&+,;=%', errors='ignore')})"


def render(template: str, **values: object) -> str:
    return re.sub(r"\n{3,}", "\n\n", _TEMPLATES.render(template, **values))


_TEMPLATES = Templates(Path(__file__).with_name("templates"), plain=plain, link=link)
