"""News from Wikipedia's Current events, whose licence (CC BY-SA) allows any use with credit."""

import html
import re
from collections.abc import Iterator
from datetime import date, timedelta

from tieout.briefs.feeds.base import NEWS_DAYS, Feed, FeedResult, Item, Query, objects
from tieout.briefs.memo import remembered_as

INTERVAL = 1.0
# The pages are the same for every company, so a watchlist asks for them once.
_KEPT_FOR = 600
_PAGE_LINK = re.compile(r"\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]")
_CITATION = re.compile(r"\[(https?://[^\s\]]+) ([^\[\]]*)\]")


def fetch(query: Query) -> FeedResult:
    site = query.sources.wikipedia_url.rstrip("/")
    key = (site, query.as_of)
    pages = remembered_as(
        dict[date, str], query.cache, "wikipedia", key, lambda: _pages(site, query), _KEPT_FOR
    )
    days = sorted(pages, reverse=True)
    return FeedResult(items=tuple(item for day in days for item in _items(pages[day], day, query)))


def _pages(site: str, query: Query) -> dict[date, str]:
    """Each day's wikitext, in one request."""
    days = (query.as_of - timedelta(back) for back in range(NEWS_DAYS + 1))
    titles = {f"Portal:Current events/{day:%Y %B} {day.day}": day for day in days}
    answer = query.service("Wikipedia", site, INTERVAL).json(
        f"{site}/w/api.php",
        params={
            "action": "query",
            "prop": "revisions",
            "rvprop": "content",
            "rvslots": "main",
            "titles": "|".join(titles),
            "format": "json",
            "formatversion": 2,
        },
    )
    return {
        titles[page["title"]]: revision["slots"]["main"]["content"].encode(errors="ignore").decode()
        for page in objects(answer["query"].get("pages"))
        for revision in objects(page.get("revisions"))
    }


def _items(wikitext: str, day: date, query: Query) -> Iterator[Item]:
    """An event is a bullet that cites a publisher. The other bullets are topics."""
    names = {name.casefold() for name in query.subject.names}
    for line in re.sub(r"(?s)<!--.*?-->", "", wikitext).splitlines():
        if not line.startswith("*") or not (cited := _CITATION.search(line)):
            continue
        said = line[: cited.start()].lstrip("* ")
        text = _plain(said)
        # A link says which Apple is meant. Articles are written with a capital only if they are names.
        articles = [link[1] for link in _PAGE_LINK.finditer(said) if link[1][:1].isupper()]
        is_linked = any(article.casefold() in names or query.subject.is_in(article) for article in articles)
        # Only Wikipedia can expand a template, which may hold a figure.
        if "{{" not in text and (is_linked or query.subject.is_in(text)):
            yield Item(day=day, title=text, source=_plain(cited[2]).strip("()"), url=cited[1])


def _plain(wikitext: str) -> str:
    linked = _PAGE_LINK.sub(lambda link: link[2] or link[1], wikitext.replace("{{nbsp}}", " "))
    return " ".join(html.unescape(re.sub(r"'{2,}|<[^<>]*>", "", linked)).split())


FEED = Feed(
    title="Current events",
    caution=(
        "From [Wikipedia's Current events](https://en.wikipedia.org/wiki/Portal:Current_events), under CC BY-SA 4.0. "
        "Each is a volunteer's summary of the publisher that it links to."
    ),
    fetch=fetch,
    most_items=10,
    stands_in=True,
)
