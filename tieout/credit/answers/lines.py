"""A paper as the lines that can be an answer: sentences, list items and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from textwrap import shorten

from tieout.credit.answers.question import LIMITS
from tieout.credit.answers.terms import Terms, asked_in, said_in, spaced, years_among
from tieout.credit.answers.vocabulary import cue
from tieout.credit.deal.files import is_caption
from tieout.credit.papers import FACTS, Citation, Paper
from tieout.credit.search.chunks import Sections, marker_of, standing_of
from tieout.evidence import Passage, split_passages
from tieout.text.markup import plain
from tieout.text.sentences import sentences

_LONGEST_LEAD = 100
_NUMBERING = re.compile(r"(?:^|(?<=> ))(?:[\d.]+|[IVX]+\.|(?i:article) \w+ [-–—]) +")
_ALIGNED = re.compile(r"\A([A-Z][^\n:.]{1,30}?):?(?: {3,}|\t+)(?=\S)")
_ENTRY = re.compile(r"\n(?=[A-Z][^\n:.]{1,30}?:?(?: {3,}|\t+)\S)")
# A row of two labels in bold, each with its value.
_SIDE_BY_SIDE = re.compile(r"\|? ?(?:\*\*[^|]+\*\*:? ?\| ?[^|*]+\|? ?){2}$")
_LABEL = re.compile(r"([^:.;]{2,60}): +\S")


@dataclass(frozen=True)
class Line:
    passage: Passage
    section: str
    words: str
    label: str = ""
    lead: str = ""
    """The lead-in of its list, or the label of its paragraph."""
    columns: tuple[tuple[str, str], ...] = ()
    """A table row's headers and cells."""
    commentary: bool = False

    @cached_property
    def terms(self) -> Terms:
        return said_in(self.words) | asked_in(self.label).union(*(asked_in(each) for each, _ in self.columns))

    @cached_property
    def setting(self) -> Terms:
        """What the headings and the lead-in bear out."""
        corner = self.passage.headers[:1] if any(header for header, _ in self.columns) else ()
        above = (*self.passage.headings, self.lead, *corner)
        return frozenset().union(*map(said_in, above))

    @property
    def standalone(self) -> str:
        """With enough of what stands above it to be understood, and no more: a model reads it."""
        lead = "" if self.label and len(self.lead) > _LONGEST_LEAD else shorten(self.lead, _LONGEST_LEAD)
        return ": ".join(filter(None, (_NUMBERING.sub("", self.section), lead.rstrip(":"), self.words)))

    @property
    def citation(self) -> Citation:
        return Citation.of(self.passage).model_copy(update={"section": self.section})

    def narrowed(self, asked: Terms) -> "Line":
        """A table row, cut down to the columns that a question names."""
        wanted = asked - asked_in(self.label)
        named = [len(wanted & (asked_in(header) | said_in(header))) for header, _ in self.columns]
        if not any(named):
            return self
        kept = [each for each, count in zip(self.columns, named, strict=True) if count == max(named)]
        # A cell may say what the row is about, as where the first holds only a reference.
        lacking = wanted - years_among(wanted) - LIMITS - _row(self, tuple(kept)).terms
        return _row(self, tuple(each for each in self.columns if each in kept or lacking & asked_in(each[1])))


@lru_cache(maxsize=64)
def lines_of(paper: Paper) -> tuple[Line, ...]:
    sections = Sections(paper.text)
    lines: list[Line] = []
    for passage, lead in _with_captions(paper):
        if (standing := standing_of(passage)) != "contents":
            section = _section(*sections.at(passage.start))
            whole = Line(
                passage,
                section,
                passage.quote,
                lead=lead,
                commentary=standing == "commentary" and paper.role not in FACTS,
            )
            lines += _rows(whole, lines[-1:], paper.text) if passage.cells else _sentences(whole)
    return tuple(lines)


def _with_captions(paper: Paper) -> Iterator[tuple[Passage, str]]:
    """In a deal's plain text, a bare "Guarantor" says whose the figures under it are."""
    caption = None
    for passage, lead in _with_leads(paper):
        if paper.role in FACTS and is_caption(passage, paper.text):
            caption = None if passage.quote.endswith(":") else passage
        elif caption and caption.headings == passage.headings:
            lead = lead or caption.quote
        yield passage, lead


