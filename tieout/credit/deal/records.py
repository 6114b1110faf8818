"""What is known of a deal. Saved with a conversation, so fields are only ever added."""

import re
from decimal import Decimal
from typing import Any, Literal

from pydantic import model_validator

from tieout.credit.deal.numbers import shown
from tieout.credit.papers import ENTRIES, Citation
from tieout.credit.prose import Prose
from tieout.record import Record

Kind = Literal["value", "covenant", "projection"]
Party = Literal["borrower", "guarantor", "sponsor", "target", "property"]
Basis = Literal["actual", "pro_forma", "projected", "stressed", "covenant", "estimate"]
Priority = Literal["critical", "important", "supporting"]

_KINDS = {"covenant": "covenant", "projected": "projection", "stressed": "projection"}


class Term(Record):
    """One fact of the deal."""

    name: str
    """A name of the glossary, as `amount`, or one of the reader's own."""
    label: str
    value: str
    """In the source's own words."""
    citation: Citation
    kind: Kind = "value"
    """Follows from `basis`. Only a `value` is a fact about the deal as it stands."""
    number: Decimal | None = None
    """Money in whole units, a percentage as a fraction, a length of time in months, a date as its ordinal."""
    unit: str = ""
    """A currency's code or `money`, `%`, `x`, `months` or `date`. Blank for a count."""
    period: str = ""
    disputed: bool = False
    """The sources disagree, and the user has not settled it."""
    chosen: bool = False
    """The embedded model offered it, so it decides nothing until the user approves the terms."""
    id: str = ""
    """What formulas call it. An entry takes the id of the fact that it replaces."""
    party: Party = "borrower"
    facility: str = ""
    """Blank for the loan as a whole."""
    basis: Basis = "actual"
    formula: str = ""
    """How it follows from other facts, by their ids."""
    computed: bool = False
    """Code worked the number out: no passage states it."""
    rounding: Decimal = Decimal(0)
    """How far the true number may lie from the written one."""
    doubt: str = ""
    """Why it decides nothing."""

    @model_validator(mode="before")
    @classmethod
    def _with_basis_and_kind(cls, fields: Any) -> Any:
        """The first release stored only a kind, and "pro forma" in the period."""
        if not isinstance(fields, dict):
            return fields
        plain = "pro_forma" if fields.get("period", "").startswith("pro forma") else "actual"
        stored = {"covenant": "covenant", "projection": "projected"}.get(fields.get("kind", ""), plain)
        basis = fields.get("basis", stored)
        return {**fields, "basis": basis, "kind": _KINDS.get(basis, "value")}

    @property
    def entered(self) -> bool:
        return self.citation.source == ENTRIES

    @property
    def own(self) -> bool:
        """Whether it is of the borrower, or of what the loan buys, and of the loan as a whole."""
        return self.party not in ("guarantor", "sponsor") and not self.facility

    @property
    def title(self) -> str:
        """The label, with whose figure it is."""
        whose = self.facility or ("" if self.party in ("borrower", "property") else self.party)
        return self.label if whose.casefold() in self.label.casefold() else f"{self.label} ({whose})"

    @property
    def shown(self) -> str:
        """The source's words, and what they come to if their scale or unit stands elsewhere."""
        if self.number is None or not re.fullmatch(r"[\d.,() -]+", self.value):
            return self.value
        in_full = shown(self.number, self.unit)
        is_plain = re.sub(r"\D", "", self.value) == re.sub(r"\D", "", in_full) and "illion" not in in_full
        return in_full if is_plain else f"{self.value} ({in_full})"

    @property
    def when(self) -> str:
        """The period, and any basis that its kind does not show."""
        basis = {"pro_forma": "pro forma", "stressed": "stressed", "estimate": "own estimate"}.get(
            self.basis, ""
        )
        return ", ".join(filter(None, (self.period, "" if basis in self.period.casefold() else basis)))


class Conflict(Record):
    name: str
    label: str
    sides: tuple[Term, ...]
    note: str = ""


class Analysis(Record):
    terms: tuple[Term, ...]
    """Those that stand. Of several with one name, party and basis, the first is the one to work with."""
    conflicts: tuple[Conflict, ...] = ()
    strengths: tuple[Prose, ...] = ()
    risks: tuple[Prose, ...] = ()
    notes: tuple[str, ...] = ()
    """What the user should know of how the deal was read."""
    settled: tuple[Conflict, ...] = ()
    """Conflicts that an entry has ended."""
    replaced: tuple[Term, ...] = ()
    """What entries have superseded: the facts that they replace, and the figures that followed from those."""
    unread: tuple[Citation, ...] = ()
    """Passages with a figure that was not read. Any of them may hold a prior lien."""
    as_read: "Analysis | None" = None
    """Before any entry, so that one can be taken back."""

    def term(self, name: str, kind: Kind = "value") -> Term | None:
        found = [term for term in self.terms if (term.name, term.kind) == (name, kind)]
        return next((term for term in found if term.own or term.party == name), None)


class Requirement(Record):
    name: str
    category: str
    why: str
    priority: Priority
    status: Literal["filled", "open"] = "open"
    value: str = ""
    citation: Citation | None = None
    term: str = ""
    """The term that fills it, if there is one."""
    note: str = ""
    """Why it is still open, where the files touch on it. `citation` is then where they do."""
    rule: Citation | None = None
    """Where the procedure asks for it."""
