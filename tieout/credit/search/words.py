"""A text as the stems that the search of rules compares, with lending's short forms spelled out."""

from functools import cache, lru_cache

from tieout.credit.search.vocabulary import vocabulary
from tieout.text.stems import stem, stop_words, words_in


def stems(text: str, language: str = "english") -> list[str]:
    """In order, without stop words. A short form is spelled out, so that "LTV" and "loan-to-value" agree."""
    return [each for word in words_in(text) for each in _stems_of(word, language)]


@cache
def asking() -> frozenset[str]:
    return frozenset(stems(" ".join(vocabulary().asking)))


@lru_cache(maxsize=100_000)
def _stems_of(word: str, language: str) -> tuple[str, ...]:
    known = vocabulary()
    long_form = known.short_forms.get(word) or known.short_forms.get(word.removesuffix("s"), word)
    words = (known.same.get(each, each) for each in long_form.split() if each not in stop_words(language))
    return tuple(stem(each, language) for each in words)
