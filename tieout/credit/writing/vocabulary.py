"""The words of vocabulary.toml, as patterns and records."""

import re
from functools import cache
from typing import Any, NamedTuple

from tieout.credit.search.words import stems
from tieout.text.vocabulary import load, words

WORD = re.compile(r"[^\W\d_]+")
# The stems of "finance" and "financial" agree only this far.
_ROOT = 5


class Topic(NamedTuple):
    name: str
    purpose: str
    titles: re.Pattern[str]
    words: str
    terms: tuple[str, ...]


def vocabulary() -> dict[str, Any]:
    return load("vocabulary", __package__)


@cache
def cue(name: str) -> re.Pattern[str]:
    return _pattern(vocabulary()["cues"][name])


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in vocabulary()["words"][name].split())


@cache
def measures() -> dict[str, re.Pattern[str]]:
    return {name: _pattern(phrases) for name, phrases in vocabulary()["measures"].items()}


def topics_in(text: str) -> list[Topic]:
    """The most particular first."""
    found = [topic for topic in _topics() if topic.titles.search(text)]
    if {"rating", "compliance"} & {topic.name for topic in found} and not re.search(r"\band\b|[&,]", text):
        # "Risk rating" and "Risk appetite" are not about the deal's risks.
        return [topic for topic in found if topic.name != "risks"]
    return found


def roots(text: str, *, without: tuple[str, ...] = ("empty",)) -> set[str]:
    """Rough, and enough to tell whether two sentences speak of the same things."""
    telling = (word for word in WORD.findall(text.lower()) if len(word) > 2 and word not in listed(*without))
    return {stem[:_ROOT] for stem in stems(" ".join(telling))}


@cache
def _topics() -> tuple[Topic, ...]:
    return tuple(
        Topic(name, each["purpose"], _pattern(each["titles"]), each["words"], tuple(each["terms"].split()))
        for name, each in vocabulary()["topics"].items()
    )


def _pattern(entry: str) -> re.Pattern[str]:
    phrases = sorted(words(entry), key=len, reverse=True)
    choices = "|".join(map(re.escape, phrases))
    choices = choices.replace(r"\*", r"\w*").replace(r"\ ", r"[\s‑-]+").replace("'", "['’]")
    return re.compile(rf"(?<![^\W\d])(?:{choices})(?![^\W\d])", re.IGNORECASE)
