"""What a figure takes from its place: a lead-in, headings, the sentence before, a row's label and a column's header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from tieout.evidence.mentions.dating import narrowed, period_of
from tieout.evidence.mentions.mention import Mention, in_sentence, read
from tieout.evidence.mentions.movement import Movement, direction, negativity
from tieout.evidence.mentions.subjects import Subject, labelled
from tieout.evidence.mentions.tokens import Words, metrics_of, says, terms_of
from tieout.text.citations import without_citations
from tieout.text.digits import writes_decimal_comma
from tieout.text.figures import Figure
from tieout.text.markup import blanked
from tieout.text.passages.passage import Passage
from tieout.text.periods import Period, is_dated
from tieout.text.sentences import Span, sentences
from tieout.text.stems import stem
from tieout.text.units import NO_UNIT, unit_in


def mentions_in(passages: Sequence[Passage], decimal_comma: bool | None = None) -> Iterator[Mention]:
    if decimal_comma is None:
        decimal_comma = writes_decimal_comma(" ".join(passage.text for passage in passages))
    before, section = "", None
    for passage in passages:
        before, section = before if passage.headings == section else "", passage.headings
        if passage.cells:
            yield from _in_row(passage, decimal_comma)
            continue
        text = without_citations(blanked(passage.text))
        for start, end in sentences(text):
            for mention in in_sentence(text[start:end], passage, passage.start + start, decimal_comma):
                yield _in_prose(mention, read(before))
            before = text[start:end]


def _above(passage: Passage) -> list[Words]:
    """The nearest first."""
    return [read(words) for words in (passage.lead, *passage.headings[:-3:-1])]


def _in_prose(mention: Mention, before: Words) -> Mention:
    above = _above(mention.passage)
    if len(mention.words) < 3 and not mention.topics and not any(map(str.isascii, mention.words)):
        mention.subject = _from_further(mention.subject, above[:2])
    _date(mention, above[:2])
    # "Mac revenue" says all, and takes nothing from a sentence on the iPhone before it.
    _widen(mention, above if mention.metrics and mention.subject.label else [*above, before])
    mention.setting = period_of(before)
    mention.unit = unit_in(mention.passage.unit)
    return mention


def _date(mention: Mention, above: Sequence[Words]) -> None:
    for words in above:
        own, period = mention.period, period_of(words)
        if is_dated(own) or own.relative or mention.movement.baseline:
            # A heading's "quarterly" still tells what a bare date is the end of.
            period = Period(months=0 if own.year else period.months)
        mention.period = narrowed(own, period)


def _widen(mention: Mention, around: Sequence[Words]) -> None:
    tokens = list(chain.from_iterable(around))
    mention.terms |= terms_of(tokens)
    mention.topics |= metrics_of(tokens)


def _in_row(passage: Passage, decimal_comma: bool) -> Iterator[Mention]:
    cursor, labels = 0, list[str]()
    for column, cell in enumerate(passage.cells):
        mentions = list(in_sentence(without_citations(cell), passage, 0, decimal_comma))
        headers, own_labels = _headers(passage, column, len(mentions)), _labels(labels, cell, len(mentions))
        for mention, header, own in zip(mentions, headers, own_labels, strict=True):
            start, cursor = _located(mention.figure, passage.text, cursor)
            mention.span = (passage.start + start, passage.start + cursor)
            mention.sentence = (passage.start, passage.end)
            mention.header = header
            yield _in_cell(mention, own, column)
        if not mentions and (found := passage.text.find(cell, cursor)) >= 0:
            cursor = found + len(cell)
        if not column or (not mentions and any(map(str.isalnum, cell))):
            labels.append(cell)


def _headers(passage: Passage, column: int, figures: int) -> list[str]:
    """One for each figure of a cell: "3.4x / 3.9x" under "Base / downside" has one each."""
    header = passage.headers[column] if column else ""
    halves = header.split(" / ")
    if len(halves) != figures or len(passage.cells[column].split(" / ")) != figures:
        return [header] * figures
    shared = " ".join(token.text for token in read(header) if token.period) if figures > 1 else ""
    return [f"{shared} {half}".strip() if not period_of(read(half)).year else half for half in halves]


def _labels(labels: list[str], cell: str, figures: int) -> list[list[str]]:
    """Those of each figure of a cell: "4.9% / 2.1%" beside "ROE / ROA" has one each."""
    halves = labels[-1].split(" / ") if labels and figures > 1 else []
    if len(halves) == figures == len(cell.split(" / ")) and all(metrics_of(read(half)) for half in halves):
        return [[*labels[:-1], half] for half in halves]
    return [labels] * figures


def _located(figure: Figure, row: str, cursor: int) -> Span:
    """Where a cell's figure is in the row as written, which may have marks or pipes inside it."""
    if (start := row.find(figure.text, cursor)) >= 0:
        return start, start + len(figure.text)
    start = end = row.find(figure.text[0], cursor)
    for character in re.sub(r"\s", "", figure.text) if start >= 0 else "":
        end = row.find(character, end) + 1 or end
    return (start, end) if start >= 0 else (cursor, len(row))