def _with_leads(paper: Paper) -> Iterator[tuple[Passage, str]]:
    """A passage's own lead runs the lead-ins of earlier lists together, and misses items that are not indented."""
    opener, nested, last = "", False, None
    for passage in split_passages(paper.name, paper.text):
        if opener and opener in passage.lead:
            lead = passage.lead if nested else passage.lead[passage.lead.rfind(opener) :]
        elif opener and last and _goes_on(last, passage, paper.text):
            lead = opener
        else:
            opener, lead = "", passage.lead
        yield passage, lead
        last = passage
        if passage.quote.endswith(":"):
            opener, nested = plain(passage.text[slice(*max(sentences(passage.text)))]), bool(lead)


def _goes_on(last: Passage, passage: Passage, text: str) -> bool:
    """It is a lettered item, more of the item before, or the one paragraph that a colon leads to."""
    lettered = marker_of(text, passage).lstrip("(")[:1].islower()
    led_to = last.quote.endswith(":") and not passage.quote.endswith(":")
    return last.headings == passage.headings and (lettered or led_to or text[last.end : passage.start] == " ")


def _section(above: str, section: str) -> str:
    """A heading of one word, as "2.1 Leverage", does not say what it is a part of."""
    parent = above.rpartition(" > ")[2]
    return f"{parent} > {section}" if len(section.split()) < 3 and parent[:1].isdigit() else section


def _sentences(whole: Line) -> Iterator[Line]:
    lead = whole.lead
    for at, words in enumerate(_pieces(whole.passage.text)):
        label = match[1] if (match := _LABEL.match(words)) else ""
        yield replace(whole, words=words, label=label, lead=whole.lead if label else lead)
        lead = f"{whole.lead} {label}".strip() if label and not at else lead


def _pieces(text: str) -> Iterator[str]:
    """Sentences, and the lines of a term sheet that spaces lay out in two columns."""
    for entry in _ENTRY.split(text):
        labelled = _ALIGNED.sub(r"\1: ", entry)
        yield from filter(None, (plain(labelled[start:end]) for start, end in sentences(labelled)))


def _rows(whole: Line, before: list[Line], text: str) -> Iterator[Line]:
    passage = whole.passage
    row = replace(whole, label=passage.cells[0].rstrip(":"), lead=passage.group or _caption(whole.lead))
    headers = passage.headers or ("",) * len(passage.cells)
    if (len(headers) == 2 and _is_a_row(headers)) or _SIDE_BY_SIDE.match(passage.text):
        if _is_a_row(headers) and not (before and before[0].passage.headers == headers):
            start = max(0, text.rfind(headers[0], 0, passage.start))
            yield from _pairs(
                row, passage.model_copy(update={"cells": headers, "start": start, "end": passage.start})
            )
        yield from _pairs(row, passage)
        return
    plainly = len(headers) == 2 and cue("plain_header").search(spaced(headers[1]))
    columns = zip(("",) if plainly else headers[1:], passage.cells[1:], strict=False)
    yield _row(row, tuple((header, cell) for header, cell in columns if cell.strip("-–— ")))


def _pairs(row: Line, passage: Passage) -> Iterator[Line]:
    for label, value in zip(passage.cells[::2], passage.cells[1::2], strict=False):
        yield _row(replace(row, passage=passage, label=label.rstrip(":")), (("", value),))


def _is_a_row(headers: tuple[str, ...]) -> bool:
    """A table of terms often has no header, and its first row is taken for one."""
    names_a_topic = {term[0] for term in asked_in(headers[0])} == {"#"}
    return (
        names_a_topic and bool(headers[1]) and not any(cue("plain_header").search(spaced(h)) for h in headers)
    )


def _caption(lead: str) -> str:
    """The last sentence of the paragraph above a table is often about something else."""
    return "" if lead.endswith(".") else lead


def _row(line: Line, columns: tuple[tuple[str, str], ...]) -> Line:
    unit = "" if all(cell.endswith(("x", "%")) for _, cell in columns) else line.passage.unit
    label = f"{line.label} ({unit})" if unit and unit not in line.label else line.label
    cells = "; ".join(f"{header} {cell}".strip() for header, cell in columns)
    return replace(line, words=": ".join(filter(None, (label, cells))), columns=columns)
