"""The words in which deals are written, as TOML files beside this one, and the way they become patterns.

May import the tie-out's vocabulary.
"""

import re
from functools import cache
from typing import Any, Literal

from tieout.record import Record
from tieout.text import vocabulary
from tieout.text.vocabulary import words

Measure = Literal["name", "words", "money", "percent", "multiple", "length", "date", "count"]


class Definition(Record):
    """One table of terms.toml, which explains the fields."""

    name: str
    label: str
    group: Literal["party", "loan", "asset", "property", "accounts"]
    measure: Measure
    names: str = ""
    labels: str = ""
    verbs: str = ""
    needs: str = ""
    after: str = ""
    hints: str = ""
    asks: str = ""
    phrases: tuple[str, ...] = ()
    flow: bool = False
    """It accrues over a year, so that of a quarter will not do."""
    signed: bool = False
    """In a table, brackets make it negative. Around a cost they only say that it is taken off."""
    after_deal: bool = False
    """The pro forma figure is the one to work with, since the new loan changes it."""
    as_multiple: str = ""
    """The term that it is when stated as a multiple of EBITDA."""


def load(name: str) -> dict[str, Any]:
    return vocabulary.load(name, __name__)


@cache
def definitions() -> dict[str, Definition]:
    return {name: Definition(name=name, **entry) for name, entry in load("terms").items()}


@cache
def any_of(entry: str) -> str:
    """A pattern for the longest of an entry's phrases, as whole words. That of an empty entry matches nothing."""
    phrases = sorted(words(entry), key=len, reverse=True)
    choices = (re.sub(r"\\[ -]", r"[\\s-]+", re.escape(each)).replace(r"\*", r"\w*") for each in phrases)
    return rf"(?:(?<!\w)|(?!\w))(?i:{'|'.join(choices) or '(?!)'})(?:(?!\w)|(?<!\w))"


@cache
def pattern(entry: str, template: str = "{}") -> re.Pattern[str]:
    return re.compile(template.replace("{}", any_of(entry)))


def cue(key: str, template: str = "{}") -> re.Pattern[str]:
    return pattern(load("cues")[key], template)


def says(key: str, *texts: str) -> bool:
    return any(cue(key).search(text) for text in texts if text)


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(words(load("cues")[key]))
