"""The words of lending policies, as TOML files beside this one, and the search for them in a text.

It imports only the tie-out's way of making phrases into patterns.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from tieout.text import vocabulary
from tieout.text.vocabulary import any_of, words

_FOLDED = str.maketrans("-‐‑–/’", "     '")
_TO = re.compile(r"(?<=\w{3}) to (?=\w{3})")
# Other ways to write the "to" of a ratio. A slash has been folded to a space.
_OVER = (" ", " as a share of ", " as a percentage of ")


class Hit(NamedTuple):
    key: str
    start: int
    end: int


class Lexicon:
    """Phrases under keys. The longest wins; case, hyphens, slashes and a plural's s make no difference."""

    def __init__(self, entries: Mapping[str, str], *, ratios: bool = False) -> None:
        phrases = {_key(phrase): key for key, entry in entries.items() for phrase in words(entry)}
        if ratios:
            phrases = {
                _TO.sub(over, phrase): key for phrase, key in phrases.items() for over in _OVER
            } | phrases
        self._keys = {f"{phrase}s": key for phrase, key in phrases.items() if len(phrase) > 2} | phrases
        self._pattern = re.compile(any_of(self._keys) if phrases else "(?!)", re.IGNORECASE)

    def find(self, text: str) -> list[Hit]:
        matches = self._pattern.finditer(text.translate(_FOLDED))
        return [Hit(key, *match.span()) for match in matches if (key := self._keys.get(_key(match[0])))]

    def keys(self, text: str) -> set[str]:
        return {hit.key for hit in self.find(text)}


def load(name: str) -> dict[str, Any]:
    return vocabulary.load(name, __name__)


@cache
def lexicon(name: str, field: str = "words") -> Lexicon:
    """One field of each table in a file."""
    return Lexicon(
        {key: entry[field] for key, entry in load(name).items() if field in entry}, ratios=name == "measures"
    )


@cache
def cues(name: str) -> Lexicon:
    """An entry or a table of cues.toml."""
    entry = load("cues")[name]
    return Lexicon(entry if isinstance(entry, dict) else {name: entry})


def says(name: str, *texts: str) -> bool:
    return any(map(cues(name).find, texts))


def blanked(text: str, spans: Iterable[Hit]) -> str:
    """Offsets into the text still hold."""
    for _, start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _key(phrase: str) -> str:
    return " ".join(phrase.translate(_FOLDED).lower().split())
