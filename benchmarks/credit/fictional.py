"""The readers on fictional deals and policies, with every term and every rule's outcome labelled beforehand.

    python -m benchmarks.credit.fictional [--model NAME --api-base URL] [--faults] [SET ...]

With no model, it is the embedded reader's code alone, with the terms not yet approved.
Each folder of `cases` is a set. Its expected.toml gives, for each deal, its `policy`, its `terms`, and the limits that
it `breaks`, `meets`, or leaves `open` for want of a figure. No other applies. `teasers` has only terms, and `policies`
only limits. `snippets` are single sentences: a term's number or null, a rule's limits, or a rule's status for a deal.
A breach is flagged where its row says that it would fail if the rule applied.
"""

import argparse
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml

from benchmarks.credit.matrix import add_model_arguments, paper, reader_of
from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import Paper
from tieout.credit.policy import decide, read_policy
from tieout.credit.policy.records import Compliance, Policy, Rule
from tieout.credit.readers import Reader
from tieout.store import Store

HERE = Path(__file__).parent
SETS = (*sorted(each.name for each in (HERE / "cases").iterdir()), "teasers", "policies", "snippets")
COLUMNS = (
    *("term right", "term open", "term wrong", "limit read", "limit unread", "limit wrong"),
    *("breach FAIL", "breach flagged", "breach open", "met PASS", "met open", "wrong status"),
)
Outcome = tuple[str, str]
"""One of `COLUMNS`, and what it is about."""


def in_short(rule: Rule) -> str:
    if not (test := rule.test):
        return rule.criterion
    sign = ("<" if test.bound == "max" else ">") + ("" if test.strict else "=")
    return f"{test.measure or '-'} {sign} {test.number.normalize():f}"


def matches(term: Term, answer: str | float | None) -> bool:
    if not isinstance(answer, str):
        return answer is not None and term.number == Decimal(str(answer))
    return set(re.findall(r"\w+", answer.lower())) <= set(re.findall(r"\w+", term.value.lower()))


def on_terms(analysis: Analysis, expected: dict[str, Any], is_whole: bool = True) -> Iterator[Outcome]:
    """Where the labels are whole, any other term with a number is wrong. One that is marked is open."""
    stated = [each.name for each in analysis.terms if each.number and not each.computed and is_whole]
    # The labels have no names for these two.
    stated = [name for name in stated if name not in ("completed_value", "ltgdv")]
    if analysis.term("completed_value") and "value" in expected and "completed_value" not in expected:
        # The labels have one name for a value, as it stands or on completion.
        expected = {
            {"value": "completed_value", "ltv": "ltgdv"}.get(name, name): each
            for name, each in expected.items()
        }
    for name in dict.fromkeys([*expected, *stated]):
        term, answers = analysis.term(name), expected.get(name)
        if not term or term.disputed or term.doubt or term.chosen:
            yield from [("term open", name)] * (answers is not None)
        else:
            right = any(matches(term, each) for each in (answers if isinstance(answers, list) else [answers]))
            yield "term right" if right else "term wrong", f"{name}: {term.value}"


def on_limits(policy: Policy, expected: list[str]) -> Iterator[Outcome]:
    # A label may end with its scope, which the statuses test.
    wanted = Counter(" ".join(each.split()[:3]) for each in expected)
    found = Counter(in_short(each) for each in policy.rules if each.test)
    for kind, limits in (("read", wanted & found), ("unread", wanted - found), ("wrong", found - wanted)):
        yield from ((f"limit {kind}", each) for each in limits.elements())


def on_statuses(compliance: Compliance, policy: Policy, expected: dict[str, Any]) -> Iterator[Outcome]:
    names = {rule.id: in_short(rule) for rule in policy.rules if rule.test}
    found = {(names[each.limit_id], each.status) for each in compliance.checks if each.limit_id in names}
    flagged = {names.get(each.limit_id) for each in compliance.checks if each.would_fail}
    for each in expected["breaks"]:
        yield (
            f"breach {'FAIL' if (each, 'FAIL') in found else 'flagged' if each in flagged else 'open'}",
            each,
        )
    yield from ((f"met {'PASS' if (each, 'PASS') in found else 'open'}", each) for each in expected["meets"])
    for limit, status in sorted(found):
        is_cleared = (
            limit in (*expected["breaks"], *expected["open"])
            and not {(limit, "FAIL"), (limit, "REVIEW")} & found
        )
        if is_cleared or (status == "FAIL" and limit not in expected["breaks"]):
            yield "wrong status", f"{limit}: {status}"


