"""The words that the search of rules knows: lending's short forms, and the headings that set no rule."""

import re
from functools import cache, lru_cache
from typing import Any, Literal

from tieout.text.stems import stem, stop_words, words_in
from tieout.text.vocabulary import load


def stems(text: str, language: str = "english") -> list[str]:
    """In order, without stop words. A short form is spelled out, so that "LTV" and "loan-to-value" agree."""
    return [each for word in words_in(text) for each in _stems_of(word, language)]


@cache
def asking() -> frozenset[str]:
    """The stems that say how a question is put, and not what it asks about."""
    return frozenset(stems(_vocabulary()["asking"]))


def is_heading_of(kind: Literal["commentary", "contents"], heading: str) -> bool:
    return bool(re.match(_vocabulary()[kind], heading, re.I))


@lru_cache(maxsize=100_000)
def _stems_of(word: str, language: str) -> tuple[str, ...]:
    short_forms, same = _vocabulary()["short_forms"], _vocabulary()["same"]
    long_form = short_forms.get(word) or short_forms.get(word.removesuffix("s"), word)
    words = (same.get(each, each) for each in long_form.split() if each not in stop_words(language))
    return tuple(stem(each, language) for each in words)


def _vocabulary() -> dict[str, Any]:
    return load("vocabulary", __package__)
