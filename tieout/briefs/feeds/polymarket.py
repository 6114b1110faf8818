"""Odds on events that concern the company, from the search of Polymarket's Gamma API."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from tieout.briefs.feeds.base import Feed, FeedResult, Item, Query, objects
from tieout.briefs.web import MISSHAPEN, SourceError

_MOST_PAGES = 3
# One event can hold dozens of markets, a share price apart.
_MOST_OF_AN_EVENT = 3
# In dollars traded. Below it a price is one trader's whim.
_LEAST_VOLUME = 1000
# Between bid and ask. Past it, Polymarket itself does not take their midpoint for the odds.
_WIDEST_SPREAD = 0.10


def fetch(query: Query) -> FeedResult:
    markets = [market for event in _events(query) for market in _markets(event, query)]
    return FeedResult(items=tuple(item for _, item in sorted(markets, key=lambda market: -market[0])))


def _events(query: Query) -> Iterator[dict[str, Any]]:
    site = query.sources.polymarket_url.rstrip("/")
    service = query.service("Polymarket", site, interval=0.1)
    for term in query.subject.search_terms:
        for page in range(1, _MOST_PAGES + 1):
            asked = {"q": term, "events_status": "active", "limit_per_type": 20, "page": page}
            answer = service.json(f"{site}/public-search", params=asked)
            if not answer.keys() & {"events", "pagination"} and answer:
                raise SourceError("Polymarket answered with something other than events.")
            yield from objects(answer.get("events"))
            if not (answer.get("pagination") or {}).get("hasMore"):
                break


def _markets(event: dict[str, Any], query: Query) -> list[tuple[float, Item]]:
    found = []
    for market in objects(event.get("markets")):
        with suppress(*MISSHAPEN):
            volume = float(market.get("volumeNum") or market.get("volume") or 0)
            is_open = not (market.get("closed") or event.get("closed")) and market.get("active", True)
            is_priced = volume >= _LEAST_VOLUME and float(market.get("spread") or 0) <= _WIDEST_SPREAD
            if is_open and is_priced and query.subject.is_in(market["question"]):
                item = _item(event, market)
                found += [(volume, item)] if item.day <= query.as_of else []
    return sorted(found, key=lambda market: -market[0])[:_MOST_OF_AN_EVENT]


def _item(event: dict[str, Any], market: dict[str, Any]) -> Item:
    outcomes, prices = (_listed(market[field]) for field in ("outcomes", "outcomePrices"))
    odds = [f"{outcome} {_chance(float(price))}" for outcome, price in zip(outcomes, prices, strict=True)]
    if not odds:
        raise ValueError("no prices yet")
    opened = market.get("startDate") or market.get("createdAt") or event["startDate"]
    end = market.get("endDate")
    ends = f", on a market that ends {date.fromisoformat(end[:10])}" if end else ""
    return Item(
        day=date.fromisoformat(opened[:10]),
        title=f"Odds on “{market['question']}” are {', '.join(odds)}{ends}.",
        source="Polymarket",
        url=f"https://polymarket.com/event/{event['slug']}",
        is_record=True,
    )


def _listed(value: Any) -> Any:
    """Gamma sends these lists as JSON inside a string."""
    return json.loads(value) if isinstance(value, str) else value


def _chance(price: float) -> str:
    if not 0 <= price <= 1:
        raise ValueError("not a probability")
    return "under 1%" if price < 0.01 else "over 99%" if price > 0.99 else f"{price:.0%}"


FEED = Feed(
    title="Prediction markets",
    caution="Traders' odds when this brief was built: bets, not facts. Each date is the market's opening.",
    fetch=fetch,
    most_items=10,
    days_back=0,
)
