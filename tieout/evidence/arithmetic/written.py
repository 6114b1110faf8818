"""Arithmetic that the text writes out. The rules tie each operand by its value, and the verifier judges the result."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from tieout.evidence.matching.facts import Facts
from tieout.evidence.mentions.mention import Mention, read
from tieout.evidence.mentions.tokens import metrics_of, terms_of
from tieout.evidence.mentions.values import as_stated, readings, significant
from tieout.evidence.proofs.formula import LONGEST
from tieout.evidence.proofs.quantity import Quantity, same_currency
from tieout.evidence.proofs.quoted import Number, ends_of
from tieout.evidence.proofs.records import Input, Proof, ProofError
from tieout.evidence.proofs.rounding import agrees, window
from tieout.evidence.proofs.verify import Outcome, Verifier, printed
from tieout.evidence.report import Finding
from tieout.text.equations import Equation, Side
from tieout.text.figures import Figure
from tieout.text.units import NO_UNIT

LACKING = "The sources lack this number."
_VARIABLE = re.compile(r"x(\d+)")
# By an offset into the text: t12 is the figure that is written there, and s12 the source's figure that it restates.
_TERM = re.compile(r"[st]\d+")
# How many earlier figures, and how many facts of one value, are looked at for an operand.
_MOST = 60
# How many of the latest results the prose may repeat.
_RECALLED = 8


class _Known(NamedTuple):
    figure: Figure
    outcome: Outcome
    proof: Proof | None = None
    sourced: str = ""
    """Its value in the sources' scale, as a formula, where the text may leave that out: "3.1" for 3.1 million."""

    @property
    def term(self) -> str:
        return f"t{self.figure.start}"

    @property
    def finding(self) -> Finding:
        return self.outcome.finding(self.figure.text, self.figure.start, self.proof)


