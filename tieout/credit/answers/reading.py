"""One question put to some papers."""

from collections.abc import Sequence
from dataclasses import dataclass

from tieout.credit.answers import quoting
from tieout.credit.answers.bearing import Declined, able
from tieout.credit.answers.briefly import ask_briefly
from tieout.credit.answers.fully import ask_fully, fitting
from tieout.credit.answers.lines import Line, lines_of
from tieout.credit.answers.question import Question
from tieout.credit.answers.shortlist import Candidate, Encode, by_meaning, shortlist
from tieout.credit.answers.wording import quoted
from tieout.credit.papers import Paper
from tieout.credit.prose import Prose
from tieout.credit.search import Hit
from tieout.credit.search.words import is_english
from tieout.models import Model

# How much of a question a line covers, or how like it it is. Below the second pair it would only tempt the model.
_LIKELY, _POSSIBLE = (0.45, 0.5), (0.25, 0.3)
# What a hosted model reads, in tokens: a whole deal, but of the rules only what search finds.
_OF_A_DEAL, _OF_RULES = 60_000, 8_000
_BEST_LINES = 15
_ABOUT_IT = 0.75


@dataclass(frozen=True)
class Reading:
    papers: tuple[Paper, ...]
    model: Model
    encode: Encode
    of_a_deal: bool
    hits: Sequence[Hit] = ()

    def answer(self, question: Question) -> Prose:
        """Raises `Declined`. Code's tests know only English, and a hosted model reads other languages too."""
        english = all(is_english(paper.text) for paper in self.papers)
        try:
            return self._answer(question, tested=english or self.model.small)
        except Declined as reason:
            raise Declined("foreign") if self.model.small and not english else reason from None

    def _answer(self, question: Question, tested: bool) -> Prose:
        lines = [line for paper in self.papers for line in lines_of(paper)]
        narrowed = [line.narrowed(question.terms) for line in lines]
        possible = able(question, narrowed, self.of_a_deal) if tested else narrowed
        candidates = shortlist(question, possible, lines, self._found)
        if not self.model.small:
            sure = [] if question.is_open else quoting.labelled(question, candidates)
            return quoted(sure) if sure else self._fully(question, [each.line for each in candidates], lines)
        if sure := _by_wording(question, candidates, possible, lines):
            return quoted(sure)
        if _mentioned_only(question, candidates, lines):
            raise Declined("no_figure" if question.figures else "no_name" * question.has("who"))
        return self._briefly(question, by_meaning(question, candidates, self.encode), lines)

    def _briefly(self, question: Question, candidates: list[Candidate], lines: list[Line]) -> Prose:
        if question.is_open and (near := quoting.on_the_subject(candidates)):
            return quoted(quoting.with_items(near, lines))
        topical = [each for each in candidates if each.topical]
        likely = _within(candidates, *_LIKELY) or _within(topical, *_POSSIBLE)
        if not likely:
            raise Declined
        return ask_briefly(question, likely, lines, self.model)

    def _fully(self, question: Question, ranked: list[Line], lines: list[Line]) -> Prose:
        found = sorted(filter(self._found, lines), key=self._found, reverse=True)
        tokens = min(self.model.gateway.context_window // 2, _OF_A_DEAL if self.of_a_deal else _OF_RULES)
        shown = fitting(lines, [*ranked[:_BEST_LINES], *found, *ranked], tokens)
        return ask_fully(question, self.papers, shown, ranked, self.model)

    def _found(self, line: Line) -> float:
        at = line.passage
        return next(
            (hit.score for hit in self.hits if hit.source == at.source and hit.start <= at.start < hit.end), 0
        )


def _within(candidates: list[Candidate], covered: float, alike: float) -> list[Candidate]:
    return [each for each in candidates if each.covered >= covered or (each.covered and each.alike >= alike)]


def _by_wording(
    question: Question, ranked: list[Candidate], lines: list[Line], among: list[Line]
) -> list[Line]:
    labelled = quoting.labelled(question, ranked)
    section = quoting.section(question, lines, among) if question.is_open or not question.figures else []
    return (section or labelled) if question.is_open else (labelled or section)


def _mentioned_only(question: Question, candidates: list[Candidate], among: list[Line]) -> bool:
    """A line is about just this and cannot be the answer, and those that could be are about something else."""
    # Topics alone are borne out by too many words for that.
    if len(question.topics) == len(question.terms) or max(each.covered for each in candidates) >= _ABOUT_IT:
        return False
    return any(question.terms <= line.terms for line in among)
