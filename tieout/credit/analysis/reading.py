"""Asks a model which row or band is which, and reads the numbers at the places that it names."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.credit.analysis import replies
from tieout.credit.analysis.labelled import labelled_accounts, labelled_scorecard
from tieout.credit.analysis.records import (
    Accounts,
    Band,
    Column,
    Factor,
    Input,
    Repayment,
    Scorecard,
    Statements,
)
from tieout.credit.analysis.sheet import Cell
from tieout.credit.analysis.spreads import RATIOS, standard_lines
from tieout.credit.deal.glossary import folded, glossary
from tieout.credit.deal.numbers import MONEY, Amount, comparable, quoted_amount, typed_amount
from tieout.credit.papers import Citation, Paper, sources_of
from tieout.credit.policy.records import BOUNDS, Threshold
from tieout.credit.readers.replies import Quote
from tieout.credit.readers.verify import cited
from tieout.evidence import Passage, Sources
from tieout.evidence.proofs.records import ProofError
from tieout.models import Model, UnfitReply
from tieout.text.digits import NUMBER
from tieout.text.ranking import Ranker

# In tokens.
_REPLY, _PROMPT, _DEAL_PART, _SCORECARD_PART = 12_000, 2_500, 60_000, 12_000
_SCORECARD = (
    "scorecard rating factor weight points score grade band probability of default loss given default"
)


def read_accounts(papers: Sequence[Paper], model: Model) -> Accounts:
    sources = sources_of(tuple(papers))
    if model.small:
        return as_accounts([labelled_accounts(sources.passages)], sources)
    cases = [{"passages": part} for part in _parts(sources.passages, model, _DEAL_PART)]
    lines = [each for each in standard_lines().values() if each.part != RATIOS]
    try:
        found = model.ask_each(
            "credit/analysis/accounts", replies.Accounts, cases, max_tokens=_room(model), lines=lines
        )
    except UnfitReply:
        note = (
            "The model's reading of the accounts was unusable, so only rows with standard labels are spread."
        )
        return as_accounts([labelled_accounts(sources.passages)], sources, note)
    return as_accounts(found, sources)


def read_scorecard(guidelines: Sequence[Paper], deal: Sequence[Paper], model: Model) -> Scorecard:
    """A scorecard is a table, so guidelines that have none cost no call."""
    sources = sources_of((*guidelines, *deal))
    names = {paper.name for paper in guidelines}
    tabled = {each.source for each in sources.passages if each.cells and each.source in names}
    rules = [each for each in sources.passages if each.source in tabled]
    if model.small or not rules:
        return as_scorecard(labelled_scorecard(rules), sources, names)
    rules = _nearest(rules, _SCORECARD, model)
    files = [each for each in sources.passages if each.source not in names]
    try:
        reply = model.ask(
            "credit/analysis/scorecard",
            replies.Scorecard,
            max_tokens=_room(model),
            rules=rules,
            passages=_nearest(files, " ".join(each.quote for each in rules), model),
            glossary=[each for each in glossary().values() if each.unit != "words"],
            lines=[each for each in standard_lines().values() if each.name not in glossary()],
        )
    except UnfitReply:
        note = "The model's reading of the scorecard was unusable, so the deal is not rated."
        return Scorecard(notes=(note,))
    return as_scorecard(reply, sources, names)


def as_accounts(found: Sequence[replies.Accounts], sources: Sources, *cautions: str) -> Accounts:
    """What the passages do not bear out is left out, with a note."""
    notes = list(cautions)
    statements = _statements([table for each in found for table in each.tables], sources, notes)
    funded = next((each for each in found if each.uses), replies.Accounts())
    others, uses = (tuple(_sums(sums, sources, notes)) for sums in (funded.other_sources, funded.uses))
    return Accounts(
        statements=statements,
        repayments=tuple(
            Repayment(
                grace_months=round(_figure(each.grace, "months", sources) or 0),
                citation=Citation.of(passage),
                **each.model_dump(include={"facility", "method", "instalments_a_year"}),
            )
            for part in found
            for each in part.repayments
            if (passage := sources.get(each.passage))
        ),
        sources=others,
        uses=uses,
        exposure=next((each.exposure for each in found if each.exposure), None),
        notes=tuple(dict.fromkeys(notes)),
    )


def as_scorecard(reply: replies.Scorecard, sources: Sources, guidelines: set[str]) -> Scorecard:
    """One figure that is not in the guidelines voids the card, since a score without it would be wrong."""
    card = _Card(sources, guidelines)
    try:
        return Scorecard(
            factors=tuple(card.factor(each) for each in reply.factors if each.bands),
            averaged=reply.averaged,
            grades=tuple(card.band(each, "count") for each in reply.grades),
            lgd=card.share("Loss given default", reply.lgd),
        )
    except ProofError as error:
        return Scorecard(notes=(f"The scorecard is not applied: {error} was not found in the guidelines.",))


class _Card(NamedTuple):
    """Reads a scorecard's figures from the guidelines, or raises ProofError."""

    sources: Sources
    guidelines: set[str]

    def factor(self, each: replies.Factor) -> Factor:
        evidence = cited(each.evidence, self.sources) if each.evidence else None
        evidence = evidence if evidence and evidence.source not in self.guidelines else None
        weight = each.weight
        return Factor(
            name=each.name,
            weight=self._number(weight, "%" if "%" in weight.words else "count") if weight else None,
            formula=each.formula,
            bands=tuple(self.band(one, each.unit) for one in each.bands),
            judged=each.judged if evidence else "",
            evidence=evidence,
            citation=self._place(each.passage),
        )

    def band(self, each: replies.Band, unit: str) -> Band:
        test = None
        if each.bound:
            side, strict = BOUNDS[each.bound]
            figure = self._number(Quote(passage=each.passage, words=each.figure), unit)
            test = Threshold(
                measure="", bound=side, strict=strict, number=figure, unit=unit.replace("count", "")
            )
        return Band(
            label=each.label,
            test=test,
            points=self._number(each.points, "count") if each.points else None,
            pd=self.share("Probability of default", each.pd),
            citation=self._place(each.passage),
        )

    def share(self, label: str, quote: Quote | None) -> Input | None:
        if not quote:
            return None
        return Input(
            label=label, number=self._number(quote, "%"), unit="%", citation=self._place(quote.passage)
        )

    def _place(self, id: str) -> Citation:
        if not (found := self.sources.get(id)) or found.source not in self.guidelines:
            raise ProofError("one of its rows")
        return Citation.of(found)

    def _number(self, quote: Quote, unit: str) -> Decimal:
        self._place(quote.passage)
        if (found := _figure(quote, unit, self.sources)) is None:
            raise ProofError(f"“{quote.words}”")
        return found


