"""The example deal, as the other two agents leave it for Writer."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.credit import chat_stand_in
from tieout.bus import AgentMessage
from tieout.credit.context import Context
from tieout.credit.deal.records import Analysis, Requirement, Term
from tieout.credit.papers import Citation, Paper, sources_of
from tieout.credit.policy.records import Check, Compliance, Ratio
from tieout.credit.prose import Prose
from tieout.credit.writing.records import Section, Structure
from tieout.models import Model, ModelSettings, Reply, Usage
from tieout.prompts import PROMPTS

EXAMPLES = Path(__file__).parents[3] / "examples" / "credit"
TEASER, POLICY, PROCEDURE, EXAMPLE = (
    Paper(name=name, role=role, text=(EXAMPLES / name).read_text("utf-8"))
    for name, role in (
        ("teaser.md", "teaser"),
        ("policy.md", "guidelines"),
        ("procedure.md", "procedure"),
        ("example-pack.md", "example"),
    )
)
TITLES = (
    "Executive summary",
    "Property",
    "Financial analysis",
    "Risks",
    "Policy compliance",
    "Recommendation",
)


def cited(paper, words):
    return Citation.of(next(each for each in sources_of((paper,)).passages if words in each.text))


def check(criterion, limit, value, status, words, level="MUST"):
    reason = "The documents do not give it." if status == "REVIEW" else ""
    rule = cited(POLICY, words)
    return Check(
        criterion=criterion, level=level, limit=limit, value=value, status=status, reason=reason, rule=rule
    )


RATIOS = (
    Ratio(name="ltv", label="LTV", value=0.7, shown="70.0%", working="EUR 42.0 million ÷ EUR 60.0 million"),
    Ratio(name="dscr", label="DSCR", value=1.3917, shown="1.39x", working="EUR 4,150,000 ÷ EUR 2,982,000"),
)
MATRIX = Compliance(
    checks=(
        check("LTV", "at most 65%", "70.0%", "FAIL", "65%"),
        check("Sponsor's net worth", "at least EUR 25 million", "", "REVIEW", "net worth"),
        check("DSCR", "at least 1.25x", "1.39x", "PASS", "1.25x"),
        check("Tenor", "at most 7 years", "5 years", "PASS", "7 years"),
    ),
    ratios=RATIOS,
)


def context_of(*papers, **fields):
    return Context(id="deal", created=datetime(2026, 12, 1, tzinfo=UTC), papers=papers, **fields)


@pytest.fixture(scope="session")
def deal():
    stated = [
        ("borrower", "Borrower", "Veldmark Logistics Park B.V."),
        ("amount", "Loan amount", "EUR 42.0 million"),
        ("value", "Value", "EUR 60.0 million"),
        ("noi", "Net operating income", "4,150,000"),
    ]
    terms = [
        Term(name=name, label=label, value=value, citation=cited(TEASER, value))
        for name, label, value in stated
    ]
    survey = Requirement(
        name="Environmental survey", category="Property", why="It is the security.", priority="critical"
    )
    return context_of(
        TEASER,
        POLICY,
        EXAMPLE,
        analysis=Analysis(terms=terms, risks=(Prose(linked="One tenant pays much of the rent."),)),
        ratios=RATIOS,
        requirements=(survey,),
        compliance=MATRIX,
        structure=Structure(sections=[Section(title=title) for title in TITLES], origin="user"),
    )


class Scripted:
    """A gateway that gives these replies in turn, so that the embedded model's path can be taken too."""

    context_window = 100_000
    usage = Usage()

    def count_tokens(self, text):
        return len(text) // 3

    def __init__(self, replies, small):
        self.model = (
            ModelSettings(name="local")
            if small
            else ModelSettings(name="stand-in", api_base="http://127.0.0.1:9/v1")
        )
        self.replies, self.requests = list(replies), []

    def complete(self, request, on_text=None):
        self.requests.append(request)
        if isinstance(reply := self.replies.pop(0), Exception):
            raise reply
        return Reply(text=reply(request.user) if callable(reply) else reply)


def questions(*asked):
    return json.dumps({"questions": [{"agent": agent, "question": question} for agent, question in asked]})


def draft_of(text):
    return json.dumps({"text": text, "passages": [sources_of((TEASER,)).passages[0].id]})


def read(prompt):
    """The reader's reply. To say that all limits are met is wrong."""
    return json.dumps(chat_stand_in.proofs(prompt, "meets all limits"))


@pytest.fixture
def scripted(tmp_path):
    def make(*replies, small=False):
        gateway = Scripted(replies, small)
        return Model(gateway, PROMPTS), gateway.requests

    return make


class Colleagues:
    """Writer's `ask`. Each question is answered with the next of these passages, or else declined."""

    def __init__(self, *citations):
        self.citations, self.rounds = list(citations), []

    def __call__(self, questions):
        self.rounds.append(list(questions))
        return [self._answer(agent, question) for agent, question in questions]

    def _answer(self, agent, question):
        found = self.citations.pop(0) if self.citations else None
        prose = (
            Prose(linked=found.quote, citations=(found,))
            if found
            else Prose(linked="The documents do not say.")
        )
        data = prose.model_dump(mode="json")
        return AgentMessage(
            from_agent="Writer", to_agent=agent, query=question, response=prose.text, data=data
        )


def quiet(step):
    pass
