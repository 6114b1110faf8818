"""Verification: each figure of a text gets the verdict that its proof earns, and no better."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tieout.evidence.proofs.formula import MOST_INPUTS, evaluate_ends
from tieout.evidence.proofs.quantity import MAYBE_MONEY, MONEY, Quantity, same_currency
from tieout.evidence.proofs.quoted import Number, ends_of, is_assigned, read_date, read_numbers, unit_of
from tieout.evidence.proofs.records import Input, Proof, ProofError, Quoted
from tieout.evidence.proofs.rounding import agrees, bound_of
from tieout.evidence.report import CheckedBy, Finding, Verdict
from tieout.text.citations import without_citations
from tieout.text.figures import Figure, figures_in
from tieout.text.markup import blanked
from tieout.text.passages.passage import Passage
from tieout.text.passages.split import split_passages
from tieout.text.units import NO_UNIT, unit_in

if TYPE_CHECKING:
    from tieout.evidence.sources import Sources

_OWN = {
    "proposed": "It is the author's own proposal, so no source needs to state it.",
    "assumed": "It is the author's own assumption, which no source bears out.",
}
_TIME_UNIT = re.compile("hour|day|week|month|quarter|year")
_OVER_AN_INPUT = re.compile(r"/[\s(]*[A-Za-z]")
_SCALES = {3: " thousand", 6: " million", 9: " billion", 12: " trillion"}


@dataclass(frozen=True)
class _Claimed:
    """A figure of the text."""

    figure: Figure
    ends: list[Number]
    bound: str


@dataclass(frozen=True)
class Outcome:
    """What a proof or an input comes to."""

    verdict: Verdict
    words: str
    passages: Sequence[Passage] = ()
    exact: Sequence[Quantity] = ()
    """Its value, or the two ends of its range."""
    written: Sequence[Quantity] = ()
    """The same as the text rounds it: a writer computes from either."""

    def finding(self, text: str, start: int, proof: Proof | None, checked_by: CheckedBy = "rules") -> Finding:
        """For the figure `text`, which begins at `start`."""
        return Finding(
            kind="figure",
            text=text,
            start=start,
            end=start + len(text),
            verdict=self.verdict,
            reason=self.words,
            passages=tuple(dict.fromkeys(self.passages)),
            proof=proof,
            checked_by=checked_by,
        )


def figures_to_prove(text: str, sources: "Sources") -> list[Figure]:
    """Every figure of the text, in order. Each needs a proof with its `start`."""
    found = figures_in(blanked(without_citations(text)), sources.decimal_comma_in(text))
    return [replace(figure, text=text[figure.start : figure.end]) for figure in found]


class Verifier:
    """Judges proofs of one text's figures. A figure that is settled may be an input of those judged after it."""

    def __init__(self, text: str, sources: "Sources") -> None:
        self._sources = sources
        self._claims = {claim.figure.start: claim for claim in _claims(text, sources)}
        self._earlier: dict[int, Outcome] = {}
        self.figures = [claim.figure for claim in self._claims.values()]

    def judge(self, figure: Figure, proof: Proof) -> Outcome:
        """What the proof earns. Raises ProofError if it fails before any arithmetic is compared."""
        claim = self._claims[figure.start]
        if proof.basis == "stated":
            return _stated(claim, proof, self._sources)
        if proof.basis == "computed":
            return _computed(claim, proof, self._sources, self._earlier)
        return Outcome("proposed", _OWN[proof.basis])

    def settle(self, figure: Figure, outcome: Outcome, *aliases: int) -> None:
        """Let later formulas take the figure, by its start or by one of `aliases`."""
        written = [end.quantity for end in self._claims[figure.start].ends]
        if outcome.exact and figure.bracketed:
            # Its brackets may be an aside, so only its proof tells the sign.
            written = [replace(each, value=each.value.copy_sign(outcome.exact[0].value)) for each in written]
        as_input = replace(outcome, words=figure.words, exact=outcome.exact or written, written=written)
        self._earlier |= dict.fromkeys([figure.start, *aliases], as_input)


