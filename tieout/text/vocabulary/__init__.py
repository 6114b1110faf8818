"""Loads words from TOML files, and makes patterns of them. The files beside this one hold notation.

It imports nothing from tieout.
"""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

# A letter of a script that puts spaces between its words.
LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"
CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Case is switched off around these two: folding a class of letters makes a pattern slow to compile.
WORD_START, WORD_END = f"(?-i:(?<![{LETTER}]))", f"(?-i:(?![{LETTER}]))"
_LETTER = re.compile(f"[{LETTER}]")


@cache
def load(name: str, package: str = __name__) -> dict[str, Any]:
    """The TOML file of that name in a package: this one, unless another is named."""
    return tomllib.loads(files(package).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def words(entry: str) -> list[str]:
    """The phrases of one entry, which commas separate."""
    return [" ".join(phrase.split()) for phrase in entry.split(",") if phrase.strip()]


@cache
def listed(name: str, key: str, package: str = __name__) -> frozenset[str]:
    return frozenset(words(load(name, package)[key]))


@cache
def meanings(name: str, table: str) -> dict[str, str]:
    """Each phrase of a table, in lower case, with the key that it stands under."""
    return {word.lower(): key for key, entry in load(name)[table].items() for word in words(entry)}


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of these phrases, as whole words where the script has words."""
    ordered = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    spaced = [phrase for phrase in ordered if _LETTER.match(phrase)]
    others = [phrase for phrase in ordered if not _LETTER.match(phrase)]
    choices = [f"{WORD_START}(?:{_tree(spaced)})"] * bool(spaced) + [_tree(others)] * bool(others)
    return f"(?:{'|'.join(choices)})(?-i:(?<![{LETTER}])|(?![{LETTER}]))"


@cache
def cue(name: str, key: str, template: str = "{}", package: str = __name__) -> re.Pattern[str]:
    """An entry's phrases as a pattern of either case, set into `template`."""
    return re.compile(template.replace("{}", any_of(listed(name, key, package))), re.IGNORECASE)


def _tree(phrases: list[str]) -> str:
    """Grouped by first character, so that the engine tries few of them."""
    tails: dict[str, list[str]] = {}
    for phrase in phrases:
        tails.setdefault(phrase[0], []).append(re.escape(phrase[1:]).replace(r"\ ", r"\s+"))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in tails.items())
