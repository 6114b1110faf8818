"""The tables and lists that code places among the prose, each once."""

from collections.abc import Iterable, Sequence

from tieout.credit.context import Context
from tieout.credit.deal.records import Requirement, Term
from tieout.credit.pages import PAGES
from tieout.credit.papers import having
from tieout.credit.writing.records import Section
from tieout.credit.writing.vocabulary import listed, topics_in, vocabulary

_PRIORITIES = ("critical", "important", "supporting")


def exhibits_of(section: Section, context: Context) -> list[str]:
    sections = context.sections
    sections += () if any(each.title == section.title for each in sections) else (section,)
    return [name for name in _available(context) if _place(name, sections) == section.title]


def unplaced(context: Context) -> list[str]:
    """What the pack needs, though no section is about it."""
    spare = [name for name in _available(context) if _place(name, context.sections) is None]
    return [name for name in spare if name not in ("decision", "documents")]


def render(names: Iterable[str], context: Context) -> str:
    terms = standing_terms(context)
    values = {
        "analysis": context.analysis,
        "terms": [term for term in terms if term.kind == "value" and not _is_financial(term)],
        "covenants": [term for term in terms if term.kind == "covenant"],
        "financials": [term for term in terms if _is_financial(term)],
        "ratios": context.ratios,
        "compliance": context.compliance,
        "stale": context.out_of_date,
        "requirements": open_requirements(context),
        "documents": [paper.name for paper in having(context.papers, "teaser", "deal")],
    }
    return "\n".join(PAGES.render(f"exhibits/{name}", **values) for name in names).strip()


def standing_terms(context: Context) -> list[Term]:
    """Without those that the user has replaced."""
    analysis = context.analysis
    return [term for term in analysis.terms if not analysis.is_overruled(term)] if analysis else []


def open_requirements(context: Context) -> list[Requirement]:
    still_open = (each for each in context.requirements or () if each.status == "open")
    return sorted(still_open, key=lambda each: _PRIORITIES.index(each.priority))


def _available(context: Context) -> list[str]:
    analysis, terms = context.analysis, standing_terms(context)
    held = {
        "terms": any(not _is_financial(term) for term in terms),
        "financials": any(map(_is_financial, terms)),
        "ratios": context.ratios,
        "risks": analysis and (analysis.strengths or analysis.risks),
        "compliance": context.compliance,
        "decision": analysis,
        "requirements": open_requirements(context),
        "documents": context.facts,
    }
    return [name for name in vocabulary()["exhibits"] if held[name]]


def _is_financial(term: Term) -> bool:
    return term.kind == "projection" or (term.kind == "value" and term.name in listed("financial_terms"))


def _place(name: str, sections: Sequence[Section]) -> str | None:
    """By title, and failing that by what a section is to cover."""
    for texts in ([each.title for each in sections], [each.description for each in sections]):
        topics = [[topic.name for topic in topics_in(text)] for text in texts]
        for wanted in vocabulary()["exhibits"][name]:
            fitting = [index for index, names in enumerate(topics) if wanted in names]
            if fitting:
                # A decision belongs at the end. A section about the topic beats one that touches on it.
                last = wanted == "recommendation"
                best = min(
                    fitting,
                    key=lambda at: (wanted != "summary" and topics[at][0] != wanted, -at if last else at),
                )
                return sections[best].title
        if name in ("decision", "documents"):
            break
    return None