def verify_each(
    text: str, sources: "Sources", proofs: Iterable[Proof], checked_by: CheckedBy
) -> Iterator[tuple[Finding, bool]]:
    """Each finding, and whether the fault may lie with its proof: it is missing, or failed before any arithmetic."""
    verifier = Verifier(text, sources)
    offered = _by_figure(verifier.figures, proofs)
    for figure in verifier.figures:
        own, slip = offered[figure.start], False
        try:
            outcome = verifier.judge(figure, _only(own, text))
        except ProofError as error:
            slip = True
            named = (sources.get(quoted.passage or "") for proof in own for quoted in proof.quotes)
            outcome = Outcome("unsupported", str(error), [passage for passage in named if passage])
        verifier.settle(figure, outcome, *(proof.start for proof in own))
        yield outcome.finding(figure.text, figure.start, own[0] if own else None, checked_by), slip


def _claims(text: str, sources: "Sources") -> Iterator[_Claimed]:
    """The text may have tables and captions of its own."""
    passages, readable = split_passages("text", text), blanked(text)
    starts = [passage.start for passage in passages]
    for figure in figures_to_prove(text, sources):
        at = bisect_right(starts, figure.start) - 1
        unit, is_cell = NO_UNIT, False
        if at >= 0 and figure.start < passages[at].end:
            row = passages[at]
            cells = (without_citations(cell).strip() for cell in row.cells)
            column = next((at for at, cell in enumerate(cells) if at and cell == figure.words), None)
            unit, is_cell = unit_of(row, column), bool(column)
        is_cell = is_cell or is_assigned(readable, figure)
        yield _Claimed(figure, ends_of(figure, unit, is_cell=is_cell), bound_of(readable, figure))


def _by_figure(figures: list[Figure], proofs: Iterable[Proof]) -> defaultdict[int, list[Proof]]:
    """By the start of each one's figure. Other programs may take in a word more or less than we do."""
    offered = defaultdict(list)
    ends = [figure.end for figure in figures]
    for proof in dict.fromkeys(proofs):
        at = bisect_left(ends, proof.start + 1)
        if at < len(figures) and figures[at].start < proof.start + len(proof.text):
            offered[figures[at].start].append(proof)
    return offered


def _only(proofs: list[Proof], text: str) -> Proof:
    if not proofs:
        raise ProofError("No proof was given for it.")
    if len(proofs) > 1:
        raise ProofError("More than one proof was given for it.")
    proof = proofs[0]
    if not text.startswith(proof.text, proof.start):
        raise ProofError(f'Its proof is for "{proof.text}", which does not stand at offset {proof.start}.')
    return proof


def _stated(claim: _Claimed, proof: Proof, sources: "Sources") -> Outcome:
    passage, places = _quoted(proof, sources)
    for numbers in places:
        if len(numbers) == len(claim.ends) and all(map(_may_be, claim.ends, numbers)):
            exact = [_signed_as(end, number) for end, number in zip(claim.ends, numbers, strict=True)]
            if _bears_out(claim, exact):
                _refuse_foreign_currency(claim, exact, [passage], sources)
                _refuse_lost_scale(claim, numbers[0], passage)
                words = f"{passage.id} states {' to '.join(map(str, numbers))}."
                return Outcome("tied", words, _with_caption(passage, proof, sources), exact)
    raise ProofError(f"{passage.id} gives {' to '.join(map(str, places[0]))}, not {claim.figure.words}.")


