"""Words and lines on a page. Points are counted from the top left, with the text upright."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from tieout.documents.blocks import Style, shared_style
from tieout.documents.text import raised
from tieout.documents.visibility import Unseen
from tieout.documents.vocabulary import AMOUNT, BULLET, CLOSER, DIVISIONS, ENUMERATOR, OPENER, SECTION_NUMBER

Extent = tuple[float, float]

_LEADER = re.compile(r"[._…]{4,}|…{2,}")


class Word(NamedTuple):
    """A word, or a phrase: words that stand too close to be in different columns."""

    text: str
    left: float
    right: float
    base: float
    style: Style
    spaced: bool = False
    """The file has a space before it, so a wide gap there may only be justified text."""

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return self.base - 0.3 * self.style.size

    def offset(self, other: "Word") -> float:
        """How far the two are from being aligned: left, centred or right, whichever is nearest."""
        return min(
            abs(self.left - other.left), abs(self.centre - other.centre), abs(self.right - other.right)
        )


class Rule(NamedTuple):
    """A straight line, at `position` on one axis and from `start` to `end` on the other."""

    position: float
    start: float
    end: float


@dataclass(slots=True)
class Page:
    height: float
    words: list[Word]
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    """Text that runs in another direction from the rest."""
    left_out: list[tuple[Unseen, str]] = field(default_factory=list)


class Line:
    """The phrases on one baseline, from left to right."""

    def __init__(self, phrases: list[Word]) -> None:
        self.phrases = phrases
        self.left, self.right = phrases[0].left, phrases[-1].right
        self.base = max(phrases, key=lambda phrase: len(phrase.text)).base
        self.style = shared_style((phrase.text, phrase.style) for phrase in phrases)
        self.size = self.style.size
        self.text = " ".join(phrase.text for phrase in phrases)


def covered(phrase: Word, columns: list[Extent]) -> list[int]:
    """The columns that the phrase meets, or else the nearest."""
    gaps = [max(left - phrase.right, phrase.left - right) for left, right in columns]
    return met(phrase.left, phrase.right, columns) or [gaps.index(min(gaps))]


def met(left: float, right: float, columns: list[Extent]) -> list[int]:
    return [index for index, column in enumerate(columns) if left < column[1] and right > column[0]]


def widened(column: Extent, phrase: Word) -> Extent:
    return min(column[0], phrase.left), max(column[1], phrase.right)


def lines_of(words: Iterable[Word]) -> list[Line]:
    return [Line(phrases) for row in rows_of(words) if (phrases := _phrases(row))]


def rows_of(words: Iterable[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    anchor = None
    for word in sorted(words, key=lambda word: word.base):
        if anchor is None or word.base - anchor.base > _drop(anchor.style.size, word.style.size):
            rows.append([])
            anchor = word
        elif word.style.size > anchor.style.size:
            anchor = word
        rows[-1].append(word)
    return [sorted(row, key=lambda word: word.left) for row in rows]


def _drop(upper: float, lower: float) -> float:
    """How far a baseline may sink within one line. A superscript sits well above its line's."""
    return 0.55 * min(lower, 2 * upper) if upper < 0.85 * lower else 0.35 * lower


def _phrases(row: list[Word]) -> list[Word]:
    groups: list[list[Word]] = []
    for word in _without_leaders(row):
        if groups and _overprints(groups[-1][-1], word):
            continue
        if groups and (_is_near(groups[-1][-1], word) or _hangs(groups, word)):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_phrase(group) for group in groups]


def _without_leaders(row: list[Word]) -> list[Word]:
    kept: list[Word] = []
    for index, word in enumerate(row):
        if word.text == "." and [each.text for each in row[max(index - 1, 0) : index + 2]].count(".") > 1:
            continue
        start = 0
        step = (word.right - word.left) / len(word.text)
        for end, after in [*(leader.span() for leader in _LEADER.finditer(word.text)), (len(word.text), 0)]:
            if text := word.text[start:end]:
                kept.append(Word(text, word.left + start * step, word.left + end * step, *word[3:]))
            start = after
    return kept


def _overprints(before: Word, word: Word) -> bool:
    """Some programs print a word twice to make it bold."""
    return before.text == word.text and word.left - before.left < 0.1 * word.style.size


def _is_near(before: Word, word: Word) -> bool:
    gap = (word.left - before.right) / max(before.style.size, word.style.size)
    if OPENER.fullmatch(word.text) and before.text[-1] in "0123456789)—":
        return False
    if OPENER.fullmatch(before.text) or CLOSER.fullmatch(word.text):
        return gap < 0.8
    if AMOUNT.fullmatch(before.text) and AMOUNT.fullmatch(word.text):
        return gap < 0.45
    return gap < (1.3 if word.spaced else 0.8)


def _hangs(groups: list[list[Word]], word: Word) -> bool:
    """A bullet or a paragraph's number belongs to its text, however wide the tab between them."""
    if len(groups) > 1 or len(groups[0]) > 2 or AMOUNT.fullmatch(word.text):
        return False
    first = groups[0][-1]
    if len(groups[0]) == 2:
        return any(form.fullmatch(f"{groups[0][0].text} {first.text}".rstrip(".:")) for form in DIVISIONS)
    numbered = "." in first.text and SECTION_NUMBER.match(f"{first.text} a")
    marks = numbered or ENUMERATOR.fullmatch(first.text) or BULLET.match(f"{first.text} a")
    return bool(marks) and word.left - first.right < 5 * word.style.size


def _phrase(words: list[Word]) -> Word:
    style = shared_style((word.text, word.style) for word in words)
    base = max(word.base for word in words)
    texts = [raised(word.text) if _is_raised(word, base, words) else word.text for word in words]
    gaps = [b.spaced or b.left - a.right > 0.12 * style.size for a, b in pairwise(words)]
    text = texts[0] + "".join(" " * gap + text for gap, text in zip(gaps, texts[1:], strict=True))
    return Word(text, words[0].left, words[-1].right, base, style)


def _is_raised(word: Word, base: float, words: list[Word]) -> bool:
    above = base - word.base > 0.2 * word.style.size
    joins = any(
        each.text[-1].isdigit() and abs(word.left - each.right) < 0.12 * word.style.size for each in words
    )
    return above and (joins or word.style.size < 0.9 * max(each.style.size for each in words))
