"""A text as the stems that search compares."""

import re
import unicodedata
from functools import cache, lru_cache

import Stemmer

from tieout.credit.search.vocabulary import vocabulary

# A clause's number is one word. Chinese and Japanese have no spaces, so there each character is.
_WORD = re.compile(r"\d+(?:\.\d+)+|[\u3040-\u30ff\u4e00-\u9fff]|[^\W_\u3040-\u30ff\u4e00-\u9fff]+")
# Accents, soft hyphens and marks of direction; and footnote marks, which would join the word before them.
_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f]")
_RAISED = re.compile("[⁰¹²³⁴-⁹]")


def folded(text: str) -> str:
    """In lower case, without accents or ligatures."""
    if not text.isascii():
        text = _UNSEEN.sub("", unicodedata.normalize("NFKD", _RAISED.sub(" ", text)))
    return text.casefold()


def stems(text: str) -> list[str]:
    """In order, without stop words. A short form is spelled out, so that "LTV" and "loan-to-value" agree."""
    return [stem for word in _WORD.findall(folded(text)) for stem in _stems_of(word)]


def is_english(text: str) -> bool:
    """Unless it has more of another language's commonest words, or is mostly in another script."""
    words, known = _WORD.findall(folded(text[:20_000])), vocabulary()
    other = sum(word in known.foreign or not word.isascii() for word in words)
    return other <= sum(word in known.stop_words for word in words)


@cache
def asking() -> frozenset[str]:
    return frozenset(stems(" ".join(vocabulary().asking)))


@lru_cache(maxsize=100_000)
def _stems_of(word: str) -> tuple[str, ...]:
    known = vocabulary()
    long_form = known.short_forms.get(word) or known.short_forms.get(word.removesuffix("s"), word)
    words = [known.same.get(each, each) for each in long_form.split() if each not in known.stop_words]
    # A stemmer may not be shared among threads.
    return tuple(Stemmer.Stemmer("english", 0).stemWords(words))
