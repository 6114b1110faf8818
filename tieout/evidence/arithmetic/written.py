"""Verdicts for arithmetic that the text writes out. An operand is tied by its value, and the result is recomputed."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tieout.evidence.matching.facts import Facts
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.tokens import terms_of
from tieout.evidence.mentions.values import as_stated, readings, significant
from tieout.evidence.proofs.formula import evaluate
from tieout.evidence.proofs.quantity import Quantity, same_currency
from tieout.evidence.proofs.quoted import Number, ends_of
from tieout.evidence.proofs.records import Input, Proof, ProofError
from tieout.evidence.proofs.rounding import agrees, bound_of, window
from tieout.evidence.proofs.verify import is_account_of, printed
from tieout.evidence.report import Finding, Verdict
from tieout.text.equations import Equation, Side
from tieout.text.figures import Figure
from tieout.text.passages.passage import Passage
from tieout.text.units import NO_UNIT

LACKING = "The sources lack this number."
_VARIABLE = re.compile(r"x(\d+)")
# How many earlier figures, and how many facts of one value, are looked at for an operand.
_MOST = 60


class _Values(NamedTuple):
    """What a figure may stand for in a calculation: "3.1" may be 3,112 in a table of millions."""

    whole: Quantity
    """The source's own figure, with its table's scale."""
    exact: Quantity
    """The same in the scale that the text writes."""
    written: Quantity


class _Known(NamedTuple):
    finding: Finding
    figure: Figure
    values: _Values
    fact: Mention | None = None
    """The source's figure, if it restates one."""


