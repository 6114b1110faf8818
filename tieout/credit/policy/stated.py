"""A term as the files or the user state it, or else why it cannot be calculated with."""

import re

from tieout.credit.deal.records import Analysis, Term
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.measures import label_of


def stated(name: str, analysis: Analysis) -> Amount:
    if term := analysis.term(name):
        return usable(term)
    return Amount.lacking(*not_values(name, analysis), f"Enter the {label_of(name)}.")


def usable(term: Term) -> Amount:
    if term.disputed:
        return Amount.lacking(f"The sources disagree on the {label_of(term.name)}: enter the right one.")
    return Amount.of(term)


def not_values(name: str, analysis: Analysis) -> list[str]:
    """Why the covenant or the projection that a reader can see does not serve."""
    terms = filter(None, (analysis.term(name, "covenant"), analysis.term(name, "projection")))
    return [
        f"The {label_of(name)} of {pieces[1].words} is a {term.kind}, not a value."
        for term in terms
        if (pieces := Amount.of(term).pieces)
    ]


def is_stale(term: Term, analysis: Analysis) -> bool:
    """Whether it is from two or more years before another of the deal's figures."""
    values = [each for each in analysis.terms if each.kind == "value"]
    years = {each: int(year) for each in values for year in re.findall(r"20\d\d", each.period)}
    return term in years and max(years.values()) - years[term] > 1
