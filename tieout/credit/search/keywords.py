"""BM25, over any kind of term."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from math import log

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


class Keywords:
    def __init__(self, texts: Iterable[Iterable[Hashable]], saturation: float, length_weight: float) -> None:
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


def rarity(holding: int, among: int) -> float:
    return log(1 + (among - holding + 0.5) / (holding + 0.5))
