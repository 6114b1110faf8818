"""The reply's schema, and a reader of JSON that follows it more or less."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

import json_repair
from pydantic import ValidationError

from tieout.record import Record
from tieout.strategy.draft import LEVELS, Action, Downside, Draft, Level, Sizing
from tieout.strategy.reply_markdown import read_downside, read_evidence, read_paragraphs
from tieout.strategy.signposts.records import Signpost

R = TypeVar("R", bound=Record)

_START = re.compile(r"""(?:\[\s*)?\{\s*["']?\w+["']?\s*:""")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*(?:"|\Z)', re.DOTALL)
_PARAGRAPH_FIELDS = ("situation", "plan", "reasoning", "why_this_level")


class _Risk(Record):
    risk: str
    mitigation: str


class _Move(Record):
    # In the order in which they are best thought of: the evidence before the argument, the title after it.
    level: Level
    evidence: list[str]
    situation: str
    plan: str
    title: str
    why_this_level: str
    downsides: list[_Risk]
    sizing: Sizing | None
    signpost: Signpost | None


class Moves(Record):
    moves: list[_Move]


class _Decision(Record):
    level: Level
    decision: Action
    why: str


class Revisited(Record):
    decisions: list[_Decision]
    moves: list[_Move]


def decisions(text: str, *, cut_off: bool) -> Iterator[tuple[Level, str, str]]:
    """The level, the decision and the reason, whether they stand apart or inside a move."""
    for move in _whole_moves(text, cut_off):
        if (level := _level(move)) and (action := _texts(move.get("decision"))):
            yield level, action[0], " ".join(_texts(move.get("why") or move.get("reason")))


def read(text: str, *, cut_off: bool) -> Iterator[Draft]:
    for move in _whole_moves(text, cut_off):
        if level := _level(move):
            yield _draft(level, move)


def closed_moves(text: str) -> Iterator[Draft]:
    """Those whose closing bracket has come, in a reply that is still being written."""
    end = 0
    while start := _START.search(text, end):
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError):
            end = start.start() + 1
        else:
            yield from (_draft(level, move) for move in _moves(value) if (level := _level(move)))


def _whole_moves(text: str, cut_off: bool) -> Iterator[dict[str, Any]]:
    end = 0
    while start := _START.search(text, end):
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError):
            broken = text[start.start() :]
            moves = _repaired(broken)
            # The repair closes brackets without a word, so a move that was broken off would look finished.
            yield from moves[:-1] if cut_off or _unclosed(broken) else moves
            return
        yield from _moves(value)


def _repaired(text: str) -> list[dict[str, Any]]:
    try:
        return list(_moves(json_repair.loads(text)))
    except (ValueError, RecursionError):
        return []


def _unclosed(text: str) -> bool:
    bare = _STRING.sub("", text)
    return bare.count("{") > bare.count("}")


def _moves(value: Any, label: str = "") -> Iterator[dict[str, Any]]:
    """The objects that are moves, however they were wrapped: in a list, under "moves", or under their levels."""
    if isinstance(value, list):
        for item in value:
            yield from _moves(item, label)
    elif isinstance(value, dict):
        fields = {str(key).lower(): item for key, item in value.items()}
        if "moves" not in fields and fields.keys() & {
            "level",
            "risk_level",
            "title",
            "evidence",
            "situation",
            "decision",
        }:
            yield {"label": label, **fields}
        else:
            for key, item in fields.items():
                yield from _moves(item, key)


def _level(move: dict[str, Any]) -> Level | None:
    label = str(move.get("level") or move.get("risk_level") or move.get("risk") or move["label"]).lower()
    named = [level for level in LEVELS if level in label.replace("moderate", "medium")]
    return named[0] if len(named) == 1 else None


def _draft(level: Level, move: dict[str, Any]) -> Draft:
    prose = [text for field in _PARAGRAPH_FIELDS for text in _texts(move.get(field))]
    evidence = _texts(move.get("evidence") or move.get("supporting_evidence"))
    return Draft(
        level=level,
        title=" ".join(" ".join(_texts(move.get("title"))).split()),
        paragraphs=read_paragraphs("\n\n".join(prose)),
        evidence=tuple(cited for text in evidence for cited in read_evidence(text)),
        downsides=tuple(_downsides(move.get("downsides") or move.get("potential_downsides"))),
        sizing=_record(Sizing, move.get("sizing")),
        signpost=_record(Signpost, move.get("signpost")),
    )


def _record(shape: type[R], value: Any) -> R | None:
    """A move is whole without it, so one that is out of shape is left out."""
    if not isinstance(value, dict):
        return None
    given = {name: each for name, each in value.items() if each not in (None, "")}
    try:
        return shape.model_validate_json(json.dumps(given, ensure_ascii=False).encode(errors="replace"))
    except ValidationError:
        return None


def _texts(value: Any) -> list[str]:
    if isinstance(value, str):
        # JSON can spell half a character, which no file could then hold.
        return [value.encode(errors="replace").decode()] if value.strip() else []
    if isinstance(value, dict):
        return _texts(value.get("quote") or value.get("id") or value.get("text"))
    return [text for item in value for text in _texts(item)] if isinstance(value, list) else []


def _downsides(value: Any) -> Iterator[Downside]:
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            yield from map(read_downside, _texts(item))
        elif risk := " ".join(_texts(item.get("risk") or item.get("downside"))):
            yield Downside(risk=risk, mitigation=" ".join(_texts(item.get("mitigation"))))
