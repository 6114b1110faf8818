"""Putting the trend brief together."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from tieout.briefs.feeds import FEEDS
from tieout.briefs.feeds.base import Feed, Item
from tieout.briefs.feeds.results import FeedResult
from tieout.briefs.markup import plain, render
from tieout.briefs.records import FeedStatus
from tieout.briefs.sec.companies import Company
from tieout.briefs.supplied import Note

_USER_NAME = re.compile(
    r"(?:https?://\S{0,100}?)?(?<![\w.])/?u(?:ser)?/[\w-]+|reddit\.com/u(?:ser)?/[\w-]+|(?<![\w.])@[A-Za-z_]\w+"
)
_PUBLISHER = re.compile(r" [-|–—] [^-|–—]{1,30}$")


class TrendBrief(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()
    feeds: tuple[FeedStatus, ...] = ()


class _Section(NamedTuple):
    feed: Feed
    items: list[Item]


def write_f2(company: Company, results: Sequence[FeedResult], notes: Sequence[Note]) -> TrendBrief:
    """The brief holds no date of its own: a day with no news changes no byte."""
    seen: list[Item] = []
    sections, statuses = [], []
    for result in results:
        feed = FEEDS[result.status.name]
        items = _new_items(result.items, seen, feed.most_items)
        seen += items
        statuses.append(result.status.model_copy(update={"items": len(items)}))
        if items:
            sections.append(
                _Section(feed, sorted(items, key=lambda item: (item.day, item.url), reverse=True))
            )
    text = render("f2.md", company=company, sections=sections, statuses=statuses, has_notes=bool(notes))
    warnings = [result.warning for result in results if result.warning]
    if results and not sections and not notes:
        warnings.append("F2: no feed gave any item, so analysts cite F1 alone.")
    return TrendBrief(with_notes(text, notes), tuple(warnings), tuple(statuses))


def with_notes(brief: str, notes: Sequence[Note]) -> str:
    """Each note becomes a section, with its own headings beneath it."""
    sections = [f"## Note: {plain(note.name)}\n\n{_demoted(note.text).strip()}\n" for note in notes]
    return "\n".join([f"{brief.rstrip()}\n", *sections]) if notes else brief


def _demoted(markdown: str) -> str:
    # A note's page breaks would number the pages of the whole brief.
    text = markdown.replace("\f", "\n")
    return re.sub(r"(?m)^#{1,6}(?= )", lambda marks: "#" * min(len(marks[0]) + 2, 6), text)


def _new_items(items: Sequence[Item], seen: list[Item], most: int) -> list[Item]:
    new: list[Item] = []
    for item in map(_anonymous, items):
        if len(new) < most and not any(_is_repeat(item, other) for other in seen + new):
            new.append(item)
    return new


def _anonymous(item: Item) -> Item:
    title, *passages = (_USER_NAME.sub("someone", text) for text in (item.title, *item.passages))
    return item.model_copy(update={"title": title, "passages": tuple(passages)})


def _is_repeat(item: Item, other: Item) -> bool:
    """A wire story runs under many mastheads. Headlines that differ in a figure are two stories."""
    if item.is_record or other.is_record:
        return item == other
    if item.url and _address(item.url) == _address(other.url):
        return True
    one, two = (re.findall(r"\w+", _PUBLISHER.sub("", each.title).casefold()) for each in (item, other))
    same_figures = re.findall(r"\d+", " ".join(one)) == re.findall(r"\d+", " ".join(two))
    return same_figures and ratio(one, two) >= 90


def _address(url: str) -> str:
    return re.sub(r"^https?://(www\.)?|[?&]utm_\w+=[^&]*|#.*", "", url).rstrip("/")
