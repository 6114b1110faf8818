"""A message as words and phrases, each with its spelling put right and its tags from the vocabulary."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tieout.text.vocabulary import load
from tieout.text.vocabulary import words as listed

_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+(?:['’`][^\W_]+)*|[,;!?\n—&👍👎✅👌]|\.(?!\w)|(?<=\s)[-–](?=\s)")
_APOSTROPHE = re.compile("['’`]")
_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ied", "y"),
    ("ies", "y"),
)
_MARKS = frozenset(",;!?\n—.-–")
LONGEST_PHRASE = 6


class Word(NamedTuple):
    text: str
    start: int
    end: int
    tags: frozenset[str]

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


def vocabulary() -> dict[str, Any]:
    return load("vocabulary", __package__)


@cache
def meanings(table: str) -> dict[str, str]:
    return {phrase: key for key, entry in vocabulary()[table].items() for phrase in listed(entry)}


def tokens(text: str) -> list[Word]:
    """Single words in lower case, as they were spelt, and the marks that may end a clause."""
    return [
        Word(
            _APOSTROPHE.sub("", match[0].casefold()),
            *match.span(),
            frozenset({"mark"} if match[0] in _MARKS else ()),
        )
        for match in _TOKEN.finditer(text)
    ]


def tagged(text: str) -> list[Word]:
    return list(_phrases([word._replace(text=_spelt(word.text)) for word in tokens(text)]))


def is_slip(typed: str, meant: str) -> bool:
    slips = 0 if len(meant) < 4 or len(typed) < 3 else 1 if len(meant) < 8 else 2
    return typed[0] == meant[0] and OSA.distance(typed, meant) <= slips


def _phrases(words: list[Word]) -> Iterator[Word]:
    at = 0
    while at < len(words):
        for length in range(min(LONGEST_PHRASE, len(words) - at), 0, -1):
            text = " ".join(word.text for word in words[at : at + length])
            if (tags := _tags(text)) or length == 1:
                yield Word(text, words[at].start, words[at + length - 1].end, tags | words[at].tags)
                at += length
                break


def _tags(phrase: str) -> frozenset[str]:
    return next((_index()[form] for form in _forms(phrase) if form in _index()), frozenset())


def _forms(word: str) -> list[str]:
    stems = [word.removesuffix(ending) + put for ending, put in _ENDINGS if word.endswith(ending)]
    return [word, *(meanings("spellings").get(stem, stem) for stem in stems if len(stem) > 2)]


def _spelt(word: str) -> str:
    if word in meanings("spellings"):
        return meanings("spellings")[word]
    if not word.isalpha() or not _known().isdisjoint(_forms(word)):
        return word
    near = process.extract(word, _targets(), scorer=OSA.distance, score_cutoff=2)
    meant = next((target for target, *_ in near if is_slip(word, target) and _likely(word, target)), word)
    return meanings("spellings").get(meant, meant)


def _likely(typed: str, meant: str) -> bool:
    """Among the shortest words, one wrong letter nearly always makes another real word."""
    return len(meant) > 4 or len(typed) != len(meant) or sorted(typed) == sorted(meant)


@cache
def _index() -> dict[str, frozenset[str]]:
    index = defaultdict(set)
    for tag, entry in vocabulary()["tags"].items():
        for phrase in listed(entry):
            index[phrase].add(tag)
    return {phrase: frozenset(tags) for phrase, tags in index.items()}


@cache
def _known() -> frozenset[str]:
    return frozenset(
        " ".join([*_index(), *meanings("places"), *listed(vocabulary()["never_misspelt"])]).split()
    )


@cache
def _targets() -> list[str]:
    """A term of the deal is left as it was typed: an unknown word counts for much the same."""
    cues = [phrase for phrase, tags in _index().items() if tags != {"term"}]
    long = {word for phrase in (*cues, *meanings("spellings")) for word in phrase.split() if len(word) >= 7}
    return [*listed(vocabulary()["often_misspelt"]), *sorted(long)]
