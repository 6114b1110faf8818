"""How many chat messages become the actions that were meant.

python -m benchmarks.credit.messages --model NAME [--api-base URL] [--phrasings]

`--phrasings` takes the larger sets instead, which are labelled only with their first action.
"""

import argparse
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from tieout.credit.chat.actions import Action, Edit
from tieout.credit.chat.planner import plan
from tieout.credit.context import Context, Turn
from tieout.credit.deal.records import Analysis, Requirement, Term
from tieout.credit.papers import Citation, Entry, Paper
from tieout.credit.policy.records import Compliance
from tieout.credit.writing.records import Section, SectionDraft, Structure
from tieout.models import Gateway, Model, ModelSettings, UnfitReply
from tieout.prompts import PROMPTS

Case = dict[str, Any]

_DAY = datetime(2026, 12, 1, tzinfo=UTC)
_TITLES = [
    "Executive summary",
    "Structure",
    "Financial analysis",
    "Risks and mitigants",
    "Policy compliance",
    "Recommendation",
]
_TERMS = {
    "Borrower": "Veldmark Logistics Park B.V.",
    "Loan amount": "EUR 42.0 million",
    "Value": "EUR 60.0 million",
    "Tenor": "5 years",
    "Interest rate": "5.10%",
    "Net operating income": "4,150,000",
}
_RULES = {
    "L1": "Loan to value, at most 65%, investment property",
    "L2": "Loan to cost, at most 60%, development loans",
    "L3": "Debt service cover, at least 1.25x",
    "L4": "Tenor, at most 7 years",
    "L5": "Largest tenant's share of rent, at most 50%",
    "L6": "Debt yield, at least 8%, struck out",
}


def deal(case: Case) -> Context:
    """Checked, with two sections drafted, of which the analyst wrote one."""
    cited = Citation(source="teaser.md")
    needed = partial(Requirement, category="", why="", priority="critical")
    draft = partial(SectionDraft, content="", linked="")
    files = (("teaser.md", "teaser"), ("valuation.pdf", "deal"), ("policy.md", "guidelines"))
    return Context(
        id="",
        created=_DAY,
        papers=[Paper(name=name, role=role, text="") for name, role in files],
        entries={"base_rate": Entry(name="base_rate", label="base rate", value="4.3%")},
        edits=[Edit(text="base rate is 4.3%", inverse=())],
        analysis=Analysis(
            terms=[
                Term(name=label, label=label, value=value, citation=cited) for label, value in _TERMS.items()
            ]
        ),
        requirements=[needed(name="Environmental survey"), needed(name="Sponsor's net worth")],
        compliance=Compliance(checks=()),
        structure=Structure(
            sections=[Section(title=each) for each in case.get("sections", _TITLES)], origin="procedure"
        ),
        drafts={_TITLES[3]: draft(name=_TITLES[3], edited=True), _TITLES[0]: draft(name=_TITLES[0])},
        awaiting=[f"draft:{_TITLES[0]}"],
        turns=[Turn(text=case["after"][0], linked=case["after"][1], at=_DAY)] if "after" in case else [],
    )


def phrasings() -> Iterator[Case]:
    for path in sorted(Path(__file__).parent.glob("phrasings*.yaml")):
        groups = yaml.safe_load(path.read_text("utf-8"))
        sections = groups.pop("sections")
        for intent, rows in groups.items():
            first = "reply" if intent in ("hold", "help") else intent
            yield from (
                {"say": row if isinstance(row, str) else row[0], "first": first, "sections": sections}
                for row in rows
            )


def is_as_meant(case: Case, model: Model) -> bool:
    try:
        given = list(plan(case["say"], deal(case), _RULES, model).actions)
    except UnfitReply:
        given = []
    if "first" in case:
        right = [each.do for each in given[:1]] == [case["first"]]
    else:
        right = any(
            len(meant) == len(given) and all(map(_matches, meant, given))
            for meant in (case["do"], case.get("or", case["do"]))
        )
    line = f"{'ok   ' if right else 'WRONG'} {case['say']!r} {[each.model_dump() for each in given]}\n"
    print(line, end="", flush=True)
    return right


def _matches(meant: str | Case, action: Action) -> bool:
    [(name, fields)] = [(meant, {})] if isinstance(meant, str) else meant.items()
    return name == action.do and all(
        re.search(pattern, str(getattr(action, field)), re.I) for field, pattern in fields.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--api-base")
    parser.add_argument("--phrasings", action="store_true")
    arguments = parser.parse_args()
    cases = (
        list(phrasings())
        if arguments.phrasings
        else yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    )
    settings = ModelSettings(name=arguments.model, api_base=arguments.api_base, timeout=2900)
    with Gateway(settings) as gateway, ThreadPoolExecutor(30) as pool:
        right = sum(pool.map(partial(is_as_meant, model=Model(gateway, PROMPTS)), cases))
    print(f"{right} of {len(cases)} as meant")


if __name__ == "__main__":
    main()
