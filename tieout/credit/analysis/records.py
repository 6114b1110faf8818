"""What was read of a deal's accounts and of the bank's scorecard. Saved with the deal, so fields are only added."""

from decimal import Decimal
from typing import Literal

from tieout.credit.deal.records import Party
from tieout.credit.papers import Citation
from tieout.credit.policy.records import Threshold
from tieout.record import Record

Method = Literal["level", "straight_line", "interest_only", "bullet"]
Exposure = Literal[
    "corporate",
    "small_business",
    "let_commercial_property",
    "let_residential_property",
    "development",
    "project_in_construction",
    "project_in_operation",
]


class Input(Record):
    """A number that was read, typed or assumed, and not worked out."""

    label: str
    number: Decimal
    unit: str = "money"
    citation: Citation | None = None
    note: str = ""
    """With no citation: the assumption, or how the number follows from the deal's terms."""


class Column(Record):
    """One period of one party's statements."""

    period: str
    months: int = 12
    lines: dict[str, tuple[Input, ...]] = {}
    """The rows of each standard line. A line with none has a cell that could not be read."""
    whole: tuple[str, ...] = ()
    """The statements that are given in full, so that their lines may be added up."""
    rounding: Decimal = Decimal(0)


class Statements(Record):
    party: Party
    name: str = ""
    projected: bool = False
    currency: str
    """Blank where no source gives the scale."""
    columns: tuple[Column, ...]
    """The oldest first."""


class Repayment(Record):
    facility: str = ""
    method: Method
    instalments_a_year: int | None = None
    grace_months: int = 0
    citation: Citation


class Accounts(Record):
    statements: tuple[Statements, ...] = ()
    repayments: tuple[Repayment, ...] = ()
    sources: tuple[Input, ...] = ()
    """Of funds, other than the loan and the owners' equity."""
    uses: tuple[Input, ...] = ()
    exposure: Exposure | None = None
    notes: tuple[str, ...] = ()


class Band(Record):
    label: str
    test: Threshold | None = None
    """None for a band in words, and for the one that takes all the rest."""
    points: Decimal | None = None
    pd: Input | None = None
    citation: Citation


class Factor(Record):
    name: str
    weight: Decimal | None = None
    formula: str = ""
    """Blank for one that is judged."""
    bands: tuple[Band, ...]
    """The first that is met counts."""
    judged: str = ""
    """The label of the band that a model chose."""
    evidence: Citation | None = None
    citation: Citation


class Scorecard(Record):
    factors: tuple[Factor, ...] = ()
    averaged: bool = True
    """Otherwise the weighted points are summed."""
    grades: tuple[Band, ...] = ()
    lgd: Input | None = None
    notes: tuple[str, ...] = ()
