"""A sentence's figures, periods and words, with what the vocabulary knows of each; and questions to ask of them."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from tieout.text.figures import Figure
from tieout.text.periods import Period
from tieout.text.vocabulary import CJK

_EASTERN = re.compile(f"[{CJK}]")
_BREAKS = frozenset({"comma", "stop", "pause", "open", "close", "colon"})
# A word with no other cues than these may narrow the metric after it.
NARROWING = frozenset({"deed", "whole", "division", "limit", "rule", "at_most", "at_least"})


class Token(NamedTuple):
    text: str = ""
    start: int = 0
    end: int = 0
    cues: frozenset[str] = frozenset()
    metric: str = ""
    facet: str = ""
    part: str = ""
    terms: tuple[str, ...] = ()
    """Stems of the words that carry meaning."""
    period: Period | None = None
    figure: Figure | None = None

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def breaks(self) -> bool:
        return not self.cues.isdisjoint(_BREAKS)


Words = Sequence[Token]


def says(tokens: Iterable[Token], *cues: str) -> bool:
    for token in tokens:  # noqa: SIM110 (the check's innermost loop: a generator takes twice as long)
        if not token.cues.isdisjoint(cues):
            return True
    return False


def first(tokens: Iterable[Token], *cues: str) -> Token:
    """The first with one of the cues, or else a token that has none."""
    return next((token for token in tokens if token.has(*cues)), Token())


def until(tokens: Iterable[Token], *cues: str) -> list[Token]:
    """Those before the first with one of the cues. A metric's name is never such a stop."""
    return list(takewhile(lambda token: bool(token.metric) or not token.has(*cues), tokens))


def metrics_of(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([token.metric for token in tokens if token.metric])


def facets_of(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([token.facet for token in tokens if token.facet])


def terms_of(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([term for token in tokens for term in token.terms])


def is_eastern(term: str) -> bool:
    return bool(_EASTERN.match(term))
