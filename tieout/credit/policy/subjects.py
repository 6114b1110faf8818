"""Which measure a statement's figure is about. In doubt it is none, and the limit is left for review."""

import re
from collections.abc import Iterator, Sequence

from tieout.credit.deal.quantities import Quantity
from tieout.credit.policy.conditions import unknown_words
from tieout.credit.policy.fractions import EQUITY, implied_ratios
from tieout.credit.policy.measures import Measure, hinted_in, measures, named_in
from tieout.credit.policy.records import Side
from tieout.credit.policy.statements import Statement
from tieout.credit.policy.vocabulary import Hit, says

_DIFFERENCE = re.compile(r" (?:above|below|(?:higher|lower|more|less) than) (?:the|its|that) ")
_OVER_RATE = re.compile(
    r"(?i) (?:over|above) (?:the )?(?:\w+ ){0,2}(?:rate|sofr|sonia|euribor|prime|base|funds)\b"
)
_OVER_BASE = re.compile(r"(?:\+|\bplus) ?$")
_PRICED = re.compile(r"\bpric(?:e[ds]?|ing)\b", re.IGNORECASE)


def subjects_of(
    statement: Statement, before: str, side: Side | None, hints: Sequence[str], label: str = ""
) -> list[Measure]:
    """One at most, but for a share of "the lower of cost and value", which bounds two ratios.

    `before` is the statement's, without its conditions. `hints` are the words around it, the nearest first.
    """
    is_difference = _DIFFERENCE.match(statement.after) and not _OVER_RATE.match(statement.after)
    if is_difference and statement.quantity.unit in ("%", "x"):
        return []
    if (implied := implied_ratios(statement, before, label)) is not None:
        return [measures()[name] for name in implied]
    names = list(_candidates(statement, before, hints))
    if not names and side == "max":
        names = _by_unit(statement, f"{label} {before} {statement.after}")
    found = [measures()[name] for name in names]
    return [each for each in found if side in (None, each.side) or each.either_way][:1] or found[:1]


def _by_unit(statement: Statement, words: str) -> list[str]:
    """A ceiling that speaks of nothing at all is on the loan itself, as in "Overdrafts: at most 12 months"."""
    if (
        statement.joined
        or unknown_words(words)
        or named_in(words)
        or says("other_subject", words)
        or says("process", words)
    ):
        return []
    return {"length": ["tenor"], "money": ["amount"]}.get(statement.quantity.measure, [])


def _candidates(statement: Statement, before: str, hints: Sequence[str]) -> Iterator[str]:
    quantity = statement.quantity
    following = [
        hit
        for hit in hinted_in(statement.after, quantity)
        if statement.after[: hit.start].strip() in ("", "maximum", "minimum")
    ]
    yield from (hit.key for hit in following if hit in named_in(statement.after) or hit.key == "occupancy")
    is_spread = _OVER_BASE.search(before) or _OVER_RATE.match(statement.after)
    if quantity.unit == "%" and is_spread and _PRICED.search(" ".join((before, *hints))):
        yield "margin"
    if quantity.unit == "%" and EQUITY.match(statement.after.lstrip().removeprefix("cash ")):
        yield "equity_share"
    yield from _named(before, quantity)
    if not (unknown_words(before) or named_in(before) or says("other_subject", before)):
        yield from (hit.key for hit in following)
        for hint in hints:
            yield from _named(hint, quantity)


def _named(text: str, quantity: Quantity) -> Iterator[str]:
    if quantity.unit == "rating":
        yield "rating"
    if quantity.unit == "%" and EQUITY.search(text) and {hit.key for hit in named_in(text)} <= {"equity"}:
        yield "equity_share"
    hits, sure = hinted_in(text, quantity)[::-1], named_in(text)
    yield from (hit.key for hit in hits if hit in sure)
    yield from (hit.key for hit in hits if hit not in sure and _stands_alone(text, hit))


def _stands_alone(text: str, hit: Hit) -> bool:
    modifier = re.search(r"[\w'’-]* ?$", text[: hit.start])
    words = text[modifier.start() if modifier else hit.start :]
    later = [each for each in named_in(words) if each.key != hit.key]
    return not (unknown_words(words) or later or (hit.key == "amount" and says("other_subject", words)))
