"""The limits that one sentence or cell sets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.credit.deal.quantities import Quantity
from tieout.credit.papers import Citation
from tieout.credit.policy.bases import basis_of, is_on_cost_too
from tieout.credit.policy.conditions import described, distinct, kinds_in, unknown_words
from tieout.credit.policy.measures import Measure, measures, named_in
from tieout.credit.policy.readings import Reading, conditions_of
from tieout.credit.policy.records import Condition, Level, Limit
from tieout.credit.policy.statements import Bound, Statement, bound_in, cue_in
from tieout.credit.policy.vocabulary import cues, says
from tieout.credit.policy.wording import Wording

_RECORD = re.compile(r"\b(?:larg|bigg|high|low|small|long|short)est\b.* (?:was|were)\b")
_UNKNOWN = Measure("", "max")


def limits_of(wording: Wording, readings: Sequence[Reading], rule: Citation) -> Iterator[Limit]:
    bound: Bound | None = None
    for reading in (each for each in readings if not each.is_size):
        bound = reading.statement.bound(wording.prohibits) or _inherited(reading, wording, bound)
        if not _binds(reading, wording, bound):
            continue
        conditions = distinct((*wording.conditions, *conditions_of(reading, readings)))
        for measure in _bounded(reading, readings, wording):
            if not measure.either_way and bound and bound.side != measure.side:
                measure = replace(_UNKNOWN, side=bound.side)
            yield from _limits(reading, wording, _for_one_deal(measure, wording), bound, conditions, rule)


def level_in(*texts: str) -> Level:
    """By the first of these that says."""
    for text in texts:
        soft, hard = cues("soft").find(text), cues("hard").find(text)
        if soft or hard:
            return "SHOULD" if soft and (not hard or soft[-1].start > hard[-1].start) else "MUST"
    return "MUST"


def _bounded(reading: Reading, readings: Sequence[Reading], wording: Wording) -> tuple[Measure, ...]:
    is_ltv = [each.name for each in reading.measures] == ["ltv"]
    has_ltc = any(measure.name == "ltc" for each in readings for measure in each.measures)
    if is_ltv and not has_ltc and is_on_cost_too(f"{wording.label} {wording.text}"):
        return (*reading.measures, measures()["ltc"])
    return reading.measures or (_UNKNOWN,)


def _inherited(reading: Reading, wording: Wording, previous: Bound | None) -> Bound | None:
    natural = [each.side for each in reading.measures if not each.either_way]
    on_its_own = reading.statement.quantity.upto or reading.statement.joined
    # A range has both its ends, unless it stands under "Maximum" or "Minimum".
    hints = [
        each
        for each in wording.hints
        if not reading.statement.quantity.upto or cue_in(each) in ("ceiling", "floor")
    ]
    for bound in (None if on_its_own else previous, *map(bound_in, hints)):
        if bound and natural in ([], [bound.side]):
            return bound
    return None


def _binds(reading: Reading, wording: Wording, bound: Bound | None) -> bool:
    """Whether the figure is a rule for a deal, rather than a statistic, a fee or a deadline."""
    statement = reading.statement
    near = f"{statement.text} {wording.label}"
    firm = statement.cue in ("ceiling", "floor") or says("binding", wording.text) or wording.prohibits
    is_modal = says("modal", wording.text) or says("soft", wording.text)
    listed = bool(wording.label) or not says("verbs", wording.text)
    if _RECORD.search(statement.before) or (not firm and says("statistic", wording.text, *wording.hints[:1])):
        return False
    if not any(each.name for each in reading.measures):
        timed = statement.quantity.unit in ("days", "months", "") and says("process", wording.text)
        if says("fee", near) or timed or statement.quantity.unit == "days":
            return False
    if reading.measures:
        return bool(bound or statement.quantity.upto or firm or listed or says("limiting", near) or is_modal)
    return bool(bound) and (firm or listed or is_modal)


def _for_one_deal(measure: Measure, wording: Wording) -> Measure:
    """No single deal can be held to a limit on the whole book."""
    words = f"{wording.text} {wording.label}"
    pooled = says("portfolio", words, *wording.hints[:1]) and measure.name == "amount"
    averaged = says("portfolio", words) or re.search(r"\baverage\b", words, re.IGNORECASE)
    return (
        replace(_UNKNOWN, side=measure.side)
        if (pooled or averaged) and not says("single", words)
        else measure
    )


def _ends(quantity: Quantity, measure: Measure, bound: Bound | None) -> list[tuple[Bound, Decimal]]:
    if quantity.upto is None:
        return [(bound or Bound(measure.side), quantity.number)]
    ends = [(Bound("min"), quantity.number), (Bound("max"), quantity.upto)]
    side = bound.side if bound else None if measure.either_way else measure.side
    return [end for end in ends if side in (None, end[0].side)]


def _limits(
    reading: Reading,
    wording: Wording,
    measure: Measure,
    bound: Bound | None,
    conditions: tuple[Condition, ...],
    rule: Citation,
) -> Iterator[Limit]:
    statement = reading.statement
    quantity = measure.fit(statement.quantity) or statement.quantity
    near = " ".join((statement.text, wording.label, *wording.hints[:1])) if wording.label else statement.text
    criterion = measure.label or wording.label or _named_by(statement) or "Other limit"
    conditions = tuple(each for each in conditions if each.words != criterion or kinds_in(each.words))
    for end, number in _ends(quantity, measure, bound):
        yield Limit(
            id="",
            criterion=criterion,
            level=level_in(wording.text[: quantity.start], statement.after, *wording.hints),
            bound=end.side,
            strict=end.strict,
            number=number,
            unit=quantity.unit,
            shown=end.shown(number, quantity.unit),
            rule=rule,
            measure=measure.name,
            applies_to=described(conditions),
            conditions=conditions,
            basis=basis_of(measure, statement, wording, near),
            whose=min(cues("whose").keys(f"{wording.text[: quantity.start]} {wording.label}"), default=""),
        )


def _named_by(statement: Statement) -> str:
    """The policy's own name for a measure that the desk does not know."""
    before = statement.before
    named = [before[hit.start : hit.end] for hit in named_in(before) if hit.key.startswith("other")]
    words = "".join(named[-1:]) or " ".join(unknown_words(before)[-3:])
    return words[:1].upper() + words[1:]
