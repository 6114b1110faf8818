"""A policy cut into the pieces that are read one at a time: sentences, list items and table rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tieout.credit.papers import Citation, Paper
from tieout.credit.policy.figures import in_digits
from tieout.credit.policy.outline import Outline, unnumbered
from tieout.credit.policy.vocabulary import says
from tieout.evidence import Passage, split_passages
from tieout.text.digits import writes_decimal_comma
from tieout.text.markup import plain
from tieout.text.sentences import sentences

# A numbered clause that a converter left in the same paragraph as the one before.
_NEXT_CLAUSE = re.compile(r"\n(?=[ \t]*\d{1,3}(?:\.\d{1,3})+\.? +[A-Z])")
_TITLE = re.compile(
    r"\b(?:policy|manual|standards|guidelines|schedule|statement|framework|handbook|criteria|rules|guide)\b",
    re.I,
)
# A rule set in bold or in capitals looks like a heading.
_RULE = re.compile(r"(?:[:≤≥]|\b(?:must|shall|maximum|minimum)\b[^:]*?) ?[$€£]?\d", re.IGNORECASE)
_CONTENTS = re.compile(r"(?:table of )?contents", re.IGNORECASE)
_BANK = re.compile(r".*(?:bank|credit union|\bplc|\bN\.A\.|\bAG|\bLtd)\b\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Clause:
    text: str
    """With its numbers in digits, and without its own numbering."""
    citation: Citation
    title: str = ""
    """The document's, without the bank's name."""
    headings: tuple[str, ...] = ()
    lead: str = ""
    """The sentence that introduces the list or the table that it is in."""
    cells: tuple[tuple[str, str], ...] = ()
    """A row's headers and cells."""
    decimal_comma: bool | None = None
    is_only_row: bool = False

    @property
    def section(self) -> str:
        return self.headings[-1] if self.headings else ""


def clauses_of(paper: Paper) -> Iterator[Clause]:
    outline = Outline(paper.text)
    passages = [
        each for each in split_passages(paper.name, outline.body) if not _CONTENTS.fullmatch(each.section)
    ]
    title, comma = _title(passages, paper.text), writes_decimal_comma(paper.text)
    rows = Counter(_table(each) for each in passages if each.cells)
    for marked in _with_merged_cells(each for each in passages if not _is_heading(each)):
        unmarked = outline.above(marked.start)
        passage = marked.model_copy(update={"section": unmarked[-1]}) if unmarked else marked
        caption, lead = _introduction(passage)
        above = (*passage.headings, *unmarked, caption, passage.group)
        headings = tuple(
            unnumbered(each) for each in above if each not in ("", title) and not _RULE.search(each)
        )
        place = (_BANK.sub("", title), headings, lead)
        if passage.cells:
            cells = tuple(zip(passage.headers, map(in_digits, passage.cells), strict=True))
            yield Clause(
                in_digits(passage.quote),
                Citation.of(passage),
                *place,
                cells,
                comma,
                rows[_table(marked)] == 1,
            )
        else:
            for cited in _sentences(paper, passage):
                yield Clause(in_digits(unnumbered(cited.quote)), cited, *place, (), comma)


def _table(row: Passage) -> tuple[object, ...]:
    return row.headings, row.lead, row.headers[:1]


def _with_merged_cells(passages: Iterable[Passage]) -> Iterator[Passage]:
    """A first cell that is merged over several rows is written in the top one alone."""
    last: Passage | None = None
    for passage in passages:
        is_merged = any(passage.headers[:1]) and not passage.cells[0]
        if is_merged and last and _table(last) == _table(passage):
            passage = passage.model_copy(update={"cells": (last.cells[0], *passage.cells[1:])})
        last = passage
        yield passage


def _sentences(paper: Paper, passage: Passage) -> Iterator[Citation]:
    cuts = [match.start() for match in _NEXT_CLAUSE.finditer(paper.text, passage.start, passage.end)]
    for span in zip((passage.start, *cuts), (*cuts, passage.end), strict=True):
        for start, end in sentences(paper.text, *span):
            place = {"quote": plain(paper.text[start:end]), "start": start, "end": end}
            yield Citation.of(passage).model_copy(update=place)


def _title(passages: Sequence[Passage], text: str) -> str:
    """The heading that stands above all others, or else a first heading or line that calls itself a policy."""
    tops = list(dict.fromkeys(passage.headings[0] for passage in passages if passage.headings))
    if len(tops) == 1 and any(len(passage.headings) > 1 for passage in passages):
        return tops[0]
    first = tops[0] if tops else text.lstrip("\ufeff \r\n").partition("\n")[0].strip()
    return first if _TITLE.search(first) and (tops or not re.search(r"[\d.]|.{100}", first)) else ""


def _is_heading(passage: Passage) -> bool:
    """A heading that holds a figure is a passage too."""
    return passage.quote.endswith(passage.section or "\0") and not _RULE.search(passage.quote)


def _introduction(passage: Passage) -> tuple[str, str]:
    """The words before a list or a table: a caption, which is read as a heading, or else a sentence."""
    last = [passage.lead[start:end] for start, end in sentences(passage.lead)][-1:]
    words = in_digits(unnumbered(re.sub(r".*\. (?=\d+\.\d+ [A-Z])|^Table \w+\W*", "", "".join(last))))
    if words.endswith(".") and not re.search(r"\b(?:table|following)\b", words):
        return "", ""
    is_sentence = says("verbs", words) or words.endswith(".") or re.search(r"\d", words)
    return ("", words) if is_sentence else (words.rstrip(": "), "")
