"""Whether a deal falls under the headings above a plain limit, which only its labels or the user can say."""

import re
from collections.abc import Sequence
from posixpath import splitext

from tieout.credit.deal.glossary import folded
from tieout.credit.deal.records import Analysis
from tieout.credit.policy.records import Policy, Reading, Rule
from tieout.text.figures import figures_in

_LONGEST_LABEL = 100
_SEVERAL = re.compile(r"(?i)\+|\b(?:and|plus|comprising|facilities)\b")


def singular(words: str) -> str:
    """The words as they are compared: without case, punctuation or a plural's s."""
    return " ".join(word.removesuffix("s") for word in folded(words).split())


class Headings:
    """Places one deal in a policy. No limit is ruled out: a heading may name a subject, and not a kind of deal."""

    def __init__(self, analysis: Analysis, policy: Policy) -> None:
        self._limits = [rule for rule in policy.rules if rule.test]
        self._has_files = len({_file(rule) for rule in self._limits} - {""}) > 1
        self._entry, product = analysis.term("policy_section"), analysis.term("product")
        self._has_parts = bool(
            product and (_SEVERAL.search(product.value) or len(figures_in(product.value)) > 1)
        )
        labels = () if self._has_parts else (product, analysis.term("industry"))
        self._labels = [term for term in labels if term and len(term.value) < _LONGEST_LABEL]
        entered = self._entry.value if self._entry else ""
        self._entered = {singular(each) for each in (*entered.split(";"), *re.split("[;,]", entered))}

    def reading(self, rule: Rule) -> Reading:
        """Whether the limit applies, or else the one entry that would settle it."""
        headings = self._above(rule)
        if unsettled := self._unsettled(headings):
            return self._asking(rule, unsettled)
        for other in filter(lambda each: _is_looser(each, rule), self._limits):
            further = [each for each in self._above(other) if each not in headings]
            if further and not self._unsettled(further):
                reason = (
                    f"{other.id} is looser, and may take its place. Strike out the one that does not hold."
                )
                return Reading(rule_id=rule.id, reason=reason)
            if further and not (headings or self._entry):
                return self._asking(rule, ["general"])
        # The limit may be on one facility, and the amount is that of them all.
        is_total = self._has_parts and headings and rule.test and rule.test.measure == "amount"
        return Reading(rule_id=rule.id, applies="yes", truth="at_most" if is_total else "same")

    def _above(self, rule: Rule) -> list[str]:
        """Of several files, each is a section. A last part that is a loan's size is left for the matrix to test."""
        parts = [each.strip() for each in rule.applies_to.split(";")]
        return list(filter(None, (_file(rule) * self._has_files, *(parts[:-1] if rule.when else parts))))

    def _unsettled(self, headings: Sequence[str]) -> list[str]:
        return [
            each
            for each in headings
            if singular(each) not in self._entered
            and not any(_names(term.value, each) for term in self._labels)
        ]

    def _asking(self, rule: Rule, headings: Sequence[str]) -> Reading:
        """A new entry replaces the last, so the one to type repeats it."""
        named = "; ".join([self._entry.value, *headings] if self._entry else headings)
        return Reading(rule_id=rule.id, reason=f"If it applies, enter “policy section: {named}”.")


def _names(label: str, heading: str) -> bool:
    """Not from inside a hyphenated word: "non-residential" does not name "Residential"."""
    words = re.split(r"[\s/]+", label)
    tails = (singular(" ".join(words[at:])) for at in range(len(words)))
    return any(f"{tail} ".startswith(f"{singular(heading)} ") for tail in tails)


def _file(rule: Rule) -> str:
    """Its name, without the mark that separates the headings of an entry."""
    return "" if rule.added else splitext((rule.original or rule).rule.source)[0].replace(";", "")


def _is_looser(other: Rule, rule: Rule) -> bool:
    ours, theirs = rule.test, other.test
    if not ours or not theirs or (ours.measure, ours.bound) != (theirs.measure, theirs.bound):
        return False
    return ours.headroom(theirs.number) < 0
