"""What a question or a line is about, as a set of terms: stems, #topics and @years."""

import re
from functools import lru_cache

from tieout.credit.answers.vocabulary import cue, vocabulary
from tieout.credit.search.words import stems
from tieout.text.stems import folded

Terms = frozenset[str]

_APART = re.compile(r"[-‐‑–—_'’`]")
# 2024, FY2024, FY24, 2024A, and 2023/24, which is both years. Not a law's number, as 575/2013, nor a sum.
_YEAR = re.compile(
    r"(?<![\w$€£.,/])(?:(?:fye?|cy) ?(\d\d)(?!\d)|(?:fye?|cy)? ?(?:19|20)(\d\d)(?:/(?:20)?(\d\d))?)"
    r"[aefpb]?(?![\w/%]|[.,]\d)"
)
_JOINED = re.compile(r"(?<=[a-z]{3})(?=\d)")


def spaced(text: str) -> str:
    """The form that the vocabulary's patterns read."""
    return " ".join(_APART.sub(" ", folded(text)).split()).strip("?!.:* ")


@lru_cache(maxsize=4096)
def asked_in(text: str) -> Terms:
    """For a question or a label: words that name a topic are not counted again, nor are weak ones."""
    rest, found = cue("aside").sub("~", spaced(text)), set()
    for topic in vocabulary().topics.values():
        if topic.asked and topic.asked.search(rest):
            found.add(topic.term)
            rest = topic.asked.sub("~", rest)
    words = set(stems(_JOINED.sub(" ", _YEAR.sub(" ", rest))))
    return frozenset(found | _years(rest) | (words - vocabulary().weak))


@lru_cache(maxsize=4096)
def said_in(text: str) -> Terms:
    """For a document's words: all that they bear out."""
    rest = whole = spaced(text)
    found = set(stems(_JOINED.sub(" ", whole))) | _years(whole)
    for topic in vocabulary().topics.values():
        named = 0
        if topic.words:
            rest, named = topic.words.subn("~", rest)
        if named or (topic.said and topic.said.search(rest)):
            found.add(topic.term)
        elif topic.hinted and topic.hinted.search(whole):
            found.add(hint_of(topic.term))
    return frozenset(found)


def hint_of(term: str) -> str:
    return f"{term}?"


def years_among(terms: Terms) -> Terms:
    return frozenset(term for term in terms if term.startswith("@"))


def measures_among(terms: Terms) -> Terms:
    """The topics that a policy may set a limit on."""
    return frozenset(term for term, topic in vocabulary().topics.items() if topic.bounded and term in terms)


def _years(words: str) -> set[str]:
    return {f"@{year}" for years in _YEAR.findall(words) for year in years if year}
