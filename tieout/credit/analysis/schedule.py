"""A facility's interest and repayments, month by month. Nothing is rounded, as in a spreadsheet's PMT and IPMT."""

from decimal import Decimal
from typing import NamedTuple

from tieout.credit.analysis.records import Input, Method
from tieout.record import Record

LONGEST_MONTHS = 600
METHODS: dict[Method, str] = {
    "level": "level payments",
    "straight_line": "equal instalments of principal",
    "interest_only": "interest only",
    "bullet": "one repayment at maturity",
}


class Facility(Record):
    name: str
    method: Method
    amount: Input
    rate: Input
    tenor: Input
    """In whole months, as are the next three."""
    amortisation: Input
    """From the end of the grace period."""
    grace: Input
    interval: Input
    """Between instalments."""
    annual_principal: Input | None = None
    """A set sum, which takes the place of the amortisation period."""
    floating: bool = False

    @property
    def instalment(self) -> Decimal:
        """With its interest where payments are level, and otherwise principal alone."""
        if self.method in ("interest_only", "bullet"):
            return Decimal(0)
        if self.annual_principal:
            return self.annual_principal.number * self.interval.number / 12
        count = self.amortisation.number / self.interval.number
        rate = self.rate.number * self.interval.number / 12
        if self.method == "level" and rate:
            return self.amount.number * rate / (1 - (1 + rate) ** -count)
        return self.amount.number / count


class Month(NamedTuple):
    opening: Decimal
    interest: Decimal
    principal: Decimal


class DebtYear(Record):
    year: int
    interest: float
    principal: float
    """As scheduled, without any balloon."""
    balance: float
    """At the year's end, before any balloon."""


def months_of(facility: Facility) -> list[Month]:
    balance, instalment, months = facility.amount.number, facility.instalment, []
    grace, interval = int(facility.grace.number), int(facility.interval.number)
    for month in range(1, int(facility.tenor.number) + 1):
        interest, principal = balance * facility.rate.number / 12, Decimal(0)
        if month > grace and not (month - grace) % interval:
            principal = min(balance, instalment - (interest * interval if facility.method == "level" else 0))
        months.append(Month(balance, interest, principal))
        balance -= principal
    return months
