"""vocabulary.toml, read once."""

import re
from dataclasses import dataclass
from functools import cache

from tieout.text.vocabulary import load


@dataclass(frozen=True)
class Vocabulary:
    asking: frozenset[str]
    commentary: re.Pattern[str]
    contents: re.Pattern[str]
    short_forms: dict[str, str]
    same: dict[str, str]


@cache
def vocabulary() -> Vocabulary:
    data = dict(load("vocabulary", __package__))
    data["asking"] = frozenset(data["asking"].split())
    data |= {name: re.compile(data[name], re.I) for name in ("commentary", "contents")}
    return Vocabulary(**data)
