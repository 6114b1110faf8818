"""Sets every status, from the deal's facts, the policy's rules and a reader's readings. It calls no model."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.credit.deal.facts import recomputed, with_terms
from tieout.credit.deal.glossary import glossary, names_in
from tieout.credit.deal.numbers import comparable, shown
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import WORKINGS, Citation
from tieout.credit.policy.measures import Measures, Value
from tieout.credit.policy.records import (
    Authority,
    Check,
    Compliance,
    Policy,
    Ratio,
    Reading,
    Rule,
    Sensitivity,
    Status,
    Threshold,
)

_ORDER: tuple[Status, ...] = ("FAIL", "REVIEW", "PASS", "N/A")
# A term that caps one of these sizes the loan, so the deal cannot be above it. Other covenants are only promises.
_SIZING = ("ltv", "ltc", "ltgdv")
_SCENARIOS = (
    ("Rates rise 2 points", ("fixed_rate", "margin"), Decimal(1), Decimal("0.02")),
    ("Income falls 10%", ("noi", "ebitda"), Decimal("0.9"), Decimal(0)),
    ("Value falls 10%", ("value", "completed_value"), Decimal("0.9"), Decimal(0)),
)


class _Finding(NamedTuple):
    """How the deal stands against a rule, if the rule applies."""

    status: Status
    reason: str
    value: Value | None = None


def work_out(analysis: Analysis) -> tuple[Ratio, ...]:
    """The ratios by their default definitions."""
    return Measures(analysis).ratios()


def decide(
    analysis: Analysis,
    policy: Policy,
    readings: Sequence[Reading],
    approved: bool = False,
    stressed: bool = True,
) -> Compliance:
    """The matrix. `approved` says that the user has approved the terms as they were read."""
    deal = Deal(analysis, approved)
    by_id = {reading.rule_id: reading for reading in readings}
    read = [
        (rule, by_id.get(rule.id, Reading(rule_id=rule.id, reason="The model skipped it.")))
        for rule in policy.rules
    ]
    findings = {rule.id: deal.finding(rule, reading) for rule, reading in read}
    checks = [
        deal.check(rule, reading, findings[rule.id], _of_every_branch(rule, reading, read, findings))
        for rule, reading in read
    ]
    tested = [pair for pair, check in zip(read, checks, strict=True) if check.status in ("PASS", "FAIL")]
    return Compliance(
        checks=tuple(sorted(checks, key=_gravity)),
        ratios=deal.measures.ratios(),
        sensitivities=tuple(_sensitivities(deal, tested)) if stressed else (),
        not_assessed=policy.not_assessed,
        approvers=tuple(each for each in policy.authorities if deal.is_within(each)),
        notes=policy.notes,
        offers=policy.offers,
    )


class Deal:
    """A deal's facts, to be held against one rule at a time."""

    def __init__(self, analysis: Analysis, approved: bool) -> None:
        self.analysis, self.approved = analysis, approved
        self.measures = Measures(analysis, approved=approved)

    def finding(self, rule: Rule, reading: Reading) -> _Finding:
        if not (test := rule.test):
            return _answered(reading)
        value = self._value(rule, test, reading)
        if value.missing and reading.answer == "broken" and reading.evidence and not rule.doubt:
            return _answered(reading)
        status, why = _compared(test, value)
        if status != "REVIEW" and (objection := next(self._objections(status, rule, test, reading), "")):
            status, why = "REVIEW", objection
        working = "" if value.is_stated or not value.pieces else f"Working: {value.working}."
        return _Finding(status, _joined(why, value.note, reading.reason, working), value)

    def check(self, rule: Rule, reading: Reading, finding: _Finding, of_branches: Status | None) -> Check:
        status, reason, value = finding
        sizes = [(each, self.measures.named(each.measure)) for each in rule.when]
        within = {_compared(each, size)[0] for each, size in sizes}
        evidence = [*(_citations(value) if value else ()), *reading.evidence]
        would = "It would fail if it applied." * (status == "FAIL")
        if "FAIL" in within or (reading.applies == "no" and reading.scope):
            evidence = (
                [at for _, size in sizes for at in _citations(size)] if "FAIL" in within else [*reading.scope]
            )
            why = "" if "FAIL" in within else reading.reason
            status, reason = "N/A", _joined(why or f"It is for {rule.applies_to or 'other deals'}.", would)
        elif of_branches and "REVIEW" not in within:
            verb = "breaks" if status == "FAIL" else "meets"
            reason = _joined(f"It is not known which branch applies, but the deal {verb} each.", reason)
        elif reading.applies != "yes" or "REVIEW" in within:
            unquoted = "The model takes it not to apply, but quoted nothing from the deal." * (
                reading.applies == "no"
            )
            confined = f": it is for {rule.applies_to}" if rule.applies_to else ""
            scope = f"It is not known whether the rule applies{confined}."
            met = "It would be met." * (status == "PASS")
            status, reason = "REVIEW", _joined(unquoted or scope, would, met, reason)
        is_decided = status in ("PASS", "FAIL")
        said = f"“{reading.evidence[0].quote}”" if reading.evidence else "not known"
        return Check(
            **rule.model_dump(include={"criterion", "level", "rule", "applies_to", "consequence"}),
            limit=rule.shown,
            value=value.shown if value else said,
            status=status,
            reason=reason,
            limit_id=rule.id,
            evidence=tuple(dict.fromkeys(evidence)),
            headroom=_headroom(rule.test, value) if rule.test and value and is_decided else "",
            quoted=bool(value and value.is_stated and status != "N/A"),
            by_model=(is_decided and not value) or (status == "N/A" and "FAIL" not in within),
            would_fail=finding.status == "FAIL" != status,
        )

    def is_within(self, authority: Authority) -> bool:
        return all(
            each.measure and _compared(each, self.measures.named(each.measure))[0] == "PASS"
            for each in authority.thresholds
        )

    def _objections(self, status: Status, rule: Rule, test: Threshold, reading: Reading) -> Iterator[str]:
        """Why a comparison of figures that gave PASS or FAIL does not decide the rule."""
        is_met = status == "PASS"
        if rule.doubt:
            yield f"The rule is in doubt: {rule.doubt}. As read, it is {'met' if is_met else 'broken'}."
        # A stand-in decides only in the direction that it bounds.
        if reading.truth not in ("same", "at_most" if is_met == (test.bound == "max") else "at_least"):
            yield "The figure only stands in for what the rule tests."
        if reading.answer == ("broken" if is_met else "met"):
            yield f"The model reads the rule as {'broken' if is_met else 'met in another way'}."
        if is_met and reading.answer == "pending":
            yield "The proof that the rule asks for is pending."
        if is_met and test.unit in ("%", "x") and self.analysis.unread and not self.approved:
            yield "Met on the figures read. Others went unread: check them, and approve the terms."

    def _value(self, rule: Rule, test: Threshold, reading: Reading) -> Value:
        entered = self.analysis.term(test.measure)
        is_entered = (
            entered and entered.entered and glossary()[test.measure].is_ratio and rule.party == "borrower"
        )
        if reading.formula and not is_entered and names_in(reading.formula) != [test.measure]:
            extra = recomputed([*reading.facts, *self.analysis.terms])[: len(reading.facts)]
            measures = Measures(self.analysis, extra, self.approved) if extra else self.measures
            is_cap = test.measure in _SIZING and reading.truth == "at_most"
            return measures.of(reading.formula, test.unit, "covenant" if is_cap else rule.basis)
        if test.measure:
            return self.measures.named(test.measure, rule.party, rule.basis)
        return Value(None, missing=(rule.criterion.lower(),))


