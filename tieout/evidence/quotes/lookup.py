"""Quotes looked up in a source: exact up to white space, typographic quotes and Markdown marks."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from tieout.text.figures import figures_in
from tieout.text.markup import MARKER, plain
from tieout.text.passages.passage import Passage
from tieout.text.vocabulary import CJK, LETTER

_FOLDED = str.maketrans(
    dict.fromkeys('"“”„«»‘’‚「」', "'") | dict.fromkeys("*_`\\\u00ad\u200b\ufeff", "") | {"|": " ", "‑": "-"}
)
_IDLE_SPACE = re.compile(rf" (?=[{CJK}，。：；、%)])|(?<=[{CJK}，。：；、$(]) ")
_INSIDE_WORD = re.compile(rf"[{LETTER}\d][{LETTER}\d]|\d[.,]\d")


def folded(text: str) -> str:
    return _IDLE_SPACE.sub("", " ".join(text.translate(_FOLDED).split()))


class Quotable:
    """One source's words in a form that quotes are compared in."""

    def __init__(self, text: str, passages: Sequence[Passage]) -> None:
        self._starts: list[int] = []
        self._owners: list[Passage] = []
        pieces: list[str] = []
        length = 0
        for words, owner in _pieces(text, passages):
            piece = folded(words)
            gap = " " if pieces and folded(f"{pieces[-1][-1]} {piece[:1]}")[1:2] == " " else ""
            if piece:
                self._starts.append(length + len(gap))
                self._owners.append(owner)
                pieces.append(gap + piece)
                length += len(pieces[-1])
        self._text = "".join(pieces)
        self._edges = {*self._starts, length}

    def find(self, quote: str) -> tuple[Passage, ...]:
        """The passages that the quote runs through: where it is a whole one, or else where it first occurs."""
        for words in filter(None, dict.fromkeys((folded(quote), folded(_unmarked(quote))))):
            spans = sorted(self._occurrences(words), key=lambda span: -sum(map(self._is_edge, span)))
            for start, end in spans:
                if not self._cuts(start) and not self._cuts(end):
                    first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)
                    return tuple({owner.id: owner for owner in self._owners[first:last]}.values())
        return ()

    def _occurrences(self, words: str) -> Iterator[tuple[int, int]]:
        at = self._text.find(words)
        for _ in range(200):
            if at < 0:
                return
            yield at, at + len(words)
            at = self._text.find(words, at + 1)

    def _is_edge(self, at: int) -> bool:
        return at in self._edges or (at + 1 in self._edges and self._text[at : at + 1] == " ")

    def _cuts(self, at: int) -> bool:
        """Whether an end of a quote parts a word, or a number from its digits, sign or scale."""
        if self._is_edge(at):
            return False
        inside = (_INSIDE_WORD.match(self._text, start) for start in (max(0, at - 2), at - 1))
        if any(match and match.end() > at for match in inside):
            return True
        left = max(0, at - 40)
        figures = figures_in(self._text[left : at + 40])
        parted = [figure for figure in figures if figure.start < at - left < figure.end]
        return any(figure.text[: at - left - figure.start].strip("$€£¥+") for figure in parted)


def _pieces(text: str, passages: Sequence[Passage]) -> Iterator[tuple[str, Passage]]:
    """Passages, and the headings and table headers between them, which go with the passage after."""
    at = 0
    for passage in passages:
        yield _unmarked(text[at : passage.start]), passage
        yield passage.quote, passage
        at = passage.end
    if passages:
        yield _unmarked(text[at:]), passages[-1]


def _unmarked(text: str) -> str:
    lines = (line[marker.end() :] if (marker := MARKER.match(line)) else line for line in text.splitlines())
    return plain(" ".join(line.lstrip("# ") for line in lines if any(map(str.isalnum, line))))
