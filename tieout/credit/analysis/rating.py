"""The bank's own scorecard, applied factor by factor, and the expected loss that follows from it."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from tieout.credit.analysis.inputs import entered, input_of
from tieout.credit.analysis.records import Band, Factor, Input, Scorecard
from tieout.credit.analysis.sheet import worked
from tieout.credit.analysis.spreads import Spread
from tieout.credit.deal.glossary import folded, glossary, names_in
from tieout.credit.deal.numbers import shown
from tieout.credit.papers import ENTRIES, Citation, Entry
from tieout.credit.policy.measures import Measures
from tieout.record import Record


class Score(Record):
    factor: str
    weight: Decimal | None
    value: str
    """The deal's figure or words, or what is lacking."""
    band: str = ""
    points: Decimal | None = None
    evidence: Citation | None = None
    by_model: bool = False
    rule: Citation


class Rated(Record):
    """A rating as pack.json holds it."""

    bands: dict[str, str] = {}
    """By factor. Blank for one that is not scored."""
    score: float | None = None
    grade: str | None = None
    pd: float | None = None
    lgd: float | None = None
    expected_loss: float | None = None


class Rating(Record):
    scores: tuple[Score, ...] = ()
    score: tuple[Decimal, Decimal] | None = None
    """The least and the most that it can be, which differ while a factor is not scored."""
    grades: tuple[str, ...] = ()
    """Those of the two ends. One means that the deal is graded."""
    pd: Input | None = None
    lgd: Input | None = None
    exposure: Input | None = None

    @property
    def expected_loss(self) -> Decimal | None:
        if not (self.pd and self.lgd and self.exposure):
            return None
        return self.pd.number * self.lgd.number * self.exposure.number

    @property
    def summary(self) -> Rated:
        return Rated(
            bands={each.factor: each.band for each in self.scores},
            score=self.score[0] if self.score and self.score[0] == self.score[1] else None,
            grade=self.grades[0] if len(self.grades) == 1 else None,
            pd=self.pd and self.pd.number,
            lgd=self.lgd and self.lgd.number,
            expected_loss=self.expected_loss,
        )


def rate(
    card: Scorecard, measures: Measures, accounts: Spread | None, entries: Mapping[str, Entry]
) -> Rating:
    scores = tuple(_scored(each, measures, accounts, entries) for each in card.factors)
    ends = _ends(card, scores)
    grades = list(dict.fromkeys(_band(card.grades, end) for end in ends or ()))
    return Rating(
        scores=scores,
        score=ends,
        grades=tuple(each.label for each in grades if each) if all(grades) else (),
        pd=entered(measures, "pd") or (grades[0].pd if len(grades) == 1 and grades[0] else None),
        lgd=entered(measures, "lgd") or card.lgd,
        exposure=input_of(measures, "amount"),
    )


def _scored(
    factor: Factor, measures: Measures, accounts: Spread | None, entries: Mapping[str, Entry]
) -> Score:
    typed = next((each.value for each in entries.values() if folded(each.label) == folded(factor.name)), "")
    band, value, evidence, by_model = _named(factor.bands, typed), "not shown in the files", None, False
    if band:
        value, evidence = "the analyst's judgement", Citation(source=ENTRIES, quote=f"{factor.name}: {typed}")
    elif factor.formula:
        number, value = _measured(factor, measures, accounts)
        band = None if number is None else _band(factor.bands, number)
    elif factor.evidence and (band := _named(factor.bands, factor.judged)):
        value, evidence, by_model = f"“{factor.evidence.quote}”", factor.evidence, True
    return Score(
        factor=factor.name,
        weight=factor.weight,
        value=value,
        band=band.label if band else "",
        points=band.points if band else None,
        evidence=evidence,
        by_model=by_model,
        rule=factor.citation,
    )


def _measured(factor: Factor, measures: Measures, accounts: Spread | None) -> tuple[Decimal | None, str]:
    known, lacking, caveats = {}, [], list[str]()
    for name in names_in(factor.formula):
        fact = input_of(measures, name) if name in glossary() else None
        is_spread = name not in glossary() or not (measures.named(name).terms or glossary()[name].after_loan)
        if found := fact or (accounts.last(name) if accounts and is_spread else None):
            known[name] = found.number
            caveats += measures.named(name).flatters if fact else ()
        else:
            lacking.append(glossary()[name].label.lower() if name in glossary() else name.replace("_", " "))
    if lacking:
        return None, f"lacks {', '.join(lacking)}"
    if caveats or not (cell := worked(factor.formula, known)):
        return None, "; ".join(caveats) or "it has no meaning here"
    unit = next((each.test.unit for each in factor.bands if each.test), "")
    return cell.number, shown(cell.number, unit, {"%": 1, "x": 2}.get(unit))


def _named(bands: Sequence[Band], words: str) -> Band | None:
    named = [each for each in bands if words and f"{folded(each.label)} ".startswith(f"{folded(words)} ")]
    return named[0] if len(named) == 1 else None


def _band(bands: Sequence[Band], number: Decimal) -> Band | None:
    """The first that is met. Bands with no figure at all are not scored from a number."""
    met = (each for each in bands if each.test and each.test.is_met_by(number))
    rest = [each for each in bands if not each.test]
    return next(met, rest[0] if len(rest) == 1 < len(bands) else None)


def _ends(card: Scorecard, scores: Sequence[Score]) -> tuple[Decimal, Decimal] | None:
    scales = [[band.points for band in each.bands if band.points is not None] for each in card.factors]
    if not scores or not all(scales) or len({each.weight is None for each in scores}) > 1:
        return None
    weights = [Decimal(1) if each.weight is None else each.weight for each in scores]
    if not (total := sum(weights) if card.averaged else 1):
        return None
    least = most = Decimal(0)
    for weight, scale, score in zip(weights, scales, scores, strict=True):
        possible = scale if score.points is None else [score.points]
        least, most = least + weight * min(possible), most + weight * max(possible)
    return least / total, most / total
