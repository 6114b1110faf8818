"""An analyst's reply: its schema, and a reader of JSON that follows it more or less, or of Markdown."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import json_repair
from pydantic import ValidationError

from tieout.record import Record
from tieout.strategy import reply_markdown
from tieout.strategy.draft import LEVELS, Action, Decision, Downside, Draft, Level, Sizing
from tieout.strategy.reply_markdown import ACTION, ACTIONS, read_downside, read_evidence, read_paragraphs
from tieout.strategy.signposts.records import Signpost

R = TypeVar("R", bound=Record)

_START = re.compile(r"""(?:\[\s*)?\{\s*["']?\w+["']?\s*:""")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*(?:"|\Z)', re.DOTALL)
_FIELDS_OF_A_MOVE = {"level", "risk_level", "title", "evidence", "situation", "decision"}
_PARAGRAPH_FIELDS = ("situation", "plan", "reasoning", "why_this_level")


class _Move(Record):
    # In the order in which they are best thought of: the evidence before the argument, the title after it.
    level: Level
    evidence: list[str]
    situation: str
    plan: str
    title: str
    why_this_level: str
    downsides: list[Downside]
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


def parse_reply(text: str, *, cut_off: bool = False) -> dict[Level, Draft]:
    """The whole moves, by the level on their labels. Of two with one label, the first counts."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _by_level([*reply_markdown.read(text, cut_off=cut_off), *_drafts(_whole_moves(text, cut_off))])


def closed_moves(text: str) -> dict[Level, Draft]:
    """Those whose closing bracket has come, in a reply that is still being written."""
    values, end = [], 0
    while start := _START.search(text, end):
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            values.append(value)
        except (ValueError, RecursionError):
            end = start.start() + 1
    return _by_level(_drafts(_moves(values)))


def read_decisions(text: str, *, cut_off: bool = False) -> dict[Level, Decision]:
    """What an analyst decided about its earlier moves, whether that stands apart or inside a move."""
    said = [
        (
            _level(move),
            " ".join(_texts(move.get("decision"))),
            " ".join(_texts(move.get("why") or move.get("reason"))),
        )
        for move in _whole_moves(text, cut_off)
    ]
    decisions: dict[Level, Decision] = {}
    for level, action, words in (*said, *reply_markdown.decisions(text, cut_off=cut_off)):
        if level and (named := re.match(ACTION, action.strip().lower())):
            why = " ".join(words.split())
            decisions.setdefault(
                level, Decision(action=ACTIONS[named["action"]], why=why[:1].upper() + why[1:])
            )
    return decisions


def _by_level(drafts: Iterable[Draft]) -> dict[Level, Draft]:
    first: dict[Level, Draft] = {}
    for draft in drafts:
        if draft.title and draft.paragraphs:
            first.setdefault(draft.level, draft)
    return first


def _drafts(moves: Iterable[dict[str, Any]]) -> Iterator[Draft]:
    return (_draft(level, move) for move in moves if (level := _level(move)))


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
        if "moves" not in fields and fields.keys() & _FIELDS_OF_A_MOVE:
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
