"""A value that the user states. Its label and the value are cut from the message, never reworded."""

import re
from typing import NamedTuple

from tieout.credit.intents.clauses import Clause
from tieout.credit.intents.words import tagged

LONGEST_LABEL = 5
_FIGURE = r"(?:[A-Z]{3} ?|[$€£¥])?\d[\d.,]*(?: ?(?:%|[a-z]{1,3}\b|million|billion|percent|years?|months?))?"
_COPULA = (
    r"is now|is actually|is|are|was|should be|should read|will be|equals|stands at|comes to|c[ao]mes? in at"
    r"|(?:has )?(?:gone|went|risen|rose|fallen|fell|moved|changed|increased|dropped)(?: up| down)? to"
)
# Each with whether its wording alone shows that a value is being given.
_FORMS = (
    (True, r"(?P<set>fill in|\w+) (?P<label>.+?)(?: from \S+)? (?:to|as|at|with|=) (?P<value>.+)"),
    (True, r"(?P<assume>\w+) (?P<value>(?!the ).+?) (?:for|as) (?P<label>.+)"),
    (True, r"(?P<assume>\w+) (?P<label>.+?) (?:of|is|at|as|to be) (?P<value>.+)"),
    (True, rf"(?P<assume>\w+) (?:an? )?(?P<value>{_FIGURE}) (?P<label>\D+)"),
    (True, r"(?P<label>[^:=]+?) ?(?:=|: ) ?(?P<value>.+)"),
    (False, rf"(?P<label>.+?) (?:{_COPULA}) (?P<value>.+)"),
    (False, rf"(?:(?P<set>set|make|enter) )?(?P<label>(?:\d+[a-z]* )?\D+?) (?:of |at )?(?P<value>{_FIGURE})"),
)
_NO_LABEL = (
    "write",
    "edit",
    "section",
    "structure",
    "pack_part",
    "this",
    "not",
    "what",
    "wh",
    "agent",
    "show",
    "run",
    "aux",
)
_ARTICLE = re.compile(r"^(?:(?:the|an?|our|its|their|that) )+", re.IGNORECASE)


class Given(NamedTuple):
    label: str
    value: str
    sure: bool
    """It is beyond doubt that the user is giving a value."""


def entry_in(clause: Clause) -> Given | None:
    if any(word.text in ("if", "whether") for word in clause.words):
        return None
    lead = clause.without_leading(
        "filler", "polite", "yes", "no", "manners", keeping=["term", "set", "assume"]
    )
    text = " ".join(lead.text.split())
    for explicit, form in _FORMS:
        match = re.fullmatch(form, re.sub(r",? (?:please|instead|now)$", "", text), re.IGNORECASE)
        if match and _verb_fits(match):
            label, value = _ARTICLE.sub("", match["label"]), match["value"].strip('"“” ')
            if _is_label(label) and _is_value(value):
                return Given(label, value, _is_plain(label, value, explicit))
    return None


def _verb_fits(match: re.Match[str]) -> bool:
    verbs = {tag: verb for tag, verb in match.groupdict().items() if tag in ("set", "assume") and verb}
    return all(tagged(verb)[0].has(tag) for tag, verb in verbs.items())


def _is_label(label: str) -> bool:
    words = tagged(label)
    if not 0 < len(words) <= LONGEST_LABEL or words[0].has(
        "test", "make", "analyse", "read", "ask", "enquire"
    ):
        return False
    if any(word.has(*_NO_LABEL) for word in words) or words[-1].has("opinion", "preposition"):
        return False
    return any(not w.tags or w.has("term") for w in words)


def _is_value(value: str) -> bool:
    words = tagged(value)
    judged = any(word.has("opinion", "section", "edit") and value[word.start].islower() for word in words)
    return bool(words) and not judged and not words[0].has("what", "wh")


def _is_plain(label: str, value: str, explicit: bool) -> bool:
    known = any(word.has("term") for word in tagged(label))
    figure = any(character.isdigit() for character in value) and len(value.split()) <= 6
    return sum((known, explicit, figure or value[0].isupper())) >= 2
