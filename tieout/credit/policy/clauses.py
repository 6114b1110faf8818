"""A policy cut into the pieces that are read one at a time: sentences, list items and table rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tieout.credit.papers import Citation, Paper
from tieout.credit.policy.figures import in_digits
from tieout.credit.policy.vocabulary import says
from tieout.evidence import Passage, split_passages
from tieout.evidence.text.digits import writes_decimal_comma
from tieout.evidence.text.markup import plain
from tieout.evidence.text.sentences import sentences

_NUMBERING = re.compile(
    r"(?:(?:Section|Article|Rule|Part|Clause|Chapter) [\dIVX]+(?:\.\d+)*[.:]? (?:[-–—] )?"
    r"|[A-Z]{0,3}-?\d{1,3}(?:\.\d{1,3})+\.? "
    r"|[A-Z]\. |\d{1,2} |\(\w{1,4}\) )(?=[A-Z\"“(])"
)
# A numbered clause that a converter left in the same paragraph as the one before.
_NEXT_CLAUSE = re.compile(r"\n(?=[ \t]*\d{1,3}(?:\.\d{1,3})+\.? +[A-Z])")
_TITLE = re.compile(r"\b(?:policy|manual|standards|guidelines|schedule|statement|framework|handbook)\b", re.I)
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

    @property
    def section(self) -> str:
        return self.headings[-1] if self.headings else ""


def clauses_of(paper: Paper) -> Iterator[Clause]:
    passages = [
        each for each in split_passages(paper.name, paper.text) if not _CONTENTS.fullmatch(each.section)
    ]
    title, comma = _title(passages), writes_decimal_comma(paper.text)
    for passage, labels in _labelled(passages):
        caption, lead = _introduction(passage, labels)
        above = (*passage.headings, *labels, caption, passage.group)
        headings = tuple(
            _unnumbered(each) for each in above if each not in ("", title) and not _RULE.search(each)
        )
        place = (_BANK.sub("", title), headings, lead)
        if passage.cells:
            cells = tuple(zip(passage.headers, map(in_digits, passage.cells), strict=True))
            yield Clause(in_digits(passage.quote), Citation.of(passage), *place, cells, comma)
        else:
            for cited in _sentences(paper, passage):
                yield Clause(in_digits(_unnumbered(cited.quote)), cited, *place, (), comma)


def _labelled(passages: Sequence[Passage]) -> Iterator[tuple[Passage, list[str]]]:
    """Those that are no heading, each with the unmarked headings that it stands under."""
    for _, section in groupby(passages, key=lambda passage: passage.headings):
        labels: list[str] = []
        for passage in section:
            bare, number = _is_bare_heading(passage), _number(passage.quote)
            if bare or number:
                labels = [each for each in labels if _number(each) and number.startswith(_number(each))]
            if bare:
                labels = [*labels, passage.quote]
            elif not _is_heading(passage):
                yield passage, labels


def _number(text: str) -> str:
    """A clause's, as "3.2.", so that it begins with that of each heading above it."""
    numbering = _NUMBERING.match(text)
    digits = numbering and re.search(r"\d+(?:\.\d+)*", numbering[0])
    return f"{digits[0]}." if digits and not text.startswith("(") else ""


def _sentences(paper: Paper, passage: Passage) -> Iterator[Citation]:
    cuts = [match.start() for match in _NEXT_CLAUSE.finditer(paper.text, passage.start, passage.end)]
    for span in zip((passage.start, *cuts), (*cuts, passage.end), strict=True):
        for start, end in sentences(paper.text, *span):
            place = {"quote": plain(paper.text[start:end]), "start": start, "end": end}
            yield Citation.of(passage).model_copy(update=place)


def _title(passages: Sequence[Passage]) -> str:
    """The heading that stands above all others, or the first if it calls itself a policy."""
    tops = list(dict.fromkeys(passage.headings[0] for passage in passages if passage.headings))
    nested = any(len(passage.headings) > 1 for passage in passages)
    return tops[0] if tops and ((len(tops) == 1 and nested) or _TITLE.search(tops[0])) else ""


def _is_heading(passage: Passage) -> bool:
    """A heading that holds a figure is a passage too."""
    return passage.quote.endswith(passage.section or "\0") and not _RULE.search(passage.quote)


def _is_bare_heading(passage: Passage) -> bool:
    """Such as "3.2 Hotels" in plain text, where nothing but its shape marks it."""
    words = _unnumbered(passage.quote)
    alone = not passage.cells and not passage.lead.endswith(":") and not _is_heading(passage)
    return alone and words != passage.quote and len(words) < 60 and not re.search(r"[\d.:;]", words)


def _introduction(passage: Passage, labels: Sequence[str]) -> tuple[str, str]:
    """The words before a list or a table: a caption, which is read as a heading, or else a sentence."""
    last = [passage.lead[start:end] for start, end in sentences(passage.lead)][-1:]
    words = in_digits(_unnumbered(re.sub(r".*\. (?=\d+\.\d+ [A-Z])|^Table \w+\W*", "", "".join(last))))
    if passage.lead in labels or (words.endswith(".") and not re.search(r"\b(?:table|following)\b", words)):
        return "", ""
    is_sentence = says("verbs", words) or words.endswith(".") or re.search(r"\d", words)
    return ("", words) if is_sentence else (words.rstrip(": "), "")


def _unnumbered(text: str) -> str:
    match = _NUMBERING.match(text)
    return text[match.end() :] if match else text