def _gravity(check: Check) -> tuple[int, bool, bool]:
    return _ORDER.index(check.status), not check.would_fail, check.level != "MUST"


def _answered(reading: Reading) -> _Finding:
    if reading.answer in ("met", "broken") and reading.evidence:
        return _Finding("PASS" if reading.answer == "met" else "FAIL", reading.reason)
    why = {"pending": "Pending, and not yet met.", "unknown": "The files do not show." * (not reading.reason)}
    unquoted = f"The model reads it as {reading.answer}, but quoted nothing from the deal."
    return _Finding("REVIEW", _joined(why.get(reading.answer, unquoted), reading.reason))


def _compared(test: Threshold, value: Value) -> tuple[Status, str]:
    if value.number is None or value.doubts:
        return "REVIEW", ""
    if not comparable(value.unit, test.unit):
        return (
            "REVIEW",
            f"The limit is in {test.unit or 'a count'}, and the deal's figure in {value.unit or 'a count'}.",
        )
    ends = (value.number - value.below, value.number + value.above)
    if all(map(test.is_met_by, ends)):
        return "REVIEW" if value.flatters else "PASS", ""
    if any(map(test.is_met_by, ends)):
        return "REVIEW", ""
    if min(-test.headroom(end) for end in ends) < value.rounding:
        return "REVIEW", "It misses by less than its inputs' rounding."
    return "FAIL", ""


