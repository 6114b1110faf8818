"""A number to calculate with. It knows its sum, its sources, and what it lacks."""

import operator
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.credit.deal.records import Term
from tieout.credit.deal.units import comparable
from tieout.credit.papers import Citation
from tieout.credit.policy.figures import in_digits, quantities_in
from tieout.credit.policy.measures import label_of
from tieout.credit.policy.ratings import ratings_in
from tieout.credit.policy.records import Piece
from tieout.credit.policy.showing import show

_OPERATIONS = {"+": operator.add, "−": operator.sub, "×": operator.mul}


@dataclass(frozen=True)
class Amount:
    number: Decimal | None = None
    unit: str = ""
    pieces: tuple[Piece, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences. Without a number, they say what to enter."""
    doubt: str = ""
    """Why a ratio made of it may be too kind. Such a ratio can break a limit, but not pass one."""
    worst: Decimal | None = None
    """What it would be if the doubt proved right, where that can be worked out."""

    @classmethod
    def of(cls, term: Term) -> "Amount":
        number, unit = term.number, term.unit
        if term.name == "rating":
            number, unit = min((each.number for each in ratings_in(term.value)), default=None), "rating"
        elif number is None and term.entered and len(read := quantities_in(in_digits(term.value))) == 1:
            number, unit = read[0].exact, read[0].unit
        if number is None:
            return cls.lacking(f"Enter the {label_of(term.name)} as a figure.")
        pieces = (Piece(words=label_of(term.name)), Piece(words=show(number, unit), citation=term.citation))
        aside = ", ".join(filter(None, (term.period, "picked by a model" if term.chosen else "")))
        return cls(number, unit, (*pieces, Piece(words=f"({aside})")) if aside else pieces)

    @classmethod
    def share(cls, number: Decimal) -> "Amount":
        return cls(number, "%", (Piece(words=show(number, "%")),))

    @classmethod
    def lacking(cls, *notes: str) -> "Amount":
        return cls(notes=tuple(dict.fromkeys(notes)))

    @property
    def words(self) -> str:
        return " ".join(piece.words for piece in self.pieces).replace("( ", "(").replace(" )", ")")

    @property
    def remarks(self) -> str:
        return " ".join(filter(None, (*self.notes, self.doubt)))

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(piece.citation for piece in self.pieces if piece.citation))

    def doubted(self, why: str, left_out: "Amount | None" = None) -> "Amount":
        """`left_out` is the most that may have to be added to it."""
        return replace(
            self, doubt=why, worst=(self + left_out).number if left_out and not left_out.doubt else None
        )

    @property
    def at_worst(self) -> Decimal | None:
        return self.worst if self.doubt else self.number

    def __add__(self, other: "Amount") -> "Amount":
        return self._with("+", other)

    def __sub__(self, other: "Amount") -> "Amount":
        return self._with("−", other)

    def __mul__(self, share: Decimal) -> "Amount":
        return self if share == 1 else self._with("×", Amount.share(share))

    def _with(self, sign: str, other: "Amount") -> "Amount":
        if self.number is None or other.number is None:
            return Amount.lacking(*self.notes, *other.notes)
        if sign != "×" and not comparable(self.unit, other.unit):
            return Amount.lacking(
                f"The figures are in {self.unit} and {other.unit}: enter them in one currency."
            )
        pieces = (*self.pieces, Piece(words=sign), *other.pieces)
        return Amount(
            _OPERATIONS[sign](self.number, other.number), self.unit, pieces, doubt=self.doubt or other.doubt
        )
