"""Ranks texts by the words that they share with a query, by BM25."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from tieout.text.stems import language_of, stems

Scores = NDArray[np.float64]

# Chosen on one half of ObliQA's questions; benchmarks/credit/retrieval.py reports the other.
_OF_WORDS, _OF_PAIRS = (0.9, 0.75), (0.5, 0.4)
_WORDS, _PAIRS = 0.35, 0.2


class Ranker:
    """Scores texts by the words, and pairs of words, that they share with a query.

    `terms` cuts a text into words. By default they are its stems, in the language that most of the texts are in.
    """

    def __init__(self, texts: Sequence[str], terms: Callable[[str], list[str]] | None = None) -> None:
        self._terms = terms or partial(stems, language=language_of(*texts))
        cut = list(map(self._terms, texts))
        self._words, self._pairs = Bm25(cut, *_OF_WORDS), Bm25(map(pairwise, cut), *_OF_PAIRS)

    def scores(self, query: str, idle: Collection[str] = ()) -> Scores:
        """One for each text, from 0 to 1. An `idle` term counts only in a pair, unless the query has no other."""
        asked = self._terms(query)
        words = self._words.scores([term for term in asked if term not in idle] or asked)
        pairs = self._pairs.scores(pairwise(asked))
        return (_WORDS * scaled(words) + _PAIRS * scaled(pairs)) / (_WORDS + _PAIRS)

    def best(self, query: str, top: int | None = None) -> list[int]:
        """The places of the texts that share a word with the query, the closest first."""
        scores = self.scores(query)
        return [int(at) for at in np.argsort(-scores, kind="stable")[:top] if scores[at]]


class Bm25:
    """An index over any kind of term."""

    def __init__(
        self, texts: Iterable[Iterable[Hashable]], saturation: float = 1.2, length_weight: float = 0.75
    ) -> None:
        """The two numbers are BM25's k1 and b."""
        self._ids: defaultdict[Hashable, int] = defaultdict(lambda: len(self._ids))
        terms, counts, sizes, lengths = array("q"), array("q"), array("q"), array("q")
        for text in texts:
            counted = Counter(text)
            terms.extend(map(self._ids.__getitem__, counted))
            counts.extend(counted.values())
            sizes.append(len(counted))
            lengths.append(counted.total())
        self._size = len(sizes)
        order = np.argsort(terms, kind="stable")
        self._starts = np.searchsorted(np.array(terms)[order], np.arange(len(self._ids) + 1))
        self._rows = np.repeat(np.arange(self._size), sizes)[order]
        relative = np.array(lengths)[self._rows] * self._size / max(sum(lengths), 1)
        often = np.array(counts)[order]
        self._weights = often / (often + saturation * (1 - length_weight + length_weight * relative))

    def scores(self, query: Iterable[Hashable]) -> Scores:
        scores = np.zeros(self._size)
        for term in dict.fromkeys(query):
            if (at := self._ids.get(term)) is not None:
                start, end = self._starts[at : at + 2]
                scores[self._rows[start:end]] += rarity(end - start, self._size) * self._weights[start:end]
        return scores


def scaled(scores: Scores) -> Scores:
    """The scores as shares of the best."""
    return scores / (scores.max(initial=0) or 1)


def rarity(holding: int, among: int) -> float:
    """The weight of a term that so many texts hold, among so many."""
    return log(1 + (among - holding + 0.5) / (holding + 0.5))
