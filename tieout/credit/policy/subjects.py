"""Which measure a statement's figure is about. In doubt it is none, and the limit is left for review."""

import re
from collections.abc import Iterator, Sequence

from tieout.credit.deal.quantities import Quantity
from tieout.credit.policy.conditions import unknown_words
from tieout.credit.policy.measures import Measure, hinted_in, measures, named_in
from tieout.credit.policy.records import Side
from tieout.credit.policy.statements import Statement
from tieout.credit.policy.vocabulary import Hit, lexicon, says

_BASE = re.compile(r"\s*of ([^,;.]{1,70})")
_OF_EBITDA = re.compile(r"\s*(?:[\w'’-]+ ){0,3}EBITDA", re.IGNORECASE)
_OVER_BASE = re.compile(r"(?:\+|\bplus) ?$")
_PRICED = re.compile(r"\bpric(?:ed|ing)\b", re.IGNORECASE)
_EQUITY = re.compile(r"(?<!to )(?<!on )\bequity\b(?! ratio)|down payment|cash injection", re.IGNORECASE)
_SHARES = {("equity", "cost"): "equity_share", ("net_worth", "amount"): "net_worth_share"}
_SHARES |= {("amount", "value"): "ltv", ("amount", "cost"): "ltc"}


def subjects_of(statement: Statement, before: str, side: Side | None, hints: Sequence[str]) -> list[Measure]:
    """One at most, but for a share of "the lower of cost and value", which bounds two ratios.

    `before` is the statement's, without its conditions. `hints` are the words around it, the nearest first.
    """
    names = _by_base(statement, before)
    if names is None:
        found = [measures()[name] for name in _candidates(statement, before, hints)]
        return [each for each in found if side in (None, each.side) or each.either_way][:1] or found[:1]
    return [measures()[name] for name in names]


def _by_base(statement: Statement, before: str) -> list[str] | None:
    """From what the figure is a share or a multiple of. None where the statement does not say."""
    unit, named = statement.quantity.unit, [hit.key for hit in named_in(before)]
    if unit == "x" and _OF_EBITDA.match(statement.after) and not named:
        debts = lexicon("terms").keys(before)
        if "net_debt" in debts:
            return ["net_leverage"]
        return ["leverage"] if "total_debt" in debts or "lever" in before.lower() else []
    base = _BASE.match(statement.after)
    if unit != "%" or not base:
        return None
    terms = lexicon("terms").find(base[1])
    under = [hit.key for hit in terms[: 2 if says("lower_of", statement.after) else 1]]
    if not terms or unknown_words(base[1][: terms[0].start]):
        return named[-1:] if named and measures()[named[-1]].fit(statement.quantity) else []
    shares = [_SHARES[pair] for each in under if (pair := (_share_holder(before, named), each)) in _SHARES]
    return shares or [name for name in named[-1:] if measures()[name].fit(statement.quantity)]


def _share_holder(before: str, named: list[str]) -> str:
    if "net_worth" in named:
        return "net_worth"
    if "equity" in named or re.search(r"\b(?:equity|contribut|cash injection)", before, re.IGNORECASE):
        return "equity"
    lent = {*named} <= {"ltv", "ltc", "amount"} and (named or not unknown_words(before))
    return "amount" if lent else ""


def _candidates(statement: Statement, before: str, hints: Sequence[str]) -> Iterator[str]:
    quantity = statement.quantity
    following = [
        hit for hit in hinted_in(statement.after, quantity) if not statement.after[: hit.start].strip()
    ]
    yield from (hit.key for hit in following if hit in named_in(statement.after))
    if quantity.unit == "%" and _OVER_BASE.search(before) and _PRICED.search(" ".join((before, *hints))):
        yield "margin"
    yield from _named(before, quantity)
    if not (unknown_words(before) or named_in(before) or says("other_subject", before)):
        yield from (hit.key for hit in following)
        for hint in hints:
            yield from _named(hint, quantity)


def _named(text: str, quantity: Quantity) -> Iterator[str]:
    if quantity.unit == "rating":
        yield "rating"
    if quantity.unit == "%" and _EQUITY.search(text) and {hit.key for hit in named_in(text)} <= {"equity"}:
        yield "equity_share"
    hits, sure = hinted_in(text, quantity)[::-1], named_in(text)
    yield from (hit.key for hit in hits if hit in sure)
    yield from (hit.key for hit in hits if hit not in sure and _stands_alone(text, hit))


def _stands_alone(text: str, hit: Hit) -> bool:
    modifier = re.search(r"[\w'’-]* ?$", text[: hit.start])
    words = text[modifier.start() if modifier else hit.start :]
    later = [each for each in named_in(words) if each.key != hit.key]
    return not (unknown_words(words) or later or (hit.key == "amount" and says("other_subject", words)))
