"""Whether a figure is a true account of a value, after rounding, "about" and bounds."""

import re
from decimal import Decimal
from typing import Literal

from tieout.evidence.vocabulary import cue
from tieout.text.figures import Figure

Bound = Literal["", "about", "nearly", "over", "under"]

# How far a true value may lie from a round one that "about" or "nearly" introduces.
_HEDGE = Decimal("0.05")
_BEFORE: tuple[Bound, ...] = ("nearly", "about", "over", "under")
_AFTER: tuple[Bound, ...] = ("about", "over", "under")
# In "14% above $391B" the word compares two figures, and bounds neither.
_COMPARES = re.compile(r"[\d%]\s*\Z")


def bound_of(text: str, figure: Figure) -> Bound:
    """The hedge that stands next to a figure of this text."""
    before = text[max(0, figure.start - 40) : figure.start]
    found = [(match.start(), bound) for bound in _BEFORE if (match := _hedge(bound).search(before))]
    if found:
        start, bound = min(found)
        return "" if bound in ("over", "under") and _COMPARES.search(before, 0, start) else bound
    # In "$5m plus $3m" and "5+3" it adds.
    after = (
        each for each in _AFTER if cue("cues", f"{each}_after", r"\s?{}(?!\s*\W?\d)").match(text, figure.end)
    )
    return next(after, "")


def _hedge(bound: Bound) -> re.Pattern[str]:
    return cue("cues", bound, r"{}\.?\s*(?:an?\s+)?\Z")


def agrees(figure: Figure, bound: str, size: Decimal) -> bool:
    """Whether `size`, which has no sign, may be written as this figure. Rounding covers a tenth of it at most."""
    low, high = window(figure, bound)
    return low <= size <= high and (bound in ("over", "under") or abs(figure.size - size) <= size / 10)


def window(figure: Figure, bound: str = "") -> tuple[Decimal, Decimal]:
    """The least and the greatest size that round to the figure, or that its bound takes in."""
    size, half = figure.size, figure.step / 2
    _, digits, exponent = figure.digits.as_tuple()
    significant = len(digits) if exponent else len("".join(map(str, digits)).rstrip("0"))
    zeros = len(digits) - significant
    coarse = figure.step.scaleb(zeros)
    if zeros > 1 and significant > 1:
        half = coarse / 2
    if bound == "over":
        return size, size + max(min(coarse, size / 2), size / 10)
    if bound == "under":
        return size - max(min(coarse, size / 4), size / 10), size
    if bound == "nearly":
        return size - max(half, min(coarse, size * _HEDGE)), size
    if bound == "about":
        half = max(half, min(coarse / 2, size * _HEDGE))
    return size - half, size + half
