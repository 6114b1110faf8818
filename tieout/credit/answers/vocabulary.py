"""vocabulary.toml, read once."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from tieout.credit.search.words import stems
from tieout.text.vocabulary import load


@dataclass(frozen=True)
class Topic:
    term: str
    """Its name behind a mark, which keeps it apart from the stems."""
    words: re.Pattern[str] | None
    asked: re.Pattern[str] | None
    said: re.Pattern[str] | None
    hinted: re.Pattern[str] | None
    strict: bool = False
    figure: str = ""
    subject: bool = False
    family: str = ""
    bounded: bool = False


@dataclass(frozen=True)
class Vocabulary:
    weak: frozenset[str]
    cues: dict[str, re.Pattern[str]]
    topics: dict[str, Topic]


@cache
def vocabulary() -> Vocabulary:
    data = load("vocabulary", __package__)
    topics = (_topic(name, entry, data["floating"]) for name, entry in data["topics"].items())
    return Vocabulary(
        weak=frozenset(stems(data["weak"])),
        cues={name: _whole(pattern) for name, pattern in data["cues"].items()},
        topics={topic.term: topic for topic in topics},
    )


def cue(name: str) -> re.Pattern[str]:
    return vocabulary().cues[name]


def _topic(name: str, entry: dict[str, Any], floating: str) -> Topic:
    patterns = {
        "words": entry.get("words"),
        "asked": "|".join(filter(None, (entry.get("asked"), entry.get("words")))),
        "hinted": entry.get("hinted"),
        "said": entry.get("said", "").replace("{floating}", floating),
    }
    compiled: dict[str, Any] = {key: _whole(each) if each else None for key, each in patterns.items()}
    return Topic(f"#{name}", **entry | compiled)


def _whole(pattern: str) -> re.Pattern[str]:
    """It neither starts nor ends inside a word."""
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{pattern})(?:(?!\w)|(?<!\w))")
