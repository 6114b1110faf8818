"""The standard names of a deal's facts, with their labels and formulas."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tieout.credit.deal.records import Party, Priority
from tieout.record import Record

YEAR = re.compile(r"\b(?:FY ?(?:20)?\d\d|20\d\d)A?\b", re.I)


class Measure(Record):
    """One name of the glossary. `glossary.toml` explains the fields."""

    name: str
    label: str
    unit: Literal["words", "money", "%", "x", "months", "count"] = "words"
    meaning: str = ""
    labels: str = ""
    in_prose: str = ""
    formulas: tuple[str, ...] = ()
    agreed: bool = False
    after_loan: bool = False
    counts: tuple[str, ...] = ()
    need: tuple[str, Priority, str] | None = None

    @property
    def known_as(self) -> list[str]:
        """Each of its labels, folded."""
        return list(filter(None, map(folded, f"{self.label},{self.labels},{self.in_prose}".split(","))))

    @property
    def is_ratio(self) -> bool:
        return self.unit in ("%", "x") and bool(self.formulas) and not self.agreed


@cache
def glossary() -> dict[str, Measure]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Measure(name=name, **fields) for name, fields in table.items()}


def folded(label: str) -> str:
    """A label without its case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", label.casefold().replace("'", "").replace("’", "")))


def is_quoted(words: str, text: str) -> bool:
    """Whether the text holds the words. Spaces and marks differ between converters, so they do not count."""
    return bool(folded(words)) and folded(words).replace(" ", "") in folded(text).replace(" ", "")


def labelled(label: str) -> list[Measure]:
    """The names that go by exactly this label. "Facility" may be a kind of loan, or an amount."""
    return _by_label().get(folded(label).removeprefix("the ").removesuffix(" ratio"), [])


class Label(NamedTuple):
    measures: list[Measure]
    party: Party
    period: str
    pro_forma: bool


def parsed(label: str) -> Label:
    """A label with its qualifiers taken off, as in "Sponsor net worth (FY2025)" or "Pro forma leverage"."""
    period = " ".join(YEAR.findall(label))
    words = folded(YEAR.sub("", label))
    bare = folded(re.sub(r"\bpro ?forma\b", "", words))
    first, _, rest = bare.partition(" ")
    party: Party = "sponsor" if first.startswith("sponsor") else "guarantor"
    if not labelled(bare) and first.removesuffix("s") == party:
        return Label(labelled(rest), party, period, bare != words)
    return Label(labelled(bare), "borrower", period, bare != words)


def names_in(formula: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\b[A-Za-z_]\w*\b(?!\s*\()", formula)))


@cache
def inputs_of(name: str) -> frozenset[str]:
    """All that a name follows from, however indirectly."""
    measure = glossary().get(name)
    direct = {each for formula in (measure.formulas if measure else ()) for each in names_in(formula)}
    return frozenset(direct.union(*map(inputs_of, direct)))


@cache
def _by_label() -> dict[str, list[Measure]]:
    found: dict[str, list[Measure]] = {}
    for each in glossary().values():
        for label in dict.fromkeys(label.removesuffix(" ratio") for label in each.known_as):
            found.setdefault(label, []).append(each)
    return {folded(name): [each] for name, each in glossary().items()} | found