def _in_cell(mention: Mention, labels: list[str], column: int) -> Mention:
    passage, header = mention.passage, read(mention.header)
    # A cell such as "Quarterly" or "n/a" between a row's label and its figure names nothing.
    labels = sorted(labels, key=lambda each: bool(terms_of(read(each))))
    label = read(labels[-1] if labels else "")
    outer = [read(words) for words in (*labels[-2::-1][:2], passage.group)]
    beside = [read(words) for words in passage.headers[max(1, column - 3) : column][::-1]]
    above = _above(passage)
    _measure(mention, (*labels[-1:], passage.headers[column], passage.unit))
    mention.subject = _from_further(_from_edges(mention, label, header), [*outer, *beside, *above[:2]])
    if not mention.words and not mention.movement.change:
        mention.movement = _moved(mention, label, header)
    for words in () if mention.movement.baseline else (header, label, *outer, read(passage.headers[0])):
        mention.period = narrowed(mention.period, period_of(words))
    _date(mention, above[:2])
    _widen(mention, [label, header, *outer, *above])
    return mention


def _measure(mention: Mention, declarations: Sequence[str]) -> None:
    units = [unit_in(words) for words in declarations]
    unit = next((each for each in units if each.power or each.percent), NO_UNIT)
    mention.unit = unit._replace(currency=next((each.currency for each in units if each.currency), ""))
    if unit.percent and mention.figure.bare:
        mention.figure = replace(mention.figure, kind="percent")


def _moved(mention: Mention, label: Words, header: Words) -> Movement:
    """A column or row of changes, or of losses. "Change in inventories" is a line of its own, not a change."""
    edges = [*header, *label] if len(label) < 3 or mention.figure.kind != "amount" else header
    if not says(edges, "change", "rate", "movement"):
        return mention.movement._replace(sign=mention.movement.sign or negativity([*label, *header]))
    either = says(edges, "up") and says(edges, "down")
    return mention.movement._replace(change=True, sign=(0 if either else direction(edges)) or 1)


def _from_edges(mention: Mention, label: Words, header: Words) -> Subject:
    """A cell's subject: from its own words, else from its row's label and its column's header."""
    own, column = mention.subject, labelled(header)
    if sum(any(map(str.isdigit, cell)) and len(cell) < 16 for cell in mention.passage.cells[1:12]) < 2:
        # Over a row's only figure, a header such as "Reading" tells it from nothing.
        column = column._replace(label=frozenset())
    edges = labelled(label).joined(column._replace(label=column.label - {stem("actual")}))
    if own.metrics - {"per share", "price"} or (own.metrics and not edges.metrics):
        return own._replace(near=own.near | edges.near)
    return edges.joined(own._replace(metrics=frozenset()))


def _from_further(subject: Subject, further: Sequence[Words]) -> Subject:
    """Where nothing nearer says what a figure is, the first of these that names one metric does."""
    outer = next((labelled(words) for words in further if metrics_of(words)), Subject())
    if subject.metrics or subject.label or len(outer.metrics) != 1:
        return subject
    return subject._replace(metrics=outer.metrics, facets=subject.facets | outer.facets, parts=outer.parts)
