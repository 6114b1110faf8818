"""What a move would cost, and bring in a year: the analyst's formulas, computed by code over its assumptions."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from tieout.briefs.f1.metrics import money, percent
from tieout.evidence import figures_in
from tieout.evidence.proofs.formula import evaluate_scenario
from tieout.evidence.proofs.quantity import Quantity, same_currency
from tieout.evidence.proofs.quoted import ends_of
from tieout.evidence.proofs.records import ProofError
from tieout.record import Record
from tieout.strategy.checking import Checked
from tieout.strategy.company_size import CompanySize
from tieout.strategy.draft import Assumption, EffectOn, Sizing
from tieout.text.citations import without_citations
from tieout.text.units import NO_UNIT

_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP"}
_MOST_ASSUMPTIONS = 10


class Estimate(Record):
    formula: str
    low: int
    base: int
    high: int
    """The least and the most that the assumptions' low and high values give, in whole units of the currency."""
    shown: str
    share_of_revenue: float | None = None
    share_of_operating_income: float | None = None
    """Of `base`, against the company's latest twelve months."""

    def __str__(self) -> str:
        shares = {"revenue": self.share_of_revenue, "operating income": self.share_of_operating_income}
        known = [f"{_share(share)} of {name}" for name, share in shares.items() if share is not None]
        return f"{self.shown}, or {' and '.join(known)}" if known else self.shown


class Payoff(Record):
    cost: Estimate | None = None
    yearly_effect: Estimate | None = None
    effect_on: EffectOn = "profit"
    only_once: bool = False
    """The effect comes in one year, and not in each."""
    currency: str = ""
    why_not: str = ""
    """Why it has no estimate, or lacks one of the two."""
    faulty: bool = False
    """The formulas could not be computed, and `why_not` is code's reason."""

    @property
    def how_often(self) -> str:
        return "once" if self.only_once else "a year"

    @property
    def summary(self) -> str:
        parts = (
            self.cost and f"Estimated outlay: {self.cost}.",
            self.yearly_effect
            and f"Estimated effect on {self.effect_on}, {self.how_often}: {self.yearly_effect}.",
            self.why_not and f"Not sized: {self.why_not}",
        )
        return " ".join(part for part in parts if part)

    def against(self, size: CompanySize | None) -> "Payoff":
        """With its estimates as shares of the company's own size, if they are in one currency."""
        if not size or not same_currency(self.currency, size.currency):
            return self

        def shares(estimate: Estimate | None, of_income: bool) -> Estimate | None:
            income = size.operating_income if of_income and size.operating_income > 0 else 0
            return estimate and estimate.model_copy(
                update={
                    "share_of_revenue": round(estimate.base / size.revenue, 5),
                    "share_of_operating_income": round(estimate.base / income, 5) if income else None,
                }
            )

        effect = shares(self.yearly_effect, self.effect_on == "profit")
        return self.model_copy(update={"cost": shares(self.cost, False), "yearly_effect": effect})


def compute_payoff(sizing: Sizing, move: Checked) -> Payoff:
    """`move` ends with the sizing's own texts. A fact enters a formula only if its figure has tied out."""
    why_not = move.marked[-1]
    try:
        names = [each.name for each in sizing.facts] + [each.name for each in sizing.assumptions]
        if len(set(names)) < len(names):
            raise ProofError("Two of its inputs have one name.")
        inputs = _facts(sizing, move) | {each.name: _values(each) for each in sizing.assumptions}
        currency = next((each.currency for values in inputs.values() for each in values if each.currency), "")
        cost, effect = (_estimate(each, inputs, currency) for each in (sizing.cost, sizing.yearly_effect))
        if not (cost or effect or why_not):
            raise ProofError("It has neither a formula nor a reason to do without.")
    except ProofError as error:
        return Payoff(why_not=f"The analyst's sizing could not be computed. {error}", faulty=True)
    return Payoff(
        cost=cost,
        yearly_effect=effect,
        effect_on=sizing.effect_on,
        only_once=sizing.only_once,
        currency=currency,
        why_not=why_not,
    )


def quantity_of(words: str) -> Quantity:
    """The one number that the words are, such as "$2 billion" or "15%". Raises ProofError otherwise."""
    figures = figures_in(without_citations(words), decimal_comma=False)
    if len(figures) != 1 or figures[0].upto:
        raise ProofError(f'"{words[:60]}" is not one number.')
    return ends_of(figures[0], NO_UNIT, is_cell=False)[0].quantity


def _facts(sizing: Sizing, move: Checked) -> dict[str, list[Quantity]]:
    spans = move.spans[-len(sizing.facts) - len(sizing.assumptions) - 1 :]
    facts = {}
    for fact, span in zip(sizing.facts, spans, strict=False):
        value = quantity_of(fact.figure)
        figures = [each for each in move.findings_in(span) if each.kind == "figure"]
        own = [each for each in figures if _is_written(value, each.text)]
        if not own:
            raise ProofError(f"The sentence of its fact {fact.name} does not give that fact's figure.")
        if not own[0].borne_out:
            raise ProofError(f"Its fact {fact.name} does not tie out to the briefs.")
        facts[fact.name] = [value]
    return facts


def _is_written(value: Quantity, words: str) -> bool:
    """A loss may be written as a word in the sentence, and as a minus in the figure."""
    try:
        written = quantity_of(words)
    except ProofError:
        return False
    is_equal = (written.kind, abs(written.value)) == (value.kind, abs(value.value))
    return is_equal and same_currency(value.currency, written.currency)


def _values(assumption: Assumption) -> list[Quantity]:
    """The base value first."""
    base, low, high = map(quantity_of, (assumption.base, assumption.low, assumption.high))
    if any(each.value and (each.kind, each.currency) != (base.kind, base.currency) for each in (low, high)):
        raise ProofError(f"The three values of {assumption.name} are not in one unit.")
    if not min(low.value, high.value) <= base.value <= max(low.value, high.value):
        raise ProofError(f"The base value of {assumption.name} is not between its low and its high.")
    return [replace(base, value=each.value) for each in (base, low, high)]


def _estimate(formula: str, inputs: Mapping[str, list[Quantity]], currency: str) -> Estimate | None:
    if formula.strip() in ("", "0"):
        return None
    base = {name: values[0] for name, values in inputs.items()}
    result = evaluate_scenario(formula, base)
    if 1 not in result.money or not result.currency:
        raise ProofError(f"{formula} gives no amount of money.")
    # Every mix of ends is tried: a larger volume is the worst case where the margin can be negative.
    ends = {name: inputs[name][1:] for name in re.findall(r"\w+", formula) if inputs.get(name, [])[1:]}
    if len(ends) > _MOST_ASSUMPTIONS:
        raise ProofError(f"A formula takes at most {_MOST_ASSUMPTIONS} assumptions.")
    cases = (base | dict(zip(ends, mix, strict=True)) for mix in product(*ends.values()))
    low, *_, high = sorted(round(evaluate_scenario(formula, case).value) for case in (base, *cases))
    words = [_roughly(each, currency) for each in (round(result.value), low, high)]
    shown = words[0] if low == high else "{} (from {} to {})".format(*words)
    return Estimate(formula=formula, low=low, base=round(result.value), high=high, shown=shown)


def _roughly(amount: int, currency: str) -> str:
    """To two digits, which is more than assumptions can bear."""
    return re.sub(
        r"\.0+(?= )|(?<=\.\d)0(?= )", "", money(float(f"{amount:.2g}"), _SIGNS.get(currency, currency))
    )


def _share(share: float) -> str:
    return "under 0.1%" if 0 < abs(share) < 0.001 else percent(share)
