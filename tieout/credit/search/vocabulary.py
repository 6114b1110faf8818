"""vocabulary.toml, read once."""

import re
from dataclasses import dataclass
from functools import cache

from tieout.text.vocabulary import load


@dataclass(frozen=True)
class Vocabulary:
    suffixes: frozenset[str]
    asking: frozenset[str]
    litter: re.Pattern[str]
    commentary: re.Pattern[str]
    contents: re.Pattern[str]
    short_forms: dict[str, str]
    same: dict[str, str]


@cache
def vocabulary() -> Vocabulary:
    data = dict(load("vocabulary", __package__))
    data |= {name: frozenset(data[name].split()) for name in ("suffixes", "asking")}
    data |= {name: re.compile(data[name], re.I) for name in ("litter", "commentary", "contents")}
    return Vocabulary(**data)
