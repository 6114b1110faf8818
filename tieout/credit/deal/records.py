"""What is known of a deal. Saved with a conversation, so fields are only ever added."""

from decimal import Decimal
from typing import Literal

from tieout.credit.papers import ENTRIES, Citation
from tieout.credit.prose import Prose
from tieout.record import Record

Kind = Literal["value", "covenant", "projection"]
Priority = Literal["critical", "important", "supporting"]


class Term(Record):
    name: str
    """As `amount` or `ltv`."""
    label: str
    value: str
    """In the source's own words."""
    citation: Citation
    kind: Kind = "value"
    """Only a `value` is a fact about the deal as it stands."""
    number: Decimal | None = None
    """Money in whole units, a percentage or margin as a fraction, a multiple as it is, a length of time in months."""
    unit: str = ""
    """A currency's code, `%`, `x` or `months`."""
    period: str = ""
    """It begins with "pro forma" where the figure is as if the deal had been done."""
    disputed: bool = False
    """The sources disagree, and the user has not settled it."""
    chosen: bool = False
    """No label or wording made it plain, so a model picked it from the text."""

    @property
    def entered(self) -> bool:
        return self.citation.source == ENTRIES

    @property
    def pro_forma(self) -> bool:
        return self.period.startswith("pro forma")


class Conflict(Record):
    name: str
    label: str
    sides: tuple[Term, ...]
    note: str = ""


class Analysis(Record):
    terms: tuple[Term, ...]
    """Of several with one name and kind, the first is the one to work with."""
    conflicts: tuple[Conflict, ...] = ()
    strengths: tuple[Prose, ...] = ()
    risks: tuple[Prose, ...] = ()
    notes: tuple[str, ...] = ()
    """What the reader should know of how the deal was read."""
    settled: tuple[Conflict, ...] = ()
    """Conflicts that an entry has ended."""
    replaced: tuple[Term, ...] = ()
    """Terms that an entry has ruled out, as a fixed rate does a margin."""

    def term(self, name: str, kind: Kind = "value") -> Term | None:
        return next((term for term in self.terms if (term.name, term.kind) == (name, kind)), None)

    def values(self, name: str) -> list[Term]:
        """One for each period, facility or side of a dispute."""
        return [term for term in self.terms if (term.name, term.kind) == (name, "value")]

    def words(self, *names: str) -> str:
        """What those of these terms say that the deal has."""
        return " | ".join(term.value for term in map(self.term, names) if term)

    def is_overruled(self, term: Term) -> bool:
        """Whether the user has entered another value in its place."""
        first = self.term(term.name, term.kind)
        if not first or not first.entered or term.entered:
            return False
        lost = any(term in conflict.sides for conflict in self.settled)
        is_next = term == [each for each in self.terms if (each.name, each.kind) == (term.name, term.kind)][1]
        return (lost or is_next) and (term.number is None or term.number != first.number)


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