def _of_every_branch(
    rule: Rule, reading: Reading, read: Sequence[tuple[Rule, Reading]], findings: dict[str, _Finding]
) -> Status | None:
    """PASS or FAIL, where one of a rule's branches applies and all that might give the same."""
    if reading.applies != "some_branch" or not rule.branch_of:
        return None
    possible = [
        each
        for each, its in read
        if each.branch_of == rule.branch_of and not (its.applies == "no" and its.scope)
    ]
    statuses = {findings[each.id].status for each in possible}
    return statuses.pop() if len(possible) > 1 and statuses in ({"PASS"}, {"FAIL"}) else None


def _sensitivities(deal: Deal, tested: Sequence[tuple[Rule, Reading]]) -> Iterator[Sensitivity]:
    before = {ratio.name: ratio for ratio in deal.measures.ratios() if ratio.value is not None}
    for scenario, names, times, plus in _SCENARIOS:
        terms = (term for name in names for term in deal.measures.named(name).terms[-1:] if term.name == name)
        if not (term := next(terms, None)) or term.number is None or term.disputed or term.doubt:
            continue
        stressed = Deal(
            with_terms(deal.analysis, [_shifted(term, term.number * times + plus)]), deal.approved
        )
        for ratio in stressed.measures.ratios():
            if ratio.name not in before or ratio.value in (None, before[ratio.name].value):
                continue
            row = Sensitivity(scenario=scenario, ratio=ratio.label, value=ratio.shown, working=ratio.working)
            limits = [
                (rule, rule.test, its)
                for rule, its in tested
                if rule.test and rule.test.measure == ratio.name
            ]
            for rule, test, reading in limits[:1]:
                status, _, value = stressed.finding(rule, reading)
                if value and value.number is not None:
                    held = {"limit": test.shown, "headroom": _headroom(test, value), "status": status}
                    row = row.model_copy(update={**held, "value": value.shown, "working": value.working})
            yield row


def _shifted(term: Term, number: Decimal) -> Term:
    moved = {"number": number, "value": shown(number, term.unit), "formula": "", "computed": False}
    return term.model_copy(update={**moved, "citation": Citation(source=WORKINGS)})


def _headroom(test: Threshold, value: Value) -> str:
    if value.number is None:
        return ""
    room = test.headroom(value.number)
    return (
        f"{room * 100:.1f} points"
        if test.unit == "%"
        else shown(room, value.unit, 2 if test.unit == "x" else None)
    )


def _citations(value: Value) -> list[Citation]:
    return [piece.citation for piece in value.pieces if piece.citation]


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
