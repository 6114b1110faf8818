"""The lines that bear on a question, best first."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tieout.credit.answers.lines import Line
from tieout.credit.answers.question import LIMITS, SCENARIOS, Question
from tieout.credit.answers.terms import asked_in, hint_of, said_in, years_among
from tieout.models.encoder import Vectors
from tieout.text.ranking import rarity

Encode = Callable[[Sequence[str]], Vectors | None]

# What a term is worth in a line's headings, and as a hint or in the next sentence, against the line itself.
_ABOVE, _NEARBY = 0.85, 0.5
_LABEL, _MEANING, _FOUND, _ASTRAY = 0.25, 0.8, 0.2, 0.25
_COMPARED = 40


@dataclass(frozen=True)
class Candidate:
    line: Line
    covered: float
    """The share of the question that it bears out, rare terms counting for more."""
    whole: bool
    """It bears out every term."""
    topical: bool
    """It touches on every topic, though it may have other words for the rest."""
    labelled: float
    """The share of its label that the question asks for."""
    astray: bool
    """It is about a scenario that was not asked for."""
    found: float = 0
    """Its chunk's score in the search."""
    alike: float = 0

    @property
    def score(self) -> float:
        bonuses = _LABEL * self.labelled + _MEANING * self.alike + _FOUND * self.found
        return self.covered + bonuses - _ASTRAY * self.astray


def shortlist(
    question: Question, lines: Sequence[Line], among: Sequence[Line], found: Callable[[Line], float]
) -> list[Candidate]:
    """By words alone. `among` are all the lines, which tell how rare a term is."""
    holding = Counter(term for line in among for term in question.terms & (line.terms | line.setting))
    # A word that no document holds is often another word for one that they do.
    weights = {term: rarity(max(holding[term], 2), len(among) + 10) for term in question.terms}
    candidates = (_weighed(question, line, weights, found(line)) for line in lines)
    return sorted(candidates, key=lambda each: -each.score)


def by_meaning(question: Question, candidates: Sequence[Candidate], encode: Encode) -> list[Candidate]:
    best = candidates[:_COMPARED]
    vectors = encode([question.text, *(each.line.standalone for each in best)])
    if vectors is None:
        return list(best)
    alike = (replace(each, alike=float(v @ vectors[0])) for each, v in zip(best, vectors[1:], strict=True))
    return sorted(alike, key=lambda each: -each.score)


def _worth(term: str, line: Line) -> float:
    if term in line.terms:
        return 1
    if term in line.setting:
        return _ABOVE
    return _NEARBY * (
        hint_of(term) in line.terms or (not line.columns and term in said_in(line.passage.quote))
    )


def _weighed(question: Question, line: Line, weights: dict[str, float], found: float) -> Candidate:
    worth = {term: _worth(term, line) for term in weights}
    label = asked_in(line.label)
    bounded = any(topic.bounded for topic in question.topics)
    label -= LIMITS if question.asks_limit or not bounded else frozenset()
    unasked = not (question.terms & SCENARIOS or years_among(question.terms))
    return Candidate(
        line,
        covered=sum(weights[term] * worth[term] for term in weights) / (sum(weights.values()) or 1),
        whole=all(each >= _ABOVE for each in worth.values()),
        topical=all(each for term, each in worth.items() if term.startswith("#")),
        labelled=len(label & question.terms) / (len(label) or 1),
        astray=unasked and bool(SCENARIOS & (line.terms | line.setting)),
        found=found,
    )
