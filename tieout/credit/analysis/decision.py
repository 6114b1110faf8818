"""The recommendation and the key figures. Both follow from the matrix, the sizing and the debt model, by rule."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.inputs import is_settled
from tieout.credit.analysis.sheet import figure
from tieout.credit.deal.glossary import glossary
from tieout.credit.deal.numbers import shown
from tieout.credit.policy.records import Check
from tieout.record import Record

Outcome = Literal["approve", "approve_on_conditions", "reduce", "not_as_proposed", "defer"]

_KEY_RATIOS = ("ltv", "ltgdv", "ltc", "dscr", "interest_cover", "debt_yield", "leverage", "debt_to_equity")
_NOT_AS_PROPOSED, _NOT_SETTLED = "Do not approve as proposed", "not settled"


class Recommendation(Record):
    outcome: Outcome
    text: str
    reasons: tuple[str, ...]


def recommend(appraisal: Appraisal) -> Recommendation:
    matrix = appraisal.context.matrix
    checks = [each for each in matrix.checks if each.status != "N/A"] if matrix else []
    outcome, text = _refusal(appraisal, checks) or _approval(appraisal, checks)
    reasons = (*_policy_reasons(checks), *_cash_reasons(appraisal))
    return Recommendation(outcome=outcome, text=text, reasons=reasons)


def _refusal(appraisal: Appraisal, checks: list[Check]) -> tuple[Outcome, str] | None:
    sizing, cover = appraisal.sizing, appraisal.debt.lowest("dscr") if appraisal.debt else None
    binding = {
        (each.criterion, each.rule) for each in checks if each.status == "FAIL" and each.level == "MUST"
    }
    capped = {(cap.criterion, cap.rule) for cap in sizing.caps}
    is_short = cover is not None and cover < 1
    if binding and binding <= capped and sizing.max_amount and not is_short:
        most = shown(Decimal(sizing.max_amount), appraisal.currency)
        return "reduce", f"{_NOT_AS_PROPOSED}. Consider at most {most}, subject to the open items."
    if binding:
        return "not_as_proposed", f"{_NOT_AS_PROPOSED}: it needs changed terms, or an exception to policy."
    if is_short:
        return "not_as_proposed", f"{_NOT_AS_PROPOSED}: income does not cover the debt service."
    return None


def _approval(appraisal: Appraisal, checks: list[Check]) -> tuple[Outcome, str]:
    context, debt, counts = appraisal.context, appraisal.debt, Counter(each.status for each in checks)
    if not (context.matrix and checks):
        return "defer", "Defer: the deal as it stands has not been checked against any limit."
    is_disputed = appraisal.analysis.conflicts or _NOT_SETTLED in dict(_ratios(appraisal)).values()
    shows_cover = debt and not debt.lacks and debt.lowest("dscr") is not None
    if counts["PASS"] <= counts["REVIEW"] or is_disputed or not shows_cover:
        return "defer", "Defer until the open items are settled: the files do not yet support a decision."
    is_open = any(each.status == "open" for each in context.requirements or ())
    if counts["PASS"] < len(checks) or is_open or context.matrix.not_assessed:
        return "approve_on_conditions", "Approve only on condition that the open items are cleared first."
    return "approve", "Approve as proposed."


def key_figures(appraisal: Appraisal) -> dict[str, str]:
    """Those that the deal has, by their labels."""
    debt, rating, money = appraisal.debt, appraisal.rating, appraisal.currency
    figures = dict(_ratios(appraisal))
    if debt:
        alone = ", new loan alone" * bool(debt.lacks)
        figures |= {
            f"Lowest cover{alone}": figure(debt.lowest("dscr"), "x"),
            f"Lowest cover in the downside{alone}": figure(debt.lowest("down_dscr"), "x"),
            "Balance at maturity": shown(debt.balloon, debt.currency),
        }
    if len(rating.grades) == 1:
        figures["Grade"] = rating.grades[0]
    if rating.expected_loss is not None:
        figures["Expected loss a year"] = shown(rating.expected_loss, money)
    return {label: value for label, value in figures.items() if value}


def _ratios(appraisal: Appraisal) -> Iterator[tuple[str, str]]:
    """A ratio that the files state from before the loan is no key figure of the loan."""
    for name in _KEY_RATIOS:
        value, label = appraisal.measures.named(name), glossary()[name].label
        if value.number is None or (value.is_stated and value.flatters):
            continue
        words = "at best " * bool(value.flatters) + value.show(value.number) + ", as stated" * value.is_stated
        yield label, words if is_settled(value) else _NOT_SETTLED


def _policy_reasons(checks: list[Check]) -> Iterator[str]:
    if counts := Counter(each.status for each in checks):
        parts = [f"meets {counts['PASS']}"]
        parts += [f"breaks {counts['FAIL']}"] * bool(counts["FAIL"])
        parts += [f"leaves {counts['REVIEW']} undecided"] * bool(counts["REVIEW"])
        words = " and ".join(", ".join(parts).rsplit(", ", 1))
        yield f"Of the policy's {len(checks)} tests that may apply, it {words}."


def _cash_reasons(appraisal: Appraisal) -> Iterator[str]:
    if not (debt := appraisal.debt) or (cover := debt.lowest("dscr")) is None:
        yield "The files do not give enough to show that the loan can be serviced."
    else:
        whose = "The borrower's projected income" if debt.on_projections else "Income"
        what = "the new loan's payments alone" if debt.lacks else "debt service"
        fall = debt.lowest("break_even_fall")
        room = f" It could fall {figure(fall, '%')} before cover is lost." if fall and fall > 0 else ""
        downside = figure(debt.lowest("down_dscr"), "x")
        yield f"{whose} covers {what} {figure(cover, 'x')} in the weakest year, and {downside} in the downside.{room}"
    if (stated := appraisal.measures.named("dscr")).number is not None and (stated.below or stated.above):
        low, high = stated.show(stated.number - stated.below), stated.show(stated.number + stated.above)
        yield f"The files' own figures for that cover range from {low} to {high}."
    if debt and (balloon := debt.balloon):
        share = figure(balloon / sum(each.amount.number for each in debt.facilities), "%")
        yield f"{shown(balloon, debt.currency)}, or {share} of the loan, is left to repay or refinance at maturity."
