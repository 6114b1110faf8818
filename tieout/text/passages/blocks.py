"""The layout of Markdown or plain text: its headings, paragraphs, list items and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tieout.text.markup import MARKER
from tieout.text.passages.stacked import VALUE, stacked_tables
from tieout.text.sentences import Span, trimmed

Kind = Literal["blank", "rule", "heading", "item", "text", "table"]

_LINE = re.compile(r"([^\r\n\f]*)(?:\r\n|[\r\n\f]|\Z)")
# A page that ends in the middle of a sentence.
_RUNS_ON = re.compile(r" \f\S|[a-z,]\f[a-z]")
_RULE = re.compile(r"[-=_*~─━═+|: \t]{3,}$|\s*(?:```|~~~)\w*\s*$")
_HASHES = re.compile(r" {0,3}(#{1,6})[ \t]+(?=\S)")
_BOLD = re.compile(r"\*\*[^*]{1,90}\*\*[:：]?$")
_LABELLED = re.compile(r"\*\*|[A-Z][\w&/ ()'-]{1,40}: ")
GAP = re.compile(r"[ \t]*(?:\t|\.{4,})[ \t]*| {2,}")
# Headings that only their looks give away rank below those with hashes.
_CAPITALS, _EMBOLDENED = 7, 8


@dataclass
class Block:
    kind: Kind
    start: int
    end: int
    depth: int = 0
    """A heading's level, or an item's indent."""
    rows: list[Span] = field(default_factory=list)
    """The lines, whole. In a table with a line for each cell, the rows."""


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    for line in _with_stacked_tables(text, list(_lines(text))):
        if not found or not _absorbed(text, found, line):
            found.append(line)
    kept = [_promoted(text, block) for block in found if block.kind not in ("blank", "rule")]
    return [block for block in kept if block.end > block.start]


def _lines(text: str) -> Iterator[Block]:
    for line in _LINE.finditer(text):
        kind, skip, depth = _classified(line[1].replace("\ufeff", " "))
        start = line.start() + max(skip, int(line[1].startswith("\ufeff")))
        yield Block(kind, *trimmed(text, start, line.end(1)), depth, [line.span(1)])
        if line[0].endswith("\f") and not _RUNS_ON.match(text, max(0, line.end() - 2)):
            yield Block("blank", line.end(), line.end())


def _with_stacked_tables(text: str, lines: list[Block]) -> Iterator[Block]:
    spans = [line.rows[0] if line.rows else (line.start, line.end) for line in lines]
    done = 0
    for table in stacked_tables(text, spans):
        rows = [(spans[row[0]][0], spans[row[-1]][1]) for row in table]
        start, end = rows[0][0], rows[-1][1]
        yield from lines[done : table[0].start]
        yield from (
            Block("blank", start, start),
            Block("table", start, end, rows=rows),
            Block("blank", end, end),
        )
        done = table[-1].stop
    yield from lines[done:]


def _classified(line: str) -> tuple[Kind, int, int]:
    """A line's kind, the length of its marker, and its depth."""
    bare = line.strip()
    if not bare.strip(">"):
        return "blank", 0, 0
    if _RULE.match(bare):
        return ("table" if "|" in bare else "rule"), 0, 0
    if hashes := _HASHES.match(line):
        return "heading", hashes.end(), len(hashes[1])
    if bare.startswith("|"):
        return "table", 0, 0
    if marker := MARKER.match(line):
        return "item", marker.end(), len(line) - len(line.lstrip())
    aligned = any(VALUE.match(cell) for cell in GAP.split(bare)[1:])
    return ("table" if aligned else "text"), 0, 0


def _absorbed(text: str, found: list[Block], line: Block) -> bool:
    """Make the line a part of the block before it, if it is one."""
    last = found[-1]
    if line.kind == "rule" and last.kind == "text" and len(last.rows) == 1 and _underlines(text, last, line):
        last.kind, last.depth = "heading", 1 if text[line.start] == "=" else 2
        return False
    if line.kind == "table" and last.kind == "text" and _in_columns(text, last.rows[-1]):
        _take_header(text, found)
        last = found[-1]
    if not _continues(text, last, line):
        return False
    last.rows += line.rows
    last.end = line.end
    return True


def _continues(text: str, last: Block, line: Block) -> bool:
    if last.kind == "table":
        if text[last.start] == "|":
            return line.kind == "table"
        grouping = line.kind == "text" and line.end - line.start < 60 and text[line.end - 1] == ":"
        return line.kind in ("table", "rule") or grouping or _in_columns(text, (line.start, line.end))
    if last.kind == "text" and line.kind == "rule" and _in_columns(text, last.rows[-1]):
        last.kind = "table" if len(last.rows) == 1 else "text"
        return last.kind == "table"
    return last.kind in ("text", "item") and line.kind == "text" and _wraps(text, last.rows[-1], line)


def _wraps(text: str, above: Span, line: Block) -> bool:
    """Whether a line goes on from the one above, as in hard-wrapped prose."""
    previous, words = text[slice(*above)], text[line.start : line.end]
    if words[:1].islower() or text[above[1]] == "\f":
        return True
    if previous.endswith("  ") or _LABELLED.match(words) or _is_capitals(previous) or _BOLD.match(previous):
        return False
    return len(previous) >= 50 or not (words[:1].isalpha() or previous.rstrip().endswith(":"))


def _underlines(text: str, words: Block, rule: Block) -> bool:
    short = words.end - words.start < 100 and text[words.end - 1] not in ".。"
    return short and text[rule.start] in "-=" and not _in_columns(text, words.rows[0])


def _in_columns(text: str, row: Span) -> bool:
    line = text[slice(*row)].strip()
    return " | " in line or (len(line) < 200 and not line.endswith(".") and bool(GAP.search(line)))


def _take_header(text: str, found: list[Block]) -> None:
    """The last line of a paragraph turns out to head a table."""
    paragraph = found[-1]
    header = paragraph.rows.pop()
    if paragraph.rows:
        paragraph.end = trimmed(text, *paragraph.rows[-1])[1]
    else:
        found.pop()
    found.append(Block("table", *trimmed(text, *header), rows=[header]))


def _promoted(text: str, block: Block) -> Block:
    if block.kind == "text" and len(block.rows) == 1:
        words = text[block.start : block.end]
        if _is_capitals(words):
            block.kind, block.depth = "heading", _CAPITALS
        elif _BOLD.match(words) and not words.rstrip("*").endswith((".", "。")):
            block.kind, block.depth = "heading", _EMBOLDENED
    return block


def _is_capitals(line: str) -> bool:
    words = line.strip()
    letters = sum(character.isupper() for character in words[:90])
    return len(words) < 90 and words.isupper() and letters >= max(4, len(words) // 2) and words[-1] != "."
