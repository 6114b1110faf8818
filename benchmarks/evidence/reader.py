"""The tie-out with a model as its reader: python -m benchmarks.evidence.reader --model NAME [PART ...]

Claims that share their sources are checked in one text, a paragraph each, in a shuffled order.
"""

import argparse
import hashlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.evidence import claims, findver, worded
from benchmarks.evidence.corpus import CORPUS, findver_filing, report, source
from tieout.cli.arguments import add_model_options
from tieout.evidence import Report, Sources
from tieout.evidence.reader.read import read_text
from tieout.models import Budget, Gateway, Model, Reply, Request
from tieout.models.retrying import RetryingModel
from tieout.options import model_of, resolve_options
from tieout.prompts import PROMPTS

FILINGS = 14
ANSWERS, TABLES_A_TEXT = 100, 13


class Case(NamedTuple):
    text: str
    right: bool
    row: str
    figure: tuple[int, int] | None = None
    """The figure or quote to judge. Without one, any flag in the text counts."""


class Batch(NamedTuple):
    sources: Mapping[str, str]
    cases: list[Case]

    @property
    def text(self) -> str:
        return "\n\n".join(case.text for case in self.cases)


def labelled_claims() -> Iterator[Batch]:
    by_report = defaultdict(list)
    for case in claims.cases():
        by_report[case.source].append(Case(case.claim, case.right, "figures and quotes", case.figure))
    return (Batch(report(name), cases) for name, cases in by_report.items())


def words() -> Iterator[Batch]:
    cases = list(worded.cases("words"))
    yield Batch(source(cases[0].source), [Case(case.claim, case.right, "claims in words") for case in cases])


def faults() -> Iterator[Batch]:
    rows = map(json.loads, (CORPUS.parent / "faults" / "tie-out.jsonl").read_text("utf-8").splitlines())
    hard = {
        f"C{number}": row for number, row in enumerate((row for row in rows if row.get("needs_reader")), 1)
    }
    cases = [
        Case(
            f"## From source {name} alone\n\n{row['claim']}",
            not row.get("false"),
            "faults that need a reader",
        )
        for name, row in hard.items()
    ]
    yield Batch({name: row["source"] for name, row in hard.items()}, cases)


def drafts() -> Iterator[Batch]:
    """No figure in these is wrong."""
    folder = CORPUS / "drafts" / "NVDA"
    for path in sorted(folder.glob("*.json")):
        cases = []
        for move in json.loads(path.read_text("utf-8"))["moves"]:
            risks = [f"- {each['risk']} {each['mitigation']}" for each in move["downsides"]]
            parts = [f"## {move['title']}", move["situation"], move["plan"], move["why_this_level"], *risks]
            cases.append(Case("\n\n".join(parts), True, "drafted moves"))
        yield Batch({"f1.md": (folder / "f1.md").read_text("utf-8")}, cases)


def tatqa() -> Iterator[Batch]:
    """Answers by arithmetic, as sentences. A text has an answer or its changed twin, never both."""
    chance, tables, count = random.Random(0), [], 0
    documents = json.loads((CORPUS / "tatqa" / "dev.json").read_text("utf-8"))
    for document in chance.sample(documents, len(documents)):
        pairs = [pair for question in document["questions"] if (pair := _statements(question, chance))]
        if pairs := pairs[: ANSWERS - count]:
            tables.append((document, pairs))
            count += len(pairs)
    for start in range(0, len(tables), TABLES_A_TEXT):
        group = {f"T{number}": each for number, each in enumerate(tables[start : start + TABLES_A_TEXT], 1)}
        sources = {name: _as_markdown(document) for name, (document, _) in group.items()}
        for side in (0, 1):
            cases = [
                pair[side]._replace(text=f"In report {name}, {pair[side].text}")
                for name, (_, pairs) in group.items()
                for pair in pairs
            ]
            yield Batch(sources, cases)


def _statements(question: dict[str, Any], chance: random.Random) -> list[Case]:
    asked = re.fullmatch(r"What (?:is|was) (the [^?]+?)\s*\?\s*", question["question"])
    if question["answer_type"] != "arithmetic" or not asked or not question["answer"]:
        return []
    right = Decimal(str(question["answer"]))
    step = Decimal(1).scaleb(int(right.as_tuple().exponent))
    change = max(abs(right) * chance.randint(3, 30) / 100, 2 * step) * chance.choice((-1, 1))
    unit = {"percent": "%", "": ""}.get(question["scale"], f" {question['scale']}")
    values = (right, (right + change).quantize(step))
    return chance.sample(
        [Case(f"{asked[1]} was {each:,}{unit}.", each == right, "TAT-QA") for each in values], 2
    )


