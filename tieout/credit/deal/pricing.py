"""How a loan is priced: a margin over a benchmark, or a fixed rate."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from tieout.credit.deal.mentions import Mention
from tieout.credit.deal.quantities import Quantity, quantities
from tieout.credit.deal.ranges import with_ranges
from tieout.credit.deal.vocabulary import cue, says

_TENOR = r"(?i:(?:\w+[ -](?:month|year)|\d+ ?[my]|term|daily|simple|compounded|wsj|bank of england|bank|us|u\.s\.) )*"
_PLUS = r"(?i:(?: rate| \d+ ?m(?:onths?)?)?(?: ?\([^()]*\))?,? ?(?:\+|plus\b)[a-z ,-]{0,60}?\(?)$"
_OVER = r"(?i:\)?(?: \([^()]*\))?(?: per annum| p\.a\.| a year| margin)? (?:over|above|plus|\+) (?:the )?)"
_MINUS = r"(?i:(?: rate)?(?: ?\([^()]*\))?,? (?:minus|less) )$"
_UNDER = r"(?i:(?: per annum| p\.a\.| a year)? (?:below|under) (?:the )?)"
# A dash may also part a benchmark from its level, as in "Prime - 7.50%".
_DASH = re.compile(r"(?i)\b(?:wsj )?prime(?: rate)? ?[-−–] ?$")
# A larger "margin" is the business's own.
_WIDEST_MARGIN = Decimal("0.2")
_DEEPEST_DISCOUNT = Decimal("0.02")
_SHORTHAND = re.compile(r"\b[SEL] ?\+ ?$")
_ADDED = re.compile(r"\w\)? ?(?:\+ ?\d?|plus \d)$")
_FIXED = re.compile(
    r"(?i)\b(?:fixed(?: interest)?(?: rate| coupon)?|interest(?: rate)?|coupon|priced)"
    r"(?: (?:of|at|is|will be|a|fixed|rate))* $"
)
_MONTHLY = re.compile(r"(?i) ?(?:(?:per|a|/) ?(?:calendar )?(?:month|quarter)|p\.?c?\.?m\b)")
_BOUND = re.compile(r"(?i)\)? (?:floor|cap)\b")
_FIXED_AFTER = re.compile(r"(?i)(?: per annum| p\.a\.| a year)?,? \(?(?:fixed|coupon|interest rate)\b")
_STANDS_AT = (
    r"(?i:(?: rate)?,? ?(?:[(:=] ?)?(?:(?:is|of|at|currently|now|today|assumed|stands|about|c\.) )*)$"
)


def floating_in(text: str, decimal_comma: bool = False) -> Iterator[tuple[int, int, Quantity]]:
    """Each "SOFR + 375 bps", "2% over base rate" or "Prime minus 0.5%": where it lies, and its margin."""
    for quantity in with_ranges(text, decimal_comma):
        if not (margin := as_spread(quantity)):
            continue
        signed = text[quantity.start] in "+-−–"
        before = text[: quantity.start + signed]
        if match := cue("benchmarks", _TENOR + "{}" + _PLUS).search(before) or _SHORTHAND.search(before):
            yield match.start(), quantity.end, margin
        elif match := cue("benchmarks", _OVER + _TENOR + r"(?:{}|base\b(?! case))").match(text, quantity.end):
            yield quantity.start, match.end(), margin
        elif margin.number and (span := _discount(text, before, margin)):
            yield *span, replace(margin, number=-abs(margin.number))


def _discount(text: str, before: str, margin: Quantity) -> tuple[int, int] | None:
    dashed = _DASH.search(before) if abs(margin.number) <= _DEEPEST_DISCOUNT else None
    if match := cue("benchmarks", _TENOR + "{}" + _MINUS).search(before) or dashed:
        return match.start(), margin.end
    match = cue("benchmarks", _UNDER + _TENOR + "{}").match(text, margin.end)
    return match and (margin.start, match.end())


def fixed_in(text: str, decimal_comma: bool = False) -> Iterator[tuple[int, int, Quantity]]:
    for quantity in _yearly_rates(text, decimal_comma):
        before, after = _FIXED.search(text[: quantity.start]), _FIXED_AFTER.match(text, quantity.end)
        if before or after:
            yield (
                before.start() if before else quantity.start,
                after.end() if after else quantity.end,
                quantity,
            )


def base_rate_in(text: str, decimal_comma: bool = False) -> Quantity | None:
    """As in "SOFR (currently 4.30%)". A floor or a margin is none."""
    rates = (each for each in quantities(text, decimal_comma) if each.measure == "percent")
    stated = (each for each in rates if cue("benchmarks", "{}" + _STANDS_AT).search(text[: each.start]))
    unsigned = (each for each in stated if text[each.start] not in "+-−–")
    return next((each for each in unsigned if not _BOUND.match(text, each.end)), None)


def _yearly_rates(text: str, decimal_comma: bool) -> list[Quantity]:
    rates = (each for each in with_ranges(text, decimal_comma) if each.measure == "percent")
    return [each for each in rates if not _MONTHLY.match(text, each.end)]


def as_spread(quantity: Quantity) -> Quantity | None:
    """ "S+450" leaves out its basis points."""
    if quantity.measure == "count" and 25 <= quantity.number <= 2000:
        quantity = quantity.scaled("%", Decimal("0.0001"))
    if quantity.number > _WIDEST_MARGIN:
        return None
    # A margin is agreed to the basis point, never rounded.
    return (
        replace(quantity, text=quantity.text.lstrip("+ "), slack=Decimal(0)) if quantity.unit == "%" else None
    )


def with_rates(pricing: Mention, decimal_comma: bool = False) -> list[Mention]:
    """The words of a loan's pricing, and the margin or fixed rate that they state."""

    def beside(name: str, quantity: Quantity, words: str = "") -> Mention:
        return replace(pricing, name=name, value=words or quantity.text, quantity=quantity)

    words = pricing.value
    rates = _yearly_rates(words, decimal_comma)
    fixed = next(fixed_in(words, decimal_comma), None) if "fixed" in words.lower() else None
    if (floating := next(floating_in(words, decimal_comma), None)) and not (fixed and fixed[0] < floating[0]):
        start, end, margin = floating
        found = [pricing, beside("margin", margin, words[start:end])]
        base = base_rate_in(words, decimal_comma)
        return [*found, replace(beside("base_rate", base), facility="")] if base else found
    if not fixed and rates and _ADDED.search(words[: rates[0].start + 1]):
        # Whatever the benchmark is called, what is added to it is no fixed rate.
        return [pricing, beside("margin", as_spread(rates[0]) or rates[0], words[: rates[0].end])]
    if fixed or (rates and not says("floating", words) and not says("benchmarks", words)):
        return [pricing, beside("fixed_rate", replace(fixed[2] if fixed else rates[0], slack=Decimal(0)))]
    return [pricing]
