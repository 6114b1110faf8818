"""How large a move is beside the company."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.evidence import Passage, figures_in
from tieout.evidence.mentions.mention import Mention
from tieout.evidence.mentions.surroundings import mentions_in
from tieout.evidence.mentions.values import as_stated, readings
from tieout.evidence.vocabulary import load
from tieout.strategy.committee.ideas import Idea
from tieout.strategy.committee.levers import subject_of
from tieout.strategy.dossier import Workpaper
from tieout.text.periods import is_year
from tieout.text.vocabulary import any_of, words

# An annual report names revenue in thousands of passages, and states it in the first of them.
_MOST_PASSAGES = 200
_YEAR, _QUARTER = 12, 3


class Amount(NamedTuple):
    words: str
    size: Decimal
    currency: str
    months: int = 0
    """The length of the period that it flowed in. A balance or a proposal has none, and counts against a year."""

    def __str__(self) -> str:
        period = {0: "", _QUARTER: " in a quarter", _YEAR: " in a year"}
        return self.words + period.get(self.months, f" in {self.months} months")

    @property
    def yearly(self) -> Decimal:
        return self.size * _YEAR / (self.months or _YEAR)


class Revenue(NamedTuple):
    amount: Amount
    passage: Passage

    def share(self, other: Amount) -> Decimal | None:
        """None across currencies."""
        if len({self.amount.currency, other.currency} - {""}) > 1:
            return None
        return other.yearly / self.amount.yearly


def revenue_in(passages: Sequence[Passage]) -> Revenue | None:
    """The whole company's, for the latest year that F1 gives; failing that, for its latest quarter."""
    named = re.compile(any_of(words(load("metrics")["metrics"]["revenue"])), re.IGNORECASE)
    about = [p for p in passages if p.source == "F1" and named.search(f"{p.section} {p.lead} {p.reading}")]
    mentions = mentions_in(about[:_MOST_PASSAGES])
    stated = [each for each in mentions if _is_revenue(each) and _months(each) in (_YEAR, _QUARTER)]
    latest = max(stated, key=_recency, default=None)
    return Revenue(_amount(latest), latest.passage) if latest else None


def stake_of(move: Workpaper, idea: Idea) -> tuple[Amount, bool] | None:
    """The amount that its plan proposes, else that of the fact it acts on; and whether it is proposed."""
    proposed = {finding.text for finding in move.findings if finding.verdict == "proposed"}
    own = [figure for figure in figures_in(idea.plan) if figure.text in proposed and figure.currency]
    if own:
        return max((Amount(f.words, f.size, f.currency) for f in own), key=lambda each: each.size), True
    return next(((amount, False) for amount in _acted_on(move, idea)), None)


def _acted_on(move: Workpaper, idea: Idea) -> Iterator[Amount]:
    """To quote the company's revenue or its market value does not make a move large."""
    subject = subject_of(move.text.title) or subject_of(idea.plan)
    tied = [finding for finding in move.findings if finding.kind == "figure" and finding.verdict == "tied"]
    candidates = [
        (len(subject & subject_of(_around(mention))), mention)
        for finding in tied
        for mention in mentions_in(finding.passages[:1])
        if _is_money(mention) and not _is_whole(mention) and _states(finding.text, mention)
    ]
    about = [each for each in candidates if subject & subject_of(each[1].passage.reading)]
    yield from (_amount(mention) for _, mention in sorted(about, key=lambda each: -each[0]))


def _around(mention: Mention) -> str:
    return " ".join((*mention.metrics, *mention.subject.near))


def _states(text: str, mention: Mention) -> bool:
    return any(abs(f.size - _amount(mention).size) <= f.step for f in figures_in(text))


def _amount(mention: Mention) -> Amount:
    return Amount(as_stated(mention), readings(mention)[0].size, mention.currency, _months(mention))


def _is_money(mention: Mention) -> bool:
    figure = readings(mention)[0]
    return figure.kind == "amount" and figure.size > 0 and bool(mention.currency or figure.power)


def _is_revenue(mention: Mention) -> bool:
    subject = mention.subject
    narrowed = subject.label or subject.parts or subject.facets or subject.scope
    return mention.metrics == {"revenue"} and _is_money(mention) and not (narrowed or mention.is_change)


def _is_whole(mention: Mention) -> bool:
    return _is_revenue(mention) or not mention.metrics.isdisjoint(
        {"market cap", "enterprise value", "total assets"}
    )


def _months(mention: Mention) -> int:
    return 0 if mention.is_stock else mention.period.months or _YEAR * is_year(mention.period)


def _recency(mention: Mention) -> tuple[object, ...]:
    period = mention.period
    when = (period.end_year or period.year, period.month, period.quarter)
    return _months(mention), period.trailing, when, _amount(mention).size
