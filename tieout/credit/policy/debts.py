"""What the borrower will owe with the new loan, and what that will cost in a year.

Most files give last year's figures. Where those may leave the loan out, the amount carries a doubt.
"""

from decimal import Decimal

from tieout.credit.deal.records import Analysis, Term
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.measures import label_of
from tieout.credit.policy.payments import cost_of_loan, rate_of
from tieout.credit.policy.stated import not_values, stated
from tieout.credit.policy.vocabulary import says

# Accounts that carry less than this share of the loan, or of its interest, were drawn up without it.
_CARRIED = Decimal("0.8")


def debt(name: str, analysis: Analysis) -> Amount:
    """`name` is `total_debt` or `net_debt`."""
    loan, term, label = stated("amount", analysis), analysis.term(name), label_of(name)
    if not term and name == "net_debt":
        net = debt("total_debt", analysis) - stated("cash", analysis)
        return Amount.lacking("Enter the net debt.") if net.number is None else net
    if not term:
        alone = loan.doubted("This counts no debt but the loan: enter the total debt.")
        return stated(name, analysis) if loan.number is None else alone
    owed, gross = stated(name, analysis), analysis.term("total_debt") or term
    if loan.number and _is_below(gross, loan.number * (1 if gross.name == "total_debt" else _CARRIED)):
        return owed.doubted(f"The {label} is less than the loan: enter the {label} with the loan in it.")
    return owed if owed.number == loan.number else _unless_past(owed, gross, analysis)


def yearly_cost(name: str, analysis: Analysis, rise: Decimal) -> Amount:
    """`name` is `interest_expense` or `debt_service`, and `rise` is added to the loan's rate."""
    loan, term, label = stated("amount", analysis), analysis.term(name), label_of(name)
    if not term:
        worked = cost_of_loan(name, analysis, rise)
        if worked.number is None:
            return Amount.lacking(*not_values(name, analysis), *_or_else(label, worked.notes))
        alone = f"This counts no debt but the loan: enter the {label} on all debt."
        return worked if _is_only_debt(loan, analysis) else worked.doubted(alone)
    cost = stated(name, analysis)
    if loan.number and _cannot_hold(term, loan.number, analysis):
        cost = cost.doubted(f"The {label} seems to leave this loan out: enter it with the loan.")
    elif loan.number and not _is_only_debt(loan, analysis):
        cost = _unless_past(cost, term, analysis)
    return cost + loan * rise if rise else cost


def _cannot_hold(cost: Term, loan: Decimal, analysis: Analysis) -> bool:
    """It is less than the loan's own interest, or from accounts whose debt is less than the loan."""
    least = rate_of(analysis).number or stated("margin", analysis).number
    if least and _is_below(cost, loan * least * _CARRIED):
        return True
    owed = analysis.term("total_debt")
    return bool(
        owed and cost.period and cost.period == owed.period and not cost.entered and _is_below(owed, loan)
    )


def _unless_past(amount: Amount, term: Term, analysis: Analysis) -> Amount:
    """Last year's debt, and what it cost, leave out new money however large they are."""
    purpose = analysis.words("purpose")
    is_past = term.period or says("past", term.citation.quote)
    if purpose and not says("replacing", purpose) and is_past and not _holds_the_loan(term):
        return amount.doubted(
            f"The {label_of(term.name)} dates from before this loan: enter it with the loan."
        )
    return amount


def _is_only_debt(loan: Amount, analysis: Analysis) -> bool:
    """A building that earns a rent is taken to carry no other."""
    owed = stated("total_debt", analysis).number
    return owed == loan.number if owed is not None else analysis.term("noi") is not None


def _is_below(term: Term, least: Decimal) -> bool:
    return term.number is not None and term.number < least and not _holds_the_loan(term)


def _holds_the_loan(term: Term) -> bool:
    return term.entered or says(
        "pro_forma", term.label, term.period, term.citation.quote, term.citation.section
    )


def _or_else(label: str, notes: tuple[str, ...]) -> tuple[str, ...]:
    wanted = " and ".join(
        note.removeprefix("Enter ").rstrip(".") for note in notes if note.startswith("Enter ")
    )
    others = [note for note in notes if not note.startswith("Enter ")]
    return (*others, f"Enter the {label}; or else {wanted}." if wanted else f"Enter the {label}.")
