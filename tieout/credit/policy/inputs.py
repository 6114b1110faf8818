"""What goes above and below the line of a ratio, as the deal stands or under a stress."""

from dataclasses import dataclass
from decimal import Decimal

from tieout.credit.deal.records import Analysis
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.debts import debt, yearly_cost
from tieout.credit.policy.measures import label_of
from tieout.credit.policy.showing import show
from tieout.credit.policy.stated import not_values, stated, usable
from tieout.credit.policy.vocabulary import says

_EARNED = ("income", "noi", "ebitda", "ebit")
_DEBTS = ("total_debt", "net_debt")
_COSTS = ("interest_expense", "debt_service")


@dataclass(frozen=True)
class Stress:
    rate: Decimal = Decimal(0)
    income: Decimal = Decimal(1)
    value: Decimal = Decimal(1)

    def factor(self, name: str) -> Decimal:
        """What it multiplies a term by."""
        return self.income if name in _EARNED else self.value if name == "value" else Decimal(1)

    def raises(self, name: str) -> bool:
        """Whether it adds interest to a term."""
        return bool(self.rate) and name in _COSTS


NO_STRESS = Stress()


def input_of(name: str, analysis: Analysis, stress: Stress) -> Amount:
    if name in _COSTS:
        return yearly_cost(name, analysis, stress.rate)
    if name in _DEBTS:
        return debt(name, analysis)
    if name in _EARNED:
        return _earned(name, analysis) * stress.factor(name)
    return _value(analysis) * stress.value if name == "value" else stated(name, analysis)


def _earned(name: str, analysis: Analysis) -> Amount:
    """Debt as if the deal were done is set against earnings as if it were: an acquisition brings both."""
    names = ("noi", "ebitda") if name == "income" else (name,)
    if not (first := next(filter(None, map(analysis.term, names)), None)):
        unused = (note for each in names for note in not_values(each, analysis))
        return Amount.lacking(*unused, f"Enter the {label_of(name)}.")
    owed = filter(None, map(analysis.term, (*_DEBTS, *_COSTS)))
    if not first.entered and any(each.pro_forma for each in owed):
        first = next((each for each in analysis.values(first.name) if each.pro_forma), first)
    return usable(first)


def _value(analysis: Analysis) -> Amount:
    """A loan that pays for a building is not measured against the land alone. No one sign shows that it is."""
    term, value, loan = analysis.term("value"), stated("value", analysis), stated("amount", analysis).number
    if not term or term.entered or not (value.number and loan and value.number < loan):
        return value
    signs = (
        says("unbuilt", term.citation.quote),
        says("building", analysis.words("product", "purpose")),
        2 * value.number < max(loan, stated("cost", analysis).number or 0),
    )
    site = f"The value of {show(value.number, value.unit)} is taken to be the site's, before the works."
    return Amount.lacking(site, "Enter the value on completion.") if sum(signs) > 1 else value
