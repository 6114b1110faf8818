"""How long a watchlist is likely to take."""

import math
from datetime import timedelta

from tieout.strategy.analyst import EMBEDDED_MINUTES_AN_ANALYST
from tieout.strategy.desk import Desk

# An assumption: a draft and a repair of half a minute to a minute and a half each, all analysts at once.
_HOSTED_MINUTES_A_TICKER = (1, 3)
_DAY = 24 * 60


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
    return f"{subject} likely to take {span} {how}.{warning}"


def pace(desk: Desk, at_once: int) -> timedelta:
    """The most that one more ticker is likely to add to a round."""
    if desk.model.embedded:
        return timedelta(minutes=len(desk.personas) * max(EMBEDDED_MINUTES_AN_ANALYST))
    return timedelta(minutes=max(_HOSTED_MINUTES_A_TICKER) / at_once)
