"""The reader for the embedded model. Code reads what is plain, the model may doubt it, and the rest is unread."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from tieout.credit.deal.facts import with_conflicts
from tieout.credit.deal.glossary import Measure, folded, glossary
from tieout.credit.deal.numbers import typed_amount
from tieout.credit.deal.records import Analysis, Requirement, Term
from tieout.credit.deal.requirements import standard_requirements
from tieout.credit.papers import Citation, Paper, having, sources_of
from tieout.credit.policy.headings import Headings
from tieout.credit.policy.plain_rules import defined_formula, plain_rules
from tieout.credit.policy.records import Policy, Reading, Rule
from tieout.credit.prose import tie
from tieout.credit.readers.labelled import Statement, statements_in, terms_of
from tieout.evidence import Sources
from tieout.models import Model, UnfitReply
from tieout.text.figures import figures_in

# A question takes some seconds, so the model is asked only where code may well be wrong.
_MOST_OFFERS = 8
_OFFERED = ("amount", "value", "cost", "equity", "noi", "revenue", "ebitda", "prior_debt")
_DECOYS = ("a forecast", "someone else's figure", "a fee", "something else")
_RULE, _NO_RULES = (
    "a limit on every such loan",
    ("an example or a grade", "a trigger for paperwork or approval"),
)
_STRONGER = "name a hosted model with --model"


class EmbeddedReader:
    depth = 1

    def __init__(self, model: Model, tell: Callable[[str], None]) -> None:
        self._model, self._tell = model, tell

    def read_deal(self, papers: Sequence[Paper]) -> Analysis:
        self._tell(f"Reading the labelled terms in {', '.join(paper.name for paper in papers)}")
        sources = sources_of(tuple(papers))
        statements = [
            each._replace(terms=[self._doubted(term, each) for term in each.terms])
            for paper in papers
            for each in statements_in(paper)
        ]
        terms, left = _reconciled(terms_of(statements)), [each for each in statements if each.is_unread]
        terms += self._offers(left, {term.name for term in terms}, sources)
        unread = tuple(dict.fromkeys(Citation.of(each.passage) for each in left))
        note = (
            "The embedded model reads only labelled lines and tables, and lists only the strengths and risks that "
            f"the files head as such. Enter any term that is missing, or {_STRONGER}."
        )
        listed = {
            side: tuple(
                tie(each.quote, sources, [each])
                for each in sources.passages
                if not each.cells and side in folded(f"{each.section} {each.lead}").split()[-3:]
            )[:8]
            for side in ("strengths", "risks")
        }
        return with_conflicts(Analysis(terms=tuple(terms), unread=unread, notes=(note,), **listed))

    def list_requirements(self, analysis: Analysis, papers: Sequence[Paper]) -> tuple[Requirement, ...]:
        """Those of every loan, and the bullets of the procedure, which the user fills."""
        procedures = having(papers, "procedure")
        texts = {paper.name: paper.text for paper in procedures}
        asked = [
            Requirement(
                name=each.quote.rstrip(".;"),
                category="Procedure",
                why="Your procedure lists it.",
                priority="important",
                note="The embedded model cannot tell whether the files hold it.",
                rule=Citation.of(each),
            )
            for each in sources_of(procedures).passages
            if len(each.quote) < 160 and texts[each.source][: each.start].endswith(("- ", "* ", "• "))
        ]
        return (*standard_requirements(), *asked)

    def read_policies(self, papers: Sequence[Paper]) -> list[Policy]:
        self._tell(f"Reading the plain limits in {', '.join(paper.name for paper in papers[:3])}")
        return [
            policy.model_copy(update={"rules": tuple(map(self._doubted_rule, policy.rules))})
            for policy in map(plain_rules, papers)
        ]

    def read_against(
        self, analysis: Analysis, policy: Policy, papers: Sequence[Paper]
    ) -> tuple[Reading, ...]:
        headings = Headings(analysis, policy)
        return tuple(_reading(rule, headings, policy) for rule in policy.rules)

    def _doubted(self, term: Term, statement: Statement) -> Term:
        """A figure from a sentence may be anyone's. One under its own label is left as it is."""
        is_labelled = statement.passage.cells or ":" in statement.words[:60]
        if term.number is None or is_labelled or term.doubt:
            return term
        said = self._label(
            statement.passage.section, statement.words, term.value, (term.label.lower(), *_DECOYS)
        )
        is_denied = said in _DECOYS
        return term.model_copy(update={"doubt": f"the model takes it for {said}"}) if is_denied else term

    def _doubted_rule(self, rule: Rule) -> Rule:
        """A "must" binds. A bare "maximum" in a list or table may only describe."""
        if not rule.test or re.search(r"(?i)\b(?:must|shall|should|may not)\b", rule.rule.quote):
            return rule
        said = self._label(rule.rule.section, rule.rule.quote, rule.shown, (_RULE, *_NO_RULES))
        return (
            rule.model_copy(update={"doubt": f"the model takes it for {said}"}) if said in _NO_RULES else rule
        )

    def _offers(self, unread: Sequence[Statement], known: set[str], sources: Sources) -> Iterator[Term]:
        """The model's readings of sums of money that stand next to the label of a missing term."""
        asked = 0
        for words, passage, _ in (each for each in unread if len(each.passage.cells) < 3):
            comma = sources.writes_decimal_comma(passage.source)
            sums = [each for each in figures_in(words, comma) if each.currency]
            edges = [0, *(edge for each in sums for edge in (each.start, each.end)), len(words)]
            for at, figure in enumerate(sums):
                near = words[edges[2 * at] : edges[2 * at + 3]]
                named = {each.label.lower(): each for each in _named_in(near) if each.name not in known}
                if not named or (asked := asked + 1) > _MOST_OFFERS:
                    continue
                measure = named.get(self._label(passage.section, words, figure.words, (*named, *_DECOYS)))
                if measure and (amount := typed_amount(figure.text, "money", passage, comma)):
                    known.add(measure.name)
                    yield Term(
                        name=measure.name,
                        label=measure.label,
                        value=figure.words,
                        number=amount.number,
                        unit=amount.unit,
                        citation=Citation.of(passage),
                        chosen=True,
                    )

    def _label(self, heading: str, sentence: str, figure: str, labels: Sequence[str]) -> str:
        """Blank if the model gives none."""
        grammar = f"root ::= {' | '.join(map(json.dumps, labels))}"
        shown = {"heading": heading[:100], "sentence": sentence[:500], "figure": figure}
        try:
            return self._model.ask_text(
                "credit/readers/label", str.strip, max_tokens=24, grammar=grammar, **shown
            )
        except UnfitReply:
            return ""