def _computed(claim: _Claimed, proof: Proof, sources: "Sources", earlier: dict[int, Outcome]) -> Outcome:
    if len(proof.inputs) > MOST_INPUTS:
        raise ProofError(f"A formula takes at most {MOST_INPUTS} inputs.")
    formula = proof.formula or ""
    inputs = {name: _input(each, sources, earlier) for name, each in proof.inputs.items()}
    passages = list(dict.fromkeys(passage for each in inputs.values() for passage in each.passages))
    results = _results(formula, {name: each.exact for name, each in inputs.items()})
    if not _bears_out(claim, results) and any(each.written for each in inputs.values()):
        rounded = _results(formula, {name: each.written or each.exact for name, each in inputs.items()})
        results = rounded if _bears_out(claim, rounded) else results
    if claim.ends[0].in_full.bare and "100" in formula and results[0].kind == "percent":
        # "26.9 in every hundred" has no percent sign.
        results = [Quantity(each.value * 100, money=each.money) for each in results]
    filled = re.sub(r"\w+", lambda name: inputs[name[0]].words if name[0] in inputs else name[0], formula)
    working = f"{filled} = {' to '.join(printed(result, claim.ends[0].in_full) for result in results)}"
    if not _bears_out(claim, results):
        return Outcome("unsupported", f"{working}, not {claim.figure.words}.", passages)
    _refuse_foreign_currency(claim, results, passages, sources)
    of_percentages = all(each.exact[0].kind == "percent" for each in inputs.values())
    if claim.figure.kind == "points" and of_percentages and _OVER_AN_INPUT.search(formula):
        raise ProofError("One percentage over another gives a relative change, and not points.")
    if worst := next((each for each in inputs.values() if each.verdict == "unsupported"), None):
        return Outcome("unsupported", f"It is computed from {worst.words}, which is unsupported.", passages)
    if own := next((each for each in inputs.values() if each.verdict == "proposed"), None):
        words = f"It is computed from the author's own {own.words}: {working}."
        return Outcome("proposed", words, passages, results)
    return Outcome("derived", f"It is computed: {working}.", passages, results)


def _input(given: Input, sources: "Sources", earlier: dict[int, Outcome]) -> Outcome:
    if given.start is not None:
        if given.start not in earlier:
            raise ProofError(
                f"Its formula takes a figure at offset {given.start}, where no earlier one starts."
            )
        return earlier[given.start]
    try:
        passage, places = _quoted(given, sources)
    except ProofError:
        dated = sources.get(given.passage or "")
        if dated and (day := read_date(dated, given.quote or "")):
            return Outcome("tied", given.quote or "", [dated], [day])
        raise
    words = " to ".join(map(_in_short, places[0]))
    return Outcome(
        "tied", words, _with_caption(passage, given, sources), [each.quantity for each in places[0]]
    )


def _in_short(number: Number) -> str:
    """As "14,962 million", since a caption's own words would crowd a formula."""
    scale = _SCALES.get(number.in_full.power) if not number.figure.power else None
    return f"{number.figure.words}{scale}" if scale else str(number)


def _quoted(quoted: Quoted, sources: "Sources") -> tuple[Passage, list[list[Number]]]:
    passage, caption = sources.get(quoted.passage or ""), sources.get(quoted.caption or "")
    if not passage:
        raise ProofError(f"Its proof names the passage {quoted.passage}, which no source has.")
    captions = []
    if passage.cells and (quoted.scale or 1) > 1:
        captions = [sources.above(passage)]
        if caption and caption.source == passage.source:
            captions += [caption.reading, caption.columns, caption.unit]
    return passage, read_numbers(
        passage,
        quoted.quote or "",
        quoted.scale,
        decimal_comma=sources.writes_decimal_comma(passage.source),
        caption=" ".join(captions),
    )


def _with_caption(passage: Passage, quoted: Quoted, sources: "Sources") -> list[Passage]:
    return list(filter(None, (passage, sources.get(quoted.caption or ""))))


def _results(formula: str, inputs: dict[str, Sequence[Quantity]]) -> list[Quantity]:
    """A formula over ranges is computed at their low ends, and again at their high ones."""
    results = evaluate_ends(formula, {name: ends[0] for name, ends in inputs.items()})
    if len(results) == 1 and any(len(ends) > 1 for ends in inputs.values()):
        results += evaluate_ends(formula, {name: ends[-1] for name, ends in inputs.items()})
    return sorted(results, key=lambda result: abs(result.value))


def _signed_as(claimed: Number, stated: Number) -> Quantity:
    """Brackets in prose may be an aside or a loss, so they bear out either sign."""
    quantity = stated.quantity
    if stated.sign is None and claimed.sign:
        return replace(quantity, value=abs(quantity.value) * claimed.sign)
    return quantity


