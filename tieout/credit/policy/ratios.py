"""A deal's ratios, each with its sum, and beside it what a source states."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.credit.deal.records import Analysis
from tieout.credit.deal.units import comparable
from tieout.credit.papers import ENTRIES, Citation
from tieout.credit.policy.amounts import Amount
from tieout.credit.policy.debts import unless_past
from tieout.credit.policy.inputs import NO_STRESS, OWED, Stress, input_of
from tieout.credit.policy.measures import PER_FACILITY, Measure, label_of, measures
from tieout.credit.policy.records import Definition, Piece, Ratio
from tieout.credit.policy.showing import show
from tieout.credit.policy.stated import is_stale, not_values, stated

_USUAL = {
    "real_estate": ("ltv", "ltc", "dscr", "interest_cover", "debt_yield"),
    "corporate": ("dscr", "interest_cover", "leverage"),
}


@dataclass(frozen=True)
class Worked:
    """The deal's value for one measure."""

    measure: Measure
    amount: Amount
    rivals: tuple[Amount, ...] = ()
    """Other figures for it: a stated one that differs, another facility's, or the sides of a dispute."""
    quoted: bool = False

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(
            dict.fromkeys(each for amount in (self.amount, *self.rivals) for each in amount.citations)
        )

    def shown(self, beside: Decimal | None = None) -> str:
        """With as many decimals as tell it from the limit `beside` it."""
        figures = [
            self._figure(each, beside) for each in (self.amount, *self.rivals) if each.number is not None
        ]
        if self.amount.number is None:
            return " or ".join(figures) or "not known"
        if self.amount.doubt:
            figures[0] += " at best"
        others = "stated" if self.measure.over else "also"
        return figures[0] + (f" ({others}: {', '.join(figures[1:])})" if figures[1:] else "")

    def record(self) -> Ratio:
        amount = self.amount
        note = amount.remarks
        usable = amount.number is not None and amount.number.is_finite() and not amount.doubt
        return Ratio(
            name=self.measure.name,
            label=self.measure.label,
            value=float(amount.number or 0) if usable else None,
            shown=self.shown(),
            working=". ".join(filter(None, (amount.words, note))),
            inputs=self.citations,
            pieces=amount.pieces,
            note=note,
        )

    def _figure(self, amount: Amount, beside: Decimal | None) -> str:
        number, unit = amount.number or Decimal(0), amount.unit
        if not number.is_finite():
            return "without bound"
        as_written = (self.quoted or amount is not self.amount) and number == round(number, 5)
        if unit not in ("%", "x") or as_written:
            return show(number, unit)
        tries = range(1 if unit == "%" else 2, 9)
        apart = (each for each in tries if beside in (None, number) or _differ(number, beside, unit, each))
        return show(number, unit, next(apart, tries[-1]))


def worked(
    name: str, analysis: Analysis, definition: Definition | None = None, stress: Stress = NO_STRESS
) -> Worked:
    measure = measures()[name]
    if not measure.over:
        return _term(measure, analysis)
    given = _given(measure, analysis, stress)
    if not definition or _is_default(definition, measure, analysis):
        return _reconciled(measure, _divided(measure, analysis, stress), given, analysis)
    own = f"The policy defines it: “{definition.rule.quote}”"
    if (term := analysis.term(name)) and term.entered:
        return Worked(measure, replace(given, notes=("As you entered it.", own)), quoted=True)
    if definition.over:
        computed = _divided(replace(measure, over=definition.over, under=definition.under), analysis, stress)
    else:
        computed = Amount.lacking(f"Work it out that way, and enter the {label_of(name)}.")
    unsure = [f"The stated {given.pieces[1].words} may be defined otherwise."] if given.pieces else []
    return Worked(measure, replace(computed, notes=(own, *computed.notes, *unsure)))


def ratios_of(
    analysis: Analysis, definitions: Sequence[Definition], line: str, needed: Iterable[str]
) -> tuple[Ratio, ...]:
    """Those usual in the deal's `line` and the `needed` ones, with or without a value, and any other that has one."""
    wanted = {*_USUAL.get(line, _USUAL["real_estate"] + _USUAL["corporate"]), *needed}
    names = [name for name, measure in measures().items() if measure.over]
    every = (worked(name, analysis, definition_of(name, definitions)) for name in names)
    known = (
        each
        for each in every
        if each.measure.name in wanted or (each.amount.number and not each.amount.doubt)
    )
    return tuple(each.record() for each in known)


def definition_of(name: str, definitions: Sequence[Definition], source: str = "") -> Definition | None:
    """The narrowest, from the limit's own document if that has one."""
    theirs = [each for each in definitions if each.measure == name]
    return max(theirs, key=lambda each: (each.rule.source == source, len(each.conditions)), default=None)


