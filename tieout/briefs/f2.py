"""Putting the trend brief together."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz.fuzz import ratio

from tieout.briefs.feeds import FEEDS
from tieout.briefs.feeds.base import FeedResult, Item
from tieout.briefs.markup import plain, render
from tieout.briefs.records import Briefs, FeedStatus
from tieout.briefs.supplied import Note

_USER_NAME = re.compile(
    r"(?:https?://\S{0,100}?)?(?<![\w.])/?u(?:ser)?/[\w-]+|reddit\.com/u(?:ser)?/[\w-]+|(?<![\w.])@[A-Za-z_]\w+"
)
_PUBLISHER = re.compile(r" [-|–—] [^-|–—]{1,30}$")


def with_f2(briefs: Briefs, results: Mapping[str, FeedResult], notes: Sequence[Note]) -> Briefs:
    """The briefs with an F2 of these feeds. It holds no date of its own: a day with no news changes no byte."""
    seen: list[Item] = []
    sections, statuses, warnings = [], [], list(briefs.warnings)
    for name, result in results.items():
        items = _new_items(result.items, seen, FEEDS[name].most_items)
        seen += items
        statuses.append(FeedStatus(name=name, status=result.status, items=len(items), detail=result.detail))
        if items:
            sections.append((FEEDS[name], sorted(items, key=lambda item: (item.day, item.url), reverse=True)))
        if result.detail and result.status != "skipped":
            state = "was read in part" if result.status == "ok" else "is unavailable"
            warnings.append(f"F2: the {name} feed {state}. {result.detail} {result.fix}".strip())
    if results and not sections and not notes:
        warnings.append("F2: no feed gave any item, so analysts cite F1 alone.")
    text = render("f2.md", briefs=briefs, sections=sections, statuses=statuses, has_notes=bool(notes))
    return briefs.model_copy(
        update={"f2": with_notes(text, notes), "feeds": tuple(statuses), "warnings": tuple(warnings)}
    )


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
