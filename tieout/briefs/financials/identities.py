"""The identities of accounting, which choose between tags and find figures that cannot be right.

They are for gross errors: restatements, rounding and preferred dividends must pass.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from tieout.briefs.financials import tags
from tieout.briefs.financials.calendar import Slot
from tieout.briefs.financials.facts import History, Span

# Two amounts agree within the first factor, and are far apart beyond the second.
_CLOSE, _FAR = 1.1, 1.3
# Dilution and preferred stock move earnings per share further than that.
_FAR_PER_SHARE = 3
# No restatement is this large. A slip of scale is.
_SLIP_OF_SCALE = 100
_DAY = timedelta(days=1)


class Breach(NamedTuple):
    """A figure that cannot be right, and the identity that it fails."""

    metric: str
    reason: str


def within(factor: float, one: float, other: float) -> bool:
    return one == other or (one * other > 0 and 1 / factor <= one / other <= factor)


def revenue_fits(value: float, span: Span, revenue: History, others: Mapping[str, float]) -> bool:
    """Whether a candidate for total revenue agrees with the period's costs and with its quarters."""
    totals = [others[a] + others[b] for a, b in tags.MAKE_UP_REVENUE if a in others and b in others]
    inside = {part: facts[-1].value for part, facts in revenue.items() if _is_inside(part, span)}
    quarters = [amount for part, amount in inside.items() if part.quarters == 1]
    if len(quarters) == span.quarters:
        totals.append(sum(quarters))
    if totals:
        return any(within(_CLOSE, value, total) for total in totals)
    return value * _CLOSE >= max([*inside.values(), others.get("gross_profit", 0)])


def revenue_breaches(revenue: History, year: Slot, quarters: Sequence[Slot]) -> Iterator[tuple[Slot, Breach]]:
    """Quarters add up to their year. The nine months' figure tells on which side an error lies."""
    stated = {span: facts[-1].value for span, facts in revenue.items()}
    own = {slot.number: slot for slot in quarters if year.start < slot.end <= year.end}
    if year.span not in stated or len(own) != 4 or was_recast(revenue, year):
        return
    early = {own[n]: stated[own[n].span] for n in own if n < 4 and own[n].span in stated}
    summed = sum(early.values())
    nine_months = stated.get(Span(own[max(own)].start - _DAY, 3), summed if len(early) == 3 else None)
    if nine_months is None or nine_months <= 0:
        return
    breach = Breach("revenue", "the quarters do not add up to the year")
    whole, last = stated[year.span], stated.get(own[max(own)].span)
    if last is None and whole * _FAR < nine_months:
        yield from ((slot, breach) for slot in (year, own[max(own)]))
    elif last is not None and not any(within(_FAR, whole, part + last) for part in (nine_months, summed)):
        yield own[max(own)] if last > _SLIP_OF_SCALE * nine_months else year, breach
    elif len(early) == 3 and nine_months <= whole and not within(_FAR, summed, nine_months):
        yield (max if summed > nine_months else min)(early, key=early.__getitem__), breach


def was_recast(revenue: History, period: Slot) -> bool:
    """Whether revenue of this period or the year before it was much restated, as after a disposal."""
    return any(
        old.tag == new.tag
        and new.filed > period.start
        and within(_SLIP_OF_SCALE, old.value, new.value)
        and not within(_CLOSE, old.value, new.value)
        for span, facts in revenue.items()
        if (span.end - period.start).days > -370 and span.end <= period.end
        for old, new in pairwise(facts)
    )


def part_breaches(values: Mapping[str, float]) -> Iterator[Breach]:
    """Parts do not exceed their total. Where several do, it is the total that is wrong."""
    for total, parts in tags.PARTS.items():
        if values.get(total, 0) > 0:
            over = [part for part in parts if values.get(part, 0) > _FAR * values[total]]
            if len(over) > 1:
                yield Breach(total, "its parts exceed it")
            elif over:
                yield Breach(over[0], "it exceeds the total that it is a part of")
    profit, cost = values.get("gross_profit", 0), values.get("cost_of_revenue", 0)
    if min(profit, cost) > 0 and profit + cost > _FAR * values.get("revenue", math.inf):
        yield Breach("revenue", "its parts exceed it")


def per_share_breaches(values: Mapping[str, float], outstanding: float | None) -> Iterator[Breach]:
    """Earnings per share times shares is about net income. `outstanding` is the count on the report's cover."""
    if not values.keys() >= {"diluted_eps", "diluted_shares", "net_income"}:
        return
    shares, income = values["diluted_shares"], values["net_income"]
    product = values["diluted_eps"] * shares
    others = [values[name] for name in tags.OTHER_EARNINGS if name in values]
    earnings = [income, income - values.get("preferred_dividends", 0), *others]
    if any(within(_FAR_PER_SHARE, product, each) or abs(product - each) <= shares / 100 for each in earnings):
        return
    reason = "earnings per share times shares is far from net income"
    if not product or not income or within(_SLIP_OF_SCALE, abs(product), abs(income)):
        yield Breach("diluted_eps", reason)
        # One of the two has lost its sign, and nothing tells which.
        if within(_CLOSE, -product, income) and not others:
            yield Breach("net_income", reason)
    elif not outstanding or not within(_SLIP_OF_SCALE, shares, outstanding):
        yield Breach("diluted_shares", reason)
    else:
        is_borne_out = any(within(_FAR_PER_SHARE, income, values.get(n, 0)) for n in tags.NEAR_NET_INCOME)
        yield Breach("diluted_eps" if is_borne_out else "net_income", reason)


def total_debt(parts: Mapping[str, float]) -> float | None:
    """Amounts are summed as sets: one line of a balance sheet is often tagged under two names."""
    maturing = parts.get("maturing", 0)
    long_term = parts.get("long_term", parts.get("noncurrent", 0) + maturing)
    # Some call their long-term debt the total, though they have short-term borrowings beside it.
    if "total" in parts and parts["total"] != long_term:
        return parts["total"]
    if _counts_all_as_noncurrent(parts):
        return parts["noncurrent"] + parts.get("short_term", 0)
    short_term = parts.get("short_term", parts.get("commercial_paper", 0))
    due = max(parts.get("current", 0), sum({maturing, short_term}))
    if "noncurrent" in parts:
        return parts["noncurrent"] + due
    if "long_term" in parts:
        return parts["long_term"] + short_term
    kinds = {parts[name] for name in tags.DEBT_BY_KIND if name in parts}
    return sum(kinds | {due}) if kinds else parts.get("total")


def _counts_all_as_noncurrent(parts: Mapping[str, float]) -> bool:
    """A company that can refinance what is due shows it as noncurrent, and tags it again in a note.

    The totals then leave no room for it: none is current, or it would exceed the principal of all the debt.
    """
    if "noncurrent" not in parts or parts.get("long_term", parts["noncurrent"]) != parts["noncurrent"]:
        return False
    if "current" in parts:
        return parts["current"] == 0
    above = parts.get("principal", math.inf) - parts["noncurrent"]
    return "long_term" in parts and 0 <= above < parts.get("maturing", 0) / 2


def _is_inside(part: Span, whole: Span) -> bool:
    days_earlier = (whole.end - part.end).days
    return part.quarters < whole.quarters and 0 <= days_earlier <= 92 * (whole.quarters - part.quarters) + 25
