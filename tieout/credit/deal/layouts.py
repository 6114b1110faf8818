"""A file's labelled values, however they are laid out: lines, columns, tables, or a heading over its text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from tieout.credit.deal.cells import cells_of, is_figure
from tieout.credit.deal.fields import Field, split_field
from tieout.credit.deal.files import File, is_crowded
from tieout.credit.deal.labels import facilities_in, only_qualifies, terms_labelled
from tieout.credit.deal.vocabulary import cue, says
from tieout.evidence import Passage
from tieout.text.dates import period_marks
from tieout.text.markup import MARKER, plain, title
from tieout.text.units import unit_in

_LINE = re.compile(r"(?P<gap>(?:[ \t]*(?:\r\n|[\r\n\f]))*)(?P<raw>[^\r\n\f]*)")
_NUMBERING = re.compile(
    r"(?i)^\W*(?:(?:article|section|clause|part) [\dIVX]+\W+|\d{1,2}(?:\.\d{1,2})*\.?\s+)"
)
_PAIR = re.compile(
    r"(?:\*\*(?P<bold>[^*]{2,70}?)[:.]?\*\*[\s:–—-]*|(?P<label>[^\W_][^:|\t]{1,80}?)"
    r"(?:\s*[:：](?!\d)\s*|\s*(?:\t|\.{4,}| \.\.+ | \| )\s*| {2,}| [–—=-] ))(?P<value>.*)"
)
_NEXT_PAIR = re.compile(r"(?:\s*[;|•·]\s+|(?<=\.) |\s{2,})(?=\**[A-Z][\w /-]{1,30}:\**\s)")
_MOST_ITEMS = 8


@dataclass(frozen=True)
class _Line:
    start: int
    end: int
    raw: str
    after_blank: bool

    @property
    def is_item(self) -> bool:
        return bool(MARKER.match(self.raw))

    @property
    def is_heading(self) -> bool:
        return self.raw.startswith("#") or (
            self.raw.isupper() and not re.search(r":\s*\S|\S {2,}\S", self.raw)
        )

    @property
    def inner_bars(self) -> int:
        return 0 if self.raw.lstrip().startswith("|") else self.raw.count(" | ")

    @property
    def words(self) -> str:
        marker = MARKER.match(self.raw)
        return _NUMBERING.sub("", self.raw[marker.end() if marker else 0 :].strip("# \t\ufeff")).strip()

    @property
    def pair(self) -> tuple[str, str] | None:
        match = _PAIR.fullmatch(self.words)
        return match and (plain(match["bold"] or match["label"]), match["value"].strip("* "))


def fields_of(file: File, own_name: str = "") -> list[Field]:
    """`own_name` is the borrower's, which may head a column."""
    matches = (match for match in _LINE.finditer(file.paper.text) if match["raw"].strip())
    lines = [_Line(*each.span("raw"), each["raw"], len(each["gap"].splitlines()) > 1) for each in matches]
    found = [field for passage in file.passages if passage.cells for field in cells_of(passage, own_name)]
    found += (field for row in _open_rows(file, lines) for field in cells_of(row, own_name))
    starts = [passage.start for passage in file.passages]
    for at, line in enumerate(lines if file.passages else ()):
        near = file.passages[min(bisect_right(starts, line.end - 1), len(starts)) - 1]
        in_table = near.cells and near.start < line.end and line.start < near.end
        if not says("instruction", line.raw) and not (in_table and (len(near.cells) > 2 or "|" in line.raw)):
            fields = _of_line(file, line, lines[at + 1 : at + 2 * _MOST_ITEMS])
            found += (field for field in fields if not in_table or not any(near.headers))
    kept = (each for field in found if not is_crowded(field.value) for each in split_field(field))
    return sorted(kept, key=lambda field: field.passage.start)


def _open_rows(file: File, lines: Sequence[_Line]) -> Iterator[Passage]:
    """The rows of a table typed with bars between its cells, but none around them and no rule under its header."""
    for bars, group in groupby(lines, key=lambda line: line.inner_bars):
        head, *rows = group
        headers = tuple(map(plain, head.raw.split(" | ")))
        for line in rows if bars > 1 and file.passages else ():
            row = _passage(file, line.start, line.end)
            own = {
                "cells": tuple(map(plain, line.raw.split(" | "))),
                "unit": unit_in(headers[0]).words or row.unit,
            }
            if not row.cells and ": " not in line.raw:
                yield row.model_copy(update={**own, "headers": headers})


