"""Deals held against policies by code alone, with every term and every rule's true outcome labelled beforehand.

    python -m benchmarks.credit.unseen [--faults] [SET ...]

Each folder of `cases` is a set. Its expected.toml gives, for each deal, its `policy`, its `terms` (any other with a
number is wrong), and the limits that it `breaks`, `meets`, or leaves `open` for want of a figure. No other applies.
The readers were mended on every set but `held_back`. Mend them on that too, and it no longer says how new deals fare.
"""

import argparse
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

from benchmarks.credit.limits import in_short, paper
from benchmarks.credit.terms import matches
from tieout.credit.deal import read_deal
from tieout.credit.deal.records import Analysis
from tieout.credit.policy import check_deal
from tieout.credit.policy.reading import read_by_code
from tieout.credit.policy.records import Compliance, Policy
from tieout.errors import InputError
from tieout.models import Model, UnfitReply

CASES = Path(__file__).with_name("cases")
COLUMNS = {
    "Terms right": "term right",
    "missing or disputed": "term open",
    "wrong": "term wrong",
    "Breaches: `FAIL`": "breach FAIL",
    "`REVIEW`": "breach REVIEW",
    "not in the matrix": "breach unread",
    "Limits met: `PASS`": "met PASS",
    "undecided": "met open",
    "Wrong `PASS` or `N/A`": "wrongly cleared",
    "Wrong `FAIL`": "wrongly failed",
}


class Outcome(NamedTuple):
    kind: str
    """One of `COLUMNS`."""
    what: str


class NoModel:
    small = True

    def ask_text(self, prompt: str, read: Callable[[str], object], /, **_: object) -> object:
        raise UnfitReply("There is no model.", "")


def on_terms(analysis: Analysis, expected: dict[str, Any]) -> Iterator[Outcome]:
    stated = [
        each.name
        for each in analysis.terms
        if each.kind == "value" and each.number and each.name != "tranche"
    ]
    for name in dict.fromkeys([*expected, *stated]):
        term, answers = analysis.term(name), expected.get(name, [])
        if not term or term.disputed:
            yield Outcome("term open", f"{name}: {'disputed' if term else 'missing'}")
        else:
            right = any(matches(term, each) for each in (answers if isinstance(answers, list) else [answers]))
            yield Outcome("term right" if right else "term wrong", f"{name}: {term.value}")


def on_limits(compliance: Compliance, policy: Policy, expected: dict[str, Any]) -> Iterator[Outcome]:
    names = {each.id: in_short(each) for each in policy.limits} | {
        each.id: each.subject for each in policy.duties
    }
    statuses: dict[str, set[str]] = {}
    for check in compliance.checks:
        statuses.setdefault(names[check.limit_id], set()).add(check.status)
    for limit in expected["breaks"]:
        # A limit whose measure was not recognised is in the matrix still.
        got = statuses.get(limit) or statuses.get(f"- {limit.partition(' ')[2]}", set())
        shown = next((f"breach {each}" for each in ("FAIL", "REVIEW") if each in got), "")
        yield Outcome(shown or ("wrongly cleared" if got else "breach unread"), limit)
    for limit in expected["meets"]:
        yield Outcome("met PASS" if "PASS" in statuses.get(limit, ()) else "met open", limit)
    for limit, got in statuses.items():
        if "FAIL" in got and limit not in expected["breaks"]:
            yield Outcome("wrongly failed", limit)
        elif limit in expected["open"] and "REVIEW" not in got:
            yield Outcome("wrongly cleared", limit)


def checked(teaser: Path, guidelines: Path) -> tuple[Analysis, Policy, Compliance]:
    papers, model = [paper(teaser, "teaser")], cast(Model, NoModel())
    try:
        analysis = read_deal(papers, model, lambda _: None)
    except InputError:
        analysis = Analysis(terms=())
    read = read_by_code(paper(guidelines, "guidelines")).policy()
    limits, duties = (
        tuple(each.model_copy(update={"id": f"{letter}{at}"}) for at, each in enumerate(rules))
        for letter, rules in (("L", read.limits), ("D", read.duties))
    )
    policy = read.model_copy(update={"limits": limits, "duties": duties})
    return analysis, policy, check_deal(analysis, policy, papers, model, lambda _: None)


def labels(name: str) -> dict[str, Any]:
    return tomllib.loads((CASES / name / "expected.toml").read_text("utf-8"))


def outcomes(name: str) -> Iterator[Outcome]:
    for deal, expected in labels(name).items():
        analysis, policy, compliance = checked(CASES / name / deal, CASES / name / expected["policy"])
        for kind, what in (*on_terms(analysis, expected["terms"]), *on_limits(compliance, policy, expected)):
            yield Outcome(kind, f"{name}/{deal}: {what}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=sorted(each.name for each in CASES.iterdir()))
    parser.add_argument("--faults", action="store_true", help="list all that is not right")
    arguments = parser.parse_args()
    found = {name: list(outcomes(name)) for name in arguments.sets}
    print(f"| Set | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for name, each in found.items():
        counts = Counter(kind for kind, _ in each)
        print(f"| {name} | {' | '.join(str(counts[kind]) for kind in COLUMNS.values())} |")
    for kind, what in (outcome for each in found.values() for outcome in each if arguments.faults):
        if kind not in ("term right", "breach FAIL", "met PASS"):
            print(f"{kind}: {what}")


if __name__ == "__main__":
    main()
