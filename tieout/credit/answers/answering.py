"""From a question to its answer: what is already known, then what code can find, and only then a model."""

from collections.abc import Callable, Sequence
from functools import cache

from tieout.credit.answers.analysed import bearing_on, from_analysis, from_requirements
from tieout.credit.answers.assessed import from_matrix
from tieout.credit.answers.bearing import Declined, require_names
from tieout.credit.answers.computed import from_workings
from tieout.credit.answers.question import MOST_CHARACTERS, Question
from tieout.credit.answers.reading import Reading
from tieout.credit.answers.wording import DECLINED, declined, joined
from tieout.credit.deal.records import Analysis, Requirement
from tieout.credit.papers import FACTS, Paper, having
from tieout.credit.policy.records import Compliance
from tieout.credit.prose import Prose
from tieout.credit.search import Hit, Rulebook
from tieout.credit.search.index import log_warning
from tieout.credit.search.meaning import Meaning
from tieout.errors import InputError
from tieout.models import Model

_HITS = 10
# Up to this many characters of guidelines, code reads every line. Past it, only the files that search finds.
_READ_WHOLE = 500_000


def answer_on_deal(
    question: str,
    papers: Sequence[Paper],
    model: Model,
    analysis: Analysis | None = None,
    requirements: Sequence[Requirement] = (),
    workings: Paper | None = None,
) -> Prose:
    """ProcessAnalyst's answer. Only the deal's own papers are read, whatever else is among `papers`."""
    facts, analysed = having(papers, *FACTS), analysis or Analysis(terms=())
    reading = Reading(_with_workings(facts, workings, model), model, _meaning().encode, of_a_deal=True)

    def answer(part: Question) -> Prose:
        stated = from_analysis(part, analysed) or from_requirements(part, requirements)
        if known := [each for each in (stated, from_workings(part, workings)) if each]:
            return joined(known)
        require_names(_needed(part.names, model), reading.papers)
        return joined([each for each in (bearing_on(part, analysed), reading.answer(part)) if each])

    return _in_parts(_read(question), answer, model)


def answer_on_rules(
    question: str,
    rulebook: Rulebook,
    model: Model,
    compliance: Compliance | None = None,
    workings: Paper | None = None,
) -> Prose:
    """ComplianceAdvisor's answer."""

    def answer(part: Question) -> Prose:
        own = workings if part.has("this_deal") else None
        if known := (from_matrix(part, compliance) if compliance else None) or from_workings(part, own):
            return known
        if not rulebook.papers:
            raise Declined("no_guidelines")
        require_names(_needed(part.names + part.qualifiers, model), rulebook.papers)
        hits = rulebook.search(part.text, _HITS)
        papers = _with_workings(_to_read(rulebook.papers, hits), own, model)
        return Reading(papers, model, rulebook.meaning.encode, of_a_deal=False, hits=hits).answer(part)

    return _in_parts(_read(question), answer, model)


def _to_read(papers: tuple[Paper, ...], hits: Sequence[Hit]) -> tuple[Paper, ...]:
    if sum(len(paper.text) for paper in papers) <= _READ_WHOLE:
        return papers
    return tuple(paper for paper in papers if any(hit.source == paper.name for hit in hits))


def _needed(names: list[str], model: Model) -> list[str]:
    """A hosted model can tell that a hotel is commercial property. But a numbered standard has just the one name."""
    return [name for name in names if model.small or name[-1].isdigit()]


def _with_workings(papers: tuple[Paper, ...], workings: Paper | None, model: Model) -> tuple[Paper, ...]:
    """The embedded model would take a stressed ratio for the deal's."""
    return (*papers, workings) if workings and not model.small else papers


def _read(text: str) -> Question:
    if not any(character.isalnum() for character in text):
        raise InputError("The question is empty.", 'Ask one, such as "What is the tenor?"')
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The question is over {MOST_CHARACTERS:,} characters long.", "Ask one thing at a time."
        )
    return Question.read(text)


def _in_parts(question: Question, answer: Callable[[Question], Prose], model: Model) -> Prose:
    """What is answered comes first, so that only an answer with nothing in it opens by declining."""
    parts = question.parts() if model.small or not question.is_open else [question]
    answers = [each for part in parts for each in _answered(part, answer)]
    return joined(sorted(dict.fromkeys(answers), key=_declines))


def _answered(question: Question, answer: Callable[[Question], Prose]) -> list[Prose]:
    try:
        return [answer(question)]
    except Declined as reason:
        by_item = [each for item in question.items() for each in _answered(item, answer)]
        return [declined(reason, question.subject)] if all(map(_declines, by_item)) else by_item


def _declines(answer: Prose) -> bool:
    return not answer.citations and answer.text.startswith(DECLINED)


@cache
def _meaning() -> Meaning:
    return Meaning(log_warning)
