"""Whether the headings above a plain limit take in a deal. Code never rules a limit out."""

import re
from functools import cache
from typing import NamedTuple

from tieout.credit.deal.glossary import folded
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.policy.records import Policy, Rule
from tieout.text.figures import figures_in
from tieout.text.stems import stem

SECTION = "policy_section"
"""The term by which the user says which headings the deal falls under."""

_LONGEST_LABEL = 100
_NUMBERING = re.compile(r"^(?:(?:Part|Section|Chapter) \w{1,3}\b|[A-Z]?\d[\d.]*(?=[ .]|$))?[.: ]*")
_SEVERAL = re.compile(r"(?i)\+|\b(?:and|plus|comprising|facilities)\b")
# Words of a heading that confine its rules to no kind of deal.
_GENERAL = """a affordability all and any appetite borrower cash cover coverage credit criteria facility finance
financial flow for general guardrail guideline hard individual key lending limit loan maximum metric minimum of
parameter policy pricing ratio requirement rule size soft standard structure the threshold to transaction
underwriting value"""


class _Kind(NamedTuple):
    """A kind of lending that a deal's own figures show."""

    headings: str
    shown_by: str
    never_with: tuple[str, ...]
    narrower: str
    """A policy with one of these in a heading may mean that part for the deal."""


_KINDS = (
    _Kind(
        "investment, real estate, commercial real estate, cre, commercial property, income property,"
        "investment property, income-producing real estate, real estate investment",
        "noi",
        ("completed_value", "ebitda"),
        "hotel hospitality healthcare residential multifamily apartment student specialised bridge owner",
    ),
    _Kind(
        "development, construction, construction and development, property development, real estate development",
        "completed_value",
        (),
        "residential land bridge refurbishment",
    ),
    _Kind(
        "business, trading businesses, corporate, commercial and industrial",
        "ebitda",
        ("noi", "completed_value"),
        "leveraged sponsor acquisition project asset equipment small sme healthcare hotel shipping",
    ),
)


@cache
def scope_words(text: str) -> frozenset[str]:
    """The stems that may name a kind of deal."""
    words = folded(unnumbered(text)).split()
    return frozenset(stem(word) for word in words if not word.isdigit()) - _general()


def unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def names_a_kind(words: str) -> bool:
    return any(scope_words(kind.narrower) & scope_words(words) for kind in _KINDS)


def shown_by(rule: Rule, analysis: Analysis, policy: Policy) -> list[Term] | None:
    """The deal's terms that put it under every heading of the rule. None if they do not."""
    labels = [term for name in ("product", "industry", SECTION) if (term := analysis.term(name))]
    labels = [term for term in labels if term.name == SECTION or len(term.value) < _LONGEST_LABEL]
    product = analysis.term("product")
    if product and (_SEVERAL.search(product.value) or len(figures_in(product.value)) > 1):
        # The limit may be on one facility, and the amount is that of them all.
        if rule.test and rule.test.measure == "amount" and _headings(rule):
            return None
        labels = [term for term in labels if term.name == SECTION]
    described = scope_words(" ".join(term.value for term in labels))
    found: list[Term] = []
    for wanted in _headings(rule):
        if wanted <= described:
            found += [term for term in labels if wanted & scope_words(term.value)]
        elif figure := _figure_of_kind(wanted, described, analysis, policy):
            found.append(figure)
        else:
            return None
    is_named = any(term in labels for term in found)
    looser = [other for other in policy.rules if _may_relax(other, rule)]
    if analysis.term(SECTION):
        looser = [other for other in looser if all(each <= described for each in _headings(other))]
    elif is_named:
        looser = []
    return None if looser else found


def _headings(rule: Rule) -> list[frozenset[str]]:
    """Leaves out the last, where code tests it by the loan's size."""
    parts = rule.applies_to.split(";")
    return [words for each in (parts[:-1] if rule.when else parts) if (words := scope_words(each.strip()))]


def _kind(words: frozenset[str]) -> _Kind | None:
    return next((each for each in _KINDS if words in map(scope_words, each.headings.split(","))), None)


def _figure_of_kind(
    wanted: frozenset[str], described: frozenset[str], analysis: Analysis, policy: Policy
) -> Term | None:
    if not (kind := _kind(wanted)) or analysis.term(SECTION) or any(map(analysis.term, kind.never_with)):
        return None
    places = (*(each.rule for each in policy.rules), *(each.passage for each in policy.set_aside))
    headings = {scope_words(at.section) for at in places}
    headings |= {words for each in policy.rules for words in _headings(each)[:1]}
    for other in headings - {wanted, frozenset()}:
        if _kind(other) is kind or other & scope_words(kind.narrower) or other <= described:
            return None
    term = analysis.term(kind.shown_by)
    return term if term and not term.chosen else None


def _may_relax(other: Rule, rule: Rule) -> bool:
    """Whether a looser limit on the same measure may be the one that is meant for the deal."""
    ours, theirs = rule.test, other.test
    if not ours or not theirs or (ours.measure, ours.bound) != (theirs.measure, theirs.bound):
        return False
    own, its = _headings(rule), _headings(other)
    is_of_another_kind = any(map(_kind, own)) and any(_kind(each) for each in its if each not in own)
    return bool(set(its) - set(own)) and not is_of_another_kind and ours.headroom(theirs.number) < 0


@cache
def _general() -> frozenset[str]:
    return frozenset(map(stem, _GENERAL.split()))