def _of_line(file: File, line: _Line, later: Sequence[_Line]) -> Iterator[Field]:
    if line.raw.lstrip().startswith("|"):
        yield from _first_row(file, line)
        return
    label, value = line.pair or (title(line.words), "")
    if value:
        rest = list(_wrapped(line, later))
        words = " ".join([value, *(each.raw.strip() for each in rest)])
        passage = _passage(file, line.start, [line, *rest][-1].end)
        first, *others = _NEXT_PAIR.split(words) if not facilities_in(words) else [words]
        yield Field(passage, label, plain(first))
        for other, _, stated in (plain(each).partition(":") for each in others):
            yield Field(passage, other, stated.strip())
    elif later and terms_labelled(label):
        yield from _under(file, line, label, later)


def _first_row(file: File, line: _Line) -> Iterator[Field]:
    cells = [plain(cell) for cell in line.raw.split("|") if cell.strip()]
    for label, value in zip(cells[::2], cells[1::2], strict=True) if len(cells) in (2, 4) else ():
        is_header = terms_labelled(value) or (only_qualifies(value) and not period_marks(value))
        if terms_labelled(label) and not is_header:
            yield Field(_passage(file, line.start, line.end), label, value)


def _wrapped(line: _Line, later: Sequence[_Line]) -> Iterator[_Line]:
    for each in later:
        indented = len(each.raw) - len(each.raw.lstrip()) > len(line.raw) - len(line.raw.lstrip()) + 3
        goes_on = each.raw[0].isspace() or each.raw[0].islower() or len(line.raw) > 65
        is_new = each.pair or each.is_item or each.is_heading or "|" in each.raw
        if each.after_blank or (not indented and (is_new or not goes_on)):
            return
        yield each
        line = replace(each, raw=each.raw.lstrip().ljust(len(each.raw)))


def _under(file: File, line: _Line, label: str, later: Sequence[_Line]) -> Iterator[Field]:
    """What stands under a label: a list, with any words that lead into it, or one paragraph."""
    first = later[0]
    if first.raw.startswith(("#", "|")) or (first.is_heading and line.is_heading):
        return
    if len(later) > 1 and all(is_figure(each.raw) for each in later[:2]):
        # A table saved with each cell on a line of its own. Nothing tells which column is which.
        return
    leads = first.raw.rstrip().endswith(":")
    items = list(takewhile(lambda each: each.is_item or each.raw[0].isspace(), later[leads:]))[:_MOST_ITEMS]
    dated = [(each, each.pair) for each in items if each.pair and _is_heading_of_value(each.pair[0])]
    for each, (when, value) in dated:
        yield Field(_passage(file, each.start, each.end), label, plain(value), when)
    if items and not dated:
        words = "".join(("; " if each.is_item else " ") + plain(each.words).rstrip(".;") for each in items)
        value = f"{plain(first.words)} {words[1:].strip()}" if leads else words[1:]
        yield Field(_passage(file, first.start, items[-1].end), label, value.strip(), headed=True)
    elif not items and not leads and not (first.pair and terms_labelled(first.pair[0])):
        lines = [first, *_wrapped(first, later[1:])]
        value = plain(" ".join(each.raw for each in lines))
        yield Field(_passage(file, first.start, lines[-1].end), label, value, headed=True)


def _is_heading_of_value(words: str) -> bool:
    return bool(period_marks(words) or facilities_in(words) or cue("thereafter").fullmatch(words))


def _passage(file: File, start: int, end: int) -> Passage:
    """The passage that holds these characters, or else one made of them alone."""
    near = next((each for each in file.passages if each.end > start), file.passages[-1])
    text = file.paper.text[start:end]
    marker = MARKER.match(text)
    start += marker.end() if marker else len(text) - len(text.lstrip())
    if near.start <= start and end - (len(text) - len(text.rstrip())) <= near.end:
        return near
    page = near.page and file.paper.text.count("\f", 0, start) + 1
    own = {"start": start, "end": end, "text": file.paper.text[start:end].strip("| "), "page": page}
    return near.model_copy(update={**own, "cells": (), "headers": ()})
