"""Digits that are no figure: dates, references, citations, and the names of forms and products."""

import re
from functools import cache
from typing import TYPE_CHECKING

from tieout.text.citations import citations_in
from tieout.text.dates import period_marks
from tieout.text.markup import MARKER
from tieout.text.vocabulary import LETTER, any_of, cue, listed

if TYPE_CHECKING:
    from tieout.text.figures import Figure

_SHAPES = (
    r"(?:\A|(?<=# ))\d{1,2}(?:-\d{1,2})+\.(?!\d)",  # A heading's number.
    r"(?:https?://|www\.)[^\s)>\]]+",
    r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,5}\]",
    r"(?<![\w$.,])(?:10|8|6|20|40|11)-(?-i:[KQF])(?:/A|s)?\b",
    r"(?<![\d.,])\d{1,2}:\d\d(?::\d\d)?(?!\d)",
    r"(?<![\d.,])\d{1,4}(?:st|nd|rd|th|er|ème|º|ª)\b",
    r"(?<![\d.,])\d{4,6}\.(?-i:[A-Z]{1,2})\b",
    r"(?:\(\d{3}\) ?|(?<![\d.,])\d{3}-)\d{3}-\d{4}\b",
    r"(?<![\d.,])\d+(?:-\d+){2,}",
    r"(?<![\d.,$€£])\d{1,3}-(?=,? (?:(?:or|and|to) )?\d{1,3}-[a-z ,])",  # The 52 of "52- or 53-week".
    r"(?<![\d.,])\d{1,3}(?:-for-|:)1\b(?= (?:stock |share |reverse )?split)",
)
_WORD_BEFORE = re.compile(rf"([{LETTER}][{LETTER}&]*)([ \u00a0-]?)\Z")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:;|\n(\"“—–*•-])[\s*_#]*\Z")
# A list's number in bold, or left alone by the end of a sentence.
_NUMBERED = re.compile(r"\d{1,2}[.)](?:[*_]|[ \t]|\Z)")
# The constant of a formula in words: "(income / revenue) * 100".
_CONSTANT = re.compile(r"(?:\) ?[*×x/÷]|[a-z] [*×÷]) ?(?:2|4|12|100|360|365)%?\Z|\) ?[-−–] ?1\Z")
_GLUED = re.compile(rf"[{LETTER}_]")
_PLURAL = re.compile(r"\+? (?:[a-z-]+ )?(?:[a-z]{2,}[a-rt-z]s|people|staff)\b")


@cache
def _shapes() -> re.Pattern[str]:
    return re.compile("|".join((*_SHAPES, any_of(listed("figures", "titles")))), re.IGNORECASE)


def without_names(text: str) -> str:
    """The text, as long as before, with dates and references blotted out."""
    characters = list(text)
    spans = [match.span() for match in _shapes().finditer(text)]
    spans += [(citation.start, citation.end) for citation in citations_in(text)]
    for start, end in spans + [(mark.start, mark.end) for mark in period_marks(text) if not mark.year_alone]:
        characters[start:end] = "\0" * (end - start)
    return "".join(characters)


def is_name(text: str, figure: "Figure") -> bool:
    """Whether what surrounds a number makes it a name, a year or a list's numbering."""
    before = text[max(0, figure.start - 30) : figure.start]
    if (
        not figure.currency
        and figure.text[0] not in "(+−△"
        and re.search(rf"[{LETTER}_]\.?\Z|\d\.\Z", before)
    ):
        return figure.text[0].isdigit() or figure.bare
    if _GLUED.match(text, figure.end) and figure.text[-1].isdigit():
        return not figure.currency
    if _is_constant(text, figure):
        return True
    if figure.kind == "time":
        return figure.digits > 1900 or _is_window(figure)
    if not figure.bare:
        return False
    whole = figure.text.strip("()").isdigit()
    return (
        _is_year(figure)
        or bool(cue("figures", "specifications", r"[\s-]?{}").match(text, figure.end))
        or bool(cue("figures", "names", r"{}\s?\Z").search(before) and not _is_counted(figure))
        or _is_numbering(text, figure)
        or (whole and _follows_a_name(text, figure, before))
    )


def _is_constant(text: str, figure: "Figure") -> bool:
    line = text[max(0, figure.start - 200) : figure.start].rpartition("\n")[2]
    return "=" in line and bool(_CONSTANT.search(text, max(0, figure.start - 4), figure.end))


def _is_counted(figure: "Figure") -> bool:
    return bool(re.search(r",\d{3}", figure.text))


def _is_window(figure: "Figure") -> bool:
    """The "52-week" of a range or the "10-year" of a bond describes a thing, and measures nothing."""
    return bool(re.search(r"\d[-日周週일]", figure.text)) and not figure.upto


def _is_year(figure: "Figure") -> bool:
    return bool(re.fullmatch(r"[-–(]?(?:19|20)\d\d(?:\s?[-–—~]\s?(?:19|20)?\d\d)?\)?", figure.text))


def _is_numbering(text: str, figure: "Figure") -> bool:
    start = max(text.rfind("\n", max(0, figure.start - 20), figure.start) + 1, figure.start - 20, 0)
    if re.fullmatch(r"[\s#*>_]*", text[start : figure.start]):
        heading = "#" in text[start : figure.start] and re.fullmatch(r"\d{1,2}(\.\d{1,2})+", figure.text)
        if heading or MARKER.match(text, figure.start) or _NUMBERED.match(text, figure.start):
            return True
    # "(1) cut costs", or a footnote's mark after a label.
    return bool(re.fullmatch(r"\(\d\)", figure.text)) and len(text.strip()) > 4


def _follows_a_name(text: str, figure: "Figure", before: str) -> bool:
    """As in "iPhone 17", "Model 3" and "COVID-19"."""
    word = _WORD_BEFORE.search(before)
    if not word or figure.bracketed or word[1].lower() in listed("figures", "before_counts"):
        return False
    if word[2] == "-":
        return True
    inner_capital = word[1][1:] != word[1][1:].lower()
    capital = word[1][0].isupper() and not _OPENS_SENTENCE.search(before, 0, word.start())
    if word[1][0].isupper() and not capital and not inner_capital:
        return figure.digits < 100 and not _PLURAL.match(text, figure.end) and figure.end < len(text.rstrip())
    return inner_capital or (
        capital and not re.match(r" (?:[A-Z]\w+ )?[A-Z]\w+s\b", text[figure.end : figure.end + 40])
    )
