"""Earnings per share on today's share count.

A report restates only the periods that it shows, so older ones keep the count from before a split.
"""

import math
from datetime import date
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from tieout.briefs.financials.facts import Fact, History

# A smaller change is a stock dividend or a restatement.
_SMALLEST_SPLIT = 1.2
_CENT = 0.01


class Split(NamedTuple):
    first_reported: date
    ratio: float


def find_splits(per_share: History, shares: History, net_income: History) -> list[Split]:
    """A split shows as a period whose earnings per share are restated while its earnings are not."""
    changes = [
        (old, new)
        for facts in per_share.values()
        for old, new in pairwise(facts)
        if old.value * new.value > 0 and math.isclose(_change(net_income, old, new) or 1, 1, rel_tol=0.02)
    ]
    splits: list[Split] = []
    # The largest figure of a filing goes first, since rounding to cents blurs it least.
    for old, new in sorted(changes, key=lambda pair: (pair[1].filed, -abs(pair[1].value))):
        ratio = _change(shares, old, new) or old.value / new.value
        unexplained = ratio / ratio_since(splits, old.filed)
        if _explains(ratio, old, new) and max(unexplained, 1 / unexplained) >= _SMALLEST_SPLIT:
            with_it = [*splits, Split(new.filed, _simple(unexplained))]
            # A split restates every period. One odd figure among unchanged ones is a slip.
            if _count_explained(changes, with_it) > _count_explained(changes, splits):
                splits = with_it
    return splits


def _count_explained(changes: list[tuple[Fact, Fact]], splits: list[Split]) -> int:
    return sum(
        _explains(ratio_since(splits, old.filed) / ratio_since(splits, new.filed), old, new)
        for old, new in changes
    )


def _explains(ratio: float, old: Fact, new: Fact) -> bool:
    return abs(old.value / ratio - new.value) <= _CENT * (1 + 1 / ratio) + 0.02 * abs(new.value)


def ratio_since(splits: list[Split], filed: date) -> float:
    return math.prod(split.ratio for split in splits if split.first_reported > filed)


def _change(history: History, old: Fact, new: Fact) -> float | None:
    """What the later filing says of the period, over what the earlier one said."""
    said = {fact.accession: fact.value for fact in history.get(old.span, ())}
    before, after = said.get(old.accession), said.get(new.accession)
    return after / before if before and after else None


def _simple(ratio: float) -> float:
    """9.98 is ten for one, and 1.49 three for two."""
    if ratio < 1:
        return 1 / _simple(1 / ratio)
    nearest = float(Fraction(ratio).limit_denominator(4 if ratio < 3 else 1))
    return nearest if math.isclose(nearest, ratio, rel_tol=0.03) else ratio
