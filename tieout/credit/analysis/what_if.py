"""The deal with some values supposed, beside the deal as it stands. It calls no model, and changes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.credit import revisions
from tieout.credit.analysis.appraisal import Appraisal
from tieout.credit.analysis.decision import key_figures
from tieout.credit.chat.actions import Change
from tieout.credit.context import Context
from tieout.credit.current import policy_stands
from tieout.credit.deal import entry_for, known_term
from tieout.credit.deal.glossary import folded
from tieout.credit.pages import PAGES
from tieout.credit.policy.records import Check
from tieout.errors import InputError


class Comparison(NamedTuple):
    changes: tuple[Change, ...]
    checks: list[tuple[Check, Check]]
    """Before and after. Empty where the deal has no matrix to go by."""
    figures: list[tuple[str, str, str]]
    lacks: list[str]

    def markdown(self) -> str:
        return PAGES.render("appraisal/what_if", **self._asdict())


def compare(context: Context, changes: Sequence[Change]) -> Comparison:
    if not context.analysis or "analysis" in context.out_of_date:
        raise InputError("A what-if needs the deal's terms.", "Analyze the deal first.")
    changes = completed(context, changes)
    supposed = context
    for change in changes:
        supposed = revisions.with_entry(supposed, entry_for(change.label, change.value))
    if policy_stands(context):
        context, supposed = _decided(context), _decided(supposed)
    pairs = []
    if context.matrix and supposed.matrix:
        olds = {check.limit_id: check for check in context.matrix.checks}
        pairs = [(olds[new.limit_id], new) for new in supposed.matrix.checks if new.limit_id in olds]
        pairs = [(old, new) for old, new in pairs if {old.status, new.status} != {"N/A"}]
    before, after = Appraisal(context), Appraisal(supposed)
    was, now = key_figures(before), key_figures(after)
    tested = {(old.value, new.value) for old, new in pairs}
    return Comparison(
        changes=changes,
        checks=pairs,
        figures=[
            (label, was.get(label, "not known"), now.get(label, "not known"))
            for label in was | now
            if (was.get(label), now.get(label)) not in tested or label.startswith("Lowest")
        ],
        lacks=[each for each in after.lacks if each not in before.lacks],
    )


def completed(context: Context, changes: Sequence[Change]) -> tuple[Change, ...]:
    """A loan that was repaid in full over its tenor is still repaid over a new one."""
    terms = context.analysis.terms if context.analysis else ()
    labels = {folded(words) for term in terms for words in (term.label, term.title, term.name)}
    labels |= {folded(each.name) for each in context.scorecard.factors} if context.scorecard else set()
    if not changes:
        raise InputError("A what-if needs a value to suppose.", "Give one, such as an amount of 1.5 million.")
    for label in (each.label for each in changes):
        if not known_term(label) and folded(label) not in labels:
            fix = "Name a term, such as the amount or the tenor."
            raise InputError(f"Nothing is worked out from “{label}”.", fix)
    named = {entry_for(each.label, each.value).name: each for each in changes}
    measures = Appraisal(context).measures
    tenor, period = (measures.named(name).number for name in ("tenor", "amortisation"))
    sets_repayment = named.keys() & {"amortisation", "annual_principal", "repayment"}
    if tenor and tenor == period and "tenor" in named and not sets_repayment:
        return (*changes, Change(label="Amortisation period", value=named["tenor"].value))
    return tuple(changes)


def _decided(context: Context) -> Context:
    if context.matrix or not (matrix := context.decided(stressed=False)):
        return context
    return revisions.with_result(context, "compliance", compliance=matrix)
