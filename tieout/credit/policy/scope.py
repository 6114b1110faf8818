"""Whether a rule's conditions hold for a deal: yes, no, or not known."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from tieout.credit.deal.units import comparable
from tieout.credit.policy.conditions import confines, kinds_in, unknown_words
from tieout.credit.policy.measures import named_in
from tieout.credit.policy.profile import Known, Profile
from tieout.credit.policy.ratios import worked
from tieout.credit.policy.records import Condition, Limit, Threshold
from tieout.credit.policy.vocabulary import blanked, cues, says

_EITHER = re.compile(r"[,/&;]|\b(?:and|or|such as)\b", re.IGNORECASE)
_NOT = re.compile(r"\b(?:non[- ]?|not (?:an? )?)$", re.IGNORECASE)
_STEM = 6


@dataclass(frozen=True)
class Scope:
    profile: Profile

    def holds(self, condition: Condition) -> Known:
        known = self._sized(condition.thresholds) if condition.thresholds else self._worded(condition)
        # An exception that cannot be shown does not lift the rule.
        return not known if condition.excepted else known

    def covers(self, conditions: Iterable[Condition]) -> Known:
        return every(map(self.holds, conditions))

    def _sized(self, thresholds: Iterable[Threshold]) -> Known:
        return every(map(self._meets, thresholds))

    def _meets(self, threshold: Threshold) -> Known:
        amount = worked(threshold.measure, self.profile.analysis).amount
        if amount.number is None or amount.doubt or not comparable(amount.unit, threshold.unit):
            return None
        return keeps(amount.number, threshold)

    def _worded(self, condition: Condition) -> Known:
        words = condition.words
        if condition.case and re.search(r"\d", words):
            return None
        masked = blanked(words, [*kinds_in(words), *named_in(words)])
        edges = [0, *(edge for match in _EITHER.finditer(masked) for edge in match.span()), len(words)]
        parts = [words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        return some(self._part(part, condition.case) for part in [*filter(confines, parts)] or [words])

    def _part(self, words: str, case: bool) -> Known:
        kinds = []
        for hit in kinds_in(words):
            is_security = hit.key == "real_estate" and says("securing", words)
            known = self.profile.is_secured_on_property() if is_security else self.profile.is_a(hit.key)
            kinds.append(not known if known is not None and _NOT.search(words, 0, hit.start) else known)
        description = f"{self.profile.description} {self.profile.subject}"
        stems = {
            word[:_STEM]
            for word in (*re.findall(r"\w+", description.lower()), *cues("trades").keys(description))
        }
        unknown = [
            word for word in unknown_words(words) if word.lower() != "non" and not says("remaining", word)
        ]
        if not kinds and not unknown and named_in(words):
            return None
        named = all(word.lower()[:_STEM] in stems for word in unknown)
        return every([*kinds, (named and not (case and unknown)) or None])


def keeps(number: Decimal, limit: Limit | Threshold) -> bool:
    if number == limit.number:
        return not limit.strict
    return number < limit.number if limit.bound == "max" else number > limit.number


def every(answers: Iterable[Known]) -> Known:
    given = set(answers)
    return False if False in given else None if None in given else True


def some(answers: Iterable[Known]) -> Known:
    given = set(answers)
    return True if True in given else None if None in given else False
