"""The recommendation and the key figures. Both follow from the matrix, the sizing and the debt model, by rule."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.inputs import is_settled
from tieout.credit.analysis.tables import figure
from tieout.credit.deal.glossary import glossary
from tieout.credit.deal.numbers import shown
from tieout.credit.policy.records import Check
from tieout.record import Record

Outcome = Literal["approve", "approve_on_conditions", "reduce", "not_as_proposed", "defer"]

_KEY_RATIOS = ("ltv", "ltgdv", "ltc", "dscr", "interest_cover", "debt_yield", "leverage", "debt_to_equity")


class Recommendation(Record):
    outcome: Outcome
    text: str
    reasons: tuple[str, ...]


def recommend(appraisal: Appraisal) -> Recommendation:
    matrix, sizing, debt = appraisal.context.matrix, appraisal.sizing, appraisal.debt
    checks = [each for each in matrix.checks if each.status != "N/A"] if matrix else []
    failed, undecided, passed = (
        [each for each in checks if each.status == it] for it in ("FAIL", "REVIEW", "PASS")
    )
    binding = [each for each in failed if each.level == "MUST"]
    cover = debt.lowest("dscr") if debt else None
    is_short = cover is not None and cover < 1
    is_open = any(each.status == "open" for each in appraisal.context.requirements or ())
    is_disputed = appraisal.analysis.conflicts or "not settled" in dict(_ratios(appraisal)).values()
    capped = {(cap.criterion, cap.rule) for cap in sizing.caps}
    outcome: Outcome
    if (
        binding
        and sizing.max_amount
        and not is_short
        and all((each.criterion, each.rule) in capped for each in binding)
    ):
        most = shown(Decimal(sizing.max_amount), appraisal.currency)
        outcome, text = (
            "reduce",
            f"Do not approve as proposed. Consider at most {most}, subject to the open items.",
        )
    elif binding:
        outcome, text = (
            "not_as_proposed",
            "Do not approve as proposed: it needs changed terms, or an exception to policy.",
        )
    elif is_short:
        outcome, text = (
            "not_as_proposed",
            "Do not approve as proposed: income does not cover the debt service.",
        )
    elif not checks:
        outcome, text = "defer", "Defer: the deal as it stands has not been checked against any limit."
    elif len(passed) <= len(undecided) or is_disputed or cover is None or (debt and debt.lacks):
        outcome, text = (
            "defer",
            "Defer until the open items are settled: the files do not yet support a decision.",
        )
    elif failed or undecided or is_open or (matrix and matrix.not_assessed):
        outcome, text = (
            "approve_on_conditions",
            "Approve only on condition that the open items are cleared first.",
        )
    else:
        outcome, text = "approve", "Approve as proposed."
    reasons = (*_policy_reasons(failed, undecided, passed), *_cash_reasons(appraisal))
    return Recommendation(outcome=outcome, text=text, reasons=reasons)


def key_figures(appraisal: Appraisal) -> dict[str, str]:
    """Those that the deal has, by their labels."""
    debt, rating, money = appraisal.debt, appraisal.rating, appraisal.currency
    figures = dict(_ratios(appraisal))
    if debt:
        alone = ", new loan alone" * bool(debt.lacks)
        figures |= {
            f"Lowest cover{alone}": figure(debt.lowest("dscr"), "x"),
            f"Lowest cover in the downside{alone}": figure(debt.lowest("down_dscr"), "x"),
            "Balance at maturity": shown(round(debt.numbers("balance")[-1] or Decimal(0), 0), money),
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
        yield label, words if is_settled(value) else "not settled"


def _policy_reasons(failed: list[Check], undecided: list[Check], passed: list[Check]) -> Iterator[str]:
    if total := len(failed) + len(undecided) + len(passed):
        rest = [f"breaks {len(failed)}"] * bool(failed) + [f"leaves {len(undecided)} undecided"] * bool(
            undecided
        )
        counts = ", ".join([f"meets {len(passed)}", *rest])
        yield f"Of the policy's {total} tests that may apply, it {' and '.join(counts.rsplit(', ', 1))}."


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
    if debt and (balloon := round(debt.numbers("balance")[-1] or Decimal(0), 0)):
        share = figure(balloon / sum(each.amount.number for each in debt.facilities), "%")
        yield f"{shown(balloon, debt.currency)}, or {share} of the loan, is left to repay or refinance at maturity."
