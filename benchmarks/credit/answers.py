"""Questions on real deals and guidelines: answered rightly, with the right page, or declined.

Each is asked of its one document, with no analysis or matrix to answer from. An answer is right if it holds
every number of the expected one and half of its words, and its page is that of its first citation.
"""

import argparse
import json
import re
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

import yaml

from tieout.credit.answers import DECLINED, answer
from tieout.credit.papers import Paper
from tieout.credit.prose import Prose
from tieout.credit.search import read_guidelines
from tieout.credit.search.words import stems
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "credit"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_UNITS = frozenset({"million", "x", "bps"})


@dataclass(frozen=True)
class Case:
    file: str
    ask: str
    answer: str | None = None
    holds: str | None = None
    pages: tuple[int, ...] = ()

    @property
    def answerable(self) -> bool:
        return bool(self.answer or self.holds)

    def is_right(self, given: Prose) -> bool:
        if given.text.startswith(DECLINED) or not self.answerable:
            return given.text.startswith(DECLINED) and not self.answerable
        if self.holds:
            return bool(re.search(self.holds, given.text))
        words = set(stems(_NUMBER.sub(" ", self.answer or ""))) - _UNITS
        worded = 2 * len(words & set(stems(given.text))) >= len(words)
        return worded and _numbers(self.answer or "") <= _numbers(given.text)

    def is_on_its_page(self, given: Prose) -> bool:
        return self.is_right(given) and (not self.pages or given.citations[0].page in self.pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--api-base")
    arguments = parser.parse_args()
    print("| questions | right | and on the right page | declined | model calls | median words | time |")
    print("|---|---|---|---|---|---|---|")
    with Gateway(ModelSettings(name=arguments.model, api_base=arguments.api_base)) as gateway:
        for name, cases in _cases().items():
            print(f"| {name} | {_measured(cases, gateway)} |")


def _cases() -> dict[str, list[Case]]:
    expected = json.loads((CORPUS / "expected.json").read_text("utf-8"))["questions"]
    more = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_text("utf-8"))
    return {
        "expected.json": [Case(**each) for each in expected],
        "questions.yaml": [Case(file, **each) for file, questions in more.items() for each in questions],
    }


def _measured(cases: list[Case], gateway: Gateway) -> str:
    model, started, calls = Model(gateway, PROMPTS), time.monotonic(), gateway.usage.calls
    given = [(case, _answer(case, model)) for case in cases]
    known = [(case, answer) for case, answer in given if case.answerable]
    unknown = [case.is_right(answer) for case, answer in given if not case.answerable]
    return (
        f"{sum(case.is_right(answer) for case, answer in known)} of {len(known)} "
        f"| {sum(case.is_on_its_page(answer) for case, answer in known)} of {len(known)} "
        f"| {sum(unknown)} of {len(unknown)} | {gateway.usage.calls - calls} "
        f"| {median(len(answer.text.split()) for _, answer in known):.0f} | {time.monotonic() - started:.0f} s"
    )


def _answer(case: Case, model: Model) -> Prose:
    if case.file.startswith("guidelines/"):
        given = answer(case.ask, (), _rules(case.file), model)
    else:
        given = answer(case.ask, _teaser(case.file), (), model)
    print("ok   " if case.is_on_its_page(given) else "WRONG", case.ask, repr(given.text), file=sys.stderr)
    return given


@cache
def _rules(file: str) -> tuple[Paper, ...]:
    return read_guidelines([CORPUS / file])


@cache
def _teaser(file: str) -> tuple[Paper, ...]:
    return read_guidelines([CORPUS / file if "/" in file else Path(__file__).with_name(file)], "teaser")


def _numbers(text: str) -> set[str]:
    """By their leading digits, since a table gives "$79 million" as 79.0."""
    return {re.sub(r"\D", "", number).strip("0") for number in _NUMBER.findall(text)}


if __name__ == "__main__":
    main()