def _reconciled(terms: list[Term]) -> list[Term]:
    """Doubts a rate that gives more interest than the files state for all the debt, at no other date."""
    stated = {
        each.name: each.number for each in terms if each.kind == "value" and each.own and not each.period
    }
    amount, rate, interest = map(stated.get, ("amount", "fixed_rate", "interest_expense"))
    if not (amount and rate and interest) or interest * 10 >= amount * rate * 9:
        return terms
    doubt = {"doubt": "it gives more interest than the files state"}
    return [each.model_copy(update=doubt) if each.name == "fixed_rate" else each for each in terms]


def _named_in(words: str) -> Iterator[Measure]:
    measures = (glossary()[name] for name in _OFFERED)
    return (each for each in measures if any(f" {label} " in f" {folded(words)} " for label in each.known_as))


def _reading(rule: Rule, headings: Headings, policy: Policy) -> Reading:
    if not rule.test:
        reason = f"The embedded model cannot read this rule: confirm that the deal meets it, or {_STRONGER}."
        return Reading(rule_id=rule.id, applies="yes", reason=reason)
    reading = headings.reading(rule)
    formulas = {defined_formula(each) for each in policy.definitions if each.measure == rule.test.measure}
    if not formulas:
        return reading
    tested = {"formula": formulas.pop()} if len(formulas) == 1 and all(formulas) else {"truth": "unrelated"}
    reason = f"The policy has its own definition. {reading.reason}".strip()
    return reading.model_copy(update={**tested, "reason": reason})