def _is_default(definition: Definition, measure: Measure, analysis: Analysis) -> bool:
    income = "noi" if analysis.term("noi") else "ebitda"
    return (definition.over, definition.under) == (measure.over.replace("income", income), measure.under)


def _term(measure: Measure, analysis: Analysis) -> Worked:
    name = measure.name
    first, amount = analysis.term(name), stated(name, analysis)
    if first and first.disputed:
        sides = [side for conflict in analysis.conflicts if conflict.name == name for side in conflict.sides]
    else:
        sides = analysis.values(name) if first and name in PER_FACILITY and not first.entered else []
    rivals = {each.number: each for each in map(Amount.of, sides) if each.number not in (None, amount.number)}
    return Worked(measure, amount, tuple(rivals.values()), quoted=True)


def _given(measure: Measure, analysis: Analysis, stress: Stress) -> Amount:
    """The ratio as a source states it."""
    given, term = stated(measure.name, analysis), analysis.term(measure.name)
    if not term or given.number is None or stress.raises(measure.under):
        return Amount()
    over, under = stress.factor(measure.over), stress.factor(measure.under)
    steps = [Piece(words=f"{sign} {show(by, '%')}") for sign, by in (("×", over), ("÷", under)) if by != 1]
    given = replace(
        given, number=given.number * over / under, unit=measure.unit, pieces=(*given.pieces, *steps)
    )
    if is_stale(term, analysis):
        return given.doubted("The stated figure is years older than the others.")
    return unless_past(given, term, analysis) if {measure.over, measure.under} & {*OWED} else given


def _divided(measure: Measure, analysis: Analysis, stress: Stress) -> Amount:
    above, below = measure.over, measure.under
    over, under = input_of(above, analysis, stress), input_of(below, analysis, stress)
    if over.number is None or under.number is None:
        return Amount.lacking(*over.notes, *under.notes)
    if not comparable(over.unit, under.unit):
        mixed = f"The {label_of(above)} is in {over.unit} and the {label_of(below)} in {under.unit}"
        return Amount.lacking(f"{mixed}: enter both in one currency.")
    pieces = (*_grouped(over), Piece(words="÷"), *_grouped(under))
    if under.number > 0:
        worst = over.at_worst / under.at_worst if over.at_worst and under.at_worst else None
        return Amount(
            over.number / under.number, measure.unit, pieces, doubt=over.doubt or under.doubt, worst=worst
        )
    # Debt against a loss is beyond any ceiling. A negative multiple would pass them all.
    beyond = Decimal("Infinity") if measure.side == "max" and over.number > 0 else None
    return Amount(beyond, measure.unit, pieces, (f"The {label_of(below)} is not above zero.",))


def _reconciled(measure: Measure, computed: Amount, given: Amount, analysis: Analysis) -> Worked:
    if given.number is None:
        unused = not_values(measure.name, analysis) if computed.number is None else []
        return Worked(measure, replace(computed, notes=(*unused, *computed.notes)))
    if computed.number is None or (computed.doubt and _is_kinder(computed.number, given.number, measure)):
        entered = any(each.source == ENTRIES for each in given.citations)
        said = "As you entered it." if entered else "As stated, not recomputed."
        hint = [f"To recompute it: {note[0].lower()}{note[1:]}" for note in computed.notes[-1:]]
        return Worked(measure, replace(given, notes=(said, *hint)), quoted=True)
    if _agree(computed.number, given.number):
        return Worked(measure, computed if given.doubt else replace(computed, doubt=""))
    if given.doubt and _is_kinder(given.number, computed.number, measure):
        return Worked(measure, computed)
    differs = f"The stated figure, {given.pieces[1].words}, differs."
    return Worked(measure, replace(computed, notes=(*computed.notes, differs)), (given,))


def _is_kinder(number: Decimal, other: Decimal, measure: Measure) -> bool:
    return number < other if measure.side == "max" else number > other


def _agree(computed: Decimal, stated: Decimal) -> bool:
    """Up to the stated figure's rounding, which is taken to be no coarser than one decimal, or a whole per cent."""
    coarsest = -1 if stated >= 1 else -2
    return abs(computed - stated) <= Decimal(5).scaleb(
        min(int(stated.normalize().as_tuple().exponent), coarsest) - 1
    )


def _differ(number: Decimal, other: Decimal | None, unit: str, places: int) -> bool:
    return other is None or show(number, unit, places) != show(other, unit, places)


def _grouped(amount: Amount) -> tuple[Piece, ...]:
    compound = any(piece.words in ("+", "−", "×", "at") for piece in amount.pieces)
    return (Piece(words="("), *amount.pieces, Piece(words=")")) if compound else amount.pieces
