"""The sections of a document that is itself a pack, or a template for one."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tieout.credit.writing.vocabulary import cue, topics_in
from tieout.text.markup import plain

FEWEST_SECTIONS = 3
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()  # noqa: SIM905
_NUMBER = re.compile(
    r"(?:(?i:section|part|chapter) )?"
    r"(?P<mark>\d{1,2}(?:\.\d{1,2})*|[IVX]{1,5}(?=[.):])|[A-Za-z](?=[.)])|[ivx]{2,4}(?=[.)]))"
    r"(?:[.):]| [-–—]|(?= [A-Z])) +"
)
_UNDERLINE = re.compile(r"^(\S.*)\n(={3,}|-{3,}) *$", re.MULTILINE)
_LONGEST_TITLE = 12
_BOLD, _CAPITALS = 7, 8


class Part(NamedTuple):
    title: str
    body: str


class _Line(NamedTuple):
    at: int
    level: int
    """Of a heading; 0 for a line that is only numbered."""
    mark: str
    title: str


def parts_of(text: str) -> list[Part]:
    """Empty where nothing marks the sections."""
    text = _UNDERLINE.sub(lambda match: f"{'#' if match[2][0] == '=' else '##'} {match[1]}", text)
    lines = text.replace("\f", "").splitlines()
    marked = [line for at, text in enumerate(lines) if (line := _marked(at, text))]
    top = _top_level(marked)
    chosen = _numbered(marked, top) or top or _bare(lines)
    ends = [*(line.at for line in chosen[1:]), len(lines)]
    parts = (
        Part(line.title, "\n".join(lines[line.at + 1 : end])) for line, end in zip(chosen, ends, strict=False)
    )
    return [part for part in parts if not cue("furniture").fullmatch(part.title)]


def unnumbered(title: str) -> str:
    """Also without a template's aside, such as "[if applicable]"."""
    number = _NUMBER.match(title)
    return re.sub(r" ?\[[^]]*]", "", title[number.end() if number else 0 :]).strip(" .:#")


def _marked(at: int, text: str) -> _Line | None:
    text = text.strip()
    hashes, words = len(text) - len(text.lstrip("#")), plain(text.lstrip("#"))
    number = _NUMBER.match(words)
    short = len(words.split()) <= _LONGEST_TITLE and not words.endswith((".", ",", ";")) and "|" not in words
    bold = re.fullmatch(r"(?:\S+ )?\*\*[^*]+\*\*:?", text) and not text.startswith(("- ", "* "))
    capitals = words.isupper() and not re.search(r": \S", words)
    level = hashes or (_BOLD if short and bold else _CAPITALS if short and capitals else 0)
    if not (level or (number and short)) or not unnumbered(words):
        return None
    return _Line(at, level, number["mark"].removesuffix(".0") if number else "", unnumbered(words))


def _top_level(marked: Sequence[_Line]) -> list[_Line]:
    counts = Counter(line.level for line in marked if line.level)
    level = min((level for level, count in counts.items() if count >= FEWEST_SECTIONS), default=None)
    top = [line for line in marked if line.level == level]
    # The document's own title may be set as its sections are.
    return top[1:] if top and top[0] == marked[0] and cue("pack").search(top[0].title) else top


def _numbered(marked: Sequence[_Line], top: Sequence[_Line]) -> list[_Line]:
    """Numbers that count on are surer than styles, which authors apply loosely."""
    runs = []
    for marks in (_ROMAN, [str(number) for number in range(1, 41)], list("ABCDEFGHIJKLMNOPQRST")):
        run = _counting(marked, top, marks)
        styled = sum(line in top for line in run)
        if len(run) >= FEWEST_SECTIONS and (styled * 2 > len(top) or (not top and _topical(run))):
            runs.append(run)
    run = max(runs, key=len, default=[])
    return sorted([*run, *(line for line in top if not line.mark and topics_in(line.title))]) if run else []


def _counting(marked: Sequence[_Line], top: Sequence[_Line], marks: Sequence[str]) -> list[_Line]:
    run: list[_Line] = []
    for mark in marks:
        later = [line for line in marked if line.mark == mark and (not run or line.at > run[-1].at)]
        if later:
            run.append(next((line for line in later if line in top), later[0]))
    return run


def _topical(lines: Sequence[_Line]) -> bool:
    return sum(bool(topics_in(line.title)) for line in lines) * 2 >= len(lines)


def _bare(lines: Sequence[str]) -> list[_Line]:
    """Plain text, where a heading is only a short line that names a topic."""
    short = re.compile(r"[A-Z][^.:|\d]{2,50}:?")
    found = [
        _Line(at, 0, "", line.strip(" :")) for at, line in enumerate(lines) if short.fullmatch(line.strip())
    ]
    found = [line for line in found if topics_in(line.title) and len(line.title.split()) <= 6]
    return found if len(found) >= FEWEST_SECTIONS else []
