"""A year's interest or debt service on the loan itself, from its rate and its amortisation."""

from decimal import Decimal

from tieout.credit.deal.records import Analysis
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.measures import label_of
from tieout.credit.policy.records import Piece
from tieout.credit.policy.showing import show
from tieout.credit.policy.stated import stated
from tieout.credit.policy.vocabulary import says


def rate_of(analysis: Analysis) -> Amount:
    if analysis.term("fixed_rate"):
        return stated("fixed_rate", analysis)
    if analysis.term("margin"):
        return stated("base_rate", analysis) + stated("margin", analysis)
    return Amount.lacking("Enter the fixed rate, or the margin and the base rate.")


def cost_of_loan(name: str, analysis: Analysis, rise: Decimal) -> Amount:
    loan, months = stated("amount", analysis), stated("amortisation", analysis)
    rate = rate_of(analysis) + Amount.share(rise) if rise else rate_of(analysis)
    interest_only = name == "interest_expense" or (_is_bullet(analysis) and not months.number)
    if loan.number is None or rate.number is None or not (interest_only or months.number):
        parts = (loan, rate) if interest_only else (loan, rate, months)
        return Amount.lacking(*(note for part in parts for note in part.notes))
    number, pieces = loan.number * rate.number, (*loan.pieces, Piece(words="at"), *rate.pieces)
    if months.number and not interest_only:
        number = _level_payments(loan.number, rate.number, months.number)
        pieces += (Piece(words="in level monthly payments, with"), *months.pieces)
    lead = Piece(words=f"{label_of(name)} {show(number, loan.unit)} a year, on")
    dearer = f"Another facility may cost more: enter the {label_of(name)}."
    return Amount(number, loan.unit, (lead, *pieces), doubt=dearer if _has_dearer_part(analysis) else "")


def _is_bullet(analysis: Analysis) -> bool:
    words = analysis.words("repayment").lower()
    return says("interest_only", words) and not says("repaying", words.replace("no amorti", ""))


def _has_dearer_part(analysis: Analysis) -> bool:
    """The rate that is used is that of one facility."""
    rates = [*analysis.values("fixed_rate"), *analysis.values("margin")]
    if not rates or rates[0].entered or not analysis.term("tranche"):
        return False
    return any(each.name != rates[0].name or (each.number or 0) > (rates[0].number or 0) for each in rates)


def _level_payments(loan: Decimal, rate: Decimal, months: Decimal) -> Decimal:
    monthly = rate / 12
    return 12 * (loan * monthly / (1 - (1 + monthly) ** -months) if monthly else loan / months)
