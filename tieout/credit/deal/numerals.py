"""Numbers that are spelled out, as contracts and policies write them."""

import re
from decimal import Decimal
from functools import cache

from tieout.text.vocabulary import any_of, meanings

_JOINING = "hundred|thousand|[mb]illion|and|point"
_UNITS = "half|a|per ?cent|dollars|euros?|pounds|times"


@cache
def spelled() -> str:
    """A pattern for "seven", "two and a half" or "one hundred and twenty"."""
    below_hundred = rf"{_numeral()}(?:[- ]{_numeral()})?"
    return rf"{below_hundred}(?: hundred(?:(?: and)? {below_hundred})?)?(?: and (?:a|one)[ -]half)?"


@cache
def spelled_amount() -> str:
    """A pattern for "five million two hundred thousand dollars" or "seventy-five percent"."""
    return rf"{_numeral()}(?:[ -](?:{_numeral()}|{_JOINING}|{_UNITS}))*"


def value_of(words: str) -> Decimal:
    """`words` match `spelled`."""
    whole, halves = re.subn(" and (?:a|one)[ -]half", "", words.lower())
    number = 0
    for word in re.split("[- ]", whole):
        number = number * 100 if word == "hundred" else number + int(_numerals().get(word, 0))
    return number + Decimal(halves) / 2


def is_number_word(word: str) -> bool:
    return word.lower() in _numerals() or bool(re.fullmatch(_JOINING, word, re.IGNORECASE))


def _numeral() -> str:
    return any_of(_numerals())


def _numerals() -> dict[str, str]:
    return meanings("figures", "numerals")
