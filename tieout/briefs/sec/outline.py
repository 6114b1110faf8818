"""A filed document as headings, paragraphs and tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.briefs.markup import plain
from tieout.briefs.web import SourceError
from tieout.documents import parse_document
from tieout.errors import InputError
from tieout.text.sentences import sentences

ITEM = re.compile(r"items?\s+(\d+)(\w?)[\w.()]*(?:\s+and\s+\d+\w?\.?)?[\s.:–—-]*", re.IGNORECASE)
FIGURE = re.compile(r"[$€£¥]\s?\d|\d\s?%")


class Block(NamedTuple):
    """Text as it reads, with no Markdown. A heading has a `level`, and a table has `rows`."""

    text: str
    level: int = 0
    rows: tuple[tuple[str, ...], ...] = ()

    @property
    def markdown(self) -> str:
        """A paragraph or a table, in which the filer's text stays text."""
        if not self.rows:
            return plain(self.text)
        lines = [" | ".join(map(plain, row)) for row in self.rows]
        lines.insert(1, " | ".join(["---"] * len(self.rows[0])))
        return "\n".join(f"| {line} |" for line in lines)

    @property
    def tokens(self) -> int:
        """An estimate of its size in a prompt, where each passage has an id, and each cell its header."""
        if not self.rows:
            return round(len(self.text) / 5) + 8
        header, *rows = self.rows
        cells = (len(h) + len(c) + 2 for row in rows for h, c in zip(header, row, strict=False) if c)
        return round(sum(cells) / 2.2) + 10 * len(rows)


def read_text(document: bytes, name: str) -> str:
    """A filed document as Markdown."""
    try:
        return parse_document(document, name)
    except InputError as error:
        raise SourceError(error.problem) from error


def outline(markdown: str) -> list[Block]:
    pieces = (piece.strip() for piece in re.split(r"\n\s*\n|\f", markdown))
    return [block for piece in pieces if piece for block in _blocks(piece)]


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text)]


def _blocks(piece: str) -> Iterator[Block]:
    if heading := re.fullmatch(r"(#{1,6}) +(.*)", piece):
        yield Block(_unescaped(heading[2]), level=len(heading[1]))
    elif piece.startswith("|"):
        lines = [line for line in piece.splitlines() if not re.fullmatch(r"[|:\s]*-{3}[|:\s-]*", line)]
        rows = [re.split(r"(?<!\\)\|", line.strip())[1:-1] for line in lines]
        yield Block(piece, rows=tuple(tuple(_unescaped(cell.strip()) for cell in row) for row in rows if row))
    else:
        for text in re.split(r"(?:^|\n) *- +", piece):
            if text.strip():
                yield Block(" ".join(_unescaped(text).split()))


def _unescaped(markdown: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", markdown)
