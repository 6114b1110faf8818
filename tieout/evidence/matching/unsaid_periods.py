"""Periods that go unsaid: a claim without one means the latest, and a figure without one does not fit them all."""

from tieout.evidence.matching.facts import Facts
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.movement import clause_after, clause_before
from tieout.evidence.mentions.tokens import says, until
from tieout.evidence.mentions.values import is_equal, readings, significant
from tieout.text.periods import MONTHS_BACK, described, is_dated, is_year, year_of


def not_the_latest(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    """`line` is the fact's series."""
    relative = claim.period.relative
    if year_of(claim.period) or (is_dated(claim.period) and relative not in MONTHS_BACK):
        return _not_the_last(claim, fact, line, facts)
    lag = _lag(fact, line, facts)
    if relative in MONTHS_BACK:
        anchored = any(token.period and is_dated(token.period) for token in claim.tokens)
        off = lag is not None and not anchored and abs(lag - MONTHS_BACK[relative]) > 1
        wrong = off or fact.period.relative not in ("", relative)
        return f"for {described(fact.period)}, not for {described(claim.period)}" if wrong else ""
    if _is_not_last_year(claim, fact, lag or 0):
        return f"for {described(fact.period)}, not for last year"
    if relative != "latest" and _looks_back(claim, fact, facts):
        return ""
    if (lag or 0) > (not fact.period.month) or fact.period.relative in MONTHS_BACK or _is_start(fact):
        return f"for {described(fact.period)}, and the sentence names no period, so it means the latest"
    return ""


def _is_not_last_year(claim: Mention, fact: Mention, lag: int) -> bool:
    """ "Last year" is the latest year or the one before, as the writer's date goes, and never a quarter of it."""
    clause = (
        *clause_before(claim.tokens, claim.at),
        *until(clause_after(claim.tokens, claim.at), "baseline"),
    )
    if not says(clause, "last_year") or claim.movement.baseline or says(clause, "beside"):
        return False
    return lag > 13 or (fact.period.months == 3 and not claim.period.months and not fact.is_stock)


def _not_the_last(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    """Of several dates that fall in the year named, the year's figure can only be the last one's."""
    calendar = facts.calendar
    if (
        not is_year(claim.period)
        or fact.period.months == 12
        or is_year(fact.period)
        or not is_dated(fact.period)
    ):
        return ""
    rivals = [each for each in line if not calendar.differ(claim.period, each.period, stock=fact.is_stock)]
    later = [
        each
        for each in rivals
        if calendar.order(each.period) > calendar.order(fact.period) + 1 and each.period.month
    ]
    around = claim.tokens[max(0, claim.at - 8) : claim.at + 8]
    if (
        later
        and not any(is_equal(fact, each) for each in rivals if is_year(each.period))
        and not says(around, "past")
    ):
        return f"for {described(fact.period)}, not for {described(claim.period)}"
    return ""


def dated_elsewhere(claim: Mention, fact: Mention, line: list[Mention], facts: Facts) -> str:
    """What the claim says of its period and the fact does not, another statement of the fact may."""
    differ, period = facts.calendar.differ, claim.period
    lacks_date = bool(year_of(period) and not year_of(fact.period)) or (
        is_dated(period) and not is_dated(fact.period)
    )
    lacks_length = bool(period.months and not fact.period.months and not fact.is_stock)
    if not lacks_date and not lacks_length:
        return ""
    told = [each for each in line if (year_of(each.period) if lacks_date else each.period.months)]
    if twins := [each for each in told if is_equal(each, fact)]:
        if all(differ(period, each.period, stock=fact.is_stock) for each in twins):
            return (
                f"for {described(twins[0].period)} (see {twins[0].passage.id}), not for {described(period)}"
            )
        return ""
    return (
        f"but not for {described(period)}"
        if lacks_date and not _may_be_from(claim, fact, told, facts)
        else ""
    )


def _may_be_from(claim: Mention, fact: Mention, dated: list[Mention], facts: Facts) -> bool:
    differ, period = facts.calendar.differ, claim.period
    around = [
        each for each in (*(token.period for token in fact.tokens), fact.setting) if each and year_of(each)
    ]
    named = any(not differ(period, each, stock=True) for each in around)
    if _is_start(fact) or fact.period.relative in MONTHS_BACK:
        return claim.movement.baseline or not named
    if named:
        return True
    same_length = [each for each in dated if fact.period.months in (0, each.period.months)]
    taken = any(not differ(period, each.period, stock=fact.is_stock) for each in same_length)
    year, present = year_of(period), facts.calendar.present
    return not taken and (not year or not present or abs(year - present) <= 1)


def _lag(fact: Mention, line: list[Mention], facts: Facts) -> int | None:
    """How many months the fact is behind the latest of its kind, if that can be told."""
    # A source may misname a fiscal period, so a stock goes by the calendar date under which it is repeated.
    repeated = [
        each
        for each in (fact, *line)
        if fact.is_stock and each.period.end_year and significant(each.figure) > 2
    ]
    dates = {
        readings(each)[0].size: facts.calendar.order(each.period) for each in repeated if each.period.month
    }

    def order(mention: Mention) -> int:
        own = facts.calendar.order(mention.period)
        return own and (own if mention.period.end_year else dates.get(readings(mention)[0].size, own))

    # A compound rate spans several periods, so one period's rate can equal it only by chance.
    alone = fact.is_stock or fact.stands_alone or says(fact.tokens, "compound")
    if not (order(fact) or alone) and significant(fact.figure) > 2:
        # One of a run of undated figures is as old as the latest period for which the sources repeat it.
        fact = max((fact, *(each for each in line if is_equal(each, fact))), key=order)
    months = fact.period.months or 12 * is_year(fact.period)
    lengths = (months, 0) if months else (0, 3, 12)
    others = [
        order(each)
        for each in line
        if (fact.is_stock or each.period.months in lengths)
        and 0 < year_of(each.period) <= facts.calendar.present + 1
        and not says(each.tokens, "hearsay", "modal")
    ]
    return max(0, max(others) - order(fact)) if others and order(fact) else None


def _is_start(fact: Mention) -> bool:
    """An undated figure after "up from", or one compared with that has a date further on. A rival's has neither."""
    around = fact.tokens[max(0, fact.at - 8) : fact.at + 8]
    moved = says(around, "up", "down") and says(around, "origin")
    dated_later = any(
        token.period and year_of(token.period) for token in until(fact.tokens[fact.at :], "comma", "stop")
    )
    return fact.movement.baseline and not year_of(fact.period) and (moved or dated_later)


def _looks_back(claim: Mention, fact: Mention, facts: Facts) -> bool:
    around = claim.tokens[max(0, claim.at - 8) : claim.at + 6]
    set_before = is_dated(claim.setting) and not facts.calendar.differ(claim.setting, fact.period, stock=True)
    sequence = sum(bool(token.figure) for token in around) > 2 and len(claim.topics) < 2
    # A source's own sentence, repeated without the heading that dated it.
    repeated = (
        len(claim.words) > 3 and claim.words == fact.words and not any(token.period for token in fact.tokens)
    )
    return claim.movement.baseline or set_before or sequence or repeated or says(around, "past")