def _statements(
    tables: Sequence[replies.Table], sources: Sources, notes: list[str]
) -> tuple[Statements, ...]:
    """The fullest table comes first, and the others add only the lines that it lacks."""
    found: dict[tuple[object, ...], Statements] = {}
    for table in sorted(tables, key=lambda each: (not each.whole, -len(each.periods))):
        read = [(period, *_read_column(table, period, sources, notes)) for period in table.periods]
        amounts = [amount for *_, each in read for amount in each]
        rows = filter(None, (sources.get(each.passage) for each in table.rows))
        if not amounts and (row := next(rows, None)):
            place = Citation.of(row).label
            notes.append(f"No figure of the statement at {place} was confirmed, so it is not spread.")
        currency = next((each.unit for each in amounts if each.unit != MONEY), MONEY)
        currency = "" if all(each.unscaled or not each.number for each in amounts) else currency
        for period, column, _ in (each for each in read if each[2]):
            whose = (table.party, folded(table.name), period.projected)
            alike = (
                key for key, each in found.items() if key[:3] == whose and comparable(each.currency, currency)
            )
            key = next(alike, (*whose, currency))
            old = found.get(key) or Statements(
                party=table.party, name=table.name, projected=period.projected, currency=currency, columns=()
            )
            found[key] = old.model_copy(update={"columns": _merged(old.columns, column, notes)})
    return tuple(
        sorted(found.values(), key=lambda each: (each.party in ("guarantor", "sponsor"), each.projected))
    )


def _read_column(
    table: replies.Table, period: replies.Period, sources: Sources, notes: list[str]
) -> tuple[Column, list[Amount]]:
    lines: dict[str, tuple[Input, ...]] = {}
    amounts, unread, steps, whole = [], set(), [Decimal(0)], table.whole
    for row in dict.fromkeys(table.rows):
        passage, line = sources.get(row.passage), standard_lines().get(row.line)
        if not passage or not line or line.part == RATIOS or not passage.cells or period.cell < 0:
            notes.append("A row of the accounts could not be placed, so its statement is not added up.")
            whole = False
            continue
        # A row's last cells are left off if they are empty.
        if not (words := "".join(passage.cells[period.cell : period.cell + 1]).strip()):
            continue
        try:
            amount = _cell(passage, period.cell, table, sources)
        except ProofError:
            unread.add(line.name)
            continue
        amounts.append(amount)
        steps.append(_step(words, amount))
        label, sign = f"{passage.cells[0] or line.label}, {period.period}", -1 if row.flip else 1
        read = Input(label=label, number=sign * amount.number, citation=Citation.of(passage))
        lines[line.name] = (*lines.get(line.name, ()), read)
    # A row that is borrowed from another statement does not make that one whole.
    parts = [standard_lines()[name].part for name in (*lines, *unread)]
    column = Column(
        period=period.period,
        months=period.months,
        lines=lines | dict.fromkeys(sorted(unread), ()),
        whole=tuple(part for part in dict.fromkeys(parts) if whole and parts.count(part) > 1),
        rounding=max(steps) / 2,
    )
    return column, amounts


