"""The compliance matrix: which rules are for this deal, and how it stands against each."""

from collections.abc import Callable, Mapping, Sequence

from tieout.credit.deal.records import Analysis
from tieout.credit.papers import Paper
from tieout.credit.policy.measures import PER_FACILITY
from tieout.credit.policy.opinions import covered
from tieout.credit.policy.profile import Known, Profile
from tieout.credit.policy.ratios import definition_of, ratios_of, worked
from tieout.credit.policy.records import (
    Authority,
    Check,
    Compliance,
    Condition,
    Definition,
    Duty,
    Limit,
    Policy,
    Ratio,
    Rule,
)
from tieout.credit.policy.rows import Row, placed
from tieout.credit.policy.scope import Scope, every
from tieout.credit.policy.sensitivities import sensitivities_of
from tieout.credit.policy.verdicts import check_duty, check_limit
from tieout.models import Model, UnfitReply

_ORDER = ("FAIL", "REVIEW", "PASS", "N/A")


def work_out(analysis: Analysis, policy: Policy | None = None) -> tuple[Ratio, ...]:
    return _ratios(Scope(Profile(analysis)), policy or Policy())


def check_deal(
    analysis: Analysis, policy: Policy, papers: Sequence[Paper], model: Model, tell: Callable[[str], None]
) -> Compliance:
    tell(f"Holding the deal against {len(policy.limits) + len(policy.duties)} rules")
    scope = Scope(Profile(analysis, papers))
    rows = _rows(scope, policy)
    opinions, notes = _opinions(rows, analysis, model, tell)
    checks = {row.rule.id: placed(row, rows, opinions) for row in rows}
    live = [each for each in policy.limits if checks[each.id].status != "N/A"]
    decided = [each for each in live if checks[each.id].status != "REVIEW"]
    definitions = _definitions(scope, policy)
    approvers = _approvers(scope, policy.authorities)
    if policy.authorities and not approvers:
        notes.append("None of the policy's approval authorities could be shown to cover this amount.")
    return Compliance(
        checks=tuple(_once(rows, checks)),
        ratios=_ratios(scope, policy),
        sensitivities=sensitivities_of(analysis, decided, definitions),
        not_assessed=policy.not_assessed,
        approvers=approvers,
        notes=(
            *policy.notes,
            *notes,
            *(f"You struck out {each.id}: “{each.rule.quote}”" for each in policy.struck),
        ),
    )


def _definitions(scope: Scope, policy: Policy) -> list[Definition]:
    return [each for each in policy.definitions if scope.covers(each.conditions) is not False]


def _ratios(scope: Scope, policy: Policy) -> tuple[Ratio, ...]:
    definitions = _definitions(scope, policy)
    needed = (each.measure for each in policy.limits if scope.covers(each.conditions) is not False)
    return ratios_of(scope.profile.analysis, definitions, scope.profile.line, needed)


def _rows(scope: Scope, policy: Policy) -> list[Row]:
    analysis = scope.profile.analysis
    definitions = _definitions(scope, policy)

    def checked(rule: Rule) -> Check:
        if isinstance(rule, Duty):
            return check_duty(rule, analysis)
        if rule.measure in ("amount", *PER_FACILITY):
            return check_limit(rule, worked(rule.measure, scope.profile.facility(rule)))
        definition = definition_of(rule.measure, definitions, rule.rule.source)
        return check_limit(rule, worked(rule.measure, analysis, definition) if rule.measure else None)

    rules: list[Rule] = [*policy.limits, *policy.duties]
    answers = {each: scope.holds(each) for rule in rules for each in rule.conditions}
    return [
        Row(
            rule,
            checked(rule),
            every(answers[each] for each in rule.conditions),
            tuple(each for each in rule.conditions if answers[each] is None),
            tuple(each for each in rule.conditions if answers[each] is False),
        )
        for rule in rules
    ]


def _opinions(
    rows: Sequence[Row], analysis: Analysis, model: Model, tell: Callable[[str], None]
) -> tuple[dict[str, Known], list[str]]:
    """A model is asked only where its answer could decide a row."""
    decidable = [row for row in rows if row.applies is None and row.check.status != "REVIEW"]

    askable = [row for row in decidable if not any(each.case or each.thresholds for each in row.open)]
    scopes = list(dict.fromkeys(each.words for row in askable for each in row.open))
    if scopes:
        tell("Asking which of the policy's parts are for this deal")
    try:
        return covered(scopes, analysis, model), []
    except UnfitReply:
        return {}, [
            "The model's answer on which rules apply could not be read, so those rows are for review."
        ]


def _once(rows: Sequence[Row], checks: Mapping[str, Check]) -> list[Check]:
    """In order, with what may be a breach first among its status. A policy may state one limit in two places."""
    seen: dict[object, Check] = {}
    for row in sorted(rows, key=lambda row: row.check.status != "FAIL"):
        check = checks[row.rule.id]
        measured = isinstance(row.rule, Limit) and row.rule.measure and check.status != "N/A"
        key = (check.criterion, check.limit, check.level, check.status, check.reason) if measured else check
        seen.setdefault(key, check)
    return sorted(seen.values(), key=lambda check: (_ORDER.index(check.status), check.level))


def _approvers(scope: Scope, authorities: Sequence[Authority]) -> tuple[Authority, ...]:
    """Each body that the amount is reserved for, and the most junior one whose own ceiling covers it."""
    able = [
        each
        for each in authorities
        if scope.covers(each.conditions) is not False
        and scope.holds(Condition(words="", thresholds=each.thresholds))
    ]
    reserved = [each for each in able if any(end.bound == "min" for end in each.thresholds)]
    alone = sorted(
        (each for each in able if each not in reserved), key=lambda each: each.thresholds[0].number
    )
    return (*alone[:1], *reserved)
