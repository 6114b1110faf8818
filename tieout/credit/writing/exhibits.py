"""The tables and lists that code places among the prose, each once.

To add one: write `templates/exhibits/NAME.jinja`, and list it in `EXHIBITS`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tieout.credit.analysis import report
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.context import Context
from tieout.credit.current import standing_terms
from tieout.credit.deal.glossary import glossary
from tieout.credit.deal.records import Requirement, Term
from tieout.credit.pages import PAGES
from tieout.credit.papers import having
from tieout.credit.writing.records import Section

_PRIORITIES = ("critical", "important", "supporting")
# The terms that are tabled with the financials, and not with the loan's own.
_FINANCIAL = frozenset(
    """revenue ebitda noi cash liquidity total_debt net_debt interest_expense debt_service net_worth total_liabilities
    current_assets current_liabilities ltv ltc dscr interest_cover debt_yield leverage net_leverage current_ratio
    debt_to_worth""".split()  # noqa: SIM905
)
_APPRAISED = {"spreads": "spreads", "debt": "debt", "rating": "rating", "decision": "covenants"}


class Exhibit(NamedTuple):
    about: str
    """As a model is told of it."""
    held: Callable[[Context], object]
    """Whether the deal has anything to put in it."""
    titles: str
    """Where no model has placed it, it goes to the first section whose title holds the first of these."""
    needed: bool = True
    """With no section for it, it goes into the appendix."""


EXHIBITS = {
    "terms": Exhibit(
        "a table of the loan's terms",
        lambda deal: any(not _is_financial(term) for term in standing_terms(deal)),
        "terms facilit transaction request propos summary overview",
    ),
    "financials": Exhibit(
        "a table of the financials",
        lambda deal: _financials(deal),
        "financial cash income",
    ),
    "ratios": Exhibit(
        "the ratios with their workings", lambda deal: deal.ratios, "ratio metric financial cash complian"
    ),
    "spreads": Exhibit(
        "the accounts in standard lines, with their ratios",
        lambda deal: deal.accounts and deal.accounts.statements,
        "financial cash income",
    ),
    "debt": Exhibit(
        "sources and uses, the debt schedule, and cover by year in a base and a downside case",
        lambda deal: deal.analysis and (Appraisal(deal).debt or Appraisal(deal).funding),
        "repay debt financial cash",
    ),
    "risks": Exhibit(
        "lists of strengths and risks",
        lambda deal: deal.analysis and (deal.analysis.strengths or deal.analysis.risks),
        "risks mitiga strength risk",
    ),
    "rating": Exhibit(
        "the rating, expected loss and capital", lambda deal: deal.analysis, "rating grade capital risk"
    ),
    "compliance": Exhibit(
        "the compliance matrix and sensitivities",
        lambda deal: deal.compliance,
        "complian polic guideline exception",
    ),
    "decision": Exhibit(
        "the largest loan within the limits, and proposed covenants",
        lambda deal: deal.analysis and report.render("covenants", deal).strip(),
        "recommend conclusion decision covenant",
    ),
    "requirements": Exhibit(
        "the conditions precedent",
        lambda deal: open_requirements(deal),
        "precedent covenant requirement outstanding recommend conclusion decision",
    ),
    "documents": Exhibit(
        "a list of the deal's documents", lambda deal: deal.facts, "attachment appendi annex", False
    ),
}
"""In the order of the page."""


def exhibits_of(section: Section, context: Context) -> list[str]:
    sections = context.sections
    sections += () if any(each.title == section.title for each in sections) else (section,)
    return [
        name
        for name, each in EXHIBITS.items()
        if each.held(context) and place_of(name, sections) == section.title
    ]


def unplaced(context: Context) -> list[str]:
    """What the pack needs, though no section is about it."""
    needed = (name for name, each in EXHIBITS.items() if each.needed and each.held(context))
    return [name for name in needed if place_of(name, context.sections) is None]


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


def render(names: Iterable[str], context: Context) -> str:
    terms = standing_terms(context)
    values = {
        "context": context,
        "analysis": context.analysis,
        "terms": [term for term in terms if term.kind == "value" and not _is_financial(term)],
        "covenants": [term for term in terms if term.kind == "covenant"],
        "financials": _financials(context),
        "ratios": context.ratios,
        "compliance": context.compliance,
        "stale": context.out_of_date,
        "requirements": open_requirements(context),
        "documents": [paper.name for paper in having(context.papers, "teaser", "deal")],
    }
    pages = (
        report.render(_APPRAISED[name], context)
        if name in _APPRAISED
        else PAGES.render(f"exhibits/{name}", **values)
        for name in names
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(pages)).strip()


def open_requirements(context: Context) -> list[Requirement]:
    still_open = (each for each in context.requirements or () if each.status == "open")
    return sorted(still_open, key=lambda each: _PRIORITIES.index(each.priority))


def _financials(context: Context) -> list[Term]:
    """Those that the spreads do not already show."""
    spreads = Appraisal(context).spreads
    shown = {cell.number for each in spreads for row in each.rows for cell in row.cells if cell}
    terms = (term for term in standing_terms(context) if _is_financial(term))
    return [term for term in terms if term.disputed or not term.period or term.number not in shown]


def _is_financial(term: Term) -> bool:
    is_of_a_period = bool(term.period) and term.number is not None and term.name not in glossary()
    return term.kind == "projection" or (term.kind == "value" and (term.name in _FINANCIAL or is_of_a_period))
