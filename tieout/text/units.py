"""The unit that a caption, header or label gives to the bare numbers under it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.text.vocabulary import any_of, load, meanings


class Unit(NamedTuple):
    words: str = ""
    power: int = 0
    currency: str = ""
    percent: bool = False


NO_UNIT = Unit()
_SHARES = re.compile(r"(?<!per[ -])\bshares?\b", re.I)


@cache
def _pattern() -> re.Pattern[str]:
    scales = meanings("figures", "scales")
    money = any_of(meanings("figures", "currencies"))
    word, letters = any_of(scale for scale in scales if len(scale) > 2), any_of(scales)
    code = f"(?-i:{'|'.join(key for key in load('figures')['currencies'] if key.isalpha())})"
    opening = r"(?:\b(?:in|en|em)\s+|单位[:：]?\s*|単位[:：]?\s*|단위\s?[:：]?\s*)"
    after_year = rf"(?:(?<=(?:19|20|FY)\d\d\s)(?=(?:{money})[\s,']{{0,2}}(?:{letters}|000)))"
    return re.compile(
        rf"(?<![\d.,])(?:(?<!\d\s)|{after_year})"
        rf"(?:{opening}?(?P<a>{money})(?:\s+in\s+|[\s,']{{0,2}})(?P<b>{letters}|000)(?![\d.,]\d)"
        rf"|(?:{opening}|(?<=[(（]))(?P<c>{word}|{letters}(?=\s?{money}|(?<=\w\w)[)）]))(?:\s*(?:of\s|de\s|di\s|d')?(?P<d>{money}))?"
        rf"|(?P<e>{word})\s?(?P<f>{money})"
        rf"|(?:{opening}|(?<=[(（]))(?P<g>{money})(?!\s?[\d(.])|\b(?P<k>(?-i:[TkKMm]))(?P<l>{code}|€)(?!\w)"
        rf"|\b(?P<m>{code})(?P<n>k|mn?|bn)\b"
        rf"|(?P<h>%|％|\bin percent\b))",
        re.IGNORECASE,
    )


@lru_cache(maxsize=4096)
def unit_in(text: str) -> Unit:
    """The unit that the text declares: "in millions", "(€m)", "单位：亿元", "%"."""
    units = [_unit(match) for match in _pattern().finditer(text)]
    if not units and (bare := _pattern().match(f"({text})", 1)) and bare[0] == text:
        # A unit's own words, without the brackets that showed them to be one.
        return _unit(bare)
    scales, of_shares = [unit for unit in units if unit.power], unit_of_shares(text)
    scaled = next((unit for unit in scales if unit.power != of_shares.power), None)
    currency = next((unit.currency for unit in units if unit.currency), "")
    if scaled:
        return scaled._replace(currency=scaled.currency or currency)
    return units[0] if units else Unit()


@lru_cache(maxsize=4096)
def unit_of_shares(caption: str) -> Unit:
    """The scale of shares, where a caption gives two: "in millions, except shares, which are in thousands"."""
    scales = [match for match in _pattern().finditer(caption) if _unit(match).power]
    if len({_unit(match).power for match in scales}) < 2:
        return NO_UNIT
    starts = [caption.rfind("(", 0, scales[0].start()) + 1, *(match.end() for match in scales)]
    named = (
        match
        for start, match in zip(starts, scales, strict=False)
        if _SHARES.search(caption, start, match.start())
    )
    return next((unit for unit in map(_unit, reversed(list(named))) if not unit.currency), NO_UNIT)


def _unit(match: re.Match[str]) -> Unit:
    scale, money = _either(match, "bcekn"), _either(match, "adfglm")
    power = 3 if scale == "000" or match["k"] == "T" else int(meanings("figures", "scales").get(scale, 0))
    return Unit(match[0], power, meanings("figures", "currencies").get(money, ""), bool(match["h"]))


def _either(match: re.Match[str], groups: str) -> str:
    return " ".join(next(filter(None, match.group(*groups)), "").lower().split())
