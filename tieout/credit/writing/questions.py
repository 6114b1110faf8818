"""Writer decides what to ask the other two agents."""

import re
from collections.abc import Sequence

from tieout.credit.agents import COMPLIANCE_ADVISOR, PROCESS_ANALYST
from tieout.credit.writing.briefing import Briefing
from tieout.credit.writing.vocabulary import cue, roots
from tieout.markdown import printable
from tieout.models import Model
from tieout.text.markup import plain

MOST, MOST_ON_SMALL = 4, 2

# The embedded model chooses better between subjects than between names.
_AGENTS = {
    "processanalyst": PROCESS_ANALYST,
    "deal": PROCESS_ANALYST,
    "complianceadvisor": COMPLIANCE_ADVISOR,
    "policy": COMPLIANCE_ADVISOR,
}
_LINE = re.compile(rf"^\W*(?:\d\W+)?(?:ask |to )?({'|'.join(_AGENTS)}) ?: *(\S.*)$", re.IGNORECASE)
_LONGEST = 300


def choose_questions(briefing: Briefing, model: Model) -> list[tuple[str, str]]:
    """Each is `(to_agent, question)`. None repeats one of this section's, or goes to an agent with no papers."""
    own = [message.query for message in briefing.earlier_answers]
    asked = [message.query for draft in briefing.others for message in draft.agent_queries] + own
    rules = briefing.context.paper("guidelines") is not None
    most = MOST_ON_SMALL if model.small else MOST
    chosen = model.ask_text(
        "credit/writer_questions",
        _read,
        max_tokens=90 if model.small else 600,
        grammar=model.prompts.render("credit/writer_questions_grammar", rules=rules),
        asked=asked,
        parts=briefing.parts,
        rules=rules,
        most=most,
        **briefing.known(),
    )
    kept: list[tuple[str, str]] = []
    for named, question in chosen:
        # ProcessAnalyst would give the deal's covenant for the bank's limit.
        agent = COMPLIANCE_ADVISOR if cue("banks_rules").search(question) else named
        if (rules or agent != COMPLIANCE_ADVISOR) and not _repeats(
            question, [*own, *(each for _, each in kept)]
        ):
            kept.append((agent, question))
    return kept[:most]


def _read(reply: str) -> list[tuple[str, str]]:
    lines = (match for line in reply.splitlines() if (match := _LINE.match(plain(line))))
    questions = [(_AGENTS[line[1].lower()], printable(line[2])[:_LONGEST]) for line in lines]
    if not questions and not re.match(r"\W*(?:none|nothing|no questions?)\b", reply, re.IGNORECASE):
        raise ValueError("no questions")
    return [(agent, question) for agent, question in questions if question.lower().strip(".") != "none"]


def _repeats(question: str, others: Sequence[str]) -> bool:
    return any(
        roots(question) == roots(other) and re.findall(r"\d+", question) == re.findall(r"\d+", other)
        for other in others
    )
