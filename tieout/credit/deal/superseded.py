"""Takes superseded figures out of a text, so that they can be neither read nor tied to."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.credit.deal.numbers import is_money
from tieout.credit.deal.records import Term
from tieout.text.figures import Figure, figures_in

GAP = "[corrected]"


def blanked(text: str, old: Sequence[Term], power: int = 0, comma: bool | None = None) -> str:
    """The text at the same length, without the old facts' figures. `power` scales its bare numbers."""
    numbers = [(term.number, term.unit) for term in old if term.number]
    worded = [each for term in old if term.number is None for each in figures_in(term.value) if not each.bare]
    for figure in figures_in(text, comma) if numbers or worded else ():
        if any(_is_figure_of(figure, *each, power) for each in numbers) or any(
            (figure.kind, figure.size) == (each.kind, each.size) for each in worded
        ):
            text = with_gap(text, figure.start, figure.end)
    return text


def _is_figure_of(figure: Figure, number: Decimal, unit: str, power: int) -> bool:
    """Whether the figure is that number, or for money the number rounded to three digits or more."""
    size = abs(number)
    if is_money(unit):
        scale = Decimal(10) ** (0 if figure.power else power)
        return figure.kind == "amount" and abs(figure.size * scale - size) <= min(
            figure.step * scale / 2, size / 200
        )
    if unit == "%":
        return figure.kind in ("percent", "points") and abs(figure.size - size * 100) < Decimal("0.005")
    if unit == "months":
        return figure.kind == "time" and size in (figure.size, figure.size * 12)
    return (
        figure.kind in ("multiple", "amount")
        and not figure.currency
        and abs(figure.size - size) < Decimal("0.005")
    )


def with_gap(text: str, start: int, end: int) -> str:
    """Offsets into the text still hold afterwards."""
    gap = GAP if end - start >= len(GAP) else "…"
    # A form feed ends a page, so the pages after it keep their numbers.
    pages = "\f" * text.count("\f", start, end)
    return text[:start] + (pages + gap).ljust(end - start)[: end - start] + text[end:]
