"""A deal's measures, worked out by formula from its facts, each with all that limits what it can decide."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from tieout.credit.deal.facts import in_order_of_use, worked_out
from tieout.credit.deal.glossary import Measure, glossary, names_in
from tieout.credit.deal.numbers import comparable, shown
from tieout.credit.deal.records import Analysis, Basis, Party, Term
from tieout.credit.policy.records import Piece, Ratio
from tieout.evidence.proofs.records import ProofError

_SIGNS = {"/": "÷", "*": "×", "-": "−", "**": "^"}
_FLATTERING = {"estimate": "an interested party's own estimate", "projected": "a projection"}
_BEFORE_THE_LOAN = "may not take in the new loan"
_OF_THE_LOAN = ("amount", "loan_interest", "loan_payments")
_ZERO = Decimal(0)


@dataclass(frozen=True)
class Value:
    number: Decimal | None
    unit: str = ""
    pieces: tuple[Piece, ...] = ()
    terms: tuple[Term, ...] = ()
    """The facts that it rests on."""
    rounding: Decimal = _ZERO
    below: Decimal = _ZERO
    above: Decimal = _ZERO
    """How far down and up the other side of a dispute would take it."""
    flatters: tuple[str, ...] = ()
    """Why it can fail a limit, and cannot meet one."""
    doubts: tuple[str, ...] = ()
    """Why it decides nothing."""
    missing: tuple[str, ...] = ()
    """The labels of the inputs that it lacks."""

    @property
    def is_stated(self) -> bool:
        return len(self.pieces) == 2 and not self.terms[0].computed

    @property
    def shown(self) -> str:
        if self.number is None:
            return "not known"
        return self.terms[0].shown if self.is_stated else self.show(self.number)

    def show(self, number: Decimal) -> str:
        return shown(number, self.unit, {"%": 1, "x": 2}.get(self.unit))

    @property
    def working(self) -> str:
        return " ".join(piece.words for piece in self.pieces).replace("( ", "(").replace(" )", ")")

    @property
    def note(self) -> str:
        """What the user should know of it, in sentences."""
        notes = [f"The files do not give: {'; '.join(self.missing)}."] * bool(self.missing)
        notes += [f"{each[:1].upper()}{each[1:]}." for each in self.doubts]
        if self.number is not None and (self.below or self.above):
            low, high = self.show(self.number - self.below), self.show(self.number + self.above)
            notes.append(f"The files disagree: it is between {low} and {high}.")
        return " ".join(notes + [f"At best: {each}." for each in self.flatters])


class Measures:
    def __init__(self, analysis: Analysis, extra: Sequence[Term] = (), approved: bool = False) -> None:
        """`extra` facts are known by id alone. `approved` says that the user has confirmed the terms."""
        self._analysis, self._approved = analysis, approved
        self._by_id = {term.id: term for term in (*extra, *analysis.terms)}
        self._named: dict[tuple[str, str, str], Value] = {}

    def named(self, name: str, party: Party = "borrower", basis: Basis = "actual") -> Value:
        """The first way to the measure that has no caveat, or else the first that gives a number."""
        if (key := (name, party, basis)) not in self._named:
            self._named[key] = self._best(glossary()[name], party, basis)
        return self._named[key]

    def term(self, name: str) -> Term | None:
        """The deal's own fact of that name, even one with no figure."""
        return self._analysis.term(name)

    def of(self, formula: str, unit: str, basis: Basis = "actual", path: tuple[str, ...] = ()) -> Value:
        """A formula over facts' ids and the glossary's names."""
        inputs = {name: self._input(name, basis, path) for name in names_in(formula)}
        return inputs[formula.strip()] if formula.strip() in inputs else _combined(formula, inputs, unit)

    def ratios(self) -> tuple[Ratio, ...]:
        """Those that can be worked out, and those that lack one input though the deal has their kind of figure."""
        found = [(each, self.named(each.name)) for each in glossary().values() if each.is_ratio]
        return tuple(
            _ratio(measure, value)
            for measure, value in found
            if value.number is not None
            or (measure.name in ("ltv", "dscr", "leverage") and self._is_called_for(measure))
        )

    def _is_called_for(self, measure: Measure) -> bool:
        wanted = {"ltv": ("noi", "value"), "dscr": ("noi", "ebitda"), "leverage": ("ebitda",)}[measure.name]
        return any(map(self._analysis.term, wanted))

    def _input(self, name: str, basis: Basis, path: tuple[str, ...]) -> Value:
        if name in self._by_id and name not in path:
            return self._fact(self._by_id[name], basis, path)
        return self.named(name) if name in glossary() else Value(None, missing=("a figure that it rests on",))

    def _best(self, measure: Measure, party: Party, basis: Basis) -> Value:
        is_own = party not in ("guarantor", "sponsor")
        terms = in_order_of_use(
            term
            for term in self._analysis.terms
            if term.name == measure.name
            and (term.own if is_own else term.party == party and not term.facility)
            and (
                term.basis == basis
                if basis in ("projected", "stressed")
                else term.basis not in ("covenant", "stressed")
            )
        )
        stated = [self._fact(term, basis, ()) for term in terms[:1]]
        formulas = measure.formulas if is_own and basis not in ("projected", "stressed") else ()
        worked = [self._by_formula(measure, formula) for formula in formulas]
        # The formula that lacks the least says best what to enter.
        nearest = sorted(worked, key=lambda each: len(each.missing))[:1]
        worked = [each for each in worked if each.number is not None] or nearest
        ways = (
            [*worked, *stated]
            if measure.is_ratio and not (terms and terms[0].entered)
            else [*stated, *worked]
        )
        known = [each for each in ways if each.number is not None]
        if not known:
            lacking = f"{measure.label.lower()}{'' if is_own else f' of the {party}'}"
            lacking = f"{basis} {lacking}" if basis in ("projected", "stressed") else lacking
            return next(
                (each for each in ways if measure.is_ratio or each.doubts), Value(None, missing=(lacking,))
            )
        best = min(known, key=lambda each: (bool(each.doubts), bool(each.flatters)))
        is_rival = (
            measure.is_ratio
            and stated
            and best is not stated[0]
            and not (stated[0].doubts or stated[0].flatters)
        )
        return _against(best, stated[0]) if is_rival else best

    def _by_formula(self, measure: Measure, formula: str) -> Value:
        """Marks a ratio that leaves out debt which the deal has."""
        value = self.of(formula, measure.unit)
        if not measure.is_ratio:
            return value
        debts = [name for each in (measure.name, *names_in(formula)) for name in glossary()[each].counts]
        left_out = [
            term for name in debts if name not in names_in(formula) and (term := self._analysis.term(name))
        ]
        notes = [f"it leaves out the {term.label.lower()}" for term in left_out if term.number != 0]
        return replace(value, flatters=(*value.flatters, *notes))

    def _fact(self, term: Term, basis: Basis, path: tuple[str, ...]) -> Value:
        name = term.title if term.title[:2].isupper() else term.title[:1].lower() + term.title[1:]
        if term.formula and (term.computed or term.number is None):
            value = self.of(term.formula, term.unit, basis, (*path, term.id))
            value = replace(value, terms=(*value.terms, term))
        elif term.number is None:
            value = Value(None, terms=(term,), missing=() if term.doubt else (f"a figure for the {name}",))
        else:
            pieces = (Piece(words=name), Piece(words=term.shown, citation=term.citation))
            value = Value(term.number, term.unit, pieces, (term,), term.rounding)
        doubts, flatters = [f"the {name} is in doubt: {term.doubt}"] * bool(term.doubt), []
        if term.chosen and not self._approved:
            doubts.append(f"the model picked the {name}: approve the terms, or enter it")
        if term.basis in ("covenant", "stressed") and term.basis != basis:
            doubts.append(f"the {name} is a {term.basis} figure, and not an actual one")
        elif term.basis in _FLATTERING and term.basis != basis:
            flatters.append(f"the {name} is {_FLATTERING[term.basis]}")
        elif term.basis == "actual" and not path and term.own and term.name in glossary():
            flatters += [f"the {name} {_BEFORE_THE_LOAN}"] * glossary()[term.name].after_loan
        value = replace(value, doubts=(*value.doubts, *doubts), flatters=(*value.flatters, *flatters))
        return self._disputed(term, value, name) if term.disputed else value

    def _disputed(self, term: Term, value: Value, name: str) -> Value:
        for conflict in self._analysis.conflicts:
            others = [
                each for each in conflict.sides if (each.value, each.citation) != (term.value, term.citation)
            ]
            if len(others) == len(conflict.sides) or value.number is None:
                continue
            rivals = [each for each in others if each.name == term.name or len(others) == 1]
            if not rivals or not all(
                each.number is not None and comparable(each.unit, term.unit) for each in rivals
            ):
                return replace(value, doubts=(*value.doubts, f"the files disagree on the {name}"))
            for rival in rivals:
                value = _against(value, Value(rival.number))
        return value


