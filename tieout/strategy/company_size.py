"""The company's own size, against which a move is set."""

import re
from typing import NamedTuple

from tieout.briefs import Briefs
from tieout.evidence import Sources
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.surroundings import mentions_in
from tieout.evidence.mentions.values import readings
from tieout.evidence.vocabulary import load
from tieout.text.periods import is_year
from tieout.text.vocabulary import any_of, words

# An annual report names revenue in thousands of passages, and states it in the first of them.
_MOST_PASSAGES = 200
_YEAR, _QUARTER = 12, 3


class CompanySize(NamedTuple):
    """Over a year, in whole units of the currency."""

    currency: str
    revenue: float
    operating_income: float = 0


def company_size(briefs: Briefs, sources: Sources) -> CompanySize | None:
    """The latest twelve months that were filed. In a supplied F1, its latest year, or four times its latest quarter."""
    years = (each for each in (briefs.trailing, *briefs.periods) if each and each.kind != "quarter")
    if values := next((each.values for each in years if each.values.get("revenue", 0) > 0), None):
        return CompanySize(briefs.currency or "", values["revenue"], values.get("operating_income", 0))
    named = re.compile(any_of(words(load("metrics")["metrics"]["revenue"])), re.IGNORECASE)
    about = [
        p for p in sources.passages if p.source == "F1" and named.search(f"{p.section} {p.lead} {p.reading}")
    ]
    mentions = mentions_in(about[:_MOST_PASSAGES])
    stated = [each for each in mentions if _is_revenue(each) and _months(each) in (_YEAR, _QUARTER)]
    latest = max(stated, key=_recency, default=None)
    if not latest:
        return None
    return CompanySize(latest.currency, float(readings(latest)[0].size) * _YEAR / _months(latest))


def _is_revenue(mention: Mention) -> bool:
    subject, figure = mention.subject, readings(mention)[0]
    is_money = figure.kind == "amount" and figure.size > 0 and bool(mention.currency or figure.power)
    narrowed = subject.label or subject.parts or subject.facets or subject.scope
    return mention.metrics == {"revenue"} and is_money and not (narrowed or mention.is_change)


def _months(mention: Mention) -> int:
    return 0 if mention.is_stock else mention.period.months or _YEAR * is_year(mention.period)


def _recency(mention: Mention) -> tuple[object, ...]:
    period = mention.period
    when = (period.end_year or period.year, period.month, period.quarter)
    return _months(mention), period.trailing, when, readings(mention)[0].size
