"""News headlines, from GDELT's DOC 2.0 API."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

from tieout.briefs.feeds.base import Feed, FeedResult, Item, Query, objects
from tieout.briefs.web import MISSHAPEN, SourceDownError, SourceError, json_object

# GDELT allows one request in five seconds.
INTERVAL = 5.5
_TOPICS = "(earnings OR revenue OR shares OR investors OR company)"
# In characters. One term that is shorter has the whole search refused.
_SHORTEST_WORD, _SHORTEST_PHRASE = 3, 5
_AFTER_A_SHORT_NAME = ("stock", "shares", "earnings", "said")


def fetch(query: Query) -> FeedResult:
    site = query.sources.gdelt_url.rstrip("/")
    body = query.service("GDELT", site, INTERVAL).fetch(
        f"{site}/api/v2/doc/doc",
        params={
            "query": f"{_terms(query.subject.search_terms)} {_TOPICS} sourcelang:english",
            "mode": "artlist",
            "format": "json",
            "maxrecords": 250,
            "sort": "hybridrel",
            **_window(query),
        },
    )
    items = _items(objects(_answer(body).get("articles")))
    return FeedResult(
        items=tuple(i for i in items if query.is_recent(i.day) and query.subject.is_in(i.title))
    )


def _window(query: Query) -> dict[str, str]:
    """An end has to lie in the past. With none, the search runs to the present."""
    is_over = query.as_of < datetime.now(UTC).date()
    end = {"enddatetime": f"{query.as_of:%Y%m%d}235959"} if is_over else {}
    return {"startdatetime": f"{query.since:%Y%m%d}000000", **end}


def _terms(names: tuple[str, ...]) -> str:
    """GDELT refuses brackets around anything but alternatives."""
    terms = [term for name in names for term in _terms_for(name)]
    return terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})"


def _terms_for(name: str) -> list[str]:
    phrase = " ".join(re.findall(r"\w+", re.sub("['’]", "", name)))
    if len(phrase) < (_SHORTEST_PHRASE if " " in phrase else _SHORTEST_WORD):
        return [f'"{phrase} {word}"' for word in _AFTER_A_SHORT_NAME]
    return [f'"{phrase}"' if " " in phrase else phrase]


def _answer(body: bytes) -> dict[str, Any]:
    """A refusal comes as plain text with status 200, and no match as `{}` or as nothing."""
    text = body.decode(errors="replace").strip()
    if "limit requests" in text[:200].lower() and not text.startswith("{"):
        raise SourceDownError("GDELT asked for fewer requests.")
    if text and text[0] not in "{<":
        raise SourceError(f"GDELT refused the search: {text.splitlines()[0][:120]}")
    # Titles sometimes hold a backslash that escapes nothing.
    mended = re.sub(r'\\(["\\/bfnrtu])|\\', lambda found: found[0] if found[1] else "", text)
    answer = json_object(mended.encode() or b"{}", "GDELT")
    if answer and "articles" not in answer:
        raise SourceError("GDELT answered with something other than articles.")
    return answer


def _items(articles: list[dict[str, Any]]) -> Iterator[Item]:
    for article in articles:
        with suppress(*MISSHAPEN):
            day = date.fromisoformat(article["seendate"][:8])
            yield Item(
                day=day, title=_rejoined(article["title"]), source=article["domain"], url=article["url"]
            )


def _rejoined(title: str) -> str:
    """GDELT puts spaces around punctuation, which would make two figures of "6 . 4 %". A year stays apart."""
    title = re.sub(r"(?<=\d)(?<!\b(?<!\$)20\d\d) \. (?=\d)", ".", title)
    title = re.sub(r"(?<=\d)(?<!\d{4}) , (?=\d{3}\b)", ",", title)
    return re.sub(r" (?=[,.:;!?%)](?:\s|$))|(?<=[($]) ", "", title)


FEED = Feed(
    title="News",
    caution="Headlines found by GDELT. Each is its publisher's claim.",
    fetch=fetch,
    most_items=25,
    days_back=90,
    stands_in=True,
)
