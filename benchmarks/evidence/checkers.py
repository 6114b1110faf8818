"""The tie-out and two baselines, each as: does this claim get flagged at this place?"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz, process

from tieout.evidence import Sources

Flags = Callable[[str, int, int], bool]
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# Of 100. Halfway between a sentence found as it stands and one that shares little but its language.
FUZZY_PASS = 70


class Case(NamedTuple):
    source: str
    claim: str
    figure: tuple[int, int]
    right: bool
    kind: str


def tie_out(sources: Mapping[str, str]) -> Flags:
    built = Sources(sources)
    return lambda claim, start, end: any(
        each.start < end and start < each.end for each in built.check(claim).unsupported
    )


def number_appears(sources: Mapping[str, str]) -> Flags:
    """Generously: as printed or rounded, and in thousands, millions or billions."""
    values = {value for text in sources.values() for value, _ in _numbers(text)}
    known = sorted(value * 1000.0**power for value in values for power in (-2, -1, 0, 1))
    return lambda claim, start, end: any(
        bisect_left(known, value - half) == bisect_right(known, value + half)
        for value, half in _numbers(claim[start:end])
    )


def _numbers(text: str) -> Iterator[tuple[float, float]]:
    """Each with half of its last digit."""
    for number in NUMBER.findall(text):
        yield float(number.replace(",", "")), 0.5 / 10 ** len(number.partition(".")[2])


def fuzzy(sources: Mapping[str, str]) -> Flags:
    passages = [passage.reading.lower() for passage in Sources(sources).passages]
    return lambda claim, start, end: (
        not process.extractOne(claim.lower(), passages, scorer=fuzz.token_set_ratio, score_cutoff=FUZZY_PASS)
    )


CHECKERS = {"tieout": tie_out, "number appears": number_appears, "fuzzy match": fuzzy}


def flagged(cases: Iterable[Case], load: Callable[[str], Mapping[str, str]]) -> Iterator[tuple[Case, str]]:
    """Each case with each checker that flags it."""
    for source, group in groupby(sorted(cases), key=lambda case: case.source):
        checkers = {name: build(load(source)) for name, build in CHECKERS.items()}
        for case in group:
            yield from ((case, name) for name, flags in checkers.items() if flags(case.claim, *case.figure))


def print_by_kind(cases: list[Case], load: Callable[[str], Mapping[str, str]]) -> None:
    totals = Counter(row for case in cases for row in _rows(case))
    flags = Counter((row, name) for case, name in flagged(cases, load) for row in _rows(case))
    print(f"| flagged | claims | {' | '.join(CHECKERS)} |\n|---|---|{'---|' * len(CHECKERS)}")
    for row in sorted(totals, key=lambda row: ("right" in row[0], row[1])):
        shares = " | ".join(f"{flags[row, name] / totals[row]:.1%}" for name in CHECKERS)
        print(f"| {f'{row[0]}: {row[1]}' if row[1] else f'**all {row[0]}**'} | {totals[row]} | {shares} |")


def _rows(case: Case) -> list[tuple[str, str]]:
    return [("right" if case.right else "wrong", kind) for kind in {"", case.kind}]
