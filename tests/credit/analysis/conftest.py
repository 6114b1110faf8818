"""Deals that are read from exact labels, as for the embedded model, and decided with no model at all."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from tieout.credit import revisions
from tieout.credit.analysis.reading import read_accounts, read_scorecard
from tieout.credit.context import Context
from tieout.credit.deal import entry_for
from tieout.credit.deal.records import Analysis
from tieout.credit.papers import Paper, having
from tieout.credit.policy import work_out
from tieout.credit.policy.plain_rules import plain_rules
from tieout.credit.policy.records import Reading
from tieout.credit.readers.labelled import statements_in, terms_of
from tieout.example import example_uploads

SMALL = SimpleNamespace(small=True)
EXAMPLE = {each.name: each.data.decode() for each in example_uploads()}


def deal(teaser, policy="", accounts="", scorecard="", **entries):
    texts = {"teaser": teaser, "accounts": accounts, "policy": policy, "scorecard": scorecard}
    roles = {"teaser": "teaser", "accounts": "deal"}
    papers = [
        Paper(name=f"{name}.md", role=roles.get(name, "guidelines"), text=text)
        for name, text in texts.items()
        if text
    ]
    context = Context(id="a", created=datetime(2027, 1, 4, tzinfo=UTC), papers=papers)
    terms = sorted(
        terms_of([each for paper in context.facts for each in statements_in(paper)]),
        key=lambda term: term.period,
        reverse=True,
    )
    analysis = Analysis(terms=[term.model_copy(update={"id": f"f{at}"}) for at, term in enumerate(terms)])
    read = {
        "analysis": analysis,
        "ratios": work_out(analysis),
        "accounts": read_accounts(context.facts, SMALL),
    }
    context = context.model_copy(update=read)
    for label, value in entries.items():
        context = revisions.with_entry(context, entry_for(label.replace("_", " "), value))
    if not policy:
        return context
    guidelines = having(papers, "guidelines")
    rules = plain_rules(guidelines[0])
    numbered = [rule.model_copy(update={"id": f"L{at}"}) for at, rule in enumerate(rules.rules, 1)]
    kept = tuple(rule for rule in numbered if "evelopment" not in rule.applies_to)
    checked = {
        "policy": rules.model_copy(update={"rules": kept}),
        "readings": tuple(Reading(rule_id=rule.id, applies="yes") for rule in kept),
        "scorecard": read_scorecard(guidelines, context.facts, SMALL),
    }
    context = context.model_copy(update=checked)
    return context.model_copy(update={"compliance": context.decided()})


def example_with(**entries):
    return deal(*(EXAMPLE[f"{name}.md"] for name in ("teaser", "policy", "accounts", "scorecard")), **entries)


def terms(**rows):
    lines = "".join(f"| {label.replace('_', ' ')} | {value} |\n" for label, value in rows.items())
    return f"# Loan teaser\n\n| Term | Proposal |\n|---|---|\n| Borrower | Alder Ltd |\n{lines}"


@pytest.fixture(scope="session")
def example():
    return example_with()
