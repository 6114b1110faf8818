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
    scaled = next((unit for unit in units if unit.power), None)
    currency = next((unit.currency for unit in units if unit.currency), "")
    if scaled:
        return scaled._replace(currency=scaled.currency or currency)
    return units[0] if units else Unit()


def _unit(match: re.Match[str]) -> Unit:
    scale, money = _either(match, "bcekn"), _either(match, "adfglm")
    power = 3 if scale == "000" or match["k"] == "T" else int(meanings("figures", "scales").get(scale, 0))
    return Unit(match[0], power, meanings("figures", "currencies").get(money, ""), bool(match["h"]))


def _either(match: re.Match[str], groups: str) -> str:
    return " ".join(next(filter(None, match.group(*groups)), "").lower().split())