def _cell(row: Passage, at: int, table: replies.Table, sources: Sources) -> Amount:
    words = row.cells[at].strip()
    if not words.strip("-–—$€£ "):
        return Amount(Decimal(0), MONEY)
    # Alone, so that the same digits in another year are not taken for it.
    headers = (row.headers[0], row.headers[at]) if row.headers else ()
    alone = row.model_copy(update={"cells": (row.cells[0], words), "headers": headers})
    return _amount(alone, words, table.scale, f"{row.columns} {_caption(table.caption, sources)}", sources)


def _step(words: str, amount: Amount) -> Decimal:
    """What the last digit of a cell is worth."""
    digits = re.sub(r"\D", "", words).lstrip("0")
    return abs(amount.number) / int(digits) if digits else Decimal(0)


def _merged(columns: tuple[Column, ...], new: Column, notes: list[str]) -> tuple[Column, ...]:
    old = next((each for each in columns if (each.period, each.months) == (new.period, new.months)), None)
    if old:
        rounding = max(old.rounding, new.rounding)
        for name in (name for name in old.lines if old.lines[name] and new.lines.get(name)):
            first, second = (Cell.of(*column.lines[name]).number for column in (old, new))
            if abs(first - second) > rounding * 2:
                cited_at = filter(None, (each.lines[name][0].citation for each in (old, new)))
                label, places = standard_lines()[name].label, " and ".join(each.label for each in cited_at)
                notes.append(f"{label} for {new.period} differs between {places}. The first is spread.")
        # A line added to a whole statement would be counted twice.
        added = {name: rows for name, rows in new.lines.items() if _is_open(name, old)}
        whole = (*old.whole, *new.whole)
        new = old.model_copy(update={"lines": added | old.lines, "whole": whole, "rounding": rounding})
    merged = [new if each is old else each for each in columns] if old else [*columns, new]
    years = [re.findall(r"(?:19|20)\d\d", each.period) for each in merged]
    order = sorted(range(len(merged)), key=lambda at: years[at][-1] if all(years) else "")
    return tuple(merged[at] for at in order)


def _is_open(name: str, column: Column) -> bool:
    line = standard_lines()[name]
    return line.total or line.part not in column.whole


def _sums(sums: Sequence[replies.Sum], sources: Sources, notes: list[str]) -> Iterator[Input]:
    for each in sums:
        try:
            if not (passage := sources.get(each.passage)):
                raise ProofError("There is no such passage.")
            caption = f"{passage.columns} {_caption(each.caption, sources)}"
            if (amount := _amount(passage, each.figure, each.scale, caption, sources)).unscaled:
                raise ProofError("It has no unit.")
            yield Input(
                label=each.label, number=amount.number, unit=amount.unit, citation=Citation.of(passage)
            )
        except ProofError:
            notes.append(
                f"“{each.label}” is left out of the sources and uses: its figure or unit was not confirmed."
            )


def _amount(passage: Passage, words: str, scale: int | None, caption: str, sources: Sources) -> Amount:
    return quoted_amount(
        passage, words, "money", sources.writes_decimal_comma(passage.source), scale, caption
    )


def _caption(id: str, sources: Sources) -> str:
    named = sources.get(id)
    return " ".join((named.quote, named.columns, *named.headings)) if named else ""


def _figure(quote: Quote | None, unit: str, sources: Sources) -> Decimal | None:
    """The number of a few words, if their passage or its headers have it."""
    if not quote or not (passage := sources.get(quote.passage)):
        return None
    around, numbers = f"{passage.columns} | {passage.quote}", re.findall(NUMBER, quote.words)
    if folded(quote.words) not in folded(around) or not set(numbers) <= set(re.findall(NUMBER, around)):
        return None
    if unit == "count" and len(numbers) == 1:
        signed = re.search(rf"(?<!\w)[-−]?{re.escape(numbers[0])}", quote.words)
        amount = typed_amount(signed[0] if signed else numbers[0], unit)
    elif unit == "months" and numbers == [quote.words]:
        amount = typed_amount(f"{quote.words} months", unit) if "month" in around.casefold() else None
    else:
        amount = typed_amount(quote.words, unit)
    return amount.number if amount else None


def _room(model: Model) -> int:
    return min(_REPLY, model.context_window // 3)


def _parts(passages: Sequence[Passage], model: Model, most: int) -> list[list[Passage]]:
    return model.pieces(
        passages, lambda each: f"[{each.id}] {each.quote}", beside=_room(model) + _PROMPT, most=most
    )


def _nearest(passages: Sequence[Passage], words: str, model: Model) -> list[Passage]:
    """All of them if there is room, and else the sections that bear most on the words."""
    most = min(_SCORECARD_PART, model.context_window // 5)
    if len(_parts(passages, model, most)) < 2:
        return list(passages)
    best: dict[tuple[str, str], float] = {}
    scores = Ranker([f"{each.section} {each.reading}" for each in passages]).scores(words)
    for each, score in zip(passages, scores, strict=True):
        best[each.source, each.section] = max(score, best.get((each.source, each.section), 0))
    ranked = sorted(passages, key=lambda each: -best[each.source, each.section])
    kept = {each.id for each in _parts(ranked, model, most)[0]}
    return [each for each in passages if each.id in kept]
