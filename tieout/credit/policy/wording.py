"""A sentence, or one cell of a table, with all that is needed to read it on its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tieout.credit.deal.quantities import Quantity
from tieout.credit.policy.clauses import Clause
from tieout.credit.policy.conditions import above, confines, headed, kinds_in, within
from tieout.credit.policy.figures import in_digits, quantities_in
from tieout.credit.policy.measures import Measure, loosely_in, measures, named_in
from tieout.credit.policy.records import Condition, Threshold
from tieout.credit.policy.statements import Bound, Statement, bound_in, cue_in, statements_in
from tieout.credit.policy.subjects import subjects_of
from tieout.credit.policy.vocabulary import says
from tieout.evidence.text.sentences import sentences

# "75%, except for hotels, where it is 60%" is two limits.
_CARVED_OUT = re.compile(r",? except (?:for |in the case of )?([^,]+), (?:where|for which|which) ")
# Each of these is read as the plainer wording beside it.
_REWORDED = (
    (re.compile(r"\b(?:over |for |to )?as (?:long|far|high|much) as (?=[$€£]?\d)"), "up to "),
    (re.compile(r"\b(?:at |to )?as (?:low|little) as (?=[$€£]?\d)"), "at least "),
    (re.compile(r"(?<=\w), (?:al)?though (?=[^,;]*\b(?:may|can|must)\b[^,;]*\d)"), "; "),
    (re.compile(r"^(?:Because|Since|Given) [^,\d]+, "), ""),
)
_LABEL = re.compile(r"([^:\d]{2,70}?)(?::| [-–—] )")


@dataclass(frozen=True)
class Wording:
    text: str
    statements: tuple[Statement, ...]
    conditions: tuple[Condition, ...]
    """From outside the text, and from its label."""
    hints: tuple[str, ...]
    """The words around it, the nearest first: they may name its measure, bound and level."""
    label: str = ""
    """What a list item or a row calls it."""

    @property
    def prohibits(self) -> bool:
        """It names what the bank will not do. An item with no verb may leave that to its heading."""
        return says("prohibition", self.text, *(() if says("verbs", self.text) else self.hints[:1]))


def wordings_of(clause: Clause) -> Iterator[Wording]:
    if clause.cells:
        yield from _row(clause)
        return
    text = _CARVED_OUT.sub(r"; for \1, ", f"{clause.lead} {clause.text}".strip())
    for phrase, plainer in _REWORDED:
        text = phrase.sub(plainer, text)
    match = _LABEL.match(clause.text)
    label = match[1] if match and not says("verbs", match[1]) else ""
    statements = statements_in(text, quantities_in(text, label or clause.section, clause.decimal_comma))
    labelled = [] if re.match(r"(?i)for |where |if ", label) else _scopes(label)
    yield Wording(text, tuple(statements), (*_headings(clause), *labelled), clause.headings[:-3:-1], label)


def thresholds(measure: Measure, quantity: Quantity, bound: Bound | None) -> tuple[Threshold, ...]:
    """Of a size or a band. None where code cannot hold a deal to it."""
    fitted = measure.fit(quantity) if measure.name else None
    if not fitted or not (bound or fitted.upto):
        return ()
    ends = (
        [(Bound("min"), fitted.number), (Bound("max"), fitted.upto)]
        if fitted.upto
        else [(bound, fitted.number)]
    )
    return tuple(
        Threshold(measure=measure.name, bound=end.side, strict=end.strict, number=number, unit=fitted.unit)
        for end, number in ends
        if end
    )


def _row(clause: Clause) -> Iterator[Wording]:
    cells = [(header, cell) for header, cell in clause.cells if not _is_aside(header)]
    names = " ".join(cell for _, cell in cells[:2] if not re.search(r"\d", cell))
    read = [
        (header, cell, statements_in(cell, quantities_in(cell, f"{header} {names}", clause.decimal_comma)))
        for header, cell in cells
    ]
    bands = [each for at, each in enumerate(read) if each[2] and _is_band(each[0], at, read)]
    labels = [
        cell for _, cell, figures in read if not figures and cell.strip("-–— ").lower() not in ("", "n/a")
    ]
    conditions = [*_headings(clause), *within(clause.lead)[0], *(_band(*each) for each in bands)]
    scoping = [cell for at, (header, cell) in enumerate(cells) if not at or _is_scope(header, cell)]
    conditions += [scope for label in labels if label in scoping for scope in _scopes(label)]
    alone = sum(bool(figures) for _, _, figures in read) - len(bands) == 1
    for header, cell, statements in read:
        if statements and (header, cell, statements) not in bands:
            hints = (header, *labels, clause.lead, *clause.headings[:-3:-1])
            label = header if named_in(header) or (cue_in(header) and len(read) > 2) else "".join(labels[:1])
            column = _scopes(headed(header) if alone else header)
            for words in (cell[start:end] for start, end in sentences(cell)):
                own = statements_in(words, quantities_in(words, f"{header} {names}", clause.decimal_comma))
                yield Wording(words, tuple(own), (*conditions, *column), hints, label or header)


def _headings(clause: Clause) -> list[Condition]:
    """A heading may name a size too, as "Loans above $10 million" does."""
    read = [(each, statements_in(each, quantities_in(each))) for each in map(in_digits, clause.headings)]
    sized = [
        (words, figures) for words, figures in read if any(each.cue or each.quantity.upto for each in figures)
    ]
    return [*above(clause), *(_band("", *each) for each in sized)]


def _is_scope(header: str, cell: str) -> bool:
    return bool(kinds_in(cell)) or says("scope_column", header) or says("sector", cell)


def _is_aside(header: str) -> bool:
    return len(header.split()) < 3 and says("aside_column", header)


def _is_band(header: str, at: int, read: list[tuple[str, str, list[Statement]]]) -> bool:
    """A cell whose figure says which deals the row is for."""
    is_sentence = says("binding", read[at][1])
    heads_figures = at == 0 and not is_sentence and any(figures for _, _, figures in read[1:])
    return says("scope_column", header) or (heads_figures and cue_in(header) not in ("ceiling", "floor"))


def _band(header: str, cell: str, statements: list[Statement]) -> Condition:
    found: list[Threshold] = []
    for each in statements:
        sized = [measures()["amount"]] if each.quantity.measure == "money" else []
        subjects = subjects_of(each, each.before, None, [header]) or sized
        read = thresholds(subjects[0], each.quantity, each.bound() or bound_in(header)) if subjects else ()
        if not read:
            return Condition(words=f"{header} {cell}".strip(), case=True)
        found += read
    return Condition(words=f"{header} {cell}".strip(), thresholds=tuple(found))


def _scopes(label: str) -> list[Condition]:
    """A label that names a measure confines it only by the kinds beside it."""
    words = re.sub(r"\([^)]*\)", "", label).strip()
    if re.search(r"\d", words) and not named_in(words):
        return [Condition(words=words, case=True)]
    if named_in(words) or len(words) > 80 or (cue_in(words) and loosely_in(words)):
        return within(words)[0]
    return [Condition(words=words)] if confines(words) and not says("role", words) else []
