"""Words, pairs of words and meaning, fused into one score for each chunk."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tieout.credit.search.chunks import Chunk
from tieout.credit.search.keywords import Keywords, Scores
from tieout.credit.search.words import asking, stems
from tieout.models.encoder import Vectors

# Chosen on one half of ObliQA's questions; benchmarks/credit/retrieval.py reports the other.
_OF_WORDS, _OF_PAIRS = (0.9, 0.75), (0.5, 0.4)
_WORDS, _PAIRS, _MEANING = 0.35, 0.2, 0.45
_NEIGHBOUR = 0.2
_STANDING = {"rules": 1.0, "commentary": 0.7, "heading": 0.7, "contents": 0.4}
# With no word in common, a chunk less alike than this is about something else.
_UNRELATED = 0.15


class Ranking:
    def __init__(self, files: Sequence[Sequence[Chunk]], vectors: Vectors | None) -> None:
        """A chunk's place, and its row of `vectors`, count through all the files."""
        chunks = [chunk for file in files for chunk in file]
        texts = [stems(chunk.searched) for chunk in chunks]
        self._words = Keywords(texts, *_OF_WORDS)
        self._pairs = Keywords(map(pairwise, texts), *_OF_PAIRS)
        self._standing = np.array([_STANDING[chunk.standing] for chunk in chunks])
        self._follows = np.array([at > 0 for file in files for at in range(len(file))])
        self._vectors = vectors

    def best(self, query: str, vector: Vectors | None, top: int) -> list[tuple[int, float]]:
        """The places of the best chunks, each with a score from 0 to 1."""
        scores = self._fused(stems(query), vector)
        # A rule is seldom alone: the clauses beside it are on the same subject.
        beside = np.maximum(np.roll(scores, 1) * self._follows, np.roll(scores * self._follows, -1))
        scores *= self._standing * (1 + _NEIGHBOUR * beside) / (1 + _NEIGHBOUR)
        return [(int(at), float(scores[at])) for at in np.argsort(-scores, kind="stable")[:top] if scores[at]]

    def _fused(self, asked: list[str], vector: Vectors | None) -> Scores:
        words = _scaled(self._words.scores([stem for stem in asked if stem not in asking()] or asked))
        scores = _WORDS * words + _PAIRS * _scaled(self._pairs.scores(pairwise(asked)))
        if vector is None or self._vectors is None:
            return scores / (_WORDS + _PAIRS)
        alike = (self._vectors @ vector).clip(0).astype(np.float64)
        return scores + _MEANING * _scaled(alike) * ((words > 0) | (alike > _UNRELATED))


def _scaled(scores: Scores) -> Scores:
    return scores / (scores.max(initial=0) or 1)
