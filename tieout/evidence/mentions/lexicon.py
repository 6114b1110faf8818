"""A text cut into tokens, by the longest phrases that the vocabulary knows."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from tieout.evidence.mentions.tokens import NARROWING, Token, is_eastern
from tieout.evidence.vocabulary import listed, load
from tieout.text.dates import period_marks
from tieout.text.figures import Figure
from tieout.text.periods import Period, merged
from tieout.text.stems import stem
from tieout.text.vocabulary import CJK, words

_UNIT = re.compile(
    rf"[Ll]et['’]s|-+>|[{CJK}]|[^\W\d_{CJK}]+|\d+|['’]s?(?![a-z])|(?<= )[-–](?= )|[^\w\s\0'’-]"
)
_WINDOW = re.compile(r"(\d+)[\s-]?(?:day|dma|sma|日|일)", re.IGNORECASE)
_PUNCTUATION = {
    "comma": ", ， 、",
    "open": "( （",
    "close": ") ）",
    "colon": ": ：",
    "stop": "- – |",
    "to": "→ -> -->",
    "finite": "=",
    "about": "≈",
    "idle": '" “',
}
_MARKS = {mark: cue for cue, marks in _PUNCTUATION.items() for mark in marks.split()}
_VERBS = frozenset({"finite", "act", "effect", "up", "down", "to", "baseline", "over", "under", "lean"})
_NAMING = NARROWING | {"act", "effect", "either", "ing", "hearsay", "undoing"}
_END = Token(cues=frozenset({"colon"}))
"""A label ends as if with a colon."""

Phrase = tuple[str, ...]


def tokenize(text: str, figures: Sequence[Figure] = ()) -> list[Token]:
    fixed = [Token(each.text, each.start, each.end, figure=each) for each in figures]
    for mark in period_marks(text):
        if not any(each.start < mark.end and mark.start < each.end for each in figures):
            fixed.append(Token(text[mark.start : mark.end], mark.start, mark.end, period=mark.period))
    tokens: list[Token] = []
    for token in sorted(fixed, key=lambda token: token.start):
        tokens += [*_phrases(text, tokens[-1].end if tokens else 0, token.start), token]
    tokens += _phrases(text, tokens[-1].end if tokens else 0, len(text))
    return [
        _as_noun(token, after) if token.has("use") else token for token, after in pairwise([*tokens, _END])
    ]


def _as_noun(verb: Token, after: Token) -> Token:
    word = verb.text.lower()
    follows = after.has("finite", "modal", "preposition", "colon", "up", "down", "over", "under", "limit")
    if word in listed("metrics", "also_verbs") and (follows or (after.figure and not after.figure.currency)):
        return verb._replace(cues=frozenset(), metric=word, terms=(stem(word),))
    return verb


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
    return "'" if unit[0] in "'’" else unit.lower().replace("’", "'")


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
    if is_eastern(word):
        pair = text[unit.start() : unit.start() + 2]
        return Token(terms=(pair,) if is_eastern(pair[1:]) else ())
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
        phrases[key] = _combined(phrases[key], meaning) if key in phrases else meaning
    idle = {
        key[0]
        for key, token in phrases.items()
        if len(key) == 1 and token.has("idle", "pause", "preposition")
    }
    phrases = {key: token._replace(terms=_terms(key, token, idle)) for key, token in phrases.items()}
    return phrases, {key[:length] for key in phrases for length in range(1, len(key))}


def _combined(first: Token, second: Token) -> Token:
    """For a phrase that stands under several keys."""
    return Token(
        cues=first.cues | second.cues,
        metric=first.metric or second.metric,
        facet=first.facet or second.facet,
        part=first.part or second.part,
        period=merged(first.period, second.period)
        if first.period and second.period
        else first.period or second.period,
    )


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
