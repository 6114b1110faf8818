"""Watchlists in YAML or JSON, where a ticker can have settings of its own."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tieout.documents.files import expanded
from tieout.documents.structured import named_fields, parse_structured
from tieout.errors import InputError
from tieout.watchlist.entries import Mention, Settings, validated

_LISTS = ("tickers", "symbols", "watchlist")
_SYMBOLS = ("ticker", "symbol")
_SHAPE = "Write a list under tickers:, each item a symbol, or ticker: SYMBOL with its settings below it."


def claims(text: str, path: Path) -> bool:
    """By its content too, since Notepad saves list.yaml as list.yaml.txt."""
    listing = re.search(rf"^({'|'.join(_LISTS)}):\s*+(\[|- )", text, re.MULTILINE | re.IGNORECASE)
    is_named = {".yaml", ".yml", ".json"} & set(map(str.lower, path.suffixes[-2:]))
    return bool(is_named or listing or re.match(r'\s*(\{|\[\s*["{])', text))


def mentions(text: str, path: Path) -> Iterator[Mention]:
    """Settings beside the list hold for every ticker that does not set its own."""
    listed, shared = parse_structured(text, str(path), _SHAPE), {}
    if isinstance(listed, dict) and (key := next((key for key in _LISTS if key in _named(listed)), None)):
        shared = _named(listed)
        listed = shared.pop(key)
    folder = expanded(path).absolute().parent
    for_all = validated(Settings, shared, f"{path}: ").anchored(folder)
    if for_all.cik:
        raise InputError(
            f"{path}: cik stands beside the list.", "Put it under the one ticker whose number it is."
        )
    for symbol, own in _items(listed, path):
        settings = validated(Settings, own, f"{path}, {symbol[:40]}: ")
        yield Mention(symbol, f"{path}: ", settings.anchored(folder), for_all)


def _items(listed: object, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(listed, str):
        listed = re.findall(r"[^\s,]+", listed)
    elif isinstance(listed, dict):
        listed = [{symbol: own} for symbol, own in listed.items()]
    if not isinstance(listed, list | None):
        raise InputError(f"{path} holds no list of tickers.", _SHAPE)
    for position, item in enumerate(listed or [], 1):
        symbol, own = _split(item) if isinstance(item, dict) else (item or "", {})
        if not isinstance(symbol, str) or not isinstance(own, dict):
            raise InputError(f"{path}: item {position} is neither a symbol nor one with settings.", _SHAPE)
        if symbol or own:
            yield symbol, _named(own)


def _split(item: dict[Any, Any]) -> tuple[object, object]:
    """`{ticker: AAPL, time: …}`, or `{AAPL: {time: …}}`."""
    fields = _named(item)
    if key := next((key for key in _SYMBOLS if key in fields), None):
        return fields.pop(key), fields
    if len(item) == 1:
        [(symbol, own)] = item.items()
        return symbol, own or {}
    return None, None


def _named(fields: dict[Any, Any]) -> dict[str, Any]:
    return {name.replace("time_zone", "timezone"): value for name, value in named_fields(fields).items()}
