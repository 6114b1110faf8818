"""The shapes of a model's replies. They point at rows and words, and code reads the numbers there."""

from typing import Literal

from tieout.credit.analysis.records import Exposure, Method
from tieout.credit.deal.records import Party
from tieout.credit.readers.replies import Quote
from tieout.record import Record


class Period(Record):
    cell: int
    period: str
    projected: bool = False
    months: int = 12


class Mapped(Record):
    passage: str
    line: str
    flip: bool = False


class Table(Record):
    party: Party = "borrower"
    name: str = ""
    whole: bool
    scale: int | None = None
    caption: str = ""
    periods: list[Period]
    rows: list[Mapped]


class Repaid(Record):
    facility: str = ""
    method: Method
    instalments_a_year: Literal[1, 2, 4, 12] | None = None
    grace: Quote | None = None
    passage: str


class Sum(Record):
    label: str
    passage: str
    figure: str
    scale: int | None = None
    caption: str = ""


class Accounts(Record):
    tables: list[Table] = []
    repayments: list[Repaid] = []
    other_sources: list[Sum] = []
    uses: list[Sum] = []
    exposure: Exposure | None = None


class Band(Record):
    label: str
    passage: str
    bound: Literal["at most", "below", "at least", "above"] | None = None
    figure: str = ""
    points: Quote | None = None
    pd: Quote | None = None


class Factor(Record):
    name: str
    passage: str
    weight: Quote | None = None
    formula: str = ""
    unit: Literal["%", "x", "money", "months", "count"] = "count"
    bands: list[Band]
    judged: str = ""
    evidence: Quote | None = None


class Scorecard(Record):
    factors: list[Factor] = []
    averaged: bool = True
    grades: list[Band] = []
    lgd: Quote | None = None