def _against(value: Value, rival: Value) -> Value:
    """Widens a value to take in another figure for the same thing."""
    if value.number is None or rival.number is None:
        return value
    gap = rival.number - value.number
    if abs(gap) <= value.rounding + rival.rounding:
        return value
    return replace(value, below=max(value.below, -gap), above=max(value.above, gap))


def _combined(formula: str, inputs: Mapping[str, Value], unit: str) -> Value:
    def gathered(field: str) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(each for value in inputs.values() for each in getattr(value, field)))

    flatters, doubts, missing = map(gathered, ("flatters", "doubts", "missing"))
    if "+" in formula and any(term.name in _OF_THE_LOAN for term in gathered("terms")):
        flatters = tuple(each for each in flatters if not each.endswith(_BEFORE_THE_LOAN))
    value = Value(None, unit, (), gathered("terms"), flatters=flatters, doubts=doubts, missing=missing)
    numbers = {name: (each.number, each.unit) for name, each in inputs.items() if each.number is not None}
    if len(numbers) < len(inputs):
        return replace(value, flatters=())

    def moved(name: str, by: Decimal) -> Decimal:
        nudged = {**numbers, name: (numbers[name][0] + by, numbers[name][1])}
        return worked_out(formula, nudged, unit)[0] - number if by else _ZERO

    try:
        number, found = worked_out(formula, numbers, unit)
        rounding = sum((abs(moved(name, each.rounding)) for name, each in inputs.items()), _ZERO)
        swings = [(_ZERO, moved(name, -each.below), moved(name, each.above)) for name, each in inputs.items()]
    except ProofError as error:
        return replace(value, doubts=(*value.doubts, f"it cannot be worked out. {error}".rstrip(".")))
    # Debt over a loss is a negative multiple, which would pass any ceiling.
    losses = [name for name in re.findall(r"/\s*(\w+)", formula) if name in numbers and numbers[name][0] < 0]
    return replace(
        value,
        number=number,
        unit=found,
        pieces=tuple(
            piece for word in re.findall(r"\w+|\*\*|\S", formula) for piece in _pieces(word, inputs)
        ),
        rounding=rounding,
        below=-sum(map(min, swings), _ZERO),
        above=sum(map(max, swings), _ZERO),
        flatters=(*value.flatters, *["it is divided by a negative figure"] * bool(losses)),
    )


def _pieces(word: str, inputs: Mapping[str, Value]) -> tuple[Piece, ...]:
    if word not in inputs:
        return (Piece(words=_SIGNS.get(word, word)),)
    pieces = inputs[word].pieces
    return pieces if len(pieces) == 2 else (Piece(words="("), *pieces, Piece(words=")"))


def _ratio(measure: Measure, value: Value) -> Ratio:
    is_open = bool(value.doubts or value.below or value.above)
    return Ratio(
        name=measure.name,
        label=measure.label,
        value=None if value.number is None or is_open else float(value.number),
        shown="not settled" if is_open else value.shown,
        working=". ".join(filter(None, (value.working, value.note))),
        inputs=tuple(dict.fromkeys(piece.citation for piece in value.pieces if piece.citation)),
        pieces=value.pieces,
        note=value.note,
    )
