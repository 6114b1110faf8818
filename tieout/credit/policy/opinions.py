"""The two things that a model is asked: which rules are for a deal, and what a figure that code left over bounds.

It never gives a number or a status.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from tieout.credit.deal.quantities import Quantity
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import ENTRIES, Citation
from tieout.credit.policy.clauses import Clause
from tieout.credit.policy.conditions import above, described
from tieout.credit.policy.figures import quantities_in
from tieout.credit.policy.measures import measures
from tieout.credit.policy.profile import Known, Profile
from tieout.credit.policy.records import Condition, Level, Limit, Side
from tieout.credit.policy.scope import Scope
from tieout.credit.policy.statements import Bound
from tieout.models import Model

# The ways for a small model to end "The money is for", and the product that each means. It mixes up the first two.
_PRODUCTS = {
    "real estate that is already built": "real estate loan",
    "constructing new buildings": "real estate loan",
    "a company's operations": "corporate loan",
}
MOST_FIGURES = 200
_AT_ONCE = 40
_ANSWERS = {"yes": True, "no": False, "unclear": None}


class _Figure(NamedTuple):
    clause: Clause
    quantity: Quantity
    words: str


class _Named(BaseModel):
    figure: int
    measure: str
    bound: Side
    strict: bool = False
    level: Level = "MUST"
    only_for: str = ""


class _Reply(BaseModel):
    limits: list[_Named]


class _Covers(BaseModel):
    answers: list[Literal["yes", "no", "unclear"]]


def covered(scopes: Sequence[str], analysis: Analysis, model: Model) -> dict[str, Known]:
    """For each of a policy's headings or phrases, whether the model takes it to cover the deal."""
    terms = [term for term in map(analysis.term, ("product", "purpose", "industry", "borrower")) if term]
    if not terms or not scopes:
        return {}
    if model.small:
        return _by_product(scopes, analysis, terms, model)
    reply = model.ask(
        "credit/policy_scope", _Covers, max_tokens=200 + 8 * len(scopes), terms=terms, scopes=scopes
    )
    answers = reply.answers if len(reply.answers) == len(scopes) else []
    return dict(zip(scopes, map(_ANSWERS.get, answers), strict=False))


def limits_in(clauses: Sequence[Clause], model: Model) -> list[Limit]:
    figures = [figure for clause in clauses for figure in _figures(clause)][:MOST_FIGURES]
    known = {name: measure.label for name, measure in measures().items() if measure.name}
    found: list[Limit | None] = []
    for start in range(0, len(figures), _AT_ONCE):
        batch = dict(enumerate(figures[start : start + _AT_ONCE], 1))
        reply = model.ask(
            "credit/policy_limits", _Reply, max_tokens=200 + 60 * len(batch), figures=batch, measures=known
        )
        named = {each.figure: each for each in reply.limits if each.figure in batch and each.measure in known}
        found += [_verified(each, batch[number]) for number, each in named.items()]
    return [limit for limit in found if limit]


def _by_product(
    scopes: Sequence[str], analysis: Analysis, terms: list[Term], model: Model
) -> dict[str, Known]:
    """A small model agrees to almost any heading, but can tell property from a business. Code does the rest."""
    outcomes = {
        f"The money is for {use}": _as_if(product, scopes, analysis) for use, product in _PRODUCTS.items()
    }
    if len({tuple(each.values()) for each in outcomes.values()}) == 1:
        return {}

    def read(text: str) -> dict[str, Known]:
        if text.strip() not in outcomes:
            raise ValueError(text)
        return outcomes[text.strip()]

    grammar = "root ::= " + " | ".join(f'"{each}"' for each in outcomes)
    return model.ask_text(
        "credit/policy_product", read, max_tokens=16, grammar=grammar, terms=terms, uses=_PRODUCTS
    )


def _as_if(product: str, scopes: Sequence[str], analysis: Analysis) -> dict[str, Known]:
    term = Term(name="product", label="Product", value=product, citation=Citation(source=ENTRIES))
    scope = Scope(Profile(analysis.model_copy(update={"terms": (term, *analysis.terms)})))
    return {words: scope.holds(Condition(words=words)) for words in scopes}


def _figures(clause: Clause) -> Iterator[_Figure]:
    for header, text in clause.cells or [("", clause.text)]:
        for quantity in quantities_in(text, header, clause.decimal_comma):
            yield _Figure(clause, quantity, f"{header} {text[quantity.start : quantity.end]}".strip())


def _verified(named: _Named, figure: _Figure) -> Limit | None:
    """The figure must be one that the measure can have, bounded as a lender would, for words that are there."""
    measure, clause = measures()[named.measure], figure.clause
    quantity = measure.fit(figure.quantity)
    there = " ".join((clause.lead, clause.text, *clause.headings, *dict(clause.cells))).lower()
    if (
        not quantity
        or named.only_for.lower() not in there
        or not (measure.either_way or named.bound == measure.side)
    ):
        return None
    number = quantity.upto if quantity.upto and named.bound == "max" else quantity.number
    own = [Condition(words=named.only_for, case=True)] if named.only_for else []
    conditions = (*above(clause), *own)
    return Limit(
        id="",
        criterion=measure.label,
        level=named.level,
        bound=named.bound,
        strict=named.strict,
        number=number,
        unit=quantity.unit,
        shown=Bound(named.bound, named.strict).shown(number, quantity.unit),
        rule=clause.citation,
        measure=measure.name,
        applies_to=described(conditions),
        conditions=conditions,
        by_model=True,
    )
