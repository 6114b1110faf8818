"""The new facilities' terms, from the deal's facts as they stand and from how its files say that each is repaid."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.credit.analysis.inputs import assumed, entered, input_of
from tieout.credit.analysis.records import Input, Method, Repayment
from tieout.credit.analysis.schedule import LONGEST_MONTHS, Facility
from tieout.credit.deal.glossary import folded
from tieout.credit.deal.records import Analysis
from tieout.credit.policy.measures import Measures

_LABELS: dict[str, Method] = {
    "level": "level",
    "level payments": "level",
    "annuity": "level",
    "fully amortising": "level",
    "fully amortizing": "level",
    "straight line": "straight_line",
    "interest only": "interest_only",
    "bullet": "bullet",
}
_NEEDS = ("the amount", "the all-in rate", "the tenor", "the repayment terms")
_RATES = ("fixed_rate", "margin", "rate")
_REPAYING = ("repayment", "amortisation", "annual_principal")


class LacksError(ValueError):
    """Names what a calculation needs and the deal does not give."""


def facilities_of(
    analysis: Analysis, repayments: Sequence[Repayment], approved: bool
) -> tuple[Facility, ...]:
    """Raises LacksError."""
    whole = Measures(analysis, approved=approved)
    parts = _parts(analysis, whole)
    views = {name: Measures(_as_only(analysis, name), approved=approved) for name in parts} or {"": whole}
    tenors = (tenor.number for each in views.values() if (tenor := input_of(each, "tenor")))
    longest = max(tenors, default=None)
    return tuple(
        _facility(name, parts.get(name), measures, _repayment(name, parts, repayments), longest)
        for name, measures in views.items()
    )


def _parts(analysis: Analysis, whole: Measures) -> dict[str, Input]:
    """Each facility's amount, where they add up to the loan. A changed total is shared out as before."""
    read = analysis.as_read or analysis
    terms = {
        term.facility: (term.number, term)
        for term in reversed((*analysis.terms, *read.terms))
        if term.name == "amount" and term.facility and term.kind == "value" and term.number and not term.doubt
    }
    added = sum((number for number, _ in terms.values()), Decimal(0))
    was, total = Measures(read).named("amount").number or added, whole.named("amount").number or added
    if len(terms) < 2 or min(abs(added - was), abs(added - total)) > added / 200:
        return {}
    is_changed = abs(added - total) > added / 200
    return {
        name: assumed("Amount", number * total / added, term.unit, "its former share of the loan")
        if is_changed
        else Input(label="Amount", number=number, unit=term.unit, citation=term.citation)
        for name, (number, term) in reversed(terms.items())
    }


def _as_only(analysis: Analysis, facility: str) -> Analysis:
    """The deal as if it had this facility alone. An entry for the whole loan holds for each."""
    typed = _with_like_terms({term.name for term in analysis.terms if term.entered and term.own})
    its = (term for term in analysis.terms if term.facility == facility)
    own = [term for term in its if term.entered or term.name not in typed]
    hidden = _with_like_terms({term.name for term in own}) | ({"annual_principal"} - typed)
    shared = [term for term in analysis.terms if term.facility or term.name not in hidden]
    terms = (*shared, *(term.model_copy(update={"facility": ""}) for term in own))
    return analysis.model_copy(update={"terms": terms})


def _with_like_terms(names: set[str]) -> set[str]:
    """One way to give the rate or the repayments takes the place of all the others."""
    return names.union(*(group for group in (_RATES, _REPAYING) if names.intersection(group)))


def _repayment(name: str, parts: dict[str, Input], repayments: Sequence[Repayment]) -> Repayment | None:
    """Two readers named the facilities, so one name may be longer than the other."""
    words = set(folded(name).split())
    named = [
        each for each in repayments if words <= (its := set(folded(each.facility).split())) or its <= words
    ]
    exact = [each for each in named if folded(each.facility) == folded(name)]
    found = (exact or named) if parts else repayments
    return found[0] if len({each.method for each in found}) == 1 else None


def _facility(
    name: str, amount: Input | None, measures: Measures, read: Repayment | None, longest: Decimal | None
) -> Facility:
    amount = amount or input_of(measures, "amount")
    rate, tenor = input_of(measures, "rate"), input_of(measures, "tenor")
    method, period, yearly = _method(measures, read)
    if not tenor and longest and method == "interest_only":
        tenor = assumed("Tenor", longest, "months", "renewed for as long as the longest facility")
    if not (amount and rate and tenor and method and 1 <= round(tenor.number) <= LONGEST_MONTHS):
        needs = zip(_NEEDS, (amount, rate, tenor, method), strict=True)
        lacking = ", ".join(label for label, found in needs if not found) or "a tenor of 1 month to 50 years"
        raise LacksError(f"{lacking} ({name})" if name else lacking)
    tenor = tenor.model_copy(update={"number": Decimal(round(tenor.number))})
    read = read if read and read.method == method else None
    grace = assumed("Months before the first instalment period", 0, "months", "none is stated")
    if read and 0 < read.grace_months < tenor.number:
        grace = Input(label=grace.label, number=read.grace_months, unit="months", citation=read.citation)
    interval = assumed("Months between instalments", 12 if yearly else 1, "months", "not stated")
    if read and read.instalments_a_year:
        months = 12 // read.instalments_a_year
        interval = Input(label=interval.label, number=months, unit="months", citation=read.citation)
    if not period or (period.number == tenor.number and grace.number):
        period = assumed(
            "Amortisation period", tenor.number - grace.number, "months", "repaid in full by maturity"
        )
    return Facility(
        name=name,
        method=method,
        amount=amount,
        rate=rate,
        tenor=tenor,
        amortisation=period,
        grace=grace,
        interval=interval,
        annual_principal=yearly,
        floating=measures.named("margin").number is not None,
    )


def _method(measures: Measures, read: Repayment | None) -> tuple[Method | None, Input | None, Input | None]:
    """The method, any amortisation period, and any set sum a year. An entry overrides what the files say."""
    period, yearly = input_of(measures, "amortisation"), input_of(measures, "annual_principal")
    period = period if period and period.number > 0 else None
    words = measures.term("repayment")
    method = _LABELS.get(folded(words.value).removesuffix(" at maturity")) if words else None
    if read and not (words and words.entered) and not entered(measures, "annual_principal"):
        is_overridden = read.method in ("interest_only", "bullet") and entered(measures, "amortisation")
        method = None if is_overridden else read.method
    if method in ("level", "interest_only", "bullet"):
        return method, period, None
    if yearly:
        return ("straight_line", None, yearly) if yearly.number else ("interest_only", None, None)
    return method or ("level" if period else None), period, None
