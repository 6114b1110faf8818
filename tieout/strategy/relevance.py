"""How much a passage has to do with a question, or with another passage, by the rarer words that they share."""

import math
from collections import Counter
from collections.abc import Sequence

from tieout.evidence import Passage
from tieout.text.ranking import Bm25, Scores, rarity
from tieout.text.stems import stems

_SUBJECT_WORDS = 4
# Nearly every line of a brief has one of these.
_FILLER = """
    against b billion company each earlier first fy m million months more most nine no not over per q quarter t up
    while year
"""
_FILLER_STEMS = frozenset(stems(_FILLER))


def terms(text: str) -> frozenset[str]:
    """The stems that say what a text is about. Numbers and periods do not."""
    return frozenset(stem for stem in stems(text) if not any(map(str.isdigit, stem))) - _FILLER_STEMS


class Relevance:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._places = {passage.id: at for at, passage in enumerate(passages)}
        self._terms = {passage.id: terms(passage.reading) for passage in passages}
        self._index = Bm25(map(self._indexed, passages))
        self._scores: dict[frozenset[str], Scores] = {}
        spread = Counter(term for found in self._terms.values() for term in found)
        self._rarity = {term: rarity(count, len(passages)) for term, count in spread.items()}

    def terms_of(self, passage: Passage) -> frozenset[str]:
        return self._terms[passage.id]

    def score(self, passage: Passage, question: frozenset[str]) -> float:
        if question not in self._scores:
            self._scores[question] = self._index.scores(sorted(question))
        return float(self._scores[question][self._places[passage.id]])

    def likeness(self, one: Passage, other: Passage) -> float:
        """From 0, no word in common, to 1."""
        first, second = self._terms[one.id], self._terms[other.id]
        shared = self._weight(first & second)
        return shared and shared / math.sqrt(self._weight(first) * self._weight(second))

    def _indexed(self, passage: Passage) -> list[str]:
        """Its terms and its heading's. Its first words say what it is about, and count three times."""
        subject = terms(" ".join(passage.reading.split()[:_SUBJECT_WORDS]))
        return [*self._terms[passage.id], *subject, *subject, *terms(passage.section)]

    def _weight(self, found: frozenset[str]) -> float:
        return math.fsum(self._rarity[term] for term in found)
