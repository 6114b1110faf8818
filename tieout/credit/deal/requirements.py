"""What a loan needs for approval, filled from the deal's facts and the user's entries."""

from collections.abc import Mapping, Sequence

from tieout.credit.deal.entries import entry_citations, known_term, own_name
from tieout.credit.deal.glossary import glossary
from tieout.credit.deal.records import Analysis, Requirement
from tieout.credit.deal.superseded import blanked
from tieout.credit.papers import ENTRIES, Entry

_OPEN = {"status": "open", "value": "", "citation": None}


def standard_requirements() -> tuple[Requirement, ...]:
    """Those of every loan."""
    return tuple(
        Requirement(
            name=each.label, term=each.name, category=each.need[0], priority=each.need[1], why=each.need[2]
        )
        for each in glossary().values()
        if each.need
    )


def refill(
    requirements: Sequence[Requirement], analysis: Analysis, entries: Mapping[str, Entry]
) -> tuple[Requirement, ...]:
    """As the deal now stands. `analysis` has the entries in it."""
    return tuple(each.model_copy(update=_filling(each, analysis, entries)) for each in requirements)


def _filling(requirement: Requirement, analysis: Analysis, entries: Mapping[str, Entry]) -> dict[str, object]:
    for entry, line in entry_citations(entries):
        if own_name(entry.label) == own_name(requirement.name) or entry.name == known_term(requirement.name):
            return {"status": "filled", "value": entry.value, "citation": line, "note": ""}
    names = {"pricing": ("fixed_rate", "margin"), "tenor": ("maturity",)}.get(requirement.term, ())
    if term := next(filter(None, map(analysis.term, (requirement.term, *names))), None):
        if term.disputed or term.doubt:
            note = "The files disagree." if term.disputed else f"In doubt: {term.doubt}."
            return {**_OPEN, "citation": term.citation, "note": note}
        return {"status": "filled", "value": term.value, "citation": term.citation, "note": ""}
    was_entered = requirement.citation is not None and requirement.citation.source == ENTRIES
    is_stale = blanked(requirement.value, analysis.replaced) != requirement.value
    if was_entered or is_stale or any(each.name == requirement.term for each in analysis.replaced):
        return {**_OPEN, "note": ""}
    return {"note": blanked(requirement.note, analysis.replaced)}