def _as_markdown(document: dict[str, Any]) -> str:
    head, *body = (f"| {' | '.join(row)} |" for row in document["table"]["table"])
    table = "\n".join([head, "|---" * len(document["table"]["table"][0]) + "|", *body])
    return "\n\n".join([*(paragraph["text"] for paragraph in document["paragraphs"]), table])


def whole_filings() -> Iterator[Batch]:
    """FinDVer's claims on the filings that have the most claims for their length."""
    by_filing = defaultdict(list)
    for case in findver.cases():
        subset = "numeric" if case.kind == "numeric" else "ie"
        by_filing[case.source].append(Case(case.claim, case.right, f"FinDVer {subset}"))
    batches = [Batch(findver_filing(name), cases) for name, cases in by_filing.items()]
    yield from sorted(batches, key=lambda batch: len(batch.sources["filing"]) / len(batch.cases))[:FILINGS]


PARTS: dict[str, Callable[[], Iterator[Batch]]] = {
    "claims": labelled_claims,
    "words": words,
    "faults": faults,
    "drafts": drafts,
    "tatqa": tatqa,
    "findver": whole_filings,
}


class KeptReplies(RetryingModel):
    """With a folder, a change to the verifier can be measured again for nothing."""

    folder: Path | None = None

    def fitting_reply(
        self, request: Request, read: Callable[[Reply], object], on_text: object = None
    ) -> Reply:
        if not self.folder:
            return super().fitting_reply(request, read)
        asked = self.settings.name + request.model_dump_json()
        path = self.folder / f"{hashlib.sha256(asked.encode()).hexdigest()}.json"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_text(super().fitting_reply(request, read).model_dump_json(), "utf-8")
        return Reply.model_validate_json(path.read_bytes())


def flags(batch: Batch, checked: Report) -> Iterator[tuple[Case, list[str]]]:
    """Each case, with the reasons for which it was flagged."""
    at = 0
    for case in batch.cases:
        start, end = case.figure or (0, len(case.text))
        flagged = checked.unsupported if case.figure else (*checked.unsupported, *checked.flagged_claims)
        yield case, [each.reason for each in flagged if each.start < at + end and at + start < each.end]
        at += len(case.text) + 2


def measure(name: str, model: Model, verbose: bool) -> str:
    batches = [
        Batch(each.sources, random.Random(0).sample(each.cases, len(each.cases))) for each in PARTS[name]()
    ]
    with ThreadPoolExecutor(len(batches)) as pool:
        reports = list(pool.map(lambda batch: read_text(batch.text, Sources(batch.sources), model), batches))
    if failed := [each.fallback for each in reports if each.fallback]:
        return f"{name}: not measured. {failed[0]}"
    totals, flagged, errors = Counter[tuple[str, bool]](), Counter[tuple[str, bool]](), []
    for batch, checked in zip(batches, reports, strict=True):
        for case, reasons in flags(batch, checked):
            totals[case.row, case.right] += 1
            flagged[case.row, case.right] += bool(reasons)
            if case.right == bool(reasons):
                errors.append(f"  {'flagged' if reasons else 'missed'}: {case.text[:500]!r} {reasons}")
    lines = [
        f"{row}: {flagged[row, False]} of {totals[row, False]} wrong caught, "
        f"{flagged[row, True]} of {totals[row, True]} right flagged"
        for row in sorted({row for row, _ in totals})
    ]
    figures = Counter(
        each.verdict for checked in reports for each in checked.findings if each.kind == "figure"
    )
    sentences = Counter(each.verdict for checked in reports for each in checked.claims)
    lines += [f"  figures: {dict(figures)}", f"  sentences: {dict(sentences)}", *(errors if verbose else ())]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evidence.reader")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--replies", type=Path, metavar="DIR", help="keep the model's replies here, and use them again"
    )
    parser.add_argument("--verbose", action="store_true", help="print each miss and false alarm")
    add_model_options(parser)
    arguments = parser.parse_args()
    options = resolve_options(vars(arguments))
    if not arguments.model or model_of(options).embedded or set(arguments.parts) - PARTS.keys():
        parser.error(f"name a hosted --model, and any of {', '.join(PARTS)}")
    with Gateway(model_of(options), Budget(options.max_cost, options.token_budget)) as gateway:
        model = KeptReplies(gateway, PROMPTS)
        model.folder = arguments.replies
        with ThreadPoolExecutor(len(PARTS)) as pool:
            for result in pool.map(
                lambda name: measure(name, model, arguments.verbose), arguments.parts or PARTS
            ):
                print(result, flush=True)
        print(gateway.usage)


if __name__ == "__main__":
    main()
