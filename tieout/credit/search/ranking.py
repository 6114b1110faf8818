"""Words, pairs of words and meaning, fused into one score for each chunk."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tieout.credit.search.chunks import Chunk
from tieout.credit.search.words import asking, stems
from tieout.models.encoder import Vectors
from tieout.text.ranking import Ranker, Scores, scaled
from tieout.text.stems import language_of

# Chosen on one half of ObliQA's questions; benchmarks/credit/retrieval.py reports the other.
_MEANING = 0.45
_NEIGHBOUR = 0.2
_STANDING = {"rules": 1.0, "commentary": 0.7, "heading": 0.7, "contents": 0.4}
# With no word in common, a chunk less alike than this is about something else.
_UNRELATED = 0.15


class Ranking:
    def __init__(self, files: Sequence[Sequence[Chunk]], vectors: Vectors | None) -> None:
        """A chunk's place, and its row of `vectors`, count through all the files."""
        chunks = [chunk for file in files for chunk in file]
        texts = [chunk.searched for chunk in chunks]
        self._ranker = Ranker(texts, partial(stems, language=language_of(*texts)))
        self._standing = np.array([_STANDING[chunk.standing] for chunk in chunks])
        self._follows = np.array([at > 0 for file in files for at in range(len(file))])
        self._vectors = vectors

    def best(self, query: str, vector: Vectors | None, top: int) -> list[tuple[int, float]]:
        """The places of the best chunks, each with a score from 0 to 1."""
        scores = self._fused(query, vector)
        # A rule is seldom alone: the clauses beside it are on the same subject.
        beside = np.maximum(np.roll(scores, 1) * self._follows, np.roll(scores * self._follows, -1))
        scores *= self._standing * (1 + _NEIGHBOUR * beside) / (1 + _NEIGHBOUR)
        return [(int(at), float(scores[at])) for at in np.argsort(-scores, kind="stable")[:top] if scores[at]]

    def _fused(self, query: str, vector: Vectors | None) -> Scores:
        words = self._ranker.scores(query, idle=asking())
        if vector is None or self._vectors is None:
            return words
        alike = (self._vectors @ vector).clip(0).astype(np.float64)
        return (1 - _MEANING) * words + _MEANING * scaled(alike) * ((words > 0) | (alike > _UNRELATED))
