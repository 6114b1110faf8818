"""How many of a policy's limits are read, and whether deals get the right ratios and statuses against one.

    python -m benchmarks.credit.limits [--model local] [--cache DIR] [--only policies|deals]

`policies` are the fictional ones beside this file, read by code alone. `deals` are the corpus's, read by the model
and held against the corpus's policy.
"""

import argparse
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.evidence.corpus import CORPUS
from tieout.credit.deal import read_deal
from tieout.credit.papers import Paper, Role
from tieout.credit.policy import check_deal, read_policy
from tieout.credit.policy.reading import read_by_code
from tieout.credit.policy.records import Compliance, Limit, Policy
from tieout.documents import read_document
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.settings import default_cache
from tieout.store import Folder

POLICIES = Path(__file__).with_name("policies")
POLICY = "guidelines/loan-underwriting-policy.md"


def paper(path: Path, role: Role) -> Paper:
    return Paper(name=path.name, role=role, text=read_document(path))


def in_short(limit: Limit) -> str:
    sign = ("<" if limit.bound == "max" else ">") + ("" if limit.strict else "=")
    return f"{limit.measure or '-'} {sign} {limit.number.normalize():f}"


def labelled() -> dict[str, Any]:
    return tomllib.loads((POLICIES / "expected.toml").read_text("utf-8"))


def kept(policy: Policy, words: str) -> bool:
    return any(words in each.rule.quote for each in policy.limits) or any(
        words in each.rule.quote for each in policy.duties
    )


def on_policies() -> Iterator[str]:
    yield "| policy | limits found | limits invented | rules with no number kept |\n| --- | --- | --- | --- |"
    for name, expected in labelled().items():
        policy = read_by_code(paper(POLICIES / name, "guidelines")).policy()
        wanted, found = Counter(expected["limits"]), Counter(map(in_short, policy.limits))
        named = sum(kept(policy, words) for words in expected["named"])
        yield (
            f"| {name} | {(wanted & found).total()} of {wanted.total()} | {(found - wanted).total()} "
            f"| {named} of {len(expected['named'])} |"
        )


def status_of(criterion: str, compliance: Compliance) -> str:
    """`criterion` is as "commercial real estate: LTV at most 80%"."""
    scope, limit = re.split(r": .*?(?=at (?:most|least))", criterion)
    rows = (each for each in compliance.checks if each.limit == limit and scope in each.applies_to.lower())
    return next((each.status for each in rows), "missing")


def on_deals(model: Model) -> Iterator[str]:
    expected = json.loads((CORPUS / "credit/expected.json").read_text("utf-8"))
    checks = expected[f"checks against {POLICY}"]
    with TemporaryDirectory() as shelf:
        guidelines = [paper(CORPUS / "credit" / POLICY, "guidelines")]
        policy = read_policy(guidelines, model, Folder(Path(shelf)), lambda _: None)
    yield "| deal | ratio or rule | expected | got |\n| --- | --- | --- | --- |"
    for file in dict.fromkeys(each["file"] for each in checks):
        papers = (paper(CORPUS / "credit" / file, "teaser"),)
        compliance = check_deal(
            read_deal(papers, model, lambda _: None), policy, papers, model, lambda _: None
        )
        values = {ratio.label.lower(): ratio.value and round(ratio.value, 4) for ratio in compliance.ratios}
        for each in (each for each in expected["ratios"] if each["file"] == file):
            yield f"| {papers[0].name} | {each['ratio']} | {each['value']} | {values[each['ratio']]} |"
        for each in (each for each in checks if each["file"] == file):
            got = status_of(each["criterion"], compliance)
            yield f"| {papers[0].name} | {each['criterion']} | {each['status']} | {got} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="local")
    parser.add_argument("--cache", type=Path, default=default_cache())
    parser.add_argument("--only", choices=("policies", "deals"))
    arguments = parser.parse_args()
    if arguments.only != "deals":
        print(*on_policies(), "", sep="\n")
    if arguments.only != "policies":
        with Gateway(ModelSettings(name=arguments.model)) as gateway:
            print(*on_deals(Model(gateway, PROMPTS)), sep="\n")


if __name__ == "__main__":
    main()
