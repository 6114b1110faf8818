"""The ratio that a rule bounds without naming it, from what its figure is a share or a multiple of."""

import re

from tieout.credit.policy.conditions import unknown_words
from tieout.credit.policy.measures import measures, named_in
from tieout.credit.policy.statements import Statement
from tieout.credit.policy.vocabulary import blanked, lexicon, says

EQUITY = re.compile(
    r"(?i)(?<!to )(?<!on )\bequity\b(?! ratio)|down payment|cash injection|(?<!security )\bdeposit\b"
)
_OF = re.compile(r"\s*of ([^,;.]{1,70})")
_TIMES = re.compile(r"\s*(?!(?:and|or|for|on|with|if|when|where)\b)(?:[\w'’-]+ ?){1,4}")
_AGAINST = re.compile(r" against (?:\w+ ){0,2}(?:property|properties|real estate|buildings?)\b")


def implied_ratios(statement: Statement, before: str, label: str) -> list[str] | None:
    """None where the statement does not say what its figure is of. Empty where the desk works out no such ratio."""
    if statement.quantity.unit == "x":
        return _by_multiple(statement, before)
    return _by_share(statement, before, label) if statement.quantity.unit == "%" else None


def _by_multiple(statement: Statement, before: str) -> list[str] | None:
    """As "debt of 4 times EBITDA". "Unhedged debt" is only a part of the debt."""
    base = _TIMES.match(statement.after)
    if not base or named_in(before) or not (under := lexicon("terms").find(base[0])):
        return None
    terms = lexicon("terms").find(before)
    over = [] if unknown_words(blanked(before, terms)) else [hit.key for hit in terms]
    if "lever" in before.lower():
        over.append("total_debt")
    found = [name for each in over for name in _ratios(each, under[0].key)]
    return found[:1] if found or under[0].key == "ebitda" else None


def _by_share(statement: Statement, before: str, label: str) -> list[str] | None:
    """As "75% of value", which bounds two ratios if it is of "the lower of cost and value"."""
    named = [hit.key for hit in named_in(before)]
    itself = [name for name in named[-1:] if measures()[name].fit(statement.quantity)]
    holder = _holder(statement, before if re.search(r"\w", before) else label, named)
    if _AGAINST.match(statement.after) and holder == "amount" and says("funding", before):
        return itself or ["ltv"]
    if not (base := _OF.match(statement.after)):
        return None
    terms = lexicon("terms").find(base[1])
    if not terms or unknown_words(base[1][: terms[0].start]):
        return itself
    under = terms[: 2 if says("lower_of", statement.after) else 1]
    return [name for each in under for name in _ratios(holder, each.key)] or itself


def _holder(statement: Statement, before: str, named: list[str]) -> str:
    """The term that is the share."""
    if "net_worth" in named:
        return "net_worth"
    if "equity" in named or says("putting_in", before) or EQUITY.search(statement.after.partition(",")[0]):
        return "equity"
    if named:
        return "amount" if {*named} <= {"ltv", "ltc", "ltgdv", "amount"} or says("gearing", before) else ""
    subject = re.sub(r"(?i)\bdebt\b|\b(?:lower|lesser) of.*", "", before)
    is_lent = says("funding", before) or not unknown_words(before)
    return "amount" if is_lent and not says("other_subject", subject) else ""


def _ratios(over: str, under: str) -> list[str]:
    overs = (over, "income") if over in ("noi", "ebitda") else (over,)
    return [name for name, each in measures().items() if each.over in overs and each.under == under]
