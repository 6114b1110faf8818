"""How many of a deal's terms are read right and cited to the right page, and what the reading costs.

    python -m benchmarks.credit.terms [--model local] [--cache DIR] [--only corpus|own]

`corpus` is every question of expected.json that asks for a term. `own` is the teasers beside this file, of which
every term is listed, so that a wrong or an invented one shows too.
"""

import argparse
import json
import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.evidence.corpus import CORPUS
from tieout.credit.deal import read_deal
from tieout.credit.deal.quantities import quantities
from tieout.credit.deal.records import Analysis, Kind, Term
from tieout.credit.papers import Paper
from tieout.documents import read_document
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.settings import default_cache
from tieout.store import Folder

OWN = Path(__file__).with_name("teasers")


class Asked(NamedTuple):
    name: str
    kind: Kind = "value"
    period: str = ""


# The questions that ask for a term. The others are for ProcessAnalyst to answer from the text.
QUESTIONS = {
    "Who is the borrower?": Asked("borrower"),
    "What is the total loan amount?": Asked("amount"),
    "What is the loan amount?": Asked("amount"),
    "What is the borrower's industry?": Asked("industry"),
    "How is the term loan priced?": Asked("pricing"),
    "What is the repayment structure of the term loan?": Asked("repayment"),
    "What was EBITDA in FY2024?": Asked("ebitda", period="FY2024"),
    "What was revenue in FY2021?": Asked("revenue", period="FY2021"),
    "What is net leverage at close?": Asked("net_leverage"),
    "What is interest cover in the downside case?": Asked("interest_cover", "projection", "Downside"),
    "What are the mortgaged plants worth?": Asked("value"),
    "What is the borrower's Moody's rating?": Asked("rating"),
    "What is the borrower's credit rating?": Asked("rating"),
    "What is the term of the loan?": Asked("tenor"),
    "What is the margin?": Asked("margin"),
    "How much equity does the borrower put in?": Asked("equity"),
    "What does the project cost?": Asked("cost"),
    "What is the rate during construction?": Asked("pricing"),
    "What is the property's appraised value?": Asked("value"),
    "What is the loan for?": Asked("purpose"),
    "When does it mature?": Asked("maturity"),
    "What is the leverage covenant during 2028?": Asked("leverage", "covenant", "2028"),
}
# The answers word these otherwise than their sources do.
_PARAPHRASE = {"a", "year", "with", "over", "buying"}


def matches(term: Term, answer: str | float) -> bool:
    if not isinstance(answer, str):
        return term.number == Decimal(str(answer))
    figures = [each.number for each in quantities(answer) if each.exact is not None]
    if figures and term.number is not None:
        return term.number == figures[0]
    return set(re.findall(r"\w+", answer.lower())) - _PARAPHRASE <= set(
        re.findall(r"\w+", term.value.lower())
    )


def verdict(term: Term | None, answer: str | float | None, pages: list[int] | None = None) -> str:
    if term is None:
        return "right" if answer is None else "missing"
    on_page = not pages or term.citation.page in pages
    return (
        "right" if answer is not None and matches(term, answer) and on_page and not term.disputed else "wrong"
    )


def on_questions(analysis: Analysis, questions: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for question in (each for each in questions if each["ask"] in QUESTIONS):
        name, kind, period = QUESTIONS[question["ask"]]
        terms = (
            each
            for each in analysis.terms
            if (each.name, each.kind) == (name, kind) and period in each.period
        )
        yield name, verdict(next(terms, None), question["answer"], question.get("pages"))


def on_terms(analysis: Analysis, expected: dict[str, Any]) -> Iterator[tuple[str, str]]:
    stated = [each.name for each in analysis.terms if each.kind == "value" and each.number is not None]
    for name in dict.fromkeys([*expected, *stated]):
        yield name, verdict(analysis.term(name), expected.get(name))


def row(path: Path, expected: Any, model: ModelSettings, cache: Folder) -> str:
    teaser = Paper(name=path.name, role="teaser", text=read_document(path))
    with Gateway(model) as gateway:
        analysis = read_deal([teaser], Model(gateway, PROMPTS), lambda step: None)
    verdicts = list(
        on_terms(analysis, expected) if isinstance(expected, dict) else on_questions(analysis, expected)
    )
    missing, wrong = (
        ", ".join(name for name, said in verdicts if said == kind) for kind in ("missing", "wrong")
    )
    right, usage = sum(said == "right" for _, said in verdicts), gateway.usage
    cells = (path.name, f"{right} of {len(verdicts)}", missing, wrong, usage.calls, usage.input_tokens)
    return f"| {' | '.join(map(str, cells))} | {usage.output_tokens} |"


def deals(only: str | None) -> Iterator[tuple[Path, Any]]:
    if only != "corpus":
        expected = tomllib.loads((OWN / "expected.toml").read_text("utf-8"))
        yield from ((OWN / name, terms) for name, terms in expected.items())
    if only != "own":
        questions = json.loads((CORPUS / "credit" / "expected.json").read_text("utf-8"))["questions"]
        for name in dict.fromkeys(each["file"] for each in questions if each["file"].startswith("deals/")):
            yield CORPUS / "credit" / name, [each for each in questions if each["file"] == name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="local")
    parser.add_argument(
        "--cache", type=Path, default=default_cache(), help="a reply kept here is not counted"
    )
    parser.add_argument("--only", choices=("corpus", "own"))
    arguments = parser.parse_args()
    print(
        "| Deal | Right | Missing | Wrong | Calls | Tokens read | Tokens written |\n|---|---|---|---|---|---|---|"
    )
    for path, expected in deals(arguments.only):
        print(row(path, expected, ModelSettings(name=arguments.model), Folder(arguments.cache)), flush=True)


if __name__ == "__main__":
    main()