class Written:
    """Goes through a text's equations in order, remembering the figures that later ones may build on."""

    def __init__(self, text: str, facts: Facts) -> None:
        self._text, self._facts = text, facts
        self._known: list[_Known] = []
        self.results: list[_Known] = []

    def remember(self, finding: Finding, figure: Figure) -> None:
        """Take in a figure of the prose that was derived or proposed."""
        self._known.append(_Known(finding, figure, _as_written(figure)))

    def findings(self, equation: Equation) -> list[Finding]:
        sides: list[tuple[Side, list[_Known]]] = []
        for side in (each for each in equation if not each.is_result):
            steps = list(self._steps(*sides[-1])) if sides else []
            sides.append((side, [self._operand(figure, side, steps) for figure in side.figures]))
        found = [known.finding for _, operands in sides for known in operands]
        for figure in (side.figures[0] for side in equation if side.is_result):
            before = [each for each in sides if each[0].start < figure.start] or sides
            tried = [self._result(figure, *each) for each in reversed(before)]
            result = next((each for each in tried if each.finding.verdict != "unsupported"), tried[0])
            self._known.append(result)
            self.results.append(result)
            found.append(result.finding)
        return found

    def _operand(self, figure: Figure, side: Side, steps: list[tuple[str, list[_Known]]]) -> _Known:
        """The nearest figure of that value wins: a step of the side before, an earlier result, then the sources."""
        for formula, operands in steps:
            step = self._result(figure, side._replace(formula=formula), operands)
            if step.finding.verdict != "unsupported":
                return step
        recent = reversed(self._known[-_MOST:])
        earlier = next((each for each in recent if repeats(figure, each.figure, each.values.exact)), None)
        fact = None if earlier and earlier.finding.borne_out else self._fact(figure, side)
        if fact:
            return self._stated(figure, *fact)
        if not earlier:
            return self._settled(
                figure, "unsupported", f"No passage or earlier result gives {figure.words}. {LACKING}"
            )
        origin = earlier.finding
        proof = _proof(figure, "a", {"a": Input(start=origin.start)})
        reason = f"It repeats {earlier.figure.words}. {origin.reason}"
        values = earlier.values._replace(written=_as_written(figure).written)
        return self._settled(figure, origin.verdict, reason, origin.passages, proof)._replace(values=values)

    def _steps(self, side: Side, operands: list[_Known]) -> Iterator[tuple[str, list[_Known]]]:
        """The parts of a calculation, which its next side may give as numbers: (9 - 6) / 6 = 3 / 6."""
        for node in ast.walk(ast.parse(side.formula, mode="eval")):
            if isinstance(node, ast.BinOp):
                yield ast.unparse(node), operands

    def _fact(self, figure: Figure, side: Side) -> tuple[Mention, Figure] | None:
        """The source figure of this value, and its reading. Best is one in the scale of the other operands."""
        start = self._text.rfind("\n", 0, side.start) + 1
        words = terms_of(read(self._text[max(start, side.start - 200) : side.start]))
        others = [fact for each in side.figures for fact in self._facts.printed(each.digits)[:_MOST]]

        def rank(fact: Mention) -> tuple[int, ...]:
            alike = [each for each in others if _scale(each) == _scale(fact)]
            beside = [each for each in alike if each.passage is fact.passage]
            shared = (len({each.figure.digits for each in group}) for group in (alike, beside))
            return fact.figure.digits == figure.digits, *shared, len(words & fact.terms), fact.is_listed

        near = [*self._facts.printed(figure.digits)[:_MOST], *self._facts.sized(*window(figure))[:_MOST]]
        stating = (
            (fact, each)
            for fact in near
            for each in (*readings(fact), fact.figure)
            if _states(figure, fact, each)
        )
        stating = (
            pair
            for pair in stating
            if same_currency(figure.currency, pair[0].currency or self._facts.currency)
        )
        return max(stating, key=lambda pair: rank(pair[0]), default=None)

    def _stated(self, figure: Figure, fact: Mention, reading: Figure) -> _Known:
        sign = _number(figure).sign
        sign = (-1 if fact.sign < 0 else 1) if sign is None else sign
        scaled = reading if figure.power else readings(fact)[0]
        whole, exact, written = (Number(each, sign=sign).quantity for each in (scaled, reading, figure))
        if reading.kind != figure.kind and figure.digits == reading.digits:
            exact = written
        proof = Proof(
            text=figure.text, start=figure.start, basis="stated", **self._facts.quoted(fact, reading)
        )
        reason = f"{fact.passage.id} gives {as_stated(fact)}. As an operand, it is tied by its value alone."
        known = self._settled(figure, "tied", reason, [fact.passage], proof)
        return known._replace(values=_Values(whole, exact, written), fact=fact)

    def _result(self, figure: Figure, side: Side, operands: list[_Known]) -> _Known:
        used = {f"x{at}": operands[int(at)] for at in _VARIABLE.findall(side.formula)}
        passages = [passage for each in used.values() for passage in each.finding.passages]
        try:
            values = _computed(side.formula, used)
        except ProofError as error:
            return self._settled(figure, "unsupported", str(error), passages)
        way = next((way for way, value in enumerate(values) if self._gives(figure, value, used)), None)
        shown = values[(0 if figure.power else 2) if way is None else way]
        filled = _VARIABLE.sub(lambda name: used[name[0]].figure.words, ast.unparse(ast.parse(side.formula)))
        working = f"{filled} = {printed(shown, figure)}"
        if way is None:
            return self._settled(
                figure, "unsupported", f"The figures give {working}, not {figure.words}.", passages
            )
        verdicts = {each.finding.verdict: each.figure.words for each in used.values()}
        if "unsupported" in verdicts:
            reason = f"It is computed from {verdicts['unsupported']}, which is unsupported."
            return self._settled(figure, "unsupported", reason, passages)
        verdict: Verdict = "proposed" if "proposed" in verdicts else "derived"
        origin = f" from the author's own {verdicts['proposed']}" if verdict == "proposed" else ""
        proof = self._computed_proof(figure, side.formula, used, quoted=not way)
        known = self._settled(figure, verdict, f"It is computed{origin}: {working}.", passages, proof)
        return known._replace(values=_Values(values.whole, shown, _as_written(figure).written))

    def _gives(self, figure: Figure, value: Quantity, used: dict[str, _Known]) -> bool:
        number, bound = _number(figure), bound_of(self._text, figure)
        if value.value < 0 and number.sign in (0, 1):
            return False
        is_amount = any(
            each.fact and (each.fact.currency or readings(each.fact)[0].power) for each in used.values()
        )
        if is_amount and value.kind == "number" and figure.kind in ("percent", "points"):
            return False
        foreign = not value.currency and not same_currency(figure.currency, self._facts.currency)
        # A table without a caption may be in a scale that its source names somewhere else.
        uncaptioned = all(
            each.fact and _is_uncaptioned(each.fact) and not each.figure.power for each in used.values()
        )
        if uncaptioned and value.kind == "number" and figure.power and figure.power == self._facts.scale:
            value = replace(value, value=value.value.scaleb(figure.power))
        return not foreign and is_account_of(number, bound, value)

    def _computed_proof(
        self, figure: Figure, formula: str, used: dict[str, _Known], *, quoted: bool
    ) -> Proof:
        inputs, terms = {}, {}
        for name, each in used.items():
            if quoted and each.fact:
                terms[name], inputs[name] = self._facts.as_input(name, each.fact, each.values.whole.value)
            else:
                terms[name], inputs[name] = name, Input(start=each.figure.start)
        return _proof(
            figure, ast.unparse(ast.parse(_VARIABLE.sub(lambda name: terms[name[0]], formula))), inputs
        )

    def _settled(
        self,
        figure: Figure,
        verdict: Verdict,
        reason: str,
        passages: Sequence[Passage] = (),
        proof: Proof | None = None,
    ) -> _Known:
        finding = Finding(
            kind="figure",
            text=figure.text,
            start=figure.start,
            end=figure.end,
            verdict=verdict,
            reason=reason,
            passages=tuple({passage.id: passage for passage in passages}.values()),
            proof=proof,
        )
        return _Known(finding, figure, _as_written(figure))