def _may_be(claimed: Number, stated: Number) -> bool:
    """Equal digits do not make 18% or $18 of "18 stores", nor 18 years of "18 months" or of "18x"."""
    kinds = {claimed.in_full.kind, stated.in_full.kind}
    if ("time" in kinds and kinds - {"time", "amount"}) or (stated.counts and kinds & {"percent", "points"}):
        return False
    if stated.counts and claimed.figure.currency and stated.in_full.bare:
        return False
    # A spread of 375 bps is one of 3.75%, but a rise of 2 points is no rise of 2%.
    if claimed.figure.kind == "percent" and stated.figure.kind == "points" and not stated.figure.power:
        return False
    ours, theirs = (_TIME_UNIT.search(each.figure.text.lower()) for each in (claimed, stated))
    return not ours or not theirs or ours[0] == theirs[0]


def _bears_out(claim: _Claimed, values: Sequence[Quantity]) -> bool:
    if len(values) != len(claim.ends):
        return False
    return all(_is_account_of(end, claim.bound, value) for end, value in zip(claim.ends, values, strict=True))


def _is_account_of(claimed: Number, bound: str, quantity: Quantity) -> bool:
    figure, size = claimed.in_full, abs(quantity.value)
    if claimed.sign and claimed.sign * quantity.value < 0:
        return False
    if figure.kind in ("percent", "points"):
        # A bare number may stand in a column of percentages, or be a data feed's 0.27 for 27%.
        as_fraction = quantity.kind != "number" or size < 1
        sizes = [size * 100] * as_fraction + [size] * (quantity.kind == "number")
        return 0 in quantity.money and any(agrees(figure, bound, each) for each in sizes)
    if claimed.figure.currency:
        if figure.power < 0:
            # Euros have cents too, and "56 cents of each dollar" is a ratio.
            return agrees(figure, bound, size)
        fits = 1 in quantity.money
    else:
        fits = bool(quantity.money & (MAYBE_MONEY if figure.kind == "amount" else {0}))
    if not fits or not same_currency(figure.currency, quantity.currency):
        return False
    if quantity.kind == "percent" and figure.kind == "time":
        return False
    # The text's own caption leaves out amounts per share, and ratios.
    is_small = size < 1000 and claimed.figure.step < 1
    return agrees(figure, bound, size) or (is_small and agrees(claimed.figure, bound, size))


def _refuse_foreign_currency(
    claim: _Claimed, values: Sequence[Quantity], passages: Sequence[Passage], sources: "Sources"
) -> None:
    """Filings print the currency in a table's first row only. It is still one that their source uses."""
    claimed = claim.figure.currency
    if claimed and not values[0].currency and 1 in values[0].money:
        used = {
            currency for name in {each.source for each in passages} for currency in sources.currencies(name)
        }
        if used and not any(same_currency(claimed, currency) for currency in used):
            raise ProofError(f"{passages[0].source} gives no amount in {claimed}.")


def _refuse_lost_scale(claim: _Claimed, stated: Number, row: Passage) -> None:
    """A caption may leave out some rows. A row's own label, such as "Sales ($m)", holds for all its money."""
    label = row.cells[0] if row.cells else ""
    unit = unit_in(label)
    is_short = claim.figure.currency and not stated.scaled and label.rstrip(" )").endswith(unit.words)
    if is_short and unit.power and unit.currency:
        raise ProofError(f"{row.id} names its own scale, {unit.words}, so a scale of 1 does not apply.")


def printed(result: Quantity, like: Figure) -> str:
    """In the scale of the figure that it should give, with one more decimal."""
    places = max(0, -int(like.digits.as_tuple().exponent)) + 1
    if result.kind == "percent" or (like.kind in ("percent", "points") and result.kind == "ratio"):
        number = f"{result.value * 100:,.{places}f}{' points' if like.kind == 'points' else '%'}"
    else:
        power = like.power if like.power in _SCALES and abs(result.value) >= 1000 else 0
        number = (
            f"{result.value.scaleb(-power):,.{places}f}{_SCALES.get(power, 'x' * (like.kind == 'multiple'))}"
        )
    is_foreign = (result.money == MONEY and not like.currency) or not same_currency(
        like.currency, result.currency
    )
    if like.currency and 1 not in result.money:
        return f"{number} (no amount of money)"
    return f"{number} (in {result.currency})" if is_foreign and result.currency else number
