"""The test of a signpost against the figures that the company has filed. No model takes part."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from tieout.briefs import Briefs
from tieout.briefs.f1.metrics import MARGINS, METRICS, money, rounded
from tieout.briefs.records import Period
from tieout.evidence.proofs.quantity import NO_MONEY, Quantity, same_currency
from tieout.evidence.proofs.records import ProofError
from tieout.strategy.payoff import quantity_of
from tieout.strategy.signposts.records import Signpost

_MARGINS = {name.lower().replace(" ", "_"): part for part, name in MARGINS.items()}
_GROWTH = "revenue_growth"
_NAMES = {
    **{key: MARGINS[part] for key, part in _MARGINS.items()},
    _GROWTH: "Revenue growth",
    **{key: metric.name for key, metric in METRICS.items()},
}
_PLAIN_FORM = re.compile(
    r"(?P<label>.+) stays (?P<stays>above|below) (?P<threshold>\S*\d%)\.?", re.IGNORECASE
)


class Reading(NamedTuple):
    period: Period
    holds: bool
    words: str


def in_plain_form(sentence: str) -> Signpost | None:
    """ "Gross margin stays above 70%", with a ratio's exact name. An amount would leave its period in doubt."""
    found = _PLAIN_FORM.fullmatch(sentence)
    key = found["label"].lower().replace(" ", "_") if found else ""
    if not found or key not in (*_MARGINS, _GROWTH):
        return None
    fields = {"metric": key, "stays": found["stays"].lower(), "threshold": found["threshold"]}
    return Signpost.model_validate({"text": sentence, **fields})


def reported_metrics(briefs: Briefs) -> list[str]:
    """Those that code could test for this company."""
    latest = sorted(briefs.periods, key=lambda each: each.end)[-2:]
    return [key for key in _NAMES if any(_value(key, period, briefs) for period in latest)]


def readings(signpost: Signpost, briefs: Briefs) -> Iterator[Reading]:
    """Its figure in each period that has one, the oldest first."""
    periods = (each for each in (*briefs.periods, briefs.trailing) if each and each.kind == signpost.period)
    for period in sorted(periods, key=lambda each: each.end):
        value = _value(signpost.metric, period, briefs)
        if value and (verdict := holds(signpost, value)) is not None:
            stated = f"{_NAMES[signpost.metric]} in {period.label}: {_shown(signpost, value)}"
            yield Reading(period, verdict, f"{stated} ({period.filing}).")


def holds(signpost: Signpost, value: Quantity) -> bool | None:
    """None if the value cannot be set against its threshold, as a percentage cannot against dollars."""
    try:
        limit = quantity_of(signpost.threshold)
    except ProofError:
        return None
    if not signpost.stays or limit.kind != value.kind or not same_currency(limit.currency, value.currency):
        return None
    return value.value >= limit.value if signpost.stays == "above" else value.value <= limit.value


def _value(metric: str, period: Period, briefs: Briefs) -> Quantity | None:
    if metric in _MARGINS:
        ratio = period.share(_MARGINS[metric])
    elif metric == _GROWTH:
        ratio = period.growth("revenue", period.year_before(briefs.periods))
    elif metric in period.values and metric in METRICS:
        return Quantity(Decimal(str(period.values[metric])), currency=briefs.currency or "")
    else:
        return None
    return None if ratio is None else Quantity(Decimal(str(ratio)), "percent", money=NO_MONEY)


def _shown(signpost: Signpost, value: Quantity) -> str:
    number = float(value.value)
    if value.kind == "percent":
        # 69.96% must not be shown as the 70.0% that it fails to reach.
        close = abs(value.value - quantity_of(signpost.threshold).value) < Decimal("0.001")
        return f"{rounded(number * 100, 2 if close else 1)}%"
    return money(number, value.currency, signpost.metric)
