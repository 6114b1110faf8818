"""Limits, ratios and checks. Saved with a conversation, so fields are only ever added."""

from decimal import Decimal
from typing import Literal

from tieout.credit.papers import Citation
from tieout.record import Record

Status = Literal["PASS", "FAIL", "REVIEW", "N/A"]
Level = Literal["MUST", "SHOULD"]
Side = Literal["max", "min"]

CORRECTIONS = "your corrections"
"""The source of a limit that the user changed or added."""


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
    bound: Side
    number: Decimal
    unit: str
    strict: bool = False


class Condition(Record):
    """What a rule is confined to."""

    words: str
    thresholds: tuple[Threshold, ...] = ()
    """For a size, such as "loans above $5 million"."""
    excepted: bool = False
    """The rule holds unless this does."""
    case: bool = False
    """A circumstance, as after "where", rather than a kind of loan or borrower."""


class Limit(Record):
    id: str
    criterion: str
    level: Level
    bound: Side
    number: Decimal
    unit: str
    shown: str
    rule: Citation
    measure: str = ""
    """The term or ratio that it bounds. Blank where the desk works out no such thing."""
    applies_to: str = ""
    """The product, borrower or size, in the policy's words."""
    strict: bool = False
    """The number itself is a breach."""
    conditions: tuple[Condition, ...] = ()
    basis: str = ""
    """Words such as "stressed", by which the rule departs from the measure as the desk works it out."""
    whose: str = ""
    """`sponsor` or `guarantor`, where the figure is not the borrower's."""
    by_model: bool = False
    """A model named the measure and the bound. The number is always cut from the text by code."""


class Duty(Record):
    """A binding rule with no number to hold the deal to."""

    id: str
    criterion: str
    level: Level
    rule: Citation
    subject: str
    """As `prohibition` or `guarantee`."""
    words: str = ""
    applies_to: str = ""
    conditions: tuple[Condition, ...] = ()


Rule = Limit | Duty


class Authority(Record):
    who: str
    thresholds: tuple[Threshold, ...]
    shown: str
    rule: Citation
    conditions: tuple[Condition, ...] = ()


class Definition(Record):
    measure: str
    rule: Citation
    over: str = ""
    under: str = ""
    """The terms above and below the line. Blank where code cannot follow the definition."""
    conditions: tuple[Condition, ...] = ()


class Policy(Record):
    limits: tuple[Limit, ...] = ()
    not_assessed: tuple[str, ...] = ()
    """The sections that were not read into limits."""
    duties: tuple[Duty, ...] = ()
    authorities: tuple[Authority, ...] = ()
    definitions: tuple[Definition, ...] = ()
    struck: tuple[Rule, ...] = ()
    """By the user."""
    notes: tuple[str, ...] = ()
    """On corrections of the user's that are not in force."""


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
    """What the reader should know of how the deal was checked."""
