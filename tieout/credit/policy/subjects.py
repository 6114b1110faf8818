"""Which measure a statement's figure is about. In doubt it is none, and the limit is left for review."""

import re
from collections.abc import Iterator, Sequence

from tieout.credit.deal.quantities import Quantity
from tieout.credit.policy.conditions import unknown_words
from tieout.credit.policy.measures import Measure, hinted_in, measures, named_in
from tieout.credit.policy.records import Side
from tieout.credit.policy.statements import Statement
from tieout.credit.policy.vocabulary import Hit, blanked, lexicon, says

_BASE = re.compile(r"\s*of ([^,;.]{1,70})")
_TIMES = re.compile(r"\s*(?!(?:and|or|for|on|with|if|when|where)\b)(?:[\w'’-]+ ?){1,4}")
_AGAINST = re.compile(r" against (?:\w+ ){0,2}(?:property|properties|real estate|buildings?)\b")
_DIFFERENCE = re.compile(r" (?:above|below|(?:higher|lower|more|less) than) (?:the|its|that) ")
_OVER_RATE = re.compile(
    r"(?i) (?:over|above) (?:the )?(?:\w+ ){0,2}(?:rate|sofr|sonia|euribor|prime|base|funds)\b"
)
_OVER_BASE = re.compile(r"(?:\+|\bplus) ?$")
_PRICED = re.compile(r"\bpric(?:e[ds]?|ing)\b", re.IGNORECASE)
_EQUITY = re.compile(
    r"(?<!to )(?<!on )\bequity\b(?! ratio)|down payment|cash injection|(?<!security )\bdeposit\b",
    re.IGNORECASE,
)
_MULTIPLES = {("net_debt", "ebitda"): "net_leverage", ("total_debt", "ebitda"): "leverage"}
_MULTIPLES |= {(income, "interest_expense"): "interest_cover" for income in ("noi", "ebitda")}
_MULTIPLES |= {(income, "debt_service"): "dscr" for income in ("noi", "ebitda")}
_MULTIPLES |= {("total_liabilities", "net_worth"): "debt_to_worth"}
_SHARES = {("equity", "cost"): "equity_share", ("net_worth", "amount"): "net_worth_share"}
_SHARES |= {("equity", "capital"): "equity_to_capital"}
_SHARES |= {("amount", "value"): "ltv", ("amount", "cost"): "ltc", ("amount", "completed_value"): "ltgdv"}


def subjects_of(
    statement: Statement, before: str, side: Side | None, hints: Sequence[str], label: str = ""
) -> list[Measure]:
    """One at most, but for a share of "the lower of cost and value", which bounds two ratios.

    `before` is the statement's, without its conditions. `hints` are the words around it, the nearest first.
    """
    unit = statement.quantity.unit
    if _DIFFERENCE.match(statement.after) and unit in ("%", "x") and not _OVER_RATE.match(statement.after):
        return []
    names = (
        _by_multiple(statement, before)
        if unit == "x"
        else _by_share(statement, before, label)
        if unit == "%"
        else None
    )
    if names is None:
        named = list(_candidates(statement, before, hints)) or _by_unit(statement, f"{label} {before}", side)
        found = [measures()[name] for name in named]
        return [each for each in found if side in (None, each.side) or each.either_way][:1] or found[:1]
    return [measures()[name] for name in names]


def _by_unit(statement: Statement, before: str, side: Side | None) -> list[str]:
    """A ceiling that speaks of nothing at all is on the loan itself, as in "Overdrafts: at most 12 months"."""
    words = f"{before} {statement.after}"
    if (
        side != "max"
        or statement.joined
        or unknown_words(words)
        or named_in(words)
        or says("other_subject", words)
        or says("process", words)
    ):
        return []
    return {"length": ["tenor"], "money": ["amount"]}.get(statement.quantity.measure, [])


def _by_multiple(statement: Statement, before: str) -> list[str] | None:
    """As "debt of 4 times EBITDA". None where the statement does not say what it is a multiple of."""
    base = _TIMES.match(statement.after)
    if not base or named_in(before) or not (under := [hit.key for hit in lexicon("terms").find(base[0])][:1]):
        return None
    over = {hit.key for hit in lexicon("terms").find(before)} | (
        {"total_debt"} if "lever" in before.lower() else set()
    )
    found = [name for pair, name in _MULTIPLES.items() if pair[0] in over and [pair[1]] == under]
    if unknown_words(blanked(before, lexicon("terms").find(before))) and "lever" not in before.lower():
        # As "unhedged debt" is only a part of the debt.
        found = []
    return found[:1] if found or under == ["ebitda"] else None


def _by_share(statement: Statement, before: str, label: str) -> list[str] | None:
    """As "75% of value". None where the statement does not say what it is a share of."""
    named = [hit.key for hit in named_in(before)]
    itself = [name for name in named[-1:] if measures()[name].fit(statement.quantity)]
    holder = _share_holder(statement, before if re.search(r"\w", before) else label, named)
    if _AGAINST.match(statement.after) and holder == "amount" and says("funding", before):
        return itself or ["ltv"]
    if not (base := _BASE.match(statement.after)):
        return None
    terms = lexicon("terms").find(base[1])
    if not terms or unknown_words(base[1][: terms[0].start]):
        return itself
    under = [hit.key for hit in terms[: 2 if says("lower_of", statement.after) else 1]]
    return [_SHARES[holder, each] for each in under if (holder, each) in _SHARES] or itself


def _share_holder(statement: Statement, before: str, named: list[str]) -> str:
    if "net_worth" in named:
        return "net_worth"
    if "equity" in named or says("putting_in", before) or _EQUITY.search(statement.after):
        return "equity"
    if named:
        return "amount" if {*named} <= {"ltv", "ltc", "ltgdv", "amount"} or says("gearing", before) else ""
    subject = re.sub(r"(?i)\bdebt\b|\b(?:lower|lesser) of.*", "", before)
    is_lent = says("funding", before) or not unknown_words(before)
    return "amount" if is_lent and not says("other_subject", subject) else ""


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
    if quantity.unit == "%" and _EQUITY.match(statement.after.lstrip().removeprefix("cash ")):
        yield "equity_share"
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
