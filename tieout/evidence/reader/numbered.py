"""A text with its figures and sentences numbered, in pieces that one reply can answer for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.text.figures import Figure
from tieout.text.passages.blocks import blocks
from tieout.text.sentences import Span, sentences, trimmed

# The tokens that an answer may take.
_FOR_A_FIGURE, _FOR_A_SENTENCE, _FOR_THE_REST = 130, 90, 600
_BRACKETS = str.maketrans("⟦⟧", "[]")


class Piece(NamedTuple):
    """The figures and sentences that one call asks about, by their numbers, which start at 1."""

    figures: list[int]
    sentences: list[int]

    @property
    def reply_tokens(self) -> int:
        return _FOR_THE_REST + _FOR_A_FIGURE * len(self.figures) + _FOR_A_SENTENCE * len(self.sentences)


class NumberedText:
    def __init__(self, text: str, figures: Sequence[Figure]) -> None:
        self.text, self.figures = text, figures
        self.sentences = list(sentence_spans(text))
        self._figure_starts = [figure.start for figure in figures]
        self._sentence_starts = [start for start, _ in self.sentences]
        self._headings = [(block.start, block.end) for block in blocks(text) if block.kind == "heading"]

    def figures_of(self, sentence: int) -> range:
        """With any that lie between this sentence and the next."""
        edges = (
            [0, *self._sentence_starts[1:2]]
            if sentence == 1
            else self._sentence_starts[sentence - 1 : sentence + 1]
        )
        start, end = [*edges, len(self.text)][:2]
        return range(bisect_left(self._figure_starts, start) + 1, bisect_left(self._figure_starts, end) + 1)

    def sentence_of(self, figure: int) -> int:
        return max(1, bisect_right(self._sentence_starts, self._figure_starts[figure - 1]))

    def words_of(self, piece: Piece) -> list[str]:
        """The sentences that it asks about, or whose figures it does."""
        return [self.text[slice(*self.sentences[number - 1])] for number in self._touched(piece)]

    def pieces(self, reply_tokens: int, characters: int) -> list[Piece]:
        pieces: list[Piece] = []
        for number, (_, end) in enumerate(self.sentences, 1):
            own = Piece(list(self.figures_of(number)), [number])
            if pieces and end - self._sentence_starts[pieces[-1].sentences[0] - 1] <= characters:
                joined = Piece(pieces[-1].figures + own.figures, pieces[-1].sentences + own.sentences)
                if joined.reply_tokens <= reply_tokens:
                    pieces[-1] = joined
                    continue
            pieces.append(own)
        return pieces

    def shown(self, piece: Piece, before: int) -> str:
        """The piece with its numbers, after the title, the last heading, and `before` characters that lead up to it."""
        touched = self._touched(piece)
        first = bisect_left(self._sentence_starts, self._sentence_starts[touched[0] - 1] - before)
        start = self._sentence_starts[first] if first else 0
        end = self._sentence_starts[touched[-1]] if touched[-1] < len(self.sentences) else len(self.text)
        marks = [(self._sentence_starts[at], 1, f"⟦S{at + 1}⟧ ") for at in range(first, touched[-1])]
        for at in range(bisect_left(self._figure_starts, start), bisect_left(self._figure_starts, end)):
            marks += [(self.figures[at].start, 2, f"⟦{at + 1}: "), (self.figures[at].end, 0, "⟧")]
        above = [span for span in self._headings if span[1] <= start]
        parts = [f"{self.text[slice(*span)][:200]}\n[…]\n" for span in dict.fromkeys(above[:1] + above[-1:])]
        for at, _, mark in sorted(marks):
            parts += [self.text[start:at].translate(_BRACKETS), mark]
            start = at
        return "".join([*parts, self.text[start:end].translate(_BRACKETS)]).strip()

    def _touched(self, piece: Piece) -> list[int]:
        return sorted({*piece.sentences, *map(self.sentence_of, piece.figures)})


def sentence_spans(text: str) -> Iterator[Span]:
    """Each sentence, heading and table row that has a word or a number."""
    for block in blocks(text):
        spans = block.rows if block.kind == "table" else sentences(text, block.start, block.end)
        yield from (trimmed(text, *span) for span in spans if any(map(str.isalnum, text[slice(*span)])))
