"""Reads moves written in Markdown, in the documented layout or an everyday variation of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tieout.strategy.draft import Action, Downside, Draft, Level

PASSAGE_ID = re.compile(r"\bF[12]\.\d+\b")
ACTIONS: dict[str, Action] = {"keep": "keep", "kept": "keep", "revis": "revise", "replac": "replace"}
ACTION = rf"(?P<action>{'|'.join(ACTIONS)})(?:ed?)?\b"

_LEVELS: dict[str, Level] = {
    "low": "low",
    "medium": "medium",
    "moderate": "medium",
    "mid": "medium",
    "high": "high",
}
_LEVEL = "(?P<level>" + "|".join(_LEVELS) + ")"
_RISK = rf"{_LEVEL}[ \-‐‑–]?risk"
_COLON = r"[:：\-–—]"
_NUMBER = r"(?:(?:(?:strategic )?move|option|m) ?#?)?\d{1,2} ?[.):\-–—]? ?"
_LEAD = rf"\W{{0,4}}?(?:{_NUMBER}|move ?{_COLON}? ?)?"
_MOVE = r"(?:strategic )?(?:move|strategy|option)(?: #?\d{1,2}\b(?= ?(?:[:：\-–—]|$)))?"
# A label first: `[LOW RISK] Move: Title`, `Move 2 (Medium Risk): Title`, `High-Risk Move`.
_LABELLED = (
    re.compile(
        rf"{_LEAD}[\[(]{_LEVEL}(?:[ \-‐‑–]?risk)?(?: move)?[\])] ?(?:{_MOVE} ?(?={_COLON}|$))?{_COLON}? ?(?P<title>.*)",
        re.I,
    ),
    re.compile(rf"{_LEAD}{_RISK} ?(?:{_MOVE})? ?(?:{_COLON} ?(?:move ?: ?)?(?P<title>.*))?", re.I),
)
_LABEL_LAST = re.compile(rf"{_LEAD}(?P<title>.+?) ?(?:[\[(]|[\-–—] ){_RISK}[\])]?", re.I)
_SECTION = re.compile(
    r"\W{0,4}(?:\d[.)] ?)?(?:(?P<title>title|move)"
    r"|(?P<reasoning>(?:strategic |detailed )?(?:reasoning|rationale))"
    r"|(?P<evidence>(?:supporting )?evidence)"
    r"|(?P<downsides>(?:potential |key )?(?:downsides?|risks)(?: (?:and|&) mitigations?)?))"
    r" ?(?:[:：] ?(?P<rest>.*))?",
    re.I,
)
_CLOSING = re.compile(
    r"\W*(?:in |overall |final |closing )?(?:summary|conclusion|recommendation|thoughts)", re.I
)
_RULE = re.compile(r"\s*(?:([-*_=])(?: ?\1){2,}|(?:```|~~~).*)\s*")
_BULLET = re.compile(r"\s*(?:[-*+•–]|\d{1,2}[.)])\s+")
_MITIGATION = re.compile(r"[(\[]?\bmitigations?\s*[:：]\s*", re.I)
_QUOTED = re.compile(r'["“„«「](.+)["”“»」]')
_SOURCE_LABEL = re.compile(r"^\W*(?:from )?F[12]\b[^:：]{0,60}[:：]\s*", re.I)
# The verb must stand alone: "Low-risk move: Keep prices flat" is a title.
_DECISION = re.compile(
    rf"^[^\w\n]*(?P<level>low|medium|high)[ -]risk\W*(?:move|decision)?\W+{ACTION}"
    r"\**(?:$|(?:[,.:;]| [-–—]|(?= because))\**[ ]*(?:because )?(?P<why>.*))",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class _Block:
    """The lines of one move, by section."""

    level: Level
    depth: int
    sections: dict[str, list[str]] = field(default_factory=dict)
    current: str | None = "opening"

    def add(self, line: str) -> None:
        if self.current:
            self.sections.setdefault(self.current, []).append(line)

    def lines(self, section: str) -> list[str]:
        return self.sections.get(section, [])


def read(text: str, *, cut_off: bool) -> Iterator[Draft]:
    blocks = list(_blocks(text))
    for block in blocks[:-1] if cut_off else blocks:
        # A preamble or a closing summary may list the moves' labels too, but gives them no sections.
        if block.sections.keys() & {"reasoning", "evidence", "downsides"}:
            yield _draft(block)


def decisions(text: str, *, cut_off: bool) -> Iterator[tuple[Level, str, str]]:
    """The level, the action and the reason of each line such as `Low-risk move: keep, because…`."""
    text = text.replace("\r", "")
    for line in _DECISION.finditer(text):
        if not (cut_off and line.end() == len(text)):
            yield _LEVELS[line["level"].lower()], line["action"], line["why"] or ""


def read_paragraphs(text: str) -> tuple[str, ...]:
    return tuple(paragraph.strip() for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip())


def read_evidence(item: str) -> list[str]:
    """One line of evidence as the quotes typed in it, else the ids named in it, else its bare words."""
    if quoted := _QUOTED.search(item):
        return re.split(r'["”]\s*(?:and|[,;])\s*["“]', quoted[1])
    bare = _SOURCE_LABEL.sub("", _plain(item)).strip("'‘’ ")
    return PASSAGE_ID.findall(item) or ([bare] if bare else [])


def read_downside(item: str) -> Downside:
    text = _plain(item)
    if not (marker := _MITIGATION.search(text)) or not marker.start():
        return Downside(risk=text)
    mitigation = text[marker.end() :]
    if marker[0][0] in "([":
        mitigation = re.sub(r"[)\]]\.?$", "", mitigation)
    return Downside(risk=text[: marker.start()].rstrip(" -–—;,"), mitigation=mitigation)


def _blocks(text: str) -> Iterator[_Block]:
    block = None
    for line in text.split("\n"):
        if opened := _opened_by(line, block):
            if block:
                yield block
            block = opened
        elif block:
            _take(block, line)
    if block:
        yield block


def _opened_by(line: str, block: _Block | None) -> _Block | None:
    plain = _plain(line)
    if len(plain) > 300 or ("risk" not in plain.lower() and "[" not in plain):
        return None
    found = next(filter(None, (pattern.fullmatch(plain) for pattern in _LABELLED)), None)
    if not found and _is_heading(line):
        found = _LABEL_LAST.fullmatch(plain)
    if not found:
        return None
    # Inside a move, "High risk: customers may leave" is a remark.
    marked = line.lstrip().startswith("#") or re.search(
        r"\bmove\b|^\W*\[", plain[: found.start("level") + 24], re.I
    )
    if (
        block
        and block.current
        and not marked
        and ((_BULLET.match(line) and not _is_heading(line)) or block.depth)
    ):
        return None
    opened = _Block(_LEVELS[found["level"].lower()], _depth(line))
    opened.sections["title"] = [found["title"] or ""]
    return opened


def _take(block: _Block, line: str) -> None:
    plain = _plain(line)
    section = _SECTION.fullmatch(plain)
    if section and (name := _section_name(section, block)):
        block.current = name
        block.add(section["rest"] or "")
        if name == "title" and section["rest"]:
            block.current = "opening"
    elif _RULE.fullmatch(line):
        block.add("")
    elif _is_heading(line) and _ends(block, line):
        block.current = None
    else:
        block.add(f"\n**{plain}**\n" if _depth(line) and block.current == "reasoning" else line)


def _section_name(found: re.Match[str], block: _Block) -> str | None:
    name = next(name for name in ("title", "reasoning", "evidence", "downsides") if found[name])
    if name == "title":
        return name if block.current == "opening" else None
    # "Risks: demand may soften" inside the reasoning is part of it.
    return None if found[name].lower() == "risks" and found["rest"] else name


def _ends(block: _Block, heading: str) -> bool:
    if block.current == "opening":
        return False
    in_list = block.current != "reasoning"
    return 0 < _depth(heading) <= block.depth or (in_list and bool(_CLOSING.match(_plain(heading))))


def _draft(block: _Block) -> Draft:
    opening = [line for line in block.lines("opening") if line.strip()]
    titles = [_plain(line) for line in block.lines("title") + opening if _plain(line)]
    titled = any(line.strip() for line in block.lines("title"))
    reasoning = block.lines("reasoning") or (block.lines("opening") if titled else opening[1:])
    return Draft(
        level=block.level,
        title=titles[0] if titles else "",
        paragraphs=read_paragraphs("\n".join(reasoning)),
        evidence=tuple(cited for item in _items(block.lines("evidence")) for cited in read_evidence(item)),
        downsides=tuple(map(read_downside, _items(block.lines("downsides")))),
    )


def _items(lines: list[str]) -> list[str]:
    """A list's items, each on one line. Prose after the list, such as a closing remark, is not among them."""
    items: list[str] = []
    bulleted = any(map(_BULLET.match, lines))
    after_gap = False
    for line in lines:
        text = _BULLET.sub("", line, count=1) if _BULLET.match(line) else line
        if not text.strip():
            after_gap = True
            continue
        if items and _MITIGATION.match(_plain(text)):
            items[-1] += f" {text.strip()}"
        elif _BULLET.match(line) or not bulleted:
            items.append(text.strip())
        elif items and (not after_gap or line[0].isspace()):
            items[-1] += f" {text.strip()}"
        elif items:
            break
        after_gap = False
    return items


def _plain(line: str) -> str:
    """A line without its heading and emphasis marks."""
    return " ".join(re.sub(r"\*+|__", "", line).split()).lstrip("# ").removesuffix(" #")


def _depth(line: str) -> int:
    return len(line.lstrip()) - len(line.lstrip().lstrip("#"))


def _is_heading(line: str) -> bool:
    return bool(_depth(line) or re.fullmatch(r"\s*(?:\d+[.)] )?(?:\*\*|__)[^*]+(?:\*\*|__):?\s*", line))
