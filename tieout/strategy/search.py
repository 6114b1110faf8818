"""Finds passages by the words that they share with a query."""

from collections.abc import Sequence
from functools import cached_property

from tieout.evidence import Passage
from tieout.text.ranking import Ranker


class Search:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages

    def best(self, query: str, top: int | None = None) -> list[Passage]:
        """The closest first."""
        return [self._passages[at] for at in self._ranker.best(query, top)] if self._passages else []

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker([f"{each.section} {each.lead} {each.reading}" for each in self._passages])
