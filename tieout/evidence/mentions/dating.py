"""Which of a sentence's periods goes with which of its figures."""

from collections.abc import Sequence
from functools import reduce

from tieout.evidence.mentions.tokens import Token, says
from tieout.text.periods import (
    MONTHS_BACK,
    NO_PERIOD,
    Period,
    clash,
    earlier,
    is_dated,
    is_year,
    merged,
    year_of,
)


def with_whole_periods(tokens: Sequence[Token]) -> list[Token]:
    """One token for "the quarter ended April 30, 2026" or "Q1 FY2026 (Apr 2026)"."""
    whole: list[Token] = []
    for token in tokens:
        if token.has("yearly") and _is_rate(whole[-4:]):
            token = token._replace(period=Period(months=12), cues=frozenset())
        if not token.period:
            whole.append(token)
        elif says(whole[-2:], "publishing"):
            # The day that a report came out is not the period of its figures.
            whole.append(token._replace(period=None, cues=frozenset({"idle"})))
        else:
            whole[-4:] = _extended(whole[-4:], token, token.period)
    return whole


def _is_rate(before: list[Token]) -> bool:
    """In "$5B a year" the year is what the amount covers. In "5% a year" and "up $5B in a year" it is not."""
    amounts = any(token.figure and token.figure.kind == "amount" for token in before)
    return amounts and not says(before[-1:], "preposition", "over", "under") and not before[-1].breaks


def _extended(recent: list[Token], token: Token, period: Period) -> list[Token]:
    at = max((at for at, each in enumerate(recent) if each.period), default=None)
    before = None if at is None else recent[at].period
    if at is None or not before:
        return [*recent, token]
    between = recent[at + 1 :]
    if before in (Period(months=6), Period(months=9)) and is_year(period) and says(between, "slice"):
        # "The first nine months of fiscal 2025" are not the whole of it.
        period = period._replace(months=before.months)
    if all(each.has("ending", "open", "comma") for each in between) and _continues(before, period, between):
        joined = recent[at]._replace(end=token.end, period=narrowed(before, period))
        return [*recent[:at], joined, *(each for each in between if each.has("open"))]
    if (
        all(each.has("comma", "listing") for each in between)
        and period.year
        and period == Period(period.year)
    ):
        token = token._replace(period=_in_year(before, period.year))
    return [*recent, token]


def period_of(tokens: Sequence[Token]) -> Period:
    """The one period that a label or a heading names. Of several, only the length that they share."""
    periods = [token.period for token in tokens if token.period]
    if any(clash(first, second) for first in periods[:9] for second in periods[:9]):
        lengths = {period.months for period in periods if period.months}
        return Period(months=lengths.pop()) if len(lengths) == 1 else NO_PERIOD
    return reduce(narrowed, periods, NO_PERIOD)


def dated(tokens: Sequence[Token], baselines: set[int]) -> tuple[dict[int, Period], dict[int, Period]]:
    """By each figure's position: its period, and the period that it is measured against."""
    figures = [at for at, token in enumerate(tokens) if token.figure]
    own: dict[int, Period] = _respectively(tokens, figures)
    since: dict[int, Period] = {}
    paired = set(own)
    for at, token in enumerate(tokens):
        if token.period and figures:
            figure, against = _taker(tokens, at, figures, baselines)
            if figure not in paired or against:
                taken = since if against else own
                known = taken.get(figure, NO_PERIOD)
                nearer = figure > at and is_dated(token.period)
                taken[figure] = merged(token.period, known) if nearer else merged(known, token.period)
    return _shared(tokens, figures, own, baselines), since


def _continues(before: Period, period: Period, between: list[Token]) -> bool:
    ranges = (
        is_dated(before)
        and any(each.has("to", "comma") for each in between)
        and bool(before.year or before.end_year)
    )
    return not clash(before, period) and not ranges


def narrowed(first: Period, second: Period) -> Period:
    """The first, made more exact by the second. A bare year beside a month is that month's."""
    period = merged(first, second)
    if period.month and period.year and not (period.end_year or period.fiscal or period.quarter):
        return period._replace(year=0, end_year=period.year)
    return period


def _in_year(model: Period, year: int) -> Period:
    """The "2022" of "December 31, 2023 and 2022"."""
    return model._replace(year=0, end_year=year) if model.end_year else model._replace(year=year)


def _respectively(tokens: Sequence[Token], figures: list[int]) -> dict[int, Period]:
    periods = [token.period for token in tokens if token.period and is_dated(token.period)]
    paired: dict[int, Period] = {}
    for run in runs(tokens, figures):
        if len(periods) >= len(run) and len(periods) % len(run) == 0:
            after = [token.period for token in tokens[run[-1] :] if token.period and is_dated(token.period)]
            before = periods[: len(periods) - len(after)]
            lead = len(before) >= len(run) and (
                len(before) % len(run) == 0 and not _opens_with_period(tokens, run[-1])
            )
            paired |= zip(run, before[-len(run) :] if lead else after, strict=False)
    return paired


