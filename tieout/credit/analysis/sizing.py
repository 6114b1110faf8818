"""The largest loan within the limits, and the least change that cures each breach, by trying the rules again."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, lru_cache

from tieout.credit.deal.facts import with_terms
from tieout.credit.deal.glossary import glossary, inputs_of
from tieout.credit.deal.numbers import comparable, shown
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import WORKINGS, Citation
from tieout.credit.policy.matrix import Deal
from tieout.credit.policy.records import Compliance, Level, Policy, Reading, Rule, Threshold
from tieout.record import Record

# What the parties can agree on comes before what they can only hope for.
_TERMS = ("amount", "tenor", "amortisation", "annual_principal", "fixed_rate", "equity")
_LEVERS = (*_TERMS, "value", "noi", "ebitda")
_REACH = 100
_MOST_CURES = 2

_Bound = tuple[Decimal, Rule]


class Cap(Record):
    criterion: str
    level: Level
    limit: str
    amount: float
    rule: Citation


class Cure(Record):
    limit_id: str
    changes: tuple[str, ...]
    """Each is enough by itself."""


class Sizing(Record):
    max_amount: float | None = None
    bound_by: str | None = None
    caps: tuple[Cap, ...] = ()
    """What each limit that turns on the amount allows, the tightest first."""
    not_sized: tuple[str, ...] = ()
    """The limits that may turn on the amount, and could not be tried."""
    cures: tuple[Cure, ...] = ()


class _Trials:
    """The deal with one fact changed. Each trial is made once."""

    def __init__(self, analysis: Analysis, readings: Sequence[Reading], approved: bool) -> None:
        self.deal = Deal(analysis.model_copy(update={"strengths": (), "risks": ()}), approved)
        self.readings = {each.rule_id: each for each in readings}
        self._changed = cache(self._change)

    def meets(self, rule: Rule, name: str, number: Decimal) -> bool | None:
        """None where the rule's figure cannot be worked out. A disputed one must meet it at both ends."""
        value = self._changed(name, number).finding(rule, self.readings[rule.id]).value
        if not (rule.test and value) or value.number is None:
            return None
        if value.doubts or not comparable(value.unit, rule.test.unit):
            return None
        is_loss = value.number < 0 and rule.test.bound == "max" and bool(value.flatters)
        ends = value.number - value.below, value.number + value.above
        return not is_loss and all(map(rule.test.is_met_by, ends))

    def edge(self, rule: Rule, name: str, good: Decimal, bad: Decimal, step: Decimal = Decimal(1)) -> Decimal:
        """The number nearest to `bad`, in whole steps from `good`, that meets the rule."""
        while half := (bad - good) / 2 // step * step:
            good, bad = (good + half, bad) if self.meets(rule, name, good + half) else (good, good + half)
        return good

    def applies(self, rule: Rule, amount: Decimal) -> bool:
        def holds(test: Threshold) -> bool:
            number = self._changed("amount", amount).measures.named(test.measure).number
            return number is None or test.is_met_by(number)

        return all(map(holds, rule.when))

    def _change(self, name: str, number: Decimal) -> Deal:
        unit = self.deal.measures.named(name).unit
        fields = {"name": name, "label": glossary()[name].label, "value": shown(number, unit)}
        term = Term(number=number, unit=unit, citation=Citation(source=WORKINGS), **fields)
        return Deal(with_terms(self.deal.analysis, [term]), self.deal.approved)


# Every page and prompt of a deal asks for it, and it tries the rules some hundred times.
@lru_cache(maxsize=16)
def size(
    analysis: Analysis, policy: Policy, readings: tuple[Reading, ...], matrix: Compliance, approved: bool
) -> Sizing:
    trials = _Trials(analysis, readings, approved)
    status = {check.limit_id: check.status for check in matrix.checks}
    tests = [each for each in policy.rules if each.test and each.id in trials.readings and not each.doubt]
    cures = tuple(
        Cure(limit_id=rule.id, changes=changes)
        for rule in tests
        if status.get(rule.id) == "FAIL" and (changes := tuple(_cures(rule, trials))[:_MOST_CURES])
    )
    if not (asked := trials.deal.measures.named("amount").number):
        return Sizing(cures=cures)
    span = Decimal(1), asked * _REACH
    sure, unsure, caps = [], [], []
    for rule in tests:
        reading = trials.readings[rule.id]
        ends = [trials.meets(rule, "amount", each) for each in span]
        if (reading.applies == "no" and reading.scope) or (ends[0] is not None and ends[0] == ends[1]):
            continue
        applies = reading.applies == "yes" or status.get(rule.id) in ("PASS", "FAIL")
        if None not in ends and reading.truth == "same" and applies:
            sure.append(rule)
            caps += [(trials.edge(rule, "amount", *span), rule)] if ends[0] else []
        elif status.get(rule.id) != "N/A" and (None not in ends or _may_turn_on_amount(rule)):
            unsure.append(rule)
    best = None if any(status.get(each.id) == "FAIL" for each in unsure) else _largest(caps, sure, trials)
    return Sizing(
        max_amount=best[0] if best else None,
        bound_by=best[1].criterion if best else None,
        caps=tuple(
            Cap(criterion=rule.criterion, level=rule.level, limit=rule.shown, amount=amount, rule=rule.rule)
            for amount, rule in sorted(caps, key=lambda each: each[0])
            if trials.applies(rule, amount + 1)
        ),
        not_sized=tuple(dict.fromkeys(each.criterion for each in unsure)),
        cures=cures,
    )


def _largest(caps: Sequence[_Bound], rules: Sequence[Rule], trials: _Trials) -> _Bound | None:
    """The largest amount that meets every rule, and the rule that any more would break."""
    # A rule for loans above some size is also met by staying just under that size.
    scopes = (
        (each.number - (not each.strict), rule)
        for rule in rules
        for each in rule.when
        if each.measure == "amount" and each.bound == "min"
    )
    fitting = (
        (amount, rule)
        for amount, rule in (*caps, *scopes)
        if trials.applies(rule, amount + 1)
        and not trials.meets(rule, "amount", amount + 1)
        and all(trials.meets(each, "amount", amount) or not trials.applies(each, amount) for each in rules)
    )
    return max(fitting, key=lambda each: each[0], default=None)


def _may_turn_on_amount(rule: Rule) -> bool:
    name = rule.test.measure if rule.test else ""
    return "amount" in {name, *inputs_of(name)} if name else bool(rule.test and rule.test.unit in ("%", "x"))


def _cures(rule: Rule, trials: _Trials) -> Iterator[str]:
    for name in _LEVERS:
        now = trials.deal.measures.named(name)
        if not now.number or now.number < 0 or trials.meets(rule, name, now.number):
            continue
        step = Decimal(10) ** {"%": -4, "months": 0}.get(now.unit, max(0, now.number.adjusted() - 3))
        for far in (step, now.number * 5 // step * step):
            if trials.meets(rule, name, far):
                near = now.number // step * step + step * (far < now.number)
                edge = trials.edge(rule, name, far, near, step)
                label = "Loan" if name == "amount" else glossary()[name].label
                yield f"{label} {'cut' if edge < now.number else 'raised'} to {shown(edge, now.unit)}"
                break
