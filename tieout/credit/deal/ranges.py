"""Two figures that are the ends of one range."""

import re
from dataclasses import replace

from tieout.credit.deal.quantities import Quantity, quantities
from tieout.credit.deal.units import comparable

_THROUGH = re.compile(r"\.? ?(?:to|through|[-–]) ?")


def with_ranges(text: str, decimal_comma: bool | None = False) -> list[Quantity]:
    """For a rule or a labelled value. In a report, "fell $2m to $30m" is a change."""
    joined: list[Quantity] = []
    for high in quantities(text, decimal_comma):
        low = (
            _in_unit_of(high, joined[-1])
            if joined and _THROUGH.fullmatch(text, joined[-1].end, high.start)
            else None
        )
        if low and 0 < low.number < high.number and not re.search(r"\bfrom $", text[: low.start]):
            joined[-1] = replace(
                low, text=text[low.start : high.end], end=high.end, upto=high.number, figure=high.figure
            )
        else:
            joined.append(high)
    return joined


def _in_unit_of(high: Quantity, low: Quantity) -> Quantity | None:
    ours, theirs = low.figure, high.figure
    if ours and theirs and not ours.power and ours.digits < theirs.digits and low.unit in ("", high.unit):
        return replace(low, unit=high.unit, number=ours.digits * high.number / theirs.digits)
    return replace(low, unit=high.unit) if comparable(low.unit, high.unit) else None
