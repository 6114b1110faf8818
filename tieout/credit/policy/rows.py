"""A row's last status, once it is known whether its rule is for this deal and whether a narrower one replaces it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tieout.credit.policy.conditions import kinds_in
from tieout.credit.policy.profile import Known
from tieout.credit.policy.records import (
    Check,
    Condition,
    Limit,
    Rule,
    Status,
)
from tieout.credit.policy.scope import every
from tieout.credit.policy.vocabulary import says

_OUTCOMES = {"FAIL": "If it does, the deal breaks it.", "PASS": "If it does, the deal meets it."}


@dataclass(frozen=True)
class Row:
    rule: Rule
    check: Check
    """As if the rule applied."""
    applies: Known
    open: tuple[Condition, ...]
    """The conditions that code could not decide."""
    unmet: tuple[Condition, ...]

    @property
    def name(self) -> str:
        return f"{self.rule.id}, for {self.check.applies_to},"

    @property
    def place(self) -> tuple[str, str, str]:
        return self.rule.rule.source, self.rule.rule.section, self.rule.criterion

    def becomes(self, status: Status, reason: str) -> Check:
        room = self.check.headroom if status == self.check.status else ""
        return self.check.model_copy(update={"status": status, "reason": reason.strip(), "headroom": room})


def placed(row: Row, rows: Sequence[Row], opinions: Mapping[str, Known]) -> Check:
    if isinstance(row.rule, Limit) and row.unmet and _is_off_the_grid(row, rows):
        return row.becomes(
            "REVIEW", "The deal is in none of the cases for which this section sets the limit."
        )
    if row.unmet:
        return row.becomes("N/A", f"It is for {row.check.applies_to}.")
    return _displaced(row, [each for each in rows if _displaces(each, row)]) or _by_opinion(row, opinions)


def _is_off_the_grid(row: Row, rows: Sequence[Row]) -> bool:
    """An LTV above a table's last band has met no limit. The table's last row says so for all."""
    grid = [each for each in rows if each.place == row.place]
    in_none = all(each.unmet and all(one.thresholds for one in each.unmet) for each in grid)
    return len(grid) > 1 and row is grid[-1] and in_none and len({each.unmet for each in grid}) > 1


def _displaced(row: Row, narrower: Sequence[Row]) -> Check | None:
    """Only the same sentence, or "all others", shows beyond doubt that a narrower limit lifts a breach."""
    breaks = row.check.status == "FAIL"
    if sure := next((each for each in narrower if each.applies), None):
        if not breaks or sure.rule.rule == row.rule.rule or _is_for_the_rest(row.rule):
            return row.becomes("N/A", f"{sure.name} takes its place.")
        return row.becomes(
            "REVIEW", f"The deal breaks it, unless {sure.name} takes its place: confirm that it does."
        )
    lenient = next((each for each in narrower if each.applies is None and each.check.status != "FAIL"), None)
    if breaks and lenient:
        return row.becomes(
            "REVIEW", f"The deal breaks it, unless {lenient.name} covers it: confirm whether it does."
        )
    return None


def _by_opinion(row: Row, opinions: Mapping[str, Known]) -> Check:
    check, words = row.check, " and ".join(f"“{each.words}”" for each in row.open)
    if row.applies:
        return check
    if opinion := every(opinions.get(each.words) for each in row.open):
        return row.becomes(check.status, f"{check.reason} The model took {words} to cover this deal.")
    if opinion is False and check.status == "PASS":
        return row.becomes("N/A", f"The model took {words} not to cover this deal, which would meet it.")
    doubt = f"Confirm whether {words} covers this deal{': the model thinks not' if opinion is False else ''}."
    of_kind = any(kinds_in(each.words) and not each.case for each in row.open)
    advice = " Entering the product may settle it." if of_kind else ""
    return row.becomes("REVIEW", f"{doubt} {_OUTCOMES.get(check.status, check.reason)}{advice}")


def _displaces(narrow: Row, broad: Row) -> bool:
    """As "65%, or 75% for apartments", and as any named kind does with "all others"."""
    one, other = narrow.rule, broad.rule
    if not (isinstance(one, Limit) and isinstance(other, Limit) and one.measure):
        return False
    if any(
        getattr(one, name) != getattr(other, name) for name in ("measure", "bound", "level", "basis", "unit")
    ):
        return False
    looser = one.number > other.number if one.bound == "max" else one.number < other.number
    if one.rule.source != other.rule.source:
        return False
    if one.rule.section != other.rule.section and not _is_for_the_rest(other):
        return looser and says("overriding", one.rule.quote)
    rest = {each for each in other.conditions if not says("remaining", each.words)}
    if not rest < set(one.conditions) or _is_for_the_rest(one):
        return False
    return _is_for_the_rest(other) or (looser and one.rule.start >= other.rule.start)


def _is_for_the_rest(rule: Rule) -> bool:
    return any(says("remaining", each.words) for each in rule.conditions)
