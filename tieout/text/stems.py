"""A text as the stems that search compares, in the language that it is written in."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache

import Stemmer

from tieout.text.vocabulary import CJK, load

_UNSPACED = f"{CJK}\u0e00-\u0e7f"
# A clause's number is one word, and so is "R&D". Python counts no vowel sign of an Indic script as a letter.
_WORD = re.compile(
    rf"\d+(?:\.\d+)+|(?P<run>[{_UNSPACED}]+)|\b[a-z]{{1,2}}&[a-z]{{1,2}}\b|[\u0900-\u0963\u0970-\u0dff]+"
    rf"|[^\W_{_UNSPACED}]+"
)
_UNSEEN = re.compile("[\u00ad\u200b-\u200f]")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
# A footnote's mark would join the word before it.
_RAISED = re.compile("[⁰¹²³⁴-⁹]")
_SAMPLED_TEXTS, _SAMPLED_CHARACTERS = 100, 20_000


def stems(text: str, language: str = "english") -> list[str]:
    """The stems of the text's words, in order, without stop words."""
    idle = stop_words(language)
    return [stem(word, language) for word in words_in(text) if word not in idle]


def words_in(text: str) -> list[str]:
    """The text's words in lower case. In a script with no spaces, each pair of characters counts as one."""
    found: list[str] = []
    for word in _WORD.finditer(_lowered(text)):
        run = word["run"]
        found += [run[at : at + 2] for at in range(max(1, len(run) - 1))] if run else [word[0]]
    return found


@lru_cache(maxsize=100_000)
def stem(word: str, language: str = "english") -> str:
    """The word without its ending, in lower case and without accents."""
    # A stemmer may not be shared among threads.
    return str(Stemmer.Stemmer(language, 0).stemWord(folded(word)))


def folded(text: str) -> str:
    """The text in lower case, without accents or ligatures."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", _lowered(text))))


def language_of(*texts: str) -> str:
    """The language whose stop words the texts have most of, by its stemmer's name. English if they have none."""
    sample = texts[:: len(texts) // _SAMPLED_TEXTS + 1]
    counts = Counter(word for text in sample for word in words_in(text[: _SAMPLED_CHARACTERS // len(sample)]))
    return max(load("stop_words"), key=lambda language: sum(counts[word] for word in stop_words(language)))


@cache
def stop_words(language: str = "english") -> frozenset[str]:
    return frozenset(load("stop_words")[language].split())


def _lowered(text: str) -> str:
    if not text.isascii():
        text = _UNSEEN.sub("", unicodedata.normalize("NFKC", _RAISED.sub(" ", text)))
    return text.casefold()
