"""One place where a file states a term."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

from tieout.credit.deal.quantities import Quantity
from tieout.credit.deal.records import Kind, Term
from tieout.credit.deal.units import MONEY
from tieout.credit.deal.vocabulary import definitions
from tieout.credit.papers import Citation
from tieout.evidence import Passage
from tieout.text.dates import period_marks
from tieout.text.sentences import sentences

_LONGEST = 240


class Footing(IntEnum):
    """How a mention was found, the firmest first."""

    LABEL = 0
    SENTENCE = 1
    MODEL = 2
    CANDIDATE = 3
    """No term, unless the model chooses it."""


@dataclass(frozen=True)
class Mention:
    name: str
    value: str
    passage: Passage
    footing: Footing
    quantity: Quantity | None = None
    kind: Kind = "value"
    period: str = ""
    pro_forma: bool = False
    facility: str = ""
    variant: str = ""
    sentence: str = ""
    """What the model is shown of a candidate."""

    @property
    def number(self) -> Decimal | None:
        return self.quantity.exact if self.quantity else None

    @property
    def unit(self) -> str:
        return self.quantity.unit if self.quantity and self.quantity.unit not in (MONEY, "date") else ""

    @property
    def term(self) -> Term:
        scope = ", ".join(filter(None, (self.facility, self.variant)))
        label = definitions()[self.name].label
        return Term(
            name=self.name,
            label=f"{label} ({scope})" if scope else label,
            value=self.value,
            citation=Citation.of(self.passage),
            kind=self.kind,
            number=self.number,
            unit=self.unit,
            period=f"pro forma {self.period}".strip() if self.pro_forma else self.period,
            chosen=self.footing == Footing.MODEL,
        )

    def agrees(self, other: "Mention") -> bool:
        """Up to the rounding of the coarser one. Words, ranges and other currencies cannot be compared."""
        ours, theirs = self.quantity, other.quantity
        if ours and theirs and ours.measure == "date":
            (first,), (second,) = (period_marks(each.text)[:1] for each in (ours, theirs))
            days = {first.period.day, second.period.day} - {0}
            return when(ours.text) == when(theirs.text) and len(days) < 2
        if not ours or not theirs or ours.exact is None or theirs.exact is None:
            return self.value.lower() == other.value.lower()
        gap, slack = abs(ours.number - theirs.number), max(ours.slack, theirs.slack)
        # A loan raised from $1.25m to $1.3m is no rounding, though 1.25x may be written 1.3x.
        return ours.unit == theirs.unit and (
            not gap or gap < slack or (gap == slack and self.name != "amount")
        )


def when(period: str) -> tuple[int, int]:
    """The year and month in which a period ends, by which periods are ordered. Zeros if it names no year."""
    ends = (
        (each.end_year or each.year, each.month or 3 * each.quarter or 6 * each.half or 12)
        for each in (mark.period for mark in period_marks(period))
    )
    return max((end for end in ends if end[0]), default=(0, 0))


def shortened(words: str, longest: int = _LONGEST) -> str:
    """As many whole sentences as fit, or else whole clauses."""
    ends = [end for _, end in sentences(words) if end <= longest]
    if len(words) <= longest or ends:
        words = words if len(words) <= longest else words[: ends[-1]]
        return re.sub(r"(?<!\bLtd)(?<!\bInc)(?<!\bCorp)(?<!\.\w)[.;,:]$", "", words.strip())
    cuts = (words.rfind(mark, longest // 2, longest) for mark in ("; ", ", ", " "))
    return words[: next((at for at in cuts if at > 0), longest)] + " …"
