"""What goes above and below the line of a ratio, as the deal stands or under a stress."""

from dataclasses import dataclass
from decimal import Decimal

from tieout.credit.deal.records import Analysis, Term
from tieout.credit.deal.units import is_money
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.debts import debt, secured_debt, unless_past, yearly_cost
from tieout.credit.policy.measures import label_of
from tieout.credit.policy.showing import show
from tieout.credit.policy.stated import is_stale, not_values, stated, usable
from tieout.credit.policy.vocabulary import says

_EARNED = ("income", "noi", "ebitda", "ebit")
_VALUES = ("value", "completed_value")
_DEBTS = ("total_debt", "net_debt")
_COSTS = ("interest_expense", "debt_service")
OWED = (*_DEBTS, *_COSTS, "total_liabilities")


@dataclass(frozen=True)
class Stress:
    rate: Decimal = Decimal(0)
    income: Decimal = Decimal(1)
    value: Decimal = Decimal(1)

    def factor(self, name: str) -> Decimal:
        """What it multiplies a term by."""
        return self.income if name in _EARNED else self.value if name in _VALUES else Decimal(1)

    def raises(self, name: str) -> bool:
        """Whether it adds interest to a term."""
        return bool(self.rate) and name in _COSTS


NO_STRESS = Stress()


def input_of(name: str, analysis: Analysis, stress: Stress) -> Amount:
    if name in _COSTS:
        return yearly_cost(name, analysis, stress.rate)
    if name in _DEBTS:
        return debt(name, analysis)
    if name == "amount":
        return secured_debt(analysis)
    if name == "total_liabilities" and (term := analysis.term(name)):
        return unless_past(usable(term), term, analysis, stated("amount", analysis))
    if name == "capital":
        return debt("total_debt", analysis) + stated("equity", analysis)
    if name in _EARNED:
        return _earned(name, analysis) * stress.factor(name)
    if name in _VALUES:
        return (_value(analysis) if name == "value" else _completed_value(analysis)) * stress.value
    return stated(name, analysis)


def _earned(name: str, analysis: Analysis) -> Amount:
    """Debt as if the deal were done is set against earnings as if it were: an acquisition brings both."""
    names = ("noi", "ebitda") if name == "income" else (name,)
    if not (first := next(filter(None, map(analysis.term, names)), None)):
        unused = (note for each in names for note in not_values(each, analysis))
        return Amount.lacking(*unused, f"Enter the {label_of(name)}.")
    owed = filter(None, map(analysis.term, OWED))
    if not first.entered and any(each.pro_forma for each in owed):
        first = next((each for each in analysis.values(first.name) if each.pro_forma), first)
    # A lender's own view of the income is the one to size on, where it is lower.
    own = (each for each in analysis.values(first.name) if "underwritten" in each.label and each.number)
    lowest = min([first, *own], key=lambda each: each.number or 0)
    return _current(first if first.entered else lowest, analysis)


def _current(term: Term, analysis: Analysis) -> Amount:
    """With a doubt, if it is of a time that is long past or yet to come."""
    if "run-rate" in term.label:
        return usable(term).doubted(f"The {label_of(term.name)} is a run rate: enter what was earned.")
    old = f"The {label_of(term.name)} is years older than the other figures: enter the latest."
    return usable(term).doubted(old) if is_stale(term, analysis) and not term.entered else usable(term)


def _value(analysis: Analysis) -> Amount:
    """A loan that pays for a building is not measured against the land alone. No one sign shows that it is."""
    term, value, loan = analysis.term("value"), stated("value", analysis), stated("amount", analysis).number
    if not (term and term.entered) and (entered := [each for each in _completed(analysis) if each.entered]):
        return Amount.of(entered[0])
    if not term or term.entered or not (value.number and loan and value.number < loan):
        return _current(term, analysis) if term else value
    signs = (
        says("unbuilt", term.citation.quote),
        says("building", analysis.words("product", "purpose")),
        2 * value.number < max(loan, stated("cost", analysis).number or 0),
    )
    site = f"The value of {show(value.number, value.unit)} is taken to be the site's, before the works."
    return Amount.lacking(site, "Enter the value on completion.") if sum(signs) > 1 else value


def _completed_value(analysis: Analysis) -> Amount:
    """It is a projection by nature, and serves only the limits that are set on it."""
    terms = sorted(_completed(analysis), key=lambda each: not each.entered)
    if not terms or (len({each.number for each in terms}) > 1 and not terms[0].entered):
        return Amount.lacking("Enter the value on completion.")
    return usable(terms[0].model_copy(update={"name": "completed_value"}))


def _completed(analysis: Analysis) -> list[Term]:
    """The values of a building once it is finished, as a file projects them or the user has entered them."""
    return [
        each
        for each in analysis.terms
        if (each.entered and says("completed", each.label) and is_money(Amount.of(each).unit))
        or ((each.name, each.kind) == ("value", "projection") and says("completed", each.citation.quote))
    ]
