"""A year's interest or debt service on the loan itself, from its rate and its amortisation."""

import re
from decimal import Decimal

from tieout.credit.deal.ranges import with_ranges
from tieout.credit.deal.records import Analysis
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.measures import label_of
from tieout.credit.policy.records import Piece
from tieout.credit.policy.showing import show
from tieout.credit.policy.stated import stated
from tieout.credit.policy.vocabulary import says

_A_YEAR = re.compile(r" (?:of [\w ]{1,30} )?(?:p\.a\b|per annum|a year|per year|annually)")


def rate_of(analysis: Analysis) -> Amount:
    if analysis.term("fixed_rate"):
        return stated("fixed_rate", analysis)
    if analysis.term("margin"):
        return stated("base_rate", analysis) + stated("margin", analysis)
    return Amount.lacking("Enter the fixed rate, or the margin and the base rate.")


def cost_of_loan(name: str, analysis: Analysis, rise: Decimal) -> Amount:
    loan, rate = (
        stated("amount", analysis),
        rate_of(analysis) + Amount.share(rise) if rise else rate_of(analysis),
    )
    repaid = Amount(Decimal(0)) if name == "interest_expense" else _repayments(analysis)
    if loan.number is None or rate.number is None or repaid.number is None:
        return Amount.lacking(*loan.notes, *rate.notes, *repaid.notes)
    pieces = (*loan.pieces, Piece(words="at"), *rate.pieces)
    if repaid.unit == "months":
        number = _level_payments(loan.number, rate.number, repaid.number)
        pieces += (Piece(words="in level monthly payments, with"), *repaid.pieces)
    else:
        number, pieces = loan.number * (rate.number + repaid.number), (*pieces, *repaid.pieces)
    lead = Piece(words=f"{label_of(name)} {show(number, loan.unit)} a year, on")
    dearer = f"Another facility may cost more: enter the {label_of(name)}."
    return Amount(number, loan.unit, (lead, *pieces), doubt=dearer if _has_dearer_part(analysis) else "")


def _repayments(analysis: Analysis) -> Amount:
    """The months over which the loan amortises, or the share of it that is repaid each year."""
    months, repayment = stated("amortisation", analysis), analysis.term("repayment")
    if months.number:
        return months
    if analysis.term("amortisation") or not repayment:
        return Amount.lacking(*months.notes)
    words, tenor = repayment.value.lower(), stated("tenor", analysis)
    if (share := _yearly_share(words)) and not analysis.term("tranche"):
        figure = Piece(words=show(share, "%"), citation=repayment.citation)
        return Amount(share, "%", (Piece(words="and repayments of"), figure))
    if says("in_full", words) and not says("interest_only", words) and not says("balloon", words):
        return tenor if tenor.number else months
    return Amount(Decimal(0)) if _is_bullet(words, tenor.number) else months


def _yearly_share(words: str) -> Decimal | None:
    shares = [each for each in with_ranges(words, None) if each.unit == "%"]
    return shares[0].exact if len(shares) == 1 and _A_YEAR.match(words, shares[0].end) else None


def _is_bullet(words: str, tenor: Decimal | None) -> bool:
    """ "Interest only for 2 years" is none, in a longer loan."""
    is_partial = any(each.unit == "months" and each.number != tenor for each in with_ranges(words, None))
    return says("interest_only", words) and not (
        is_partial or says("repaying", words.replace("no amorti", ""))
    )


def _has_dearer_part(analysis: Analysis) -> bool:
    """The rate that is used is that of one facility."""
    rates = [*analysis.values("fixed_rate"), *analysis.values("margin")]
    if not rates or rates[0].entered or not analysis.term("tranche"):
        return False
    return any(each.name != rates[0].name or (each.number or 0) > (rates[0].number or 0) for each in rates)


def _level_payments(loan: Decimal, rate: Decimal, months: Decimal) -> Decimal:
    monthly = rate / 12
    return 12 * (loan * monthly / (1 - (1 + monthly) ** -months) if monthly else loan / months)
