"""Figures that no passage states, recomputed from the other figures of their sentence."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice, permutations

from tieout.evidence.arithmetic.implied import from_definitions, from_names, over_time
from tieout.evidence.arithmetic.working import (
    Operand,
    Working,
    are_contemporary,
    change,
    during,
    named,
    operand,
    portion,
    share,
    total,
)
from tieout.evidence.matching.facts import Facts
from tieout.evidence.matching.topics import same_metric
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.movement import clause_before
from tieout.evidence.mentions.tokens import is_eastern, says, terms_of
from tieout.evidence.mentions.values import readings
from tieout.evidence.proofs.quantity import same_currency
from tieout.evidence.proofs.records import ProofError
from tieout.evidence.vocabulary import listed, load

# With more tries of one kind than this, some pair gives almost any result.
_MOST = 200


def workings(claim: Mention, stated: Sequence[Operand], facts: Facts) -> Iterator[Working]:
    """Each calculation that the claim's words allow, the most direct first."""
    if claim.figure.kind == "time" or claim.figure.upto:
        return
    ways = (
        _from_pairs(claim, stated, facts),
        _from_sums(claim, stated),
        _with_base(claim, stated, facts),
        over_time(claim, stated, facts),
        from_definitions(claim, facts),
        from_names(claim, facts),
    )
    for working in chain.from_iterable(islice(way, _MOST) for way in ways):
        with suppress(ProofError):
            if _in_one_currency(claim, working, facts) and _all_count(claim, working) and working.result:
                yield working


def _all_count(claim: Mention, working: Working) -> bool:
    """A term too small to show in the result would let "debt less 1" pass for net debt."""
    amounts = [abs(each.value) for each in working.operands if each.kind == "amount"]
    return claim.figure.kind != "amount" or all(100 * each > readings(claim)[0].step for each in amounts)


def _in_one_currency(claim: Mention, working: Working, facts: Facts) -> bool:
    used = [each.mention.currency or facts.currency for each in working.operands if each.kind == "amount"]
    alike = all(same_currency(each, used[0]) or same_currency(used[0], each) for each in used)
    return alike and all(same_currency(claim.currency, each) for each in used)


def _from_pairs(claim: Mention, stated: Sequence[Operand], facts: Facts) -> Iterator[Working]:
    for first, second in permutations(stated, 2):
        ours, theirs = first.mention, second.mention
        if ours.span == theirs.span:
            continue
        yield from _changes(claim, first, second, facts)
        if not claim.is_change and _is_share(claim, first, second):
            yield from share(claim, first, second)
        is_portion = claim.figure.kind == second.kind == "amount" and first.kind == "percent"
        if is_portion and not ours.is_change and ours.span < theirs.span:
            yield portion(first, second)


def _changes(claim: Mention, first: Operand, second: Operand, facts: Facts) -> Iterator[Working]:
    """One thing over time, or the gap between two things."""
    ours, theirs, kind = first.mention, second.mention, claim.figure.kind
    if ours.is_change != theirs.is_change or (ours.is_change and kind == "percent"):
        return
    alike = same_metric(ours, theirs) or not (ours.metrics and theirs.metrics)
    if alike and (_is_later(first, second, facts) or _is_later(second, first, facts)):
        about = not claim.metrics or not ours.metrics or same_metric(claim, ours)
        moving = claim.is_change or kind in ("points", "multiple")
        if about and moving and _is_later(first, second, facts):
            yield from change(claim, first, second)
    elif claim.is_change:
        if says(claim.tokens, "gap", "baseline") and ours.span < theirs.span:
            yield from change(claim, first, second)
    elif kind in ("amount", "points") and says(claim.tokens, "gap", "baseline"):
        yield from (replace(each, signed=False) for each in change(claim, first, second))


def _is_later(new: Operand, old: Operand, facts: Facts) -> bool:
    orders = [
        facts.calendar.order((each.facts[0] if each.facts else each.mention).period) for each in (new, old)
    ]
    if all(orders) and orders[0] != orders[1]:
        return orders[0] > orders[1]
    return old.mention.movement.baseline and not new.mention.movement.baseline


def _is_share(claim: Mention, part: Operand, whole: Operand) -> bool:
    top, bottom = part.mention, whole.mention
    ratios = list(filter(None, map(load("metrics")["ratios"].get, claim.metrics)))
    if ratios and top.metrics and bottom.metrics:
        return any(ratio[0] in top.metrics and ratio[1] in bottom.metrics for ratio in ratios)
    if claim.subject.base:
        return bool(claim.subject.base & bottom.metrics or not bottom.metrics)
    in_order = top.span < bottom.span or abs(part.value) < abs(whole.value)
    kind = claim.figure.kind
    # In a list of percentages, one is often another's share by chance.
    is_share = kind == "percent" and part.kind != "percent" and in_order
    return kind == "multiple" or (is_share and not _is_something_else(claim, top, bottom))


def _is_something_else(claim: Mention, *operands: Mention) -> bool:
    """As in "…, and its market share is 25%": a clause of its own, which names no ratio and neither operand."""
    clause = clause_before(claim.tokens, claim.at)
    words = {word for token in clause for word in token.text.lower().split()}
    theirs = frozenset[str]().union(*(each.subject.near for each in operands))
    apart = says(clause[:2], "copula") and bool(terms_of(clause)) and terms_of(clause).isdisjoint(theirs)
    return (
        apart and words.isdisjoint(listed("metrics", "quotients")) and not any(map(is_eastern, claim.words))
    )


def _from_sums(claim: Mention, stated: Sequence[Operand]) -> Iterator[Working]:
    said = says(claim.tokens, "sum", "average")
    for terms in chain.from_iterable(combinations(stated, size) for size in (2, 3, 4)):
        distinct = len({term.mention.span for term in terms}) == len(terms)
        # Without a word such as "total", only parts of another name add up to the claim.
        parts = says(claim.tokens, "listing") and not any(same_metric(claim, term.mention) for term in terms)
        if distinct and (said or parts) and all(term.mention.is_change == claim.is_change for term in terms):
            yield from total(claim, terms)


def _with_base(claim: Mention, stated: Sequence[Operand], facts: Facts) -> Iterator[Working]:
    """As in "$5B is 4.7% of free cash flow": one operand is stated, and the other named."""
    base = claim.subject.base
    for each in stated:
        mention = each.mention
        if base and each.kind == "amount" and not (each.facts and base <= mention.metrics):
            for whole in during(claim.period, named(claim, facts, base, whole=True), facts):
                if not each.facts or are_contemporary(each.facts[0], whole, facts) or not claim.period.months:
                    yield from share(claim, each, operand(whole))
        if claim.figure.kind == "amount" and each.kind == "percent" and mention.sentence == claim.sentence:
            wholes = during(mention.period, named(claim, facts, mention.subject.base, whole=True), facts)
            yield from (portion(each, operand(whole)) for whole in wholes if whole.figure.kind == "amount")
        if says(claim.tokens, "compound") and each.kind == claim.figure.kind and mention.period.months == 3:
            yield Working("4 * a", (each,))
