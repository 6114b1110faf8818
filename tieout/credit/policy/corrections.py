"""What the user changed, struck out or added. It is cited as theirs."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from tieout.credit.deal.glossary import is_quoted
from tieout.credit.deal.numbers import MONEY, comparable, is_money, typed_amount
from tieout.credit.papers import Citation
from tieout.credit.policy.records import BOUNDS, CORRECTIONS, Rule
from tieout.errors import InputError
from tieout.record import Record


class Mark(Record):
    """What finds a rule again, whichever papers are loaded and whichever reader has read them."""

    quote: str
    number: Decimal | None
    section: str
    measure: str
    """Or the criterion of a rule with no test. This, `section` and `applies_to` only tell twins apart."""
    applies_to: str

    @classmethod
    def of(cls, rule: Rule) -> "Mark":
        number, measure = (rule.test.number, rule.test.measure) if rule.test else (None, rule.criterion)
        place = {"quote": rule.rule.quote, "section": rule.rule.section, "applies_to": rule.applies_to}
        return cls(number=number, measure=measure, **place)

    def among(self, rules: Sequence[Rule]) -> list[Rule]:
        """The rule, with any that restate it. Empty where it fits none, or several that differ."""
        marks = {rule: Mark.of(rule) for rule in rules}
        # One reader quotes a sentence, and another a part of it.
        found = [
            rule
            for rule, mark in marks.items()
            if mark.number == self.number
            and (is_quoted(mark.quote, self.quote) or is_quoted(self.quote, mark.quote))
        ]
        for field in ("quote", "section", "measure", "applies_to"):
            found = [rule for rule in found if getattr(marks[rule], field) == getattr(self, field)] or found
        if len({marks[rule] for rule in found}) != 1:
            return []
        return [rule for rule in rules if rule in found or _restates(rule, found[0])]


class Change(Record):
    rule: Mark
    value: str | None
    """As the user typed it. None strikes the rule out."""

    def __str__(self) -> str:
        return f"“{self.rule.quote}” {'struck out' if self.value is None else f'changed to {self.value}'}"

    def applied(self, rules: Sequence[Rule]) -> dict[Rule, Rule | None]:
        """What it makes of each rule that it fits."""
        try:
            return {
                rule: None if self.value is None else revised(rule, self.value)
                for rule in self.rule.among(rules)
            }
        except InputError:
            return {}


class Corrections(Record):
    format: Literal[1] = 1
    source: str
    """The policy's name when it was last corrected."""
    changes: tuple[Change, ...] = ()
    """Of two for one rule, the later holds."""
    added: tuple[str, ...] = ()
    """Sentences of the user's, each of which is read as a policy is."""


def revised(rule: Rule, value: str) -> Rule:
    """The rule with a new limit, such as "75%" or "below 4x"."""
    if not (test := rule.test):
        raise InputError(
            "That rule has no number to correct.", "Strike it out, and add a limit in its place."
        )
    words = " ".join(value.split())
    # "75" can only mean 75%, and "0.75" is left to mean the same.
    is_fraction = test.unit == "%" and words.startswith("0.") and words[2:].isdigit()
    amount = typed_amount(f"{Decimal(words) * 100}%" if is_fraction else words, test.unit)
    fits = amount and (comparable(amount.unit, test.unit) or is_money(test.unit))
    if not amount or not fits or amount.number < 0 or amount.unscaled:
        raise InputError(
            f"{value[:80]!r} cannot be the limit on {rule.criterion.lower()}.",
            f"Give one figure with its unit. The limit is now {rule.shown}.",
        )
    side, strict = next(
        (each for key, each in BOUNDS.items() if key in words.lower()), (test.bound, test.strict)
    )
    unit = amount.unit if is_money(test.unit) and amount.unit != MONEY else test.unit
    test = test.model_copy(update={"number": amount.number, "unit": unit, "bound": side, "strict": strict})
    quote = f"{rule.criterion}: {test.shown}, in place of the limit in {rule.rule.label}"
    own = Citation(source=CORRECTIONS, quote=quote)
    return rule.model_copy(update={"test": test, "rule": own, "doubt": "", "original": rule})


def _restates(rule: Rule, other: Rule) -> bool:
    fields = ("test", "applies_to", "party", "basis")
    return bool(rule.test and rule.test.measure) and all(
        getattr(rule, each) == getattr(other, each) for each in fields
    )
