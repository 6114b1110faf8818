"""How long a watchlist is likely to take, and what it is likely to cost."""

import math
from contextlib import suppress
from datetime import timedelta

from tieout.errors import TieoutError
from tieout.models import Gateway, ModelSettings
from tieout.strategy.analyst import EMBEDDED_MINUTES_AN_ANALYST
from tieout.strategy.desk import Desk

# An assumption: a draft and a repair of half a minute to a minute and a half each, all analysts at once.
_HOSTED_MINUTES_A_TICKER = (1, 3)
_DAY = 24 * 60
_LONG_LIST = 5
# Tokens for each analyst, as a strong model used them: in on short briefs, in on long ones, and out.
_TO_DRAFT, _TO_READ_AND_CHAIR = (5_000, 50_000, 2_300), (16_000, 29_000, 1_900)


def forecast(tickers: int, desk: Desk, at_once: int) -> str:
    if desk.model.embedded:
        least, most = (tickers * len(desk.personas) * minutes for minutes in EMBEDDED_MINUTES_AN_ANALYST)
        how, faster = "on the embedded model and 2 cores", "name a hosted model with --model"
    else:
        least, most = (math.ceil(tickers / at_once) * minutes for minutes in _HOSTED_MINUTES_A_TICKER)
        how, faster = f"on a typical hosted model, {at_once} at once", "raise --at-once"
    span = (
        f"{least} to {most} minutes" if most <= 180 else f"{least // 60:,} to {math.ceil(most / 60):,} hours"
    )
    subject = "1 ticker is" if tickers == 1 else f"{tickers:,} tickers are"
    warning = f" That may not fit in a day: {faster}." if most > _DAY else ""
    return f"{subject} likely to take {span} {how}.{warning}{_cost(tickers, desk)}"


def _cost(tickers: int, desk: Desk) -> str:
    if desk.model.embedded or tickers < _LONG_LIST:
        return ""
    parts = [_dollars(desk.model, *_TO_DRAFT)]
    if desk.reader and not desk.reader.embedded:
        parts.append(_dollars(desk.reader, *_TO_READ_AND_CHAIR))
    if not all(parts):
        return " No price is known, so --token-budget is the way to cap the cost."
    least, most = (tickers * len(desk.personas) * sum(ends) for ends in zip(*parts, strict=True))
    if not most:
        return ""
    return (
        f" At list prices a first day is likely to cost ${least:,.2f} to ${most:,.2f}, by the length of the briefs,"
        " and a day with little news far less. --max-cost sets a cap."
    )


def _dollars(model: ModelSettings, short: int, long: int, written: int) -> list[float]:
    """The least and the most, or nothing. A bad setting is for the runs to report."""
    with suppress(TieoutError), Gateway(model) as gateway:
        return [price for read in (short, long) if (price := gateway.price(read, written)) is not None]
    return []


def pace(desk: Desk, at_once: int) -> timedelta:
    """The most that one more ticker is likely to add to a round."""
    if desk.model.embedded:
        return timedelta(minutes=len(desk.personas) * max(EMBEDDED_MINUTES_AN_ANALYST))
    return timedelta(minutes=max(_HOSTED_MINUTES_A_TICKER) / at_once)
