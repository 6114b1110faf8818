"""A sentence as tokens: its figures, its periods, and its words with what the vocabulary knows of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from tieout.evidence.text.dates import period_marks
from tieout.evidence.text.figures import Figure
from tieout.evidence.text.periods import Period
from tieout.evidence.vocabulary import CJK, load, words

_UNIT = re.compile(rf"-+>|[{CJK}]|[^\W\d_{CJK}]+|\d+|['’]s?(?![a-z])|(?<= )[-–](?= )|[^\w\s\0'’-]")
_EASTERN = re.compile(f"[{CJK}]")
_WINDOW = re.compile(r"(\d+)[\s-]?(?:day|dma|sma|日|일)", re.IGNORECASE)
_MARKS = {",": "comma", "，": "comma", "、": "comma", "(": "open", "（": "open", ")": "close", "）": "close"}
_MARKS |= {
    ":": "colon",
    "：": "colon",
    "-": "stop",
    "–": "stop",
    "|": "stop",
    "→": "to",
    "->": "to",
    "-->": "to",
    "=": "finite",
    "≈": "about",
    '"': "idle",
    "“": "idle",
}


_VERBS = frozenset({"finite", "act", "effect", "up", "down", "to", "baseline", "over", "under", "lean"})
_BREAKS = frozenset({"comma", "stop", "pause", "open", "close", "colon"})
_NAMING = {"deed", "harm", "act", "effect", "either", "ing", "hearsay", "costing", "whole", "division"}

Phrase = tuple[str, ...]


class Token(NamedTuple):
    text: str = ""
    start: int = 0
    end: int = 0
    cues: frozenset[str] = frozenset()
    metric: str = ""
    facet: str = ""
    part: str = ""
    terms: tuple[str, ...] = ()
    """Stems of the words that carry meaning."""
    period: Period | None = None
    figure: Figure | None = None

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def breaks(self) -> bool:
        return not self.cues.isdisjoint(_BREAKS)


def says(tokens: Iterable[Token], *cues: str) -> bool:
    for token in tokens:  # noqa: SIM110 (the check's innermost loop: a generator takes twice as long)
        if not token.cues.isdisjoint(cues):
            return True
    return False


def first(tokens: Iterable[Token], *cues: str) -> Token:
    """The first with one of the cues, or else a token that has none."""
    return next((token for token in tokens if token.has(*cues)), Token())


def until(tokens: Iterable[Token], *cues: str) -> list[Token]:
    """Those before the first with one of the cues. A metric's name is never such a stop."""
    return list(takewhile(lambda token: bool(token.metric) or not token.has(*cues), tokens))


