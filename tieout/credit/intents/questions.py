"""A question for an agent: whom it is for, and what is left once the asking is taken off."""

from tieout.credit.intents.clauses import AGENTS, Clause
from tieout.credit.intents.reading import Reading
from tieout.credit.intents.words import Word, vocabulary

_OPENERS = ("what", "wh", "why", "aux")
_LEAD_IN = ("filler", "polite", "yes", "no", "manners", "go")
_INDIRECT = ("if", "whether")


def is_question(clause: Clause) -> bool:
    lead = clause.without_leading("filler", "yes", "manners", keeping=_OPENERS).words
    polite = clause.has("polite")
    opens = bool(lead) and lead[0].has(*_OPENERS) and not lead[0].has("polite")
    # In "we can check it later" the verb follows its subject.
    skipped = clause.words[: len(clause.words) - len(lead)]
    opens = opens and not (lead[0].has("aux") and skipped and skipped[-1].has("subject"))
    return opens or (clause.question_mark and not polite) or _enquires(clause)


def addressed(clause: Clause) -> tuple[str | None, Clause] | None:
    """The agent that the clause speaks to, and the rest of it. "Ask about the rating" names none."""
    lead = clause.without_leading(*_LEAD_IN)
    if not lead.words:
        return None
    # "The compliance team is away" speaks of it, and not to it.
    if clause.words[0].text in ("the", "our") and not clause.question_mark:
        return None
    if agent := _agent(lead.words[0]):
        return agent, lead.part(1)
    if lead.words[0].has("ask") or lead.words[0].text == "ask for":
        return _asked(lead.part(1))
    if clause.message[: lead.words[0].start].endswith("@"):
        return lead.part(0, 1).text, lead.part(1)
    if (at := clause.find(*AGENTS)) is None or clause.has("log", "not", "run"):
        return None
    rest = clause.part(at + 1)
    if (
        rest.words
        and rest.words[0].has("think")
        and not clause.has("Writer")
        and clause.words[0].text != "what did"
    ):
        return _agent(clause.words[at]), rest.part(1)
    return (_agent(clause.words[at]), rest) if lead.words[0].text in ("tell", "send") or at == 1 else None


def query(clause: Clause) -> Reading:
    agent, rest = addressed(clause) or (None, clause)
    named = next(filter(None, map(_agent, clause.words)), None)
    return Reading(
        intent="query_agent", agent=agent or named or _who_knows(rest), question=_worded(rest, rest is clause)
    )


def _enquires(clause: Clause) -> bool:
    lead = clause.without_leading(*_LEAD_IN).words
    return bool(lead) and lead[0].has("enquire")


def _agent(word: Word) -> str | None:
    return next((name for name in AGENTS if word.has(name)), None)


def _asked(rest: Clause) -> tuple[str | None, Clause]:
    name = rest.part(1) if rest.words and rest.words[0].text in ("the", "our", "an") else rest
    if not name.words:
        return None, name
    first = name.words[0]
    if agent := _agent(first) or ("ComplianceAdvisor" if first.text == "compliance" else None):
        return agent, name.part(1)
    if first.has("agents") or first.text in ("them", "someone", "it"):
        return None, name.part(1)
    ends = (at for at, word in enumerate(name.words) if word.has(*_OPENERS, "topic", "mark", "filler"))
    length = next(ends, len(name.words))
    return (name.part(0, length).text, name.part(length)) if 0 < length <= 3 else (None, rest)


def _who_knows(question: Clause) -> str:
    on_rules = question.has("rules") or (
        question.has("compliance", "duty", "requirements") and not question.has("paper")
    )
    return "ComplianceAdvisor" if on_rules else "ProcessAnalyst"


def _worded(rest: Clause, as_typed: bool) -> str:
    rest = rest.without_leading("mark")
    if len(rest.words) > 1 and rest.words[0].text in ("to", "please") and not as_typed:
        return _sentence(rest.part(1).text, ".")
    if not rest.words:
        return ""
    first, frames = rest.words[0], vocabulary()["frames"]
    if as_typed and (len(rest.content) < len(rest.words) or rest.question_mark):
        return _sentence(rest.text, "?" if rest.question_mark or first.has(*_OPENERS) else ".")
    if first.has("topic") or (
        not rest.has(*_OPENERS, "enquire", "show", "read") and first.text not in _INDIRECT
    ):
        topic = rest.part(1) if first.has("topic") else rest
        return str(frames["topic"].format(topic.text)) if topic.words else ""
    inverted = (
        first.has("aux") or first.text.endswith("s") or any(word.has("aux") for word in rest.words[1:2])
    )
    if first.text in _INDIRECT or (first.has(*_OPENERS) and not inverted and not rest.question_mark):
        return str(frames["indirect"].format(rest.text))
    return _sentence(rest.text, "?" if first.has(*_OPENERS) else ".")


def _sentence(text: str, mark: str) -> str:
    return text[0].upper() + text[1:] + mark
