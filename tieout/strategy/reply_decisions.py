"""Reads what an analyst decided about its earlier moves, from JSON or from lines such as `Low-risk move: keep`."""

import re
from collections.abc import Iterator

from tieout.strategy import reply_json
from tieout.strategy.draft import LEVELS, Action, Decision, Level

_ACTIONS: dict[str, Action] = {"keep": "keep", "kept": "keep", "revis": "revise", "replac": "replace"}
_ACTION = rf"(?P<action>{'|'.join(_ACTIONS)})(?:ed?)?\b"
# The verb must stand alone: "Low-risk move: Keep prices flat" is a title.
_LINE = re.compile(
    rf"^[^\w\n]*(?P<level>low|medium|high)[ -]risk\W*(?:move|decision)?\W+{_ACTION}"
    r"\**(?:$|(?:[,.:;]| [-–—]|(?= because))\**[ ]*(?:because )?(?P<why>.*))",
    re.IGNORECASE | re.MULTILINE,
)


def read_decisions(text: str, *, cut_off: bool = False) -> dict[Level, Decision]:
    decisions: dict[Level, Decision] = {}
    for level, action, why in (*reply_json.decisions(text, cut_off=cut_off), *_lines(text, cut_off)):
        if named := re.match(_ACTION, action.strip().lower()):
            why = " ".join(why.split())
            decisions.setdefault(
                level, Decision(action=_ACTIONS[named["action"]], why=why[:1].upper() + why[1:])
            )
    return decisions


def _lines(text: str, cut_off: bool) -> Iterator[tuple[Level, str, str]]:
    text = text.replace("\r", "")
    for line in _LINE.finditer(text):
        if not (cut_off and line.end() == len(text)):
            yield next(lv for lv in LEVELS if lv == line["level"].lower()), line["action"], line["why"] or ""
