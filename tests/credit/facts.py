"""Facts, rules and readings as data."""

from decimal import Decimal

from tieout.credit.deal import entry_for, with_entries
from tieout.credit.deal.facts import recomputed, with_conflicts
from tieout.credit.deal.glossary import glossary
from tieout.credit.deal.numbers import typed_amount
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import Citation
from tieout.credit.policy import decide
from tieout.credit.policy.records import BOUNDS, Policy, Reading, Rule, Threshold

QUOTE = Citation(source="teaser.md", quote="the deal's words", start=1, end=9)


def fact(name, value="", **more):
    measure = glossary()[name]
    amount = typed_amount(value, measure.unit) if value and measure.unit != "words" else None
    figure = (
        {"number": amount.number, "unit": amount.unit}
        if amount
        else {"unit": measure.unit * ("formula" in more)}
    )
    figure["rounding"] = amount.rounding if amount and not measure.agreed else Decimal(0)
    cited = QUOTE.model_copy(update={"quote": f"{name}: {value}"})
    return Term(name=name, label=measure.label, value=value, citation=cited, **figure | more)


def deal(*facts, **values):
    terms = (*facts, *(fact(name, value) for name, value in values.items()))
    return with_conflicts(Analysis(terms=tuple(recomputed(terms))))


def entered(analysis, *pairs):
    return with_entries(analysis, {entry.name: entry for entry in (entry_for(*pair) for pair in pairs)})


def threshold(measure, bound, value):
    amount, (side, strict) = typed_amount(value, glossary()[measure].unit), BOUNDS[bound]
    return Threshold(measure=measure, bound=side, strict=strict, number=amount.number, unit=amount.unit)


def rule(*test, id="L1", **more):
    return Rule(id=id, criterion="A rule", rule=QUOTE, test=threshold(*test) if test else None, **more)


def row(analysis, rule, approved=False, **reading):
    readings = [Reading(rule_id=rule.id, **{"applies": "yes"} | reading)]
    return decide(analysis, Policy(rules=(rule,)), readings, approved).checks[0]
