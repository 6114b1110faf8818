"""What the user changed, struck out or added. It is cited as theirs."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from tieout.credit.deal.units import LEAST_UNSCALED, MONEY, is_money
from tieout.credit.papers import Citation
from tieout.credit.policy.clauses import Clause
from tieout.credit.policy.figures import in_digits, quantities_in
from tieout.credit.policy.measures import measures
from tieout.credit.policy.reading import read_clauses
from tieout.credit.policy.records import CORRECTIONS, Duty, Limit, Policy, Rule
from tieout.credit.policy.statements import Bound, statements_in
from tieout.errors import InputError
from tieout.record import Record

_LONGEST = 500


class Mark(Record):
    """What finds a rule again, whichever papers are loaded and whichever release has read them."""

    quote: str
    number: Decimal | None
    section: str
    measure: str
    """Or the subject of a rule with no number. This, `section` and `applies_to` only tell twins apart."""
    applies_to: str

    @classmethod
    def of(cls, rule: Rule) -> "Mark":
        number, measure = (rule.number, rule.measure) if isinstance(rule, Limit) else (None, rule.subject)
        place = {"quote": rule.rule.quote, "section": rule.rule.section, "applies_to": rule.applies_to}
        return cls(number=number, measure=measure, **place)

    def among(self, rules: Sequence[Rule]) -> list[Rule]:
        """Empty where it fits none of them, or several that differ."""
        marks = {rule: Mark.of(rule) for rule in rules}
        found = [
            rule
            for rule, mark in marks.items()
            if (mark.number, _bare(mark.quote)) == (self.number, _bare(self.quote))
        ]
        for field in ("section", "measure", "applies_to"):
            found = [rule for rule in found if getattr(marks[rule], field) == getattr(self, field)] or found
        return found if len({marks[rule] for rule in found}) == 1 else []


class Change(Record):
    rule: Mark
    value: str | None
    """As the user typed it. None strikes the rule out."""

    def __str__(self) -> str:
        return f"“{self.rule.quote}” {'struck out' if self.value is None else f'changed to {self.value}'}"


class Corrections(Record):
    format: Literal[1] = 1
    source: str
    """The policy's name when it was last corrected."""
    changes: tuple[Change, ...] = ()
    """Of two for one rule, the later holds."""
    added: tuple[str, ...] = ()

    def listed(self) -> list[str]:
        return [*map(str, self.changes), *(f"“{words}” added" for words in self.added)]


class Corrected(NamedTuple):
    read: list[tuple[Rule, Rule | None]]
    """Each rule as it was and as it is now: None once it is struck out."""
    added: list[tuple[Rule, Rule | None]]
    unfitting: list[str]
    """Corrections that an earlier reading of the policy allowed, and this one does not."""


def corrected(policy: Policy, corrections: Corrections) -> Corrected:
    read: list[Rule] = [*policy.limits, *policy.duties]
    by_words = {words: _rules_in(words) for words in corrections.added}
    added = [rule for rules in by_words.values() for rule in rules]
    unfitting = [f"“{words}” added" for words, rules in by_words.items() if not rules]
    now: dict[Rule, Rule | None] = {}
    for change in corrections.changes:
        changed = _changed(change, [*read, *added])
        now |= changed
        if not changed:
            unfitting.append(str(change))
    return Corrected(
        [(rule, now.get(rule, rule)) for rule in read],
        [(rule, now.get(rule, rule)) for rule in added],
        unfitting,
    )


def revised(limit: Rule, value: str) -> Limit:
    if isinstance(limit, Duty):
        raise InputError(
            "That rule has no number to correct.", "Strike it out, and add a limit in its place."
        )
    text = in_digits(" ".join(value[:_LONGEST].split()))
    # "75" can only mean 75%, and "0.75" is left to mean the same.
    heading = limit.unit if limit.unit in ("%", "rating") and not text.startswith("0") else ""
    statements = statements_in(text, quantities_in(text, heading))
    quantity = statements[0].quantity if len(statements) == 1 and not statements[0].quantity.upto else None
    if quantity and is_money(limit.unit) and not quantity.unit and quantity.number >= LEAST_UNSCALED:
        quantity = quantity.scaled(MONEY)
    if quantity and limit.measure:
        quantity = measures()[limit.measure].fit(quantity)
    if not quantity or quantity.number < 0 or not _can_stand_for(quantity.unit, limit.unit):
        raise InputError(
            f"{value[:80]!r} cannot be the limit on {limit.criterion.lower()}.",
            f"Give one figure with its unit. The limit is now {limit.shown}.",
        )
    bound = statements[0].bound() or Bound(limit.bound, limit.strict)
    unit = limit.unit if quantity.unit == MONEY else quantity.unit
    shown = bound.shown(quantity.number, unit)
    quote = f"{limit.criterion}: {shown}, in place of {limit.shown} in {limit.rule.label}"
    changes = {
        "number": quantity.number,
        "unit": unit,
        "bound": bound.side,
        "strict": bound.strict,
        "shown": shown,
    }
    return limit.model_copy(update={**changes, "rule": Citation(source=CORRECTIONS, quote=quote)})


def require_rule(words: str) -> None:
    """Raise InputError unless a sentence of the user's sets one."""
    if not _rules_in(words):
        raise InputError(
            f"No limit can be read in {words[:80]!r}.",
            'Write one sentence, such as "For hotels, the LTV must not exceed 55%".',
        )


def _rules_in(words: str) -> list[Rule]:
    words = " ".join(words.split())
    if len(words) > _LONGEST:
        return []
    clause = Clause(in_digits(words), Citation(source=CORRECTIONS, quote=words))
    policy = read_clauses(CORRECTIONS, [clause]).policy()
    return [*policy.limits, *policy.duties]


def _changed(change: Change, rules: Sequence[Rule]) -> dict[Rule, Rule | None]:
    try:
        return {
            rule: None if change.value is None else revised(rule, change.value)
            for rule in change.rule.among(rules)
        }
    except InputError:
        return {}


def _bare(quote: str) -> str:
    """Without the spaces and marks that differ from one converter to the next."""
    return "".join(filter(str.isalnum, quote.casefold()))


def _can_stand_for(unit: str, old: str) -> bool:
    return unit == old or (is_money(unit) and is_money(old))
