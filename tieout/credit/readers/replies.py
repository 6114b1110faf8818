"""The shapes of a hosted model's replies. They point at words, and hold no number that is used."""

from typing import Literal

from tieout.credit.deal.numbers import Written
from tieout.credit.deal.records import Basis, Party, Priority
from tieout.credit.policy.records import Level
from tieout.record import Record


class Quote(Record):
    passage: str
    words: str


class Fact(Record):
    id: str
    name: str
    label: str = ""
    party: Party = "borrower"
    facility: str = ""
    period: str = ""
    basis: Basis = "actual"
    passage: str
    quote: str = ""
    unit: Written | Literal["words", "nil", "unstated"]
    scale: int | None = None
    caption: str = ""
    formula: str = ""


class Dispute(Record):
    facts: list[str]
    note: str


class Point(Record):
    text: str
    passages: list[str]


class Deal(Record):
    proposes_a_loan: bool
    facts: list[Fact]
    disputes: list[Dispute] = []
    strengths: list[Point] = []
    risks: list[Point] = []


class Need(Record):
    name: str
    category: str
    why: str
    priority: Priority
    asked_in: str = ""
    fact: str = ""
    evidence: Quote | None = None
    filled: bool = False
    note: str = ""


class Needs(Record):
    requirements: list[Need]


class Bound(Record):
    measure: str
    bound: Literal["at most", "below", "at least", "above"]
    passage: str
    figure: str
    unit: Written
    scale: int | None = None


class Rule(Record):
    criterion: str
    level: Level = "MUST"
    passages: list[str]
    quote: str
    test: Bound | None = None
    question: str = ""
    party: Party = "borrower"
    basis: Basis = "actual"
    applies_to: str = ""
    when: list[Bound] = []
    branch_of: str = ""
    consequence: str = ""


class Authority(Record):
    who: str
    passage: str
    bounds: list[Bound]
    applies_to: str = ""


class Definition(Record):
    term: str
    passage: str


class Aside(Record):
    first: str
    last: str
    reason: str


class Section(Record):
    rules: list[Rule]
    authorities: list[Authority] = []
    definitions: list[Definition] = []
    set_aside: list[Aside] = []


class Reading(Record):
    rule: str
    reason: str = ""
    applies: Literal["yes", "no", "unknown", "some_branch"]
    scope: list[Quote] = []
    formula: str = ""
    truth: Literal["same", "at_least", "at_most", "unrelated"] = "same"
    answer: Literal["met", "broken", "pending", "unknown"] = "unknown"
    evidence: list[Quote] = []


class Readings(Record):
    facts: list[Fact] = []
    readings: list[Reading]