def metrics_of(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([token.metric for token in tokens if token.metric])


def terms_of(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset([term for token in tokens for term in token.terms])


def tokenize(text: str, figures: Sequence[Figure] = ()) -> list[Token]:
    fixed = [Token(each.text, each.start, each.end, figure=each) for each in figures]
    for mark in period_marks(text):
        if not any(each.start < mark.end and mark.start < each.end for each in figures):
            fixed.append(Token(text[mark.start : mark.end], mark.start, mark.end, period=mark.period))
    tokens: list[Token] = []
    for token in sorted(fixed, key=lambda token: token.start):
        tokens += [*_phrases(text, tokens[-1].end if tokens else 0, token.start), token]
    return [*tokens, *_phrases(text, tokens[-1].end if tokens else 0, len(text))]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = re.sub(r"(?<=\w{3})(?:ies|ing|ions?|ed|es|[sey])$", "", word.lower())
    return word[:7]


def _phrases(text: str, start: int, end: int) -> Iterator[Token]:
    units = list(_UNIT.finditer(text, start, end))
    keys = [_key(unit[0]) for unit in units]
    at = 0
    while at < len(units):
        length, known = _longest(keys, at)
        left, right = units[at].start(), units[at + length - 1].end()
        # In capitals, PER is the price-earnings ratio.
        meaning = Token(metric="P/E") if text[left:right] == "PER" else known or _unknown(text, units[at])
        if "-" in (text[left - 1 : left], text[right : right + 1]) and meaning.has(*_VERBS):
            # The "paid" of "paid-subscription" and the "up" of "ramp-up" are no verbs.
            meaning = meaning._replace(cues=meaning.cues - _VERBS)
        yield Token(text[left:right], left, right, *meaning[3:])
        at += length


def _key(unit: str) -> str:
    return "'" if unit[0] in "'’" else unit.lower()


def _longest(keys: list[str], at: int) -> tuple[int, Token | None]:
    """The longest phrase that starts here. Commas and apostrophes inside it do not count."""
    phrases, beginnings = _lexicon()
    best: tuple[int, Token | None] = (1, None)
    phrase: tuple[str, ...] = ()
    for length, key in enumerate(keys[at : at + 12], 1):
        if phrase and key in (",", "'") and len(phrase[-1]) > 1:
            continue
        phrase = (*phrase, key)
        joins = length > len(phrase) and "," in keys[at : at + length] and len(phrase) < 3
        if phrase in phrases and not joins:
            best = (length, phrases[phrase])
        if phrase not in beginnings:
            break
    return best


def _unknown(text: str, unit: re.Match[str]) -> Token:
    word = unit[0]
    if word in _MARKS:
        return Token(cues=frozenset({_MARKS[word]}))
    if _EASTERN.match(word):
        pair = text[unit.start() : unit.start() + 2]
        return Token(terms=(pair,) if _EASTERN.match(pair[1:]) else ())
    if word.isdigit():
        window = _WINDOW.match(text, unit.start())
        return Token(facet=f"window.{window[1]}-day" if window else "", cues=frozenset({"idle"}))
    return Token(terms=(stem(word),)) if len(word) > 1 else Token(cues=frozenset({"idle"}))


@cache
def _lexicon() -> tuple[dict[Phrase, Token], set[Phrase]]:
    """Each known phrase, and every beginning of one."""
    phrases: dict[Phrase, Token] = {}
    for phrase, meaning in _entries():
        keys = [_key(unit) for unit in _UNIT.findall(phrase)]
        key = (keys[0], *(each for each in keys[1:] if each != "'"))
        old = phrases.setdefault(key, meaning)
        if old is not meaning:
            both = Token(*(ours or theirs for ours, theirs in zip(old, meaning, strict=True)))  # type: ignore[arg-type]
            phrases[key] = both._replace(cues=old.cues | meaning.cues)
    idle = {
        key[0]
        for key, token in phrases.items()
        if len(key) == 1 and token.has("idle", "pause", "preposition")
    }
    phrases = {key: token._replace(terms=_terms(key, token, idle)) for key, token in phrases.items()}
    return phrases, {key[:length] for key in phrases for length in range(1, len(key))}


def _terms(phrase: Phrase, token: Token, idle: set[str]) -> tuple[str, ...]:
    """Names of things carry meaning; words of grammar and of time do not."""
    if token.part:
        return (stem(token.part),)
    if token.period or not (token.metric or token.facet or token.cues <= _NAMING):
        return ()
    return tuple(stem(word) for word in phrase if len(word) > 2 and word not in idle)


def _entries() -> Iterator[tuple[str, Token]]:
    metrics, periods = load("metrics"), load("periods")
    for metric, entry in metrics["metrics"].items():
        yield from ((form, Token(metric=metric)) for word in words(entry) for form in _plurals(word))
    for facet, entry in metrics["facets"].items():
        yield from ((word, Token(facet=facet)) for word in words(entry))
    for part, entry in metrics["parts"].items():
        yield from ((word, Token(part=part)) for word in words(entry))
    for length, entry in periods["lengths"].items():
        period = Period(months=12, trailing=True) if length == "ttm" else Period(months=int(length))
        yield from ((word, Token(period=period)) for word in words(entry))
    for key, entry in periods["relative"].items():
        over = Token(facet=f"over.{key.removeprefix('over_')}", cues=frozenset({"change"}))
        meaning = over if key.startswith("over_") else Token(period=Period(relative=key))
        yield from ((word, meaning) for word in words(entry))
    for key, entry in load("cues").items():
        yield from ((word, Token(cues=frozenset({key}))) for word in words(entry))
        if key in ("act", "effect", "use", "aim"):
            yield from (
                (form, Token(cues=frozenset({key, "ing"})))
                for word in words(entry)
                for form in _gerunds(word)
            )


def _plurals(phrase: str) -> tuple[str, ...]:
    return (phrase, f"{phrase}s") if phrase.isascii() and len(phrase) > 3 and phrase[-1] != "s" else (phrase,)


def _gerunds(phrase: str) -> tuple[str, ...]:
    verb, _, particle = phrase.partition(" ")
    return tuple(f"{root}ing {particle}" for root in {verb.removesuffix("e"), verb, verb + verb[-1]})
