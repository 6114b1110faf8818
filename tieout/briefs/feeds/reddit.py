"""Investors' discussion, from Reddit's Data API with the user's own OAuth app."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from tieout.briefs.feeds.base import NEWS_DAYS, Feed, FeedResult, Item, Query, objects
from tieout.briefs.sec.outline import sentences_of
from tieout.briefs.web import MISSHAPEN, SourceError, user_agent

_FORUMS = "stocks+investing+StockMarket+ValueInvesting+SecurityAnalysis+wallstreetbets"
_MOST_PAGES = 2
# Reddit allows an app a hundred requests a minute.
INTERVAL = 1.0
_FIX = "Set TIEOUT_REDDIT_CLIENT_ID and TIEOUT_REDDIT_CLIENT_SECRET to those of your Reddit app."


def fetch(query: Query) -> FeedResult:
    items = (item for post in _posts(query) for item in _item(post))
    return FeedResult(
        items=tuple(i for i in items if query.is_recent(i.day) and query.subject.is_in(i.title))
    )


def _token(query: Query) -> str:
    """An application-only token: it reads public posts, and acts for nobody."""
    sources = query.sources
    app = sources.reddit_client_id.get_secret_value(), sources.reddit_client_secret.get_secret_value()
    if not all(app):
        raise SourceError("Reddit needs OAuth credentials, and none are set.", _FIX)
    site = sources.reddit_url.rstrip("/") or "https://www.reddit.com"
    service = query.service("Reddit", f"{site}/token", INTERVAL, **_identity(query))
    try:
        answer = service.json(
            f"{site}/api/v1/access_token", "POST", auth=app, data={"grant_type": "client_credentials"}
        )
    except SourceError as error:
        if error.status not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise
        answer = {}
    if not answer.get("access_token"):
        raise SourceError("Reddit refused the credentials.", _FIX)
    return str(answer["access_token"])


def _posts(query: Query) -> Iterator[dict[str, Any]]:
    site = query.sources.reddit_url.rstrip("/") or "https://oauth.reddit.com"
    headers = {"Authorization": f"bearer {_token(query)}", **_identity(query)}
    service = replace(query.service("Reddit", site, INTERVAL, **headers), reset_header="X-Ratelimit-Reset")
    terms = dict.fromkeys((*query.subject.names, query.subject.company.ticker))
    asked = {"q": " OR ".join(f'"{term}"' for term in terms), "restrict_sr": 1, "sort": "top", "t": "month"}
    after: dict[str, str] = {}
    for _ in range(_MOST_PAGES):
        answer = service.json(
            f"{site}/r/{_FORUMS}/search", params={**asked, "limit": 100, "raw_json": 1, **after}
        )
        listing = answer["data"]
        yield from (child["data"] for child in objects(listing.get("children")))
        if not listing.get("after"):
            return
        after = {"after": listing["after"]}


def _identity(query: Query) -> dict[str, str]:
    """In the form that Reddit's rules give. The name may have been typed with its `u/`."""
    names = re.findall(r"[\w-]+", query.sources.reddit_user, re.ASCII)
    contact = f" (by /u/{names[-1]})" if names else ""
    return {"User-Agent": f"python:{user_agent().replace('/', ':v')}{contact}"}


def _item(post: dict[str, Any]) -> Iterator[Item]:
    if post.get("over_18") or post.get("removed_by_category") or str(post.get("subreddit")).startswith("u_"):
        return
    with suppress(*MISSHAPEN, OSError):
        # An edit may postdate the day asked for.
        text = (
            "" if post.get("edited") else re.sub(r"\[(?:removed|deleted)\]", "", post.get("selftext") or "")
        )
        opening = [s for s in sentences_of(text.strip().partition("\n\n")[0])[:2] if len(s) <= 300]
        yield Item(
            day=datetime.fromtimestamp(post["created_utc"], UTC).date(),
            title=post["title"],
            source=f"r/{post['subreddit']}",
            # The permalink spells the title out, with any user name in it.
            url=f"https://www.reddit.com/comments/{post['id']}",
            passages=(" ".join(opening),) if opening else (),
        )


FEED = Feed(
    title="Investor discussion",
    caution="Popular posts on Reddit: opinion, unchecked.",
    fetch=fetch,
    most_items=10,
    days_back=NEWS_DAYS,
)