class Written:
    """Goes through a text's equations in order, remembering the figures that later ones may build on."""

    def __init__(self, text: str, facts: Facts, verifier: Verifier) -> None:
        self._text, self._facts, self._verifier = text, facts, verifier
        self._known: list[_Known] = []
        self._results: list[_Known] = []
        self._restated: dict[str, tuple[Mention, Quantity]] = {}

    def findings(self, equations: list[Equation], found: Mapping[Mention, Finding]) -> Iterator[Finding]:
        """All the text's findings. `found` are those that its figures got as prose, which an equation's replace."""
        sides = [side for equation in equations for side in equation]
        ends = [side.end for side in sides]
        for claim, finding in sorted(found.items(), key=lambda pair: pair[1].start):
            while equations and equations[0][-1].end <= finding.start:
                yield from self._equation(equations.pop(0))
            at = bisect_right(ends, finding.start)
            side = sides[at] if at < len(sides) and sides[at].start < finding.end else None
            if not side:
                finding = self._repeated(claim, finding) if finding.verdict == "unsupported" else finding
                yield finding
            is_own_input = finding.verdict == "proposed" and not (side and side.is_result)
            if is_own_input or (finding.verdict == "derived" and not side):
                outcome = Outcome(finding.verdict, finding.reason, finding.passages)
                self._known.append(_Known(replace(claim.figure, start=finding.start), outcome))
        for equation in equations:
            yield from self._equation(equation)

    def _repeated(self, claim: Mention, finding: Finding) -> Finding:
        """As in "So the margin is 25%", where the line of that result names the same thing."""
        figure = replace(claim.figure, sign=-1) if claim.sign < 0 else claim.figure
        for result in reversed(self._results[-_RECALLED:]):
            if result.outcome.verdict != "unsupported" and _repeats(figure, result):
                end = result.figure.start
                line = read(self._text[max(self._text.rfind("\n\n", 0, end), end - 300, 0) : end])
                alike = claim.metrics & metrics_of(line) if claim.metrics else claim.words & terms_of(line)
                if (alike or not claim.subject.near) and not claim.is_denied:
                    proof = self._proof(replace(figure, text=finding.text, start=finding.start), result.term)
                    return result.outcome.finding(finding.text, finding.start, proof)
        return finding

    def _equation(self, equation: Equation) -> Iterator[Finding]:
        sides: list[tuple[Side, list[_Known]]] = []
        for side in (each for each in equation if not each.is_result):
            steps = list(_steps(*sides[-1])) if sides else []
            sides.append((side, [self._operand(figure, side, steps) for figure in side.figures]))
            yield from map(self._settle, sides[-1][1])
        for figure in (side.figures[0] for side in equation if side.is_result):
            before = [each for each in sides if each[0].start < figure.start] or sides
            tried = [self._result(figure, side.formula, operands) for side, operands in reversed(before)]
            result = next((each for each in tried if each.outcome.verdict != "unsupported"), tried[0])
            self._known.append(result)
            self._results.append(result)
            yield self._settle(result)

    def _settle(self, known: _Known) -> Finding:
        self._verifier.settle(known.figure, known.outcome)
        return known.finding

    def _operand(self, figure: Figure, side: Side, steps: list[tuple[str, list[_Known]]]) -> _Known:
        """The nearest figure of that value wins: a step of the side before, an earlier result, then the sources."""
        for step in (self._result(figure, *each) for each in steps):
            if step.outcome.verdict != "unsupported":
                return step
        earlier = next((each for each in reversed(self._known[-_MOST:]) if _repeats(figure, each)), None)
        if not (earlier and earlier.outcome.verdict == "derived") and (fact := self._fact(figure, side)):
            return self._stated(figure, *fact)
        if not earlier:
            reason = f"No passage or earlier result gives {figure.words}. {LACKING}"
            return _Known(figure, Outcome("unsupported", reason))
        outcome = replace(
            earlier.outcome, words=f"It repeats {earlier.figure.words}. {earlier.outcome.words}"
        )
        return _Known(figure, outcome, self._proof(figure, earlier.term), earlier.sourced)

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
        # The "34.1" of a source's 34.1% stays a plain number.
        is_plain = reading.kind != figure.kind and figure.digits == reading.digits
        value = Number(figure if is_plain else reading, sign=sign).quantity
        self._restated[f"s{figure.start}"] = fact, value
        reason = f"{fact.passage.id} gives {as_stated(fact)}. As an operand, it is tied by its value alone."
        proof = Proof(
            text=figure.text, start=figure.start, basis="stated", **self._facts.quoted(fact, reading)
        )
        return _Known(figure, Outcome("tied", reason, [fact.passage], [value]), proof, f"s{figure.start}")

    def _result(self, figure: Figure, formula: str, operands: list[_Known]) -> _Known:
        """Computed from the sources' figures, with their scales, or else from the figures as they are written."""
        sourced = _VARIABLE.sub(lambda x: operands[int(x[1])].sourced or operands[int(x[1])].term, formula)
        in_full = self._judged(figure, sourced, sourced)
        if in_full.outcome.verdict != "unsupported":
            return in_full
        written = self._judged(figure, _VARIABLE.sub(lambda x: operands[int(x[1])].term, formula), sourced)
        if written.outcome.verdict == "unsupported":
            return in_full if figure.power else written
        return written._replace(sourced=f"({sourced})" if len(sourced) < LONGEST else "")

    def _judged(self, figure: Figure, formula: str, sourced: str) -> _Known:
        proof = self._proof(figure, formula)
        try:
            outcome = self._verifier.judge(figure, proof)
        except ProofError as error:
            return _Known(figure, Outcome("unsupported", str(error)))
        if outcome.exact and not self._is_meant(figure, outcome.exact[0], sourced):
            reason = f"The figures give {printed(outcome.exact[0], figure)}, not {figure.words}."
            outcome = Outcome("unsupported", reason, outcome.passages)
        return _Known(figure, outcome, None if outcome.verdict == "unsupported" else proof)

    def _is_meant(self, figure: Figure, value: Quantity, sourced: str) -> bool:
        """What the verifier leaves to a reader: a sign that is not written, and what a bare number is a number of."""
        if value.value < 0 and _number(figure).sign in (0, 1):
            return False
        facts = (self._restated[term][0] for term in _TERM.findall(sourced) if term in self._restated)
        if value.kind == "number" and figure.kind in ("percent", "points"):
            return not any(fact.currency or readings(fact)[0].power for fact in facts)
        return bool(value.currency) or same_currency(figure.currency, self._facts.currency)

    def _proof(self, figure: Figure, formula: str) -> Proof:
        terms, inputs = {}, {}
        for at, term in enumerate(dict.fromkeys(_TERM.findall(formula))):
            name = f"x{at}"
            if term in self._restated:
                terms[term], inputs[name] = self._input(name, *self._restated[term], figure)
            else:
                terms[term], inputs[name] = name, Input(start=int(term[1:]))
        formula = ast.unparse(ast.parse(_TERM.sub(lambda term: terms[term[0]], formula)))
        return Proof(text=figure.text, start=figure.start, basis="computed", formula=formula, inputs=inputs)

    def _input(self, name: str, fact: Mention, value: Quantity, result: Figure) -> tuple[str, Input]:
        """A table without a caption may be in the scale that its source names somewhere else."""
        term, given = self._facts.as_input(name, fact, value.value)
        is_uncaptioned = fact.passage.cells and not readings(fact)[0].power and not fact.is_in("unscaled")
        if is_uncaptioned and result.power and result.power == self._facts.only_caption[0]:
            caption = self._facts.only_caption[1]
            given = given.model_copy(update={"scale": 10**result.power, "caption": caption})
        return term, given


def _steps(side: Side, operands: list[_Known]) -> Iterator[tuple[str, list[_Known]]]:
    """The parts of a calculation, which its next side may give as numbers: (9 - 6) / 6 = 3 / 6."""
    for node in ast.walk(ast.parse(side.formula, mode="eval")):
        if isinstance(node, ast.BinOp):
            yield ast.unparse(node), operands


def _repeats(figure: Figure, known: _Known) -> bool:
    """Whether a figure is an earlier one again, perhaps rounded further, or as a percentage of its fraction."""
    earlier = known.figure
    ours, theirs = _number(figure), _number(earlier).quantity
    if figure.kind != earlier.kind and not (figure.bare or earlier.bare):
        return False
    if not same_currency(figure.currency, earlier.currency) or (ours.sign == -1) != (theirs.value < 0):
        return False
    if figure.kind == earlier.kind and figure.size == earlier.size:
        return True
    factor = 100 if figure.kind in ("percent", "points") else 1
    sizes = (abs(each.value) * factor for each in (theirs, *known.outcome.exact))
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


def _number(figure: Figure) -> Number:
    return ends_of(figure, NO_UNIT, is_cell=False)[0]
