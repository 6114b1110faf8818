"""One rule held against the deal, as if it applied. Only code gives a status."""

import re
from decimal import Decimal

from tieout.credit.deal.records import Analysis
from tieout.credit.deal.units import comparable
from tieout.credit.papers import ENTRIES
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.conditions import unknown_words
from tieout.credit.policy.ratios import Worked
from tieout.credit.policy.records import Check, Duty, Limit, Status
from tieout.credit.policy.scope import keeps
from tieout.credit.policy.showing import show
from tieout.credit.policy.vocabulary import cues, says

_EVIDENCE = {"guarantee": "guarantor", "valuation": "value", "rating": "rating", "security": "security"}
_QUALIFIED = re.compile(r"\d|\b(?:unless|except|other than|where|if|without)\b", re.IGNORECASE)
_EXTENDS = re.compile(r"\bexten(?:sion|d[ai]ble)|\d ?\+ ?\d+ ?(?:\+|y|mo)", re.IGNORECASE)
_WITH_EXTENSIONS = re.compile(
    r"\b(?:inclu\w+|with|counting) (?:\w+ ){0,2}(?:extension|renewal)|fully extended", re.I
)
_SERVING = re.compile(r"\b(?:non|no|not|for|to|excluding|serving|supplier|anti)\b", re.IGNORECASE)


def check_limit(limit: Limit, value: Worked | None) -> Check:
    """`value` is None for a measure that the desk does not work out."""
    status, reason = (
        judged(limit, value) if value else ("REVIEW", "The desk does not work this out: check it.")
    )
    if limit.by_model:
        reason += " A model named the measure that this rule bounds."
    return Check(
        criterion=limit.criterion,
        level=limit.level,
        limit=limit.shown,
        value=value.shown(limit.number) if value else "not known",
        status=status,
        reason=reason.strip(),
        rule=limit.rule,
        limit_id=limit.id,
        evidence=value.citations if value else (),
        headroom=headroom(limit, value) if value and status != "REVIEW" else "",
        applies_to=limit.applies_to,
        quoted=bool(value and value.quoted and not value.rivals and value.amount.number is not None),
    )


def judged(limit: Limit, value: Worked) -> tuple[Status, str]:
    amount = value.amount
    notes = amount.remarks
    figures = [each for each in (amount, *value.rivals) if each.number is not None]
    if other := next((each for each in figures if not comparable(each.unit, limit.unit)), None):
        return "REVIEW", f"The limit is in {limit.unit}, and the deal's figure in {other.unit or 'no unit'}."
    kept = [keeps(each.number, limit) for each in figures if each.number is not None]
    if amount.number is None:
        return ("FAIL", f"Each figure breaks it. {notes}") if kept and not any(kept) else ("REVIEW", notes)
    if not kept[0] and says("harsher", limit.basis):
        return "FAIL", f"The rule says “{limit.basis}”, which can only make the figure worse. {notes}"
    if unlike := _unlike(limit, value):
        return "REVIEW", f"{unlike} The figure shown would {'meet' if all(kept) else 'break'} it."
    if not kept[0]:
        return "FAIL", notes
    if not all(kept):
        return "REVIEW", f"One of the figures breaks it. {notes}"
    if amount.doubt:
        return _at_worst(limit, amount)
    extends = limit.measure == "tenor" and any(_EXTENDS.search(each.quote) for each in value.citations)
    if extends and _WITH_EXTENSIONS.search(limit.rule.quote):
        return "REVIEW", "The rule counts extension options, and the figure shown does not."
    return "PASS", "Extension options are not counted." if extends else notes


def _at_worst(limit: Limit, amount: Amount) -> tuple[Status, str]:
    if amount.worst is None:
        return "REVIEW", amount.remarks
    added = f"With the whole loan on top, it would be {show(amount.worst, amount.unit, 2)}"
    if keeps(amount.worst, limit):
        return "PASS", f"{added}, which meets it too."
    return "REVIEW", f"{added}, which breaks it. {amount.remarks}"


def headroom(limit: Limit, value: Worked) -> str:
    """From the least favourable figure. Negative for a breach."""
    kept = value.amount.number is not None and keeps(value.amount.number, limit)
    figures = (
        value.amount.worst if value.amount.doubt and kept else None,
        *(each.number for each in (value.amount, *value.rivals)),
    )
    numbers = [each for each in figures if each is not None]
    if value.amount.number is None or not comparable(value.amount.unit, limit.unit):
        return ""
    room = limit.number - max(numbers) if limit.bound == "max" else min(numbers) - limit.number
    if not room.is_finite():
        return ""
    if limit.unit == "%":
        return f"{room * 100:.{_places(room * 100, 1)}f} points"
    if limit.unit == "rating":
        return f"{room} {'notch' if abs(room) == 1 else 'notches'}"
    return show(room, limit.unit, _places(room, 2) if limit.unit == "x" else None)


def check_duty(duty: Duty, analysis: Analysis) -> Check:
    prohibits = duty.subject == "prohibition"
    term = analysis.term("industry" if prohibits else _EVIDENCE.get(duty.subject, ""))
    status: Status = "REVIEW"
    reason = "Code cannot test this rule: confirm that the deal meets it."
    if prohibits:
        industry = term.value if term else ""
        hits = {item: named for item in duty.words.split("; ") if (named := _prohibited(item, industry))}
        named = next(iter(hits.values()), "")
        sure = (
            term
            and not term.disputed
            and not all(map(_QUALIFIED.search, hits))
            and not _SERVING.search(term.value)
        )
        status = "FAIL" if named and sure else "REVIEW"
        reason = (
            f"The borrower's industry names “{named}”."
            if named
            else "Confirm that the deal is none of these."
        )
    return Check(
        criterion=duty.criterion,
        level=duty.level,
        limit="prohibited" if prohibits else "required",
        value=term.value if term else "not known",
        status=status,
        reason=reason,
        rule=duty.rule,
        limit_id=duty.id,
        evidence=(term.citation,) if term else (),
        applies_to=duty.applies_to,
    )


def _unlike(limit: Limit, value: Worked) -> str:
    """How the rule's measure differs from the deal's figure."""
    said = " ".join(f"{each.section} {each.quote}" for each in value.amount.citations)
    # Of the words that qualify a ratio, only this one is about a single input.
    shows_basis = (value.quoted or limit.basis.lower() == "tangible") and limit.basis.lower() in said.lower()
    if limit.basis and not shows_basis:
        return f"The rule says “{limit.basis}”, which code cannot follow: check it on that basis."
    personal = {limit.measure, value.measure.over} & {"net_worth", "rating"}
    entered = any(each.source == ENTRIES for each in value.amount.citations[:1])
    if limit.whose and personal and not entered and limit.whose not in cues("whose").keys(said):
        return f"The rule is on the {limit.whose}, and the figure may be the borrower's: enter the right one."
    return ""


def _prohibited(words: str, industry: str) -> str:
    """The prohibited activity that the industry names, in the policy's word or another for it."""
    if shared := cues("activities").keys(words) & cues("activities").keys(industry):
        return min(shared)
    stems = {word[:6] for word in re.findall(r"\w+", industry.lower())}
    for item in re.split(r"[,;:]|\b(?:and|or|in|to)\b", words):
        named = unknown_words(item)
        if named and not says("binding", item) and all(word.lower()[:6] in stems for word in named):
            return item.strip(" .").lower()
    return ""


def _places(number: Decimal, least: int) -> int:
    """A breach by a hair is not shown as nothing."""
    return next((places for places in range(least, 7) if not number or round(number, places)), least)
