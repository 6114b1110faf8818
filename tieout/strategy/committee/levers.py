"""Which levers a sentence pulls, and which way. The words are in `levers.toml`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tieout.record import Record
from tieout.strategy.relevance import terms
from tieout.text.vocabulary import load, words

# "Repay its term debt" is "repay debt".
_GAP = r"(?:[\s-]+(?!(?:to|and|by|for|with|in|on|of)\b)[\w$%.&'’]+){0,3}?[\s-]+"
_PARTICLE = re.compile("back|down|off|up|out|in|on|with|from|aside|over|a|as|or|of")
_BARRIER = re.compile(r"\b(?:by|through|with|for|while|in|at|to|into|towards?)\b|[;:]")
_TOWARDS = re.compile(r"\b(?:to|into|towards?)\b")
_REACH_WORDS = 5


class Lever(Record):
    name: str
    up: str
    down: str = ""
    things: str = ""
    more: str = ""
    less: str = ""
    specific: bool = False
    general: bool = False
    stake: int = 0


class Pull(NamedTuple):
    lever: Lever
    direction: int

    @property
    def label(self) -> str:
        return self.lever.up if self.direction > 0 else self.lever.down


def pulls_in(text: str) -> list[Pull]:
    text = re.sub(rf"{cue('denying').pattern}[^,;.]*", "", text.lower())
    found = [Pull(lever, way) for lever in _levers() if (way := _direction(lever, text))]
    named = [pull for pull in found if pull.label]
    return [pull for pull in named if not pull.lever.general] or named


def subject_of(text: str) -> frozenset[str]:
    """Its words, without those that any move might use."""
    return terms(text) - _common_terms()


def object_of(text: str) -> frozenset[str]:
    """What is acted on: its words, without those of the levers either."""
    return subject_of(text) - _lever_terms()


def cue(name: str) -> re.Pattern[str]:
    return _pattern(_vocabulary()[name])


def _direction(lever: Lever, text: str) -> int:
    for phrases, own in ((lever.less, -1), (lever.more, 1)):
        if found := _pattern(_possible(phrases, text)).search(text):
            return -own if _governed(text, found, reach=3) < 0 and not _is_cut(found, own) else own
    things = _pattern(_possible(lever.things, text)).finditer(text)
    return next(filter(None, (_governed(text, found) for found in things)), 0)


def _possible(phrases: str, text: str) -> str:
    """Those whose words are all in the text, endings aside. To compile the whole vocabulary takes far longer."""
    return ",".join(each for each in words(phrases) if all(word[:-1] in text for word in each.split()))


def _is_cut(found: re.Match[str], own: int) -> bool:
    """In "cut jobs and automate", the second verb is no object of the first."""
    return own < 0 and found.string[: found.start()].rstrip().endswith((" and", ","))


def _governed(text: str, found: re.Match[str], reach: int = _REACH_WORDS) -> int:
    """What the words around a thing do to it: 1 for more, -1 for less, 0 if they do not say."""
    before, after = text[: found.start()], text[found.end() :].lstrip()
    for name, way in (("less_after", -1), ("more_after", 1)):
        if cue(name).match(after):
            return way
    verb, name = max(_verbs(before), key=lambda each: each[0].end(), default=(None, ""))
    if not verb:
        return 0
    between = before[verb.end() :]
    if name == "shifting":
        return 1 if _TOWARDS.search(between) else -1
    if _BARRIER.search(between) or len(between.split()) > reach:
        return 0
    return 1 if name == "more" else -1


def _verbs(text: str) -> Iterator[tuple[re.Match[str], str]]:
    for name in ("more", "less", "shifting"):
        yield from ((found, name) for found in cue(name).finditer(text))


@lru_cache(maxsize=1024)
def _pattern(phrases: str) -> re.Pattern[str]:
    listed = sorted(words(phrases), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(_phrase, listed)) or '(?!)'})(?!\w)", re.IGNORECASE)


def _phrase(phrase: str) -> str:
    first, *rest = phrase.split()
    gaps = (r"[\s-]+" if any(map(_PARTICLE.fullmatch, (first, word))) else _GAP for word in rest)
    return _inflected(first) + "".join(gap + _inflected(word) for gap, word in zip(gaps, rest, strict=True))


def _inflected(word: str) -> str:
    if word.endswith("e"):
        return f"{word[:-1]}(?:e[sd]?|ing)"
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}(?:y|ie[sd]|ying)"
    return f"{word}(?:e?s|{word[-1]}?(?:ed|ing))?"


def _vocabulary() -> dict[str, Any]:
    return load("levers", __package__)


@cache
def _levers() -> list[Lever]:
    return [Lever(name=name, **fields) for name, fields in _vocabulary()["levers"].items()]


@cache
def _common_terms() -> frozenset[str]:
    names = ("more", "less", "shifting", "proposing", "vague", "generic")
    return terms(" ".join(_vocabulary()[name] for name in names))


@cache
def _lever_terms() -> frozenset[str]:
    specific = (lever for lever in _levers() if lever.specific)
    return terms(" ".join(f"{lever.things} {lever.more} {lever.less}" for lever in specific))
