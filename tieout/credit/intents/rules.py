"""What one clause asks for, by its words alone."""

import re

from tieout.credit.context import Intent
from tieout.credit.intents.asking import sense_of_question
from tieout.credit.intents.clauses import Clause
from tieout.credit.intents.entries import entry_in
from tieout.credit.intents.questions import addressed, is_question
from tieout.credit.intents.sense import STEP_NOUNS, VERBS, Sense, hints_at_step, step_in

_UNDER_WAY = re.compile(
    r"(?i)\b(?:(?:i['’]?m|am|is|are|we['’]re)(?: still| just| busy| currently)* (?=\w+ing\b)|(?:has|needs|wants) to )"
)


def sense_of(clause: Clause) -> Sense:
    if spoken_to := addressed(clause):
        return _errand(spoken_to[1], spoken_to[0])
    if clause.has("help") and not step_in(clause.part(1)) and not clause.has("term", "rules"):
        return Sense("help")
    if is_question(clause) and not _only_assents(clause):
        return sense_of_question(clause)
    entry = entry_in(clause)
    if _refuses(clause) and not (entry and entry.sure):
        return Sense(
            "hold", sure=bool(step_in(clause)) or clause.has("wait", "go", "ask") or not clause.content
        )
    if entry:
        return Sense("enter_value", sure=entry.sure)
    sense = _assent(clause) or _request(clause)
    return sense._replace(sure=False) if _is_remark(clause) else sense


def _errand(rest: Clause, agent: str | None) -> Sense:
    """An order such as "ask Writer to draft the summary" is the step itself."""
    step = step_in(rest)
    order = (
        not is_question(rest)
        and rest.has(*VERBS)
        and not rest.words[0].has("topic")
        and not rest.has("enquire")
    )
    if step and order and (not rest.content or (agent, step) == ("Writer", "draft_section")):
        return Sense(step)
    return Sense("query_agent")


def _only_assents(clause: Clause) -> bool:
    return clause.words[0].has("yes", "approve") and len(clause.words) == 1


def _is_own_doing(clause: Clause) -> bool:
    """As "I will read it", "I checked it", "I need to read it first" and "my manager is reading it"."""
    reads = {word.start for word in clause.words if word.has("read")}
    lead = clause.without_leading("filler").words
    if clause.words[0].has("own") and lead and lead[0].text.endswith("ed") and lead[0].has(*VERBS):
        return True
    if clause.has("speaker"):
        return not clause.has("polite") or (bool(reads) and clause.words[-1].text == "first")
    return not clause.has("polite") and any(
        each.end() in reads for each in _UNDER_WAY.finditer(clause.message)
    )


def _refuses(clause: Clause) -> bool:
    """A denial counts before the verb: "draft it without jargon" drafts, and "don't mention X" redrafts."""
    verb = clause.find(*VERBS, *STEP_NOUNS)
    denial = clause.find("not")
    if clause.has("wait"):
        return not clause.has("mention", "edit")
    if denial is not None:
        if verb is not None and clause.words[verb].has("mention"):
            return False
        return verb is None or denial < verb or not clause.words[verb].has(*VERBS)
    if (no := clause.find("no")) is None or verb is None or verb < no:
        return False
    following = clause.words[no + 1]
    return clause.has("for_now") or following.text.endswith("ing") or following.has(*STEP_NOUNS)


def _assent(clause: Clause) -> Sense | None:
    if clause.has("approve") and clause.question_mark:
        return None
    step = step_in(clause)
    verbs = [word for word in clause.words if word.has(*VERBS) and not word.has("go", "approve")]
    praised = clause.has("approve") or (clause.has("yes") and not clause.words[0].has("yes"))
    if praised and not clause.has("polite", "need") and all(word.text == "draft" for word in verbs):
        return Sense("proceed", sure=all(word.has("title") for word in clause.content))
    if step is None and clause.has("yes", "go", "approve") and not (verbs and clause.content):
        return Sense("proceed", sure=not clause.content)
    return None


def _request(clause: Clause) -> Sense:
    step = step_in(clause)
    lead = clause.without_leading("filler", "polite", "yes", "no", "manners", keeping=VERBS)
    ordered = bool(lead.words) and lead.words[0].has(*VERBS, "structure", "again")
    if step and _is_own_doing(clause):
        return Sense("hold", sure=False)
    if step == "draft_section" and (_has_title_by_chance(clause) or _only_looks(lead)):
        return Sense("query_agent", sure=False)
    if step and not clause.content:
        return Sense(step)
    if step == "draft_section":
        about_text = clause.has("write", "section", "title", "this") or not clause.question_mark
        return Sense(step, sure=about_text and (ordered or clause.has("section", "title")))
    if step and not _narrowed(clause, step):
        return Sense(step, sure=ordered)
    if clause.has("term", "rules", "duty") and (
        clause.question_mark or clause.has("show", "read", "test", "analyse")
    ):
        return Sense("query_agent", sure=step is None and clause.has("show") and not hints_at_step(clause))
    if step or clause.question_mark or all(word.has("term") for word in clause.words):
        return Sense("query_agent", sure=step is None and not (ordered and clause.has("polite")))
    if guess := step_in(clause, "guesses"):
        return Sense(guess, sure=False)
    if clause.content or clause.has(*VERBS):
        return Sense("unknown", sure=False)
    return Sense("no" if clause.has("no") else "manners")


def _only_looks(lead: Clause) -> bool:
    """In "check whether it mentions a guarantee" or "show me the summary", nothing is to be written."""
    return bool(lead.words) and lead.words[0].has("test", "show") and not lead.has("write", "edit")


def _is_remark(clause: Clause) -> bool:
    """As "the outline was my idea" or "nice draft". It names a step, and may well not want it taken."""
    first, *rest = clause.words
    if first.has("praise"):
        return any(word.has("write", "summary", "section", "pack", *STEP_NOUNS) for word in rest[:1])
    if clause.has("polite", "need", "next", "go") or first.has(*VERBS, "own", "this"):
        return False
    if clause.has("stating"):
        faults_text = clause.has("edit") and clause.has("section", "title", "summary")
        return not faults_text
    return first.has("determiner") and len(rest) > 1 and not clause.has("approve")


def _has_title_by_chance(clause: Clause) -> bool:
    """ "The risks of this deal" names a section, and nothing in it says to write one."""
    writes = clause.has("write", "edit", "mention", "section", "pack", "make", "again")
    return not writes and clause.has("deal", "summary") and clause.has("title")


def _narrowed(clause: Clause, step: Intent) -> bool:
    """Whether it wants one thing and not the whole step, as "summarise the repayment terms" does."""
    if step == "analyze_deal":
        whole = clause.has("analysis", "extract") or (clause.has("analyse") and "deal" in clause.text.lower())
        return clause.has("term") and not whole
    return step == "discover_requirements" and clause.has("rules") and clause.has("show")
