"""TAT-QA (Zhu et al., 2021): answers with their arithmetic written out, as they stand and with a changed result.

The rules were developed on the first half of the documents, and the second half only guards against regressions.
"""

import json
import random
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from benchmarks.evidence.corpus import CORPUS
from tieout.evidence import Sources

ANSWERS = 100
UNITS = {"": "", "percent": "%"}


class Answer(NamedTuple):
    source: str
    right: str
    wrong: str


def answers(half: int, count: int = ANSWERS) -> list[Answer]:
    documents = json.loads((CORPUS / "tatqa" / "dev.json").read_text(encoding="utf-8"))
    middle, chance = len(documents) // 2, random.Random(0)
    found = [
        each for document in (documents[:middle], documents[middle:])[half] for each in _of(document, chance)
    ]
    return chance.sample(found, min(count, len(found)))


def _of(document: dict[str, Any], chance: random.Random) -> Iterator[Answer]:
    head, *rows = (f"| {' | '.join(row)} |" for row in document["table"]["table"])
    table = "\n".join([head, "|---" * len(document["table"]["table"][0]) + "|", *rows])
    source = "\n\n".join([*(each["text"] for each in document["paragraphs"]), table])
    for question in document["questions"]:
        if question["answer_type"] == "arithmetic":
            result, unit = (
                Decimal(str(question["answer"])),
                UNITS.get(question["scale"], f" {question['scale']}"),
            )
            step = Decimal(1).scaleb(int(result.as_tuple().exponent))
            changed = result + chance.choice((-1, 1)) * max(2 * step, (abs(result) / 20).quantize(step))
            yield Answer(
                source,
                *(f"It is {question['derivation'].strip()} = {each:,}{unit}." for each in (result, changed)),
            )


def main() -> None:
    print(
        "| documents | answers | right ones passed | changed results caught | both |\n|---|---|---|---|---|"
    )
    for half, name in enumerate(("used in development", "used for regressions only")):
        outcomes = []
        for answer in answers(half):
            sources = Sources({"report.md": answer.source})
            outcomes.append((sources.check(answer.right).ok, not sources.check(answer.wrong).ok))
        passed, caught = map(sum, zip(*outcomes, strict=True))
        print(f"| {name} | {len(outcomes)} | {passed} | {caught} | {sum(map(all, outcomes))} |")
