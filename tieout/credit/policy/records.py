"""Rules, ratios and checks. Saved with a conversation, so fields are only ever added."""

import operator
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from tieout.credit.deal.numbers import shown
from tieout.credit.deal.records import Basis, Party, Term
from tieout.credit.papers import Citation
from tieout.record import Record

Status = Literal["PASS", "FAIL", "REVIEW", "N/A"]
Level = Literal["MUST", "SHOULD"]
Side = Literal["max", "min"]

CORRECTIONS = "your corrections"
"""The source of a limit that the user changed or added."""
BOUNDS: dict[str, tuple[Side, bool]] = {
    "at most": ("max", False),
    "below": ("max", True),
    "at least": ("min", False),
    "above": ("min", True),
}


class Piece(Record):
    """A few words of a sum. With a citation, they are a figure from that passage."""

    words: str
    citation: Citation | None = None


class Ratio(Record):
    name: str
    label: str
    value: float | None
    """A percentage as a fraction. None where an input is missing."""
    shown: str
    working: str
    """The sum with its inputs, or what it lacks."""
    inputs: tuple[Citation, ...] = ()
    pieces: tuple[Piece, ...] = ()
    note: str = ""
    """`pieces` and `note` are the two halves of `working`."""


class Threshold(Record):
    measure: str
    """A name of the glossary. Blank for any other, which a `Reading` must give a formula for."""
    bound: Side
    number: Decimal
    unit: str
    strict: bool = False
    """The number itself is a breach."""

    @property
    def shown(self) -> str:
        words = next(words for words, bound in BOUNDS.items() if bound == (self.bound, self.strict))
        return f"{words} {shown(self.number, self.unit)}"

    def headroom(self, number: Decimal) -> Decimal:
        return round(self.number - number if self.bound == "max" else number - self.number, 12)

    def is_met_by(self, number: Decimal) -> bool:
        return bool((operator.gt if self.strict else operator.ge)(self.headroom(number), 0))


class Rule(Record):
    """One thing that a policy asks of a deal: a test, or else a question in words."""

    id: str = ""
    criterion: str
    level: Level = "MUST"
    rule: Citation
    test: Threshold | None = None
    question: str = ""
    party: Party = "borrower"
    basis: Basis = "actual"
    """That of the figure which it tests, as `stressed`."""
    applies_to: str = ""
    """Its scope, in words."""
    when: tuple[Threshold, ...] = ()
    """The part of its scope that code tests, such as "loans above $5 million"."""
    branch_of: str = ""
    """Shared by rules of which exactly one holds for a deal."""
    consequence: str = ""
    """What follows from a breach."""
    doubt: str = ""
    """Why it decides nothing."""
    original: "Rule | None" = None
    """As the policy has it, where the user has changed it."""

    @property
    def shown(self) -> str:
        return self.test.shown if self.test else self.question or "as the rule says"

    @property
    def added(self) -> bool:
        return (self.original or self).rule.source == CORRECTIONS


class Condition(Record):
    words: str


class Authority(Record):
    who: str
    thresholds: tuple[Threshold, ...]
    shown: str
    rule: Citation
    conditions: tuple[Condition, ...] = ()


class Definition(Record):
    measure: str
    rule: Citation


class SetAside(Record):
    """A passage that is in no rule."""

    passage: Citation
    reason: str
    unread: bool = False
    """Nobody has judged that it binds no deal."""


class Offer(Record):
    """A correction that the user made to the same rule in another policy."""

    id: str
    text: str


class Policy(Record):
    rules: tuple[Rule, ...] = ()
    authorities: tuple[Authority, ...] = ()
    definitions: tuple[Definition, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    struck: tuple[Rule, ...] = ()
    """By the user."""
    notes: tuple[str, ...] = ()
    """On corrections of the user's that are not in force."""
    offers: tuple[Offer, ...] = ()

    @classmethod
    def joined(cls, parts: Sequence["Policy"]) -> "Policy":
        return cls(
            **{name: [each for part in parts for each in getattr(part, name)] for name in cls.model_fields}
        )

    @property
    def replaced(self) -> tuple[Rule, ...]:
        """The rules that the user changed or struck out, as the policy has them."""
        return (*(rule.original for rule in self.rules if rule.original), *self.struck)

    @property
    def not_assessed(self) -> tuple[str, ...]:
        """The sections that hold an unread passage."""
        places = (each.passage for each in self.set_aside if each.unread)
        return tuple(
            dict.fromkeys(", ".join(filter(None, (at.source, at.section))) or at.label for at in places)
        )


class Reading(Record):
    """What a reader makes of one rule for one deal. It holds no status and no number of the reader's own."""

    rule_id: str
    applies: Literal["yes", "no", "unknown", "some_branch"] = "unknown"
    """Leaving aside the rule's `when`. `some_branch`: one of its branches does, and it is not known which."""
    scope: tuple[Citation, ...] = ()
    """The deal's words that show so."""
    formula: str = ""
    """What to test, over facts' ids and the glossary's names. Blank for the rule's own measure."""
    facts: tuple[Term, ...] = ()
    """Those that the formula needs, and the analysis lacks."""
    truth: Literal["same", "at_least", "at_most", "unrelated"] = "same"
    """How what the rule means stands to what is tested."""
    answer: Literal["met", "broken", "pending", "unknown"] = "unknown"
    evidence: tuple[Citation, ...] = ()
    reason: str = ""


class Check(Record):
    criterion: str
    level: Level
    limit: str
    value: str
    status: Status
    reason: str
    rule: Citation
    limit_id: str = ""
    evidence: tuple[Citation, ...] = ()
    headroom: str = ""
    applies_to: str = ""
    quoted: bool = False
    """The value is a source's own figure, not one that code worked out."""
    consequence: str = ""
    by_model: bool = False
    """The status rests on a model's reading of words."""
    would_fail: bool = False
    """It is not a FAIL only because the rule does not apply, or may not."""


class Sensitivity(Record):
    scenario: str
    ratio: str
    value: str
    working: str
    limit: str = ""
    headroom: str = ""
    status: Status | None = None


class Compliance(Record):
    checks: tuple[Check, ...]
    """Failures first."""
    ratios: tuple[Ratio, ...] = ()
    """By the policy's own definitions, where it has any."""
    sensitivities: tuple[Sensitivity, ...] = ()
    not_assessed: tuple[str, ...] = ()
    approvers: tuple[Authority, ...] = ()
    """Those whose authority covers the amount."""
    notes: tuple[str, ...] = ()
    """What the user should know of how the deal was checked."""
    offers: tuple[Offer, ...] = ()
