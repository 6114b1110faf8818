"""Calculations whose operands a claim only names: "revenue grew 6.4%", "net margin was 26.9%"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, pairwise, product, takewhile

from tieout.evidence.arithmetic.working import (
    Operand,
    Working,
    are_contemporary,
    change,
    during,
    named,
    operand,
    share,
    total,
)
from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.variants import is_limit, is_same_line
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.tokens import says, terms_of
from tieout.evidence.vocabulary import load
from tieout.text.periods import NO_PERIOD, Period, is_dated, is_year
from tieout.text.vocabulary import meanings


def over_time(claim: Mention, stated: Sequence[Operand], facts: Facts) -> Iterator[Working]:
    """A change in the line that the claim names, between the periods that it names or implies."""
    if not claim.is_change and claim.figure.kind not in ("points", "multiple"):
        return
    line, (start, end) = named(claim, facts), _span(claim, facts)
    given = [each.facts[0] for each in stated if each.facts and not each.mention.movement.baseline]
    ends = [fact for fact in given if fact in line and not is_dated(end)] or during(end, line, facts)
    for new, old in product(ends, line):
        if _starts(claim, start, new, old, facts) and is_same_line(new, old):
            pair = operand(new), operand(old)
            yield from change(claim, *pair)
            years = round(facts.calendar.gap(new.period, old.period) / 12)
            if says(claim.tokens, "compound") and years > 1 and min(each.value for each in pair) > 0:
                yield Working(f"(a / b) ** (1/{years}) - 1", pair)


def from_definitions(claim: Mention, facts: Facts) -> Iterator[Working]:
    """A margin, a ratio or a net figure, from the metrics that define it."""
    ratios, sums, differences = (load("metrics")[table] for table in ("ratios", "sums", "differences"))
    for metric in () if is_limit(claim) else sorted(claim.metrics):
        if metric in ratios and not claim.is_change:
            for top, bottom in _pairs(claim, claim.period, ratios[metric], facts):
                yield from share(claim, top, bottom)
        elif metric in ratios and claim.figure.kind == "points":
            yield from _margin_changes(claim, ratios[metric], facts)
        if metric in sums and claim.words & terms_of(read(sums[metric][1])) and not claim.is_change:
            for pair in _pairs(claim, claim.period, sums[metric], facts):
                yield from total(claim, pair)
        if metric in differences and claim.figure.kind == "amount" and not claim.is_change:
            for first, second in _pairs(claim, claim.period, differences[metric], facts):
                yield from change(claim, first, second)


def from_names(claim: Mention, facts: Facts) -> Iterator[Working]:
    """A share, sum or gap of what the sentence names without giving its figures."""
    if not claim.subject.base:
        yield from _across_metrics(claim, facts)
        yield from _across_stretch(claim, facts)
        yield from _across_rows(claim, facts)
    elif not claim.is_change:
        parts = during(claim.period, named(claim, facts) or _part_of_base(claim, facts), facts)
        wholes = during(claim.period, named(claim, facts, claim.subject.base, whole=True), facts)
        for part, whole in product(parts, wholes):
            if part is not whole and part.figure.kind == "amount" and are_contemporary(part, whole, facts):
                yield from share(claim, operand(part), operand(whole))
        yield from _of_longer_period(claim, facts)


def _part_of_base(claim: Mention, facts: Facts) -> list[Mention]:
    """The "services revenue" that "services make up 29% of revenue" means."""
    line = named(claim, facts, claim.subject.base) if claim.subject.scope and not claim.metrics else []
    return [fact for fact in line if fact.subject.label]


def _of_longer_period(claim: Mention, facts: Facts) -> Iterator[Working]:
    """As in "the fourth quarter made up 33% of annual revenue"."""
    periods = sorted(
        (token.period for token in claim.tokens if token.period), key=lambda each: each.months or 12
    )
    if len(periods) == 2 and claim.metrics <= claim.subject.base | {"profit"}:
        line = named(claim, facts, claim.subject.base)
        for part, whole in product(*(during(period, line, facts) for period in periods)):
            if 0 < part.period.months < whole.period.months:
                yield from share(claim, operand(part), operand(whole))


def _periods(claim: Mention, facts: Facts) -> list[Period]:
    """Those that the sentence names, the earliest first."""
    order = facts.calendar.order
    return sorted(
        dict.fromkeys(token.period for token in claim.tokens if token.period and order(token.period)),
        key=order,
    )


def _span(claim: Mention, facts: Facts) -> tuple[Period, Period]:
    periods = _periods(claim, facts)
    alone = sum(bool(token.figure) for token in claim.tokens) == 1
    return (periods[0], periods[-1]) if alone and len(periods) > 1 else (claim.since, claim.period)


def _starts(claim: Mention, start: Period, new: Mention, old: Mention, facts: Facts) -> bool:
    """Whether `old` is what the claim measures `new` from."""
    if not new.is_stock and new.period.months and old.period.months not in (0, new.period.months):
        return False
    gap = facts.calendar.gap(new.period, old.period)
    compared = old.sentence == new.sentence and old.passage is new.passage and old.movement.baseline
    if is_dated(start):
        earlier = gap > 0 or (compared and is_dated(old.period))
        return earlier and not facts.calendar.differ(start, old.period, stock=old.is_stock)
    return any(abs(gap - months) <= 1 for months in _steps(claim, new)) if gap else compared


def _steps(claim: Mention, new: Mention) -> tuple[int, ...]:
    """How many months back a change may be measured from."""
    if claim.months_back:
        return (claim.months_back,)
    years = [token.figure.digits for token in claim.tokens if token.figure and token.figure.kind == "time"]
    spelled = (
        meanings("figures", "numerals").get(a.text) for a, b in pairwise(claim.tokens) if b.text == "years"
    )
    years += [Decimal(count) for count in spelled if count]
    yearly = 12 in (new.period.months, claim.period.months) or claim.period == Period(claim.period.year or 1)
    return tuple(int(12 * each) for each in years) or ((12,) if yearly else (12, 3))


def _pairs(
    claim: Mention, period: Period, metrics: Sequence[str], facts: Facts
) -> Iterator[tuple[Operand, Operand]]:
    tops, bottoms = (during(period, _amounts(claim, metric, facts), facts) for metric in metrics)
    return ((operand(a), operand(b)) for a, b in product(tops, bottoms) if are_contemporary(a, b, facts))


def _amounts(claim: Mention, metric: str, facts: Facts) -> list[Mention]:
    # Some companies call their gross profit "gross margin".
    metrics = [metric, "gross margin"] if metric == "gross profit" else [metric]
    return [fact for fact in named(claim, facts, metrics) if fact.figure.kind == "amount"]


def _margin_changes(claim: Mention, ratio: Sequence[str], facts: Facts) -> Iterator[Working]:
    start, end = _span(claim, facts)
    for (a, b), old in product(_pairs(claim, end, ratio, facts), _amounts(claim, ratio[0], facts)):
        if old.period != NO_PERIOD and _starts(claim, start, a.mention, old, facts):
            for c, d in _pairs(claim, old.period, ratio, facts):
                yield Working("a / b - c / d", (a, b, c, d))


def _across_metrics(claim: Mention, facts: Facts) -> Iterator[Working]:
    metrics = list(dict.fromkeys(token.metric for token in claim.tokens if token.metric))
    if len(claim.metrics) > 1:
        metrics = [metric for metric in metrics if metric in claim.metrics]
    if not 1 < len(metrics) < 4 or not (
        says(claim.tokens, "sum", "listing", "gap", "quotient") or claim.figure.kind == "multiple"
    ):
        return
    lines = [during(claim.period, named(claim, facts, [metric]), facts)[:6] for metric in metrics]
    for group in product(*filter(None, lines)):
        if len(group) > 1 and all(are_contemporary(group[0], each, facts) for each in group):
            yield from _between(claim, [operand(each) for each in group])


def _between(claim: Mention, terms: list[Operand]) -> Iterator[Working]:
    if says(claim.tokens, "sum", "listing") and len(claim.metrics) != 1 and not claim.is_change:
        yield from total(claim, terms)
    if len(terms) == 2 and (says(claim.tokens, "gap") or claim.figure.kind == "multiple"):
        falls = terms[0].value < terms[1].value and claim.figure.kind != "multiple"
        yield from (replace(each, signed=falls and claim.sign > 0) for each in change(claim, *terms))
    if len(terms) == 2 and not claim.is_change and says(claim.tokens, "quotient"):
        yield from share(claim, *terms)


def _across_stretch(claim: Mention, facts: Facts) -> Iterator[Working]:
    """The sum of the last four quarters, or of every year "from 2020 to 2024"."""
    periods = _periods(claim, facts)
    if claim.is_change or claim.is_stock or claim.figure.kind != "amount":
        return
    if claim.period.trailing and not periods:
        if len(quarters := _latest_run(claim, 3, facts)[:4]) == 4:
            yield from total(claim, quarters)
    elif len(periods) == 2 and all(map(is_year, periods)) and says(claim.tokens, "sum", "average"):
        first, last = (period.year for period in periods)
        years = [each for each in _latest_run(claim, 12, facts) if first <= each.mention.period.year <= last]
        if len(years) == last - first + 1:
            yield from total(claim, years)


def _latest_run(claim: Mention, months: int, facts: Facts) -> list[Operand]:
    """One figure for each period of this length, from the latest back to the first gap."""
    order = facts.calendar.order
    line = [fact for fact in named(claim, facts) if fact.period.months == months and not fact.period.trailing]
    # A table's figure is more exact than the same one in prose.
    by_end = {order(fact.period): fact for fact in sorted(line, key=lambda fact: bool(fact.passage.cells))}
    ends = takewhile(by_end.__contains__, range(max(by_end, default=0), 0, -months))
    return [operand(by_end[end]) for end in ends]


def _across_rows(claim: Mention, facts: Facts) -> Iterator[Working]:
    """As in "drills and saws together brought in $5B"."""
    if claim.is_change or not says(claim.tokens, "sum") or not says(claim.tokens, "listing"):
        return
    rows = [fact for fact in during(claim.period, named(claim, facts), facts) if fact.subject.label]
    for first, second in combinations(rows, 2):
        alike = first.passage.headers == second.passage.headers and first.period == second.period
        if alike and first.subject.label != second.subject.label:
            yield from total(claim, [operand(first), operand(second)])
