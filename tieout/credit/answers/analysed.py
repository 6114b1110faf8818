"""Answers from what was already made of the deal, where a question asks for just that."""

from collections.abc import Sequence

from tieout.credit.answers.question import LIMITS, Question
from tieout.credit.answers.terms import Terms, asked_in, years_among
from tieout.credit.answers.wording import joined, page
from tieout.credit.deal.records import Analysis, Requirement, Term
from tieout.credit.papers import ENTRIES
from tieout.credit.prose import Prose
from tieout.evidence import figures_in

# Asked with "when" or "how often", these want something other than the term.
_NOT_A_DATE = frozenset({"#repayment", "#pricing", "#security"})


def from_analysis(question: Question, analysis: Analysis) -> Prose | None:
    for name, points in (("risks", analysis.risks), ("strengths", analysis.strengths)):
        if points and _asks_only(question, name):
            return joined(points, "- ")
    if analysis.terms and _asks_only(question, "conflicts"):
        sides = [side for conflict in analysis.conflicts for side in conflict.sides]
        return _shown(sides) if sides else page("none", (), of="conflicts")
    terms = _terms(question, analysis)
    return _shown(terms) if terms else None


def from_requirements(question: Question, requirements: Sequence[Requirement]) -> Prose | None:
    if requirements and _asks_only(question, "missing"):
        still_open = [each for each in requirements if each.status == "open"]
        return page("open", (), requirements=still_open) if still_open else page("none", (), of="open")
    # One that a file fills is better answered from the file, with the tests that its lines must pass.
    typed = [each for each in requirements if each.citation and each.citation.source == ENTRIES]
    asked = [each for each in typed if each.value and asked_in(each.name) == question.terms]
    return page("filled", (each.citation for each in asked), requirements=asked) if asked else None


def _asks_only(question: Question, name: str) -> bool:
    return question.has(name) and not question.without(name, "fillers")


def bearing_on(question: Question, analysis: Analysis) -> Prose | None:
    """What an answer from the documents would hide: the user's own value for it, or a dispute."""
    if question.asks_limit or years_among(question.terms):
        return None
    named = [term for term in analysis.terms if any(name <= question.terms for name in _names(term))]
    standing = [term for term in named if term.disputed or term.entered]
    return _shown(standing) if standing else None


def _terms(question: Question, analysis: Analysis) -> list[Term]:
    """A word that is in neither a term's name nor its period, such as a scenario, leaves it to the documents."""
    if question.has("no_figure") and question.terms & _NOT_A_DATE:
        return []
    kind = (
        "covenant"
        if question.terms & LIMITS
        else "projection"
        if "#projection" in question.terms
        else "value"
    )
    subject = question.without("plainly") - LIMITS - {"#projection"}
    named = [term for term in analysis.terms if term.kind == kind and _is_just(subject, term)]
    if not named or kind != "value":
        return named
    if named[0].disputed:
        return [
            side for each in analysis.conflicts if each.name == named[0].name for side in each.sides
        ] or named
    if named[0].entered:
        return named[:1]
    # Each tranche has its own, but of the years only the first is wanted.
    year = years_among(asked_in(named[0].period))
    by_period = {term.period: term for term in reversed(named) if years_among(asked_in(term.period)) == year}
    return [
        term for term in named if by_period.get(term.period) is term and (term.period or term is named[0])
    ]


def _is_just(subject: Terms, term: Term) -> bool:
    return any(name <= subject <= name | asked_in(term.period) for name in _names(term))


def _names(term: Term) -> list[Terms]:
    # To a reader, "the product" is what the borrower sells.
    plain = frozenset() if term.name == "product" else asked_in(term.name)
    return [name for name in (plain, frozenset({f"#{term.name}"})) if name]


def _shown(terms: Sequence[Term]) -> Prose:
    tied = sum(len(figures_in(term.value)) for term in terms)
    return page("terms", (term.citation for term in terms), tied, terms=terms)
