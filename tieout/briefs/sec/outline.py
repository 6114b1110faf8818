"""A filed document as headings, paragraphs and tables, and the sections that they make."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.briefs.markup import unescaped
from tieout.briefs.sec import wording
from tieout.briefs.sec.edgar import Edgar
from tieout.briefs.web import SourceError
from tieout.documents import parse_document
from tieout.errors import InputError
from tieout.text.sentences import sentences

ITEM = re.compile(r"items?\s+\d+[\w.()]*(?:\s+and\s+\d+\w?\.?)?[\s.:–—-]*", re.IGNORECASE)


class Block(NamedTuple):
    """Text as it reads, with no Markdown. A heading has a `level`, and a table has `rows`."""

    text: str
    level: int = 0
    rows: tuple[tuple[str, ...], ...] = ()


def read_outline(path: str, edgar: Edgar) -> list[Block]:
    try:
        return outline(parse_document(edgar.archived(path), path.rpartition("/")[2]))
    except InputError as error:
        raise SourceError(error.problem) from error


def outline(markdown: str) -> list[Block]:
    pieces = (piece.strip() for piece in re.split(r"\n\s*\n|\f", markdown))
    return [block for piece in pieces if piece for block in _blocks(piece)]


def section(blocks: Sequence[Block], title: re.Pattern[str]) -> list[Block]:
    """The longest section with this title. The others are lines of a contents page, or cross-references."""
    starts = [
        at for at, block in enumerate(blocks) if block.level and title.match(ITEM.sub("", block.text, 1))
    ]
    bodies = [list(body(blocks, start)) for start in starts]
    return max(bodies, key=lambda found: sum(len(block.text) for block in found), default=[])


def body(blocks: Sequence[Block], start: int) -> Iterator[Block]:
    """An Item runs to the next Item, whatever its headings' style. Other headings run to their next peer."""
    heading = blocks[start]
    for block in blocks[start + 1 :]:
        if block.level and (
            ITEM.match(block.text) or (block.level <= heading.level and not ITEM.match(heading.text))
        ):
            return
        yield block


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def opening(text: str, characters: int) -> str:
    """A paragraph's first sentences: later ones lean on them, and would mislead alone."""
    kept = ""
    for sentence in sentences_of(text):
        if not is_worth_reading(sentence) or len(kept) + len(sentence) > characters:
            break
        kept = f"{kept} {sentence}".strip()
    return kept


def is_worth_reading(sentence: str) -> bool:
    is_whole = sentence.rstrip('”"’)').endswith((".", "!", "?")) and not sentence.split()[0].islower()
    return is_whole and not wording.BOILERPLATE.search(sentence)


def _blocks(piece: str) -> Iterator[Block]:
    if heading := re.fullmatch(r"(#{1,6}) +(.*)", piece):
        yield Block(unescaped(heading[2]), level=len(heading[1]))
    elif piece.startswith("|"):
        lines = [line for line in piece.splitlines() if not re.fullmatch(r"[|:\s]*-{3}[|:\s-]*", line)]
        rows = [re.split(r"(?<!\\)\|", line.strip())[1:-1] for line in lines]
        yield Block(piece, rows=tuple(tuple(unescaped(cell.strip()) for cell in row) for row in rows if row))
    else:
        for text in re.split(r"(?:^|\n) *- +", piece):
            if text.strip():
                yield Block(" ".join(unescaped(text).split()))
