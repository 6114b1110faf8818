"""Writer decides what to ask the other two agents."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from tieout.credit.agents import COMPLIANCE_ADVISOR, PROCESS_ANALYST
from tieout.credit.context import Context
from tieout.credit.writing.records import Section
from tieout.markdown import printable
from tieout.models import Model
from tieout.record import Record

MOST = 2
_LONGEST = 300


class _Question(Record):
    agent: Literal["ProcessAnalyst", "ComplianceAdvisor"]
    question: str


class _Questions(Record):
    questions: list[_Question]


def choose_questions(
    section: Section, context: Context, model: Model, asked: Sequence[str], instruction: str
) -> list[tuple[str, str]]:
    """Each is `(to_agent, question)`. None goes to an agent with no papers."""
    rules = context.paper("guidelines") is not None
    known: dict[str, Any] = {"section": section, "rules": rules, "instruction": instruction}
    if model.small:
        grammar = model.prompts.render("credit/writer_questions_grammar", rules=rules)
        chosen = model.ask_text(
            "credit/writer_questions", _read, max_tokens=90, grammar=grammar, terms=(), **known
        )
    else:
        chosen = model.ask(
            "credit/writer_questions",
            _Questions,
            max_tokens=600,
            terms=context.analysis.terms if context.analysis else (),
            matrix=context.matrix,
            asked=asked,
            most=MOST,
            **known,
        ).questions
    questions = ((str(each.agent), printable(each.question)[:_LONGEST]) for each in chosen)
    fit = (each for each in dict.fromkeys(questions) if any(map(str.isalnum, each[1])))
    return [(agent, question) for agent, question in fit if rules or agent != COMPLIANCE_ADVISOR][:MOST]


def _read(reply: str) -> list[_Question]:
    """The embedded model chooses better between subjects than between names."""
    lines = re.findall(r"^(Deal|Policy): (.+)", reply, re.MULTILINE)
    return [
        _Question(agent=PROCESS_ANALYST if to == "Deal" else COMPLIANCE_ADVISOR, question=words)
        for to, words in lines
    ]