def _opens_with_period(tokens: Sequence[Token], figure: int) -> bool:
    return any(token.period for token in tokens[figure + 1 : figure + 5])


def runs(tokens: Sequence[Token], figures: list[int]) -> list[list[int]]:
    """Figures listed one after another: "$5 million and $4 million"."""
    found: list[list[int]] = []
    for at in figures:
        between = tokens[found[-1][-1] + 1 : at] if found else []
        listed = 0 < len(between) < 4 and all(each.has("comma", "listing", "about") for each in between)
        # "$44 million, or $0.89 a share" says one thing twice.
        listed = listed and not (says(between[:1], "comma") and says(between[1:2], "gloss"))
        if listed and _kind(tokens[at]) == _kind(tokens[found[-1][-1]]):
            found[-1].append(at)
        else:
            found.append([at])
    return [run for run in found if len(run) > 1]


def _kind(token: Token) -> str:
    return token.figure.kind if token.figure else ""


def _taker(tokens: Sequence[Token], at: int, figures: list[int], baselines: set[int]) -> tuple[int, bool]:
    """The figure that a period belongs to, and whether as the start of a change."""
    before = max((each for each in figures if each < at), default=None)
    after = min((each for each in figures if each > at), default=None)
    leads = after is not None and not any(each.breaks or each.has("to") for each in tokens[at:after])
    if _is_compared(tokens, at):
        if after is not None and leads and (after in baselines or before is not None):
            return after, after not in baselines and tokens[at + 1].has("baseline_after")
        return (figures[0] if before is None else before), True
    if before is not None and (after is None or _trails(tokens[before + 1 : at], tokens[at + 1], leads)):
        return before, False
    plain = [each for each in figures if each > at and (each not in baselines or each == at + 1)]
    return (plain[0] if plain else after or figures[-1]), False


def _is_compared(tokens: Sequence[Token], at: int) -> bool:
    left = [
        each
        for each in tokens[max(0, at - 5) : at]
        if not each.has("definite", "idle", "link") and not each.period and not each.metric
    ]
    follows = at + 1 < len(tokens) and tokens[at + 1].has("baseline_after")
    period = tokens[at].period or NO_PERIOD
    starts = (
        says(left[-1:], "starting") and not period.trailing and (is_dated(period) or bool(period.relative))
    )
    return follows or starts or says(left[-1:], "baseline")


def _trails(between: Sequence[Token], following: Token, leads: bool) -> bool:
    """Whether a period goes with the figure before it. `leads` is whether it runs on into the next one."""
    if following.has("colon") or following.figure or following.text[0] in "'’" or (leads and not between):
        return False
    if len(between) > 1 and between[0].has("close"):
        between = between[1:]
    if says(between[:1], "comma") and len(between) < 4 and between[-1].has("link", "definite"):
        return not following.has("comma") and not leads
    return not says(between, "comma", "stop", "pause", "close", "colon", "to")


def _shared(
    tokens: Sequence[Token], figures: list[int], own: dict[int, Period], baselines: set[int]
) -> dict[int, Period]:
    """A figure takes what its period leaves open from its neighbours': the one before it, or else the one after."""
    anchors = [
        at for at in figures if at in own and at not in baselines and own[at].relative not in MONTHS_BACK
    ]
    named = [token.period for token in tokens if token.period and token.period.year]
    periods: dict[int, Period] = {}
    for at in figures:
        later = [each for each in anchors if each > at and not says(tokens[at:each], "stop")]
        near = [each for each in reversed(anchors) if each < at] + later
        period = _completed(
            own.get(at, NO_PERIOD), own[near[0]] if near else NO_PERIOD, baseline=at in baselines
        )
        if (
            (period.quarter or period.half)
            and not year_of(period)
            and len({each.year for each in named}) == 1
        ):
            period = period._replace(year=named[0].year, fiscal=named[0].fiscal)
        periods[at] = period
    return periods


def _completed(period: Period, anchor: Period, *, baseline: bool) -> Period:
    if period.relative in MONTHS_BACK:
        return (
            earlier(anchor, MONTHS_BACK[period.relative])
            if year_of(anchor) and not year_of(period)
            else period
        )
    if baseline:
        lacks_length = is_dated(period) and not period.months
        return period._replace(months=anchor.months, trailing=anchor.trailing) if lacks_length else period
    return anchor if period == NO_PERIOD else period
