"""The tables and lists that code places among the prose, each once.

To add one: write its template, which is blank for a deal with nothing to put in it, and list it in `EXHIBITS`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tieout.credit.analysis import report
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.context import Context
from tieout.credit.deal.glossary import glossary
from tieout.credit.deal.records import Requirement, Term
from tieout.credit.pages import PAGES
from tieout.credit.writing.records import Section

_PRIORITIES = ("critical", "important", "supporting")
# The terms that are tabled with the financials, and not with the loan's own.
_FINANCIAL = frozenset(
    """revenue ebitda noi cash liquidity total_debt net_debt interest_expense debt_service net_worth total_liabilities
    current_assets current_liabilities ltv ltc dscr interest_cover debt_yield leverage net_leverage current_ratio
    debt_to_worth""".split()  # noqa: SIM905
)


class Exhibit(NamedTuple):
    about: str
    """As a model is told of it."""
    titles: str
    """Where no model has placed it, it goes to the first section whose title holds the first of these."""
    template: str = ""
    """With none, it is `exhibits/` and its name."""


EXHIBITS = {
    "terms": Exhibit(
        "a table of the loan's terms", "terms facilit transaction request propos summary overview"
    ),
    "financials": Exhibit("a table of the financials", "financial cash income"),
    "ratios": Exhibit("the ratios with their workings", "ratio metric financial cash complian"),
    "spreads": Exhibit(
        "the accounts in standard lines, with their ratios", "financial cash income", "appraisal/spreads"
    ),
    "debt": Exhibit(
        "sources and uses, the debt schedule, and cover by year in a base and a downside case",
        "repay debt financial cash",
        "appraisal/debt",
    ),
    "risks": Exhibit("lists of strengths and risks", "risks mitiga strength risk"),
    "rating": Exhibit("the rating, expected loss and capital", "rating grade capital risk"),
    "compliance": Exhibit("the compliance matrix and sensitivities", "complian polic guideline exception"),
    "decision": Exhibit(
        "the largest loan within the limits, and proposed covenants",
        "recommend conclusion decision covenant",
        "appraisal/covenants",
    ),
    "requirements": Exhibit(
        "the conditions precedent", "precedent covenant requirement outstanding recommend conclusion decision"
    ),
    "documents": Exhibit("a list of the deal's documents", "attachment appendi annex"),
}
"""In the order of the page."""


def exhibits_of(section: Section, context: Context) -> dict[str, str]:
    """The Markdown of each that stands in the section, by its name."""
    sections = context.sections
    sections += () if any(each.title == section.title for each in sections) else (section,)
    return _rendered([name for name in EXHIBITS if place_of(name, sections) == section.title], context)


def unplaced(context: Context) -> dict[str, str]:
    """What the pack needs, though no section is about it. It lists its documents anyway."""
    names = [name for name in EXHIBITS if name != "documents" and not place_of(name, context.sections)]
    return _rendered(names, context)


def with_exhibits(prose: str, section: Section, context: Context) -> str:
    return "\n\n".join([prose, *exhibits_of(section, context).values()]).strip()


def place_of(name: str, sections: Sequence[Section]) -> str | None:
    """The title of the section that holds the exhibit."""
    chosen = (each for each in sections if name in (each.exhibits or ()))
    by_title = (
        each
        for word in EXHIBITS[name].titles.split()
        for each in sections
        if each.exhibits is None and f" {word}" in f" {each.title.casefold()}"
    )
    return next((each.title for each in (*chosen, *by_title)), None)


def _rendered(names: Sequence[str], context: Context) -> dict[str, str]:
    appraisal = Appraisal(context)
    terms = appraisal.analysis.terms
    values = report.values_of(appraisal) | {
        "terms": [term for term in terms if term.kind == "value" and not _is_financial(term)],
        "covenants": [term for term in terms if term.kind == "covenant"],
        "financials": _financials(appraisal),
        "requirements": open_requirements(context),
    }
    pages = {name: PAGES.render(EXHIBITS[name].template or f"exhibits/{name}", **values) for name in names}
    return {name: re.sub(r"\n{3,}", "\n\n", page).strip() for name, page in pages.items() if page.strip()}


def open_requirements(context: Context) -> list[Requirement]:
    still_open = (each for each in context.requirements or () if each.status == "open")
    return sorted(still_open, key=lambda each: _PRIORITIES.index(each.priority))


def _financials(appraisal: Appraisal) -> list[Term]:
    """Those that the spreads do not already show."""
    shown = {cell.number for each in appraisal.spreads for row in each.rows for cell in row.cells if cell}
    terms = (term for term in appraisal.analysis.terms if _is_financial(term))
    return [term for term in terms if term.disputed or not term.period or term.number not in shown]


def _is_financial(term: Term) -> bool:
    is_of_a_period = bool(term.period) and term.number is not None and term.name not in glossary()
    return term.kind == "projection" or (term.kind == "value" and (term.name in _FINANCIAL or is_of_a_period))
