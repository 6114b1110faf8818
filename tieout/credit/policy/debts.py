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
from tieout.text.sentences import sentences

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
        return owed.doubted(
            f"The {label} is less than the loan: enter the {label} with the loan in it.", loan
        )
    return owed if owed.number == loan.number else unless_past(owed, gross, analysis, loan)


def secured_debt(analysis: Analysis) -> Amount:
    """The loan, as what an asset or its income must carry."""
    loan = stated("amount", analysis)
    behind = "This counts no debt that the loan adds to or ranks behind: enter the whole as the loan amount."
    return loan.doubted(behind) if _joins_other_debt(analysis) else loan


def yearly_cost(name: str, analysis: Analysis, rise: Decimal) -> Amount:
    """`name` is `interest_expense` or `debt_service`, and `rise` is added to the loan's rate."""
    loan, term, label = stated("amount", analysis), analysis.term(name), label_of(name)
    if not term:
        worked = cost_of_loan(name, analysis, rise)
        if worked.number is None:
            return Amount.lacking(*not_values(name, analysis), *_or_else(label, worked.notes))
        alone = f"This counts no debt but the loan: enter the {label} on all debt."
        return worked if _is_only_debt(loan, analysis) else worked.doubted(alone)
    cost, more = stated(name, analysis), cost_of_loan(name, analysis, Decimal(0))
    if loan.number and _cannot_hold(term, loan.number, analysis):
        cost = cost.doubted(f"The {label} seems to leave this loan out: enter it with the loan.", more)
    elif loan.number and not _is_only_debt(loan, analysis):
        cost = unless_past(cost, term, analysis, more)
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


def unless_past(amount: Amount, term: Term, analysis: Analysis, added: Amount | None = None) -> Amount:
    """Last year's debt, what it cost and the ratios of either leave out new money, which is `added`."""
    purpose = analysis.words("purpose")
    only_replaces = says("replacing", purpose) and not says("adding", purpose)
    is_past = term.period or says("past", _sentence(term))
    if is_past and not only_replaces and not _holds_the_loan(term):
        why = f"The {label_of(term.name)} dates from before this loan: enter it with the loan."
        return amount.doubted(why, added)
    return amount


def _is_only_debt(loan: Amount, analysis: Analysis) -> bool:
    """A building that earns a rent is taken to carry no other."""
    owed = stated("total_debt", analysis).number
    return (
        owed == loan.number
        if owed is not None
        else bool(analysis.term("noi")) and not _joins_other_debt(analysis)
    )


def _joins_other_debt(analysis: Analysis) -> bool:
    amount, security = analysis.term("amount"), analysis.words("security")
    if not amount or amount.entered:
        return False
    asked = _sentence(amount).partition(amount.value)
    beside = " ".join((*asked[0].split()[-4:], *asked[2].split()[:3]))
    return says("on_top", analysis.words("product"), beside) or (
        says("on_top", security) and not says("first", security)
    )


def _is_below(term: Term, least: Decimal) -> bool:
    return term.number is not None and term.number < least and not _holds_the_loan(term)


def _holds_the_loan(term: Term) -> bool:
    return term.entered or term.pro_forma or says("pro_forma", _sentence(term), term.citation.section)


def _sentence(term: Term) -> str:
    """The one that states it. A quote may hold several."""
    quote = term.citation.quote
    return next(
        (quote[start:end] for start, end in sentences(quote) if term.value in quote[start:end]), quote
    )


def _or_else(label: str, notes: tuple[str, ...]) -> tuple[str, ...]:
    wanted = " and ".join(
        note.removeprefix("Enter ").rstrip(".") for note in notes if note.startswith("Enter ")
    )
    others = [note for note in notes if not note.startswith("Enter ")]
    return (*others, f"Enter the {label}; or else {wanted}." if wanted else f"Enter the {label}.")
