"""A sentence, or one cell of a table, with all that is needed to read it on its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tieout.credit.deal.quantities import Quantity
from tieout.credit.policy.clauses import Clause
from tieout.credit.policy.conditions import above, confines, headed, kinds_in, within
from tieout.credit.policy.figures import in_digits, quantities_in
from tieout.credit.policy.measures import Measure, loosely_in, measures, named_in
from tieout.credit.policy.records import Condition, Threshold
from tieout.credit.policy.statements import Bound, Statement, bound_in, cue_in, statements_in
from tieout.credit.policy.subjects import subjects_of
from tieout.credit.policy.vocabulary import says
from tieout.text.sentences import sentences

# "75%, except for hotels, where it is 60%" is two limits.
_CARVED_OUT = re.compile(r",? except (?:for |in the case of )?([^,]+), (?:where|for which|which) ")
# Each of these is read as the plainer wording beside it.
_REWORDED = (
    (re.compile(r"\b(?:over |for |to )?as (?:long|far|high|much) as (?=[$€£]?\d)"), "up to "),
    (re.compile(r"\b(?:at |to )?as (?:low|little) as (?=[$€£]?\d)"), "at least "),
    (re.compile(r"(?<=\w), (?:al)?though (?=[^,;]*\b(?:may|can|must)\b[^,;]*\d)"), "; "),
    (
        re.compile(r"[,;] (?:and |or )?(?:otherwise|else|failing that),? (?=(?:up to )?[$€£]?\d)"),
        "; for other loans, ",
    ),
    (re.compile(r"(?<=\w) (?:otherwise|in (?:all )?other cases)(?=\W*$)"), " for other loans"),
    (
        re.compile(
            r"\bcovers? (?:[\w'’-]+ ){0,3}?(?:debt service|repayments|(?:interest (?:and|plus) (?:\w+ )?principal))\b"
        ),
        "cover debt service",
    ),
    (re.compile(r"\bcovers? (?:(?!principal)[\w'’-]+ ){0,3}?interest\b(?! (?:and|plus))"), "cover interest"),
    (
        re.compile(
            r"(?<=least )(?:equal to|as (?:large|great|much) as|equivalent to)(?= the (?:loan|facility))"
        ),
        "100% of",
    ),
    (re.compile(r"(?<=must be rated )(?:at least )?investment[ -]grade"), "at least BBB-"),
    (re.compile(r"^(?:Because|Since|Given) [^,\d]+, "), ""),
)
_FOR_ALL = re.compile(
    r"(?:All|Every) (?:loans?|facilit\w+),? (?:whatever|regardless of|irrespective of) "
    r"(?:the |its |their )?(?:\w+ )?(?:type|sector|kind|class)"
)
_NEXT_LABEL = re.compile(r"\d[^:]*[;/] ([^:\d]{2,40}): ")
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
        heading = () if says("verbs", self.text) else self.hints[:1]
        return says("prohibition", self.text, *heading) or any(each.lower() == "red" for each in heading)


class _Cell(NamedTuple):
    header: str
    text: str
    statements: tuple[Statement, ...]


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
    headings = [] if _FOR_ALL.match(clause.text) else _headings(clause)
    # "Offices: 65%; hotels: 60%" has a label for each figure, and none for the whole.
    labelled = (
        [] if re.match(r"(?i)for |where |if ", label) or _has_next_kind(clause.text) else _scopes(label)
    )
    yield Wording(text, tuple(statements), (*headings, *labelled), clause.headings[:-3:-1], label)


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
    kept = [(header, cell) for header, cell in clause.cells if not _is_aside(header)]
    names = " ".join(cell for _, cell in kept[:2] if not re.search(r"\d", cell))

    def read(header: str, words: str) -> _Cell:
        figures = quantities_in(words, f"{header} {names}", clause.decimal_comma)
        return _Cell(header, words, tuple(statements_in(words, figures)))

    cells = [read(*each) for each in kept]
    bands = [each for each in cells if each.statements and _is_band(each, cells, clause)]
    limits = [each for each in cells if each.statements and each not in bands]
    labels = [
        each for each in cells if not each.statements and each.text.strip("-–— ").lower() not in ("", "n/a")
    ]
    conditions = [*_headings(clause), *within(clause.lead)[0], *map(_band, bands)]
    conditions += [
        scope for each in labels if each is cells[0] or _is_scope(each) for scope in _scopes(each.text)
    ]
    label = labels[0].text if labels else ""
    around = (*(each.text for each in labels), clause.lead, *clause.headings[:-3:-1])
    for header, text, _ in limits:
        if _is_kind_of_deal(header, label):
            column, hints, name = [Condition(words=header)], around, label
        else:
            column, hints = _scopes(headed(header) if len(limits) == 1 else header), (header, *around)
            name = header if named_in(header) or (cue_in(header) and len(cells) > 2) else label or header
        for words in (text[start:end] for start, end in sentences(text)):
            yield Wording(words, read(header, words).statements, (*conditions, *column), hints, name)


def _has_next_kind(text: str) -> bool:
    return any(_is_scope(_Cell("", label, ())) for label in _NEXT_LABEL.findall(text))


def _is_kind_of_deal(header: str, label: str) -> bool:
    """Over a row of LTVs, "Pre-let" says which deals a column is for."""
    theirs, ours = ([measures()[hit.key].name for hit in named_in(words)] for words in (header, label))
    return any(ours) and bool(theirs) and not any(theirs)


def _headings(clause: Clause) -> list[Condition]:
    """A heading may name a size too, as "Loans above $10 million" does."""
    read = (
        _Cell("", each, tuple(statements_in(each, quantities_in(each))))
        for each in map(in_digits, clause.headings)
    )
    sized = [each for each in read if any(one.cue or one.quantity.upto for one in each.statements)]
    # In "Mid-market (revenue up to $500m)" the size is what the name means.
    defined = tuple(each.text.partition(" (")[0] for each in sized if " (" in each.text)
    named = (each for each in above(clause) if each.words not in defined or not says("sizes", each.words))
    return [*named, *map(_band, sized)]


def _is_scope(cell: _Cell) -> bool:
    return bool(kinds_in(cell.text)) or says("scope_column", cell.header) or says("sector", cell.text)


def _is_aside(header: str) -> bool:
    return len(header.split()) < 3 and says("aside_column", header)


def _is_band(cell: _Cell, row: Sequence[_Cell], clause: Clause) -> bool:
    """A cell whose figure says which deals the row is for."""
    if says("scope_column", cell.header):
        return True
    is_bare = not any(each.cue or each.quantity.upto for each in cell.statements)
    is_ratio = any(measures()[hit.key].over for hit in named_in(cell.header))
    is_limit = (
        (is_ratio and (is_bare or clause.is_only_row))
        or says("binding", cell.text)
        or cue_in(cell.header) in ("ceiling", "floor")
    )
    return cell is row[0] and not is_limit and any(each.statements for each in row[1:])


def _band(band: _Cell) -> Condition:
    header, cell, statements = band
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
    if (
        named_in(words)
        or len(words) > 80
        or (cue_in(words) and (loosely_in(words) or says("putting_in", words)))
    ):
        return within(words)[0]
    return [Condition(words=words)] if confines(words) and not says("role", words) else []