def outcomes(name: str, reader: Reader, shelf: Store) -> Iterator[Outcome]:
    if name == "snippets":
        yield from _on_snippets(reader, shelf)
        return
    folder = HERE / name if name in ("teasers", "policies") else HERE / "cases" / name
    for file, expected in tomllib.loads((folder / "expected.toml").read_text("utf-8")).items():
        if name == "policies":
            found = [
                *on_limits(
                    read_policy([paper(folder / file, "guidelines")], reader, shelf), expected["limits"]
                )
            ]
        elif name == "teasers":
            found = [*on_terms(reader.read_deal([paper(folder / file, "teaser")]), expected)]
        else:
            papers = paper(folder / file, "teaser"), paper(folder / expected["policy"], "guidelines")
            analysis, policy, compliance = _checked(*papers, reader, shelf)
            found = [*on_terms(analysis, expected["terms"]), *on_statuses(compliance, policy, expected)]
        yield from ((kind, f"{name}/{file}: {what}") for kind, what in found)


def _checked(deal: Paper, rules: Paper, reader: Reader, shelf: Store) -> tuple[Analysis, Policy, Compliance]:
    analysis, policy = reader.read_deal([deal]), read_policy([rules], reader, shelf)
    return analysis, policy, decide(analysis, policy, reader.read_against(analysis, policy, [deal]))


def _on_snippets(reader: Reader, shelf: Store) -> Iterator[Outcome]:
    snippets = yaml.safe_load((HERE / "snippets.yaml").read_text("utf-8"))
    for each in snippets["terms"]:
        head = "Borrower: Acme Tools Ltd\n\n" + "Loan amount: £10m\n\n" * (
            each["name"] != "amount" or not each["number"]
        )
        analysis = reader.read_deal([Paper(name="deal.md", role="teaser", text=head + each["text"])])
        found = on_terms(analysis, {each["name"]: each["number"]}, is_whole=False)
        yield from ((kind, f"{each['text']!r}: {what}") for kind, what in found)
    for each in snippets["limits"]:
        policy = read_policy([Paper(name="policy.md", role="guidelines", text=each["text"])], reader, shelf)
        yield from ((kind, f"{each['text']!r}: {what}") for kind, what in on_limits(policy, each["limits"]))
    for each in snippets["statuses"]:
        deal = Paper(name="deal.md", role="teaser", text=each["deal"])
        checks = _checked(deal, Paper(name="policy.md", role="guidelines", text=each["rule"]), reader, shelf)[
            2
        ].checks
        status, label = checks[0].status if checks else "REVIEW", each["status"]
        if status not in (label, "REVIEW") and (label != "not FAIL" or status == "FAIL"):
            yield "wrong status", f"{each['rule']!r} on {each['deal']!r}: {status}"
        elif label in ("FAIL", "PASS"):
            yield (
                f"{'breach' if label == 'FAIL' else 'met'} {status if status == label else 'open'}",
                each["rule"],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=SETS)
    add_model_arguments(parser)
    arguments = parser.parse_args()
    with reader_of(arguments) as (reader, shelf):
        found = {name: list(outcomes(name, reader, shelf)) for name in arguments.sets}
    print(f"| Set | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for name, each in found.items():
        counts = Counter(kind for kind, _ in each)
        print(f"| {name} | {' | '.join(str(counts[kind]) for kind in COLUMNS)} |")
    for kind, what in sorted(outcome for each in found.values() for outcome in each if arguments.faults):
        if kind.split()[1] not in ("right", "read", "FAIL", "PASS"):
            print(f"{kind}: {what}")


if __name__ == "__main__":
    main()
