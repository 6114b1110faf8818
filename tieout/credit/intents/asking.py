"""A clause that is put as a question: it may want a step, an answer, or help."""

from itertools import pairwise

from tieout.credit.context import Intent
from tieout.credit.intents.clauses import Clause
from tieout.credit.intents.sense import STEP_NOUNS, VERBS, Sense, hints_at_step, step_in


def sense_of_question(clause: Clause) -> Sense:
    """A question is a step only when the step accounts for all of its words."""
    step = step_in(clause)
    if step == "show_communication" and (clause.has("agents", "agent") or not clause.content):
        return Sense(step)
    if clause.has("why"):
        return Sense("query_agent")
    if clause.content:
        return _narrow_question(clause, step)
    if _asks_how_it_works(clause):
        return Sense("help")
    if step == "draft_section" and clause.has("what", "wh", "aux"):
        return Sense("query_agent")
    if _only_names(clause, step):
        return Sense("query_agent", sure=False)
    if (
        step == "generate_structure"
        and clause.has("deal")
        and not clause.has("pack", "pack_part", "make", "polite")
    ):
        return Sense("query_agent", sure=False)
    if step:
        return Sense(step)
    if clause.has("deal", "rules", "duty", "term"):
        return Sense("query_agent", sure=not hints_at_step(clause))
    return Sense("help", sure=False)


def _narrow_question(clause: Clause, step: Intent | None) -> Sense:
    """One word that we do not know may be only a turn of phrase, where a term of the deal makes it a question."""
    if step == "discover_requirements" and clause.has("information", "further") and not clause.has("rules"):
        return Sense(step, sure=False)
    if step == "draft_section" and clause.has("information") and clause.has("need"):
        return Sense("discover_requirements", sure=False)
    if step is None and not clause.has("term", "title") and hints_at_step(clause):
        return Sense("query_agent", sure=False)
    if step in (None, "draft_section") or clause.has("term", "title"):
        return Sense("query_agent", sure=len(clause.words) > 3 or clause.has("term", "rules", "duty"))
    one_kind = step == "discover_requirements" and (clause.has("rules") or _qualifies_step(clause))
    return Sense(step if step and len(clause.content) == 1 and not one_kind else "query_agent", sure=False)


def _qualifies_step(clause: Clause) -> bool:
    """As in "the insurance requirements"."""
    return any(word in clause.content and noun.has(*STEP_NOUNS) for word, noun in pairwise(clause.words))


def _only_names(clause: Clause, step: Intent | None) -> bool:
    """ "Is the analysis done?" names a step, and may not want it taken."""
    if step == "discover_requirements":
        return clause.has("rules", "paper") and not clause.has("information")
    if step == "analyze_deal" and clause.has("rules"):
        return True
    asks_after = clause.words[0].text in ("is", "was", "has") and not clause.has(*VERBS)
    return asks_after and step in ("analyze_deal", "generate_structure")


def _asks_how_it_works(clause: Clause) -> bool:
    return clause.words[-1].text in ("do", "work", "mean") and any(
        word.text == "does" for word in clause.words
    )