def repeats(figure: Figure, earlier: Figure, value: Quantity | None = None) -> bool:
    """Whether a figure is an earlier one again, perhaps rounded further, or as a percentage of its fraction."""
    ours, theirs = _number(figure), _number(earlier).quantity
    if figure.kind != earlier.kind and not (figure.bare or earlier.bare):
        return False
    if not same_currency(figure.currency, earlier.currency) or (ours.sign == -1) != (theirs.value < 0):
        return False
    if figure.kind == earlier.kind and figure.size == earlier.size:
        return True
    sizes = [
        abs(each.value) * (100 if figure.kind in ("percent", "points") else 1)
        for each in (theirs, value)
        if each
    ]
    return significant(figure) > 1 and any(agrees(figure, "", size) for size in sizes)


def _states(figure: Figure, fact: Mention, reading: Figure) -> bool:
    """Whether this reading of a fact has the operand's value. A short number matches too many to be rounded."""
    if fact.figure.upto:
        return False
    if figure.sign < 0 and fact.sign >= 0 and not fact.figure.bracketed:
        return False
    if figure.bare and figure.digits == reading.digits and reading.power == fact.figure.power:
        return True
    if figure.bare and reading.kind == "percent":
        return figure.size == reading.size / 100
    if figure.kind != reading.kind and not (reading.bare and fact.passage.cells and not fact.unit.power):
        return False
    may_round = significant(figure) > (1 if figure.power else 2)
    return figure.size == reading.size or (may_round and agrees(figure, "", reading.size))


def _scale(fact: Mention) -> tuple[str, int]:
    return fact.figure.kind, readings(fact)[0].power


def _is_uncaptioned(fact: Mention) -> bool:
    return bool(fact.passage.cells) and not readings(fact)[0].power and not fact.is_in("unscaled")


def _computed(formula: str, used: dict[str, _Known]) -> _Values:
    """The result in each way of reading its operands. Where the sources' units do not fit, the written ones count."""
    *others, written = zip(*(each.values for each in used.values()), strict=True)
    results = {written: evaluate(formula, dict(zip(used, written, strict=True)))}
    for inputs in set(others) - {written}:
        with suppress(ProofError):
            results[inputs] = evaluate(formula, dict(zip(used, inputs, strict=True)))
    return _Values(*(results.get(inputs, results[written]) for inputs in (*others, written)))


def _number(figure: Figure) -> Number:
    return ends_of(figure, NO_UNIT, is_cell=False)[0]


def _as_written(figure: Figure) -> _Values:
    quantity = _number(figure).quantity
    return _Values(quantity, quantity, quantity)


def _proof(figure: Figure, formula: str, inputs: dict[str, Input]) -> Proof:
    return Proof(text=figure.text, start=figure.start, basis="computed", formula=formula, inputs=inputs)
