"""How often the chat reads a message rightly, and how often it needs the model to.

python -m benchmarks.credit.intents [--model NAME] [--cache DIR]
"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import yaml

from tieout.credit.intents import Reading, detect
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS

SETS = sorted(Path(__file__).parent.glob("phrasings*.yaml"))
HARMLESS = ("help", "hold", "query_agent", "show_communication")
"""These change nothing in a deal."""
UNDECIDED = cast("Model", SimpleNamespace(small=False, ask_text=lambda *_, **__: "other"))
"""A model that shows where the rules are in doubt."""


class Phrasing(NamedTuple):
    text: str
    sections: list[str]
    expected: dict[str, Any]

    def misread(self, reading: Reading) -> dict[str, Any]:
        label, value = next(iter(reading.entries), ("", ""))
        got = reading.model_dump(mode="json") | {"label": label, "value": value}
        return {field: got[field] for field, wanted in self.expected.items() if got[field] != wanted}


def phrasings(path: Path) -> Iterator[Phrasing]:
    groups = yaml.safe_load(path.read_text("utf-8"))
    sections = groups.pop("sections")
    for intent, rows in groups.items():
        for row in rows:
            text, fields = (row, {}) if isinstance(row, str) else row
            yield Phrasing(text, sections, {"intent": intent, "then": []} | fields)


def measure(path: Path, model: Model | None) -> tuple[str, list[str]]:
    """A row of the table, and the misreadings."""
    read = [(case, detect(case.text, model, case.sections)) for case in phrasings(path)]
    wrong = [(case, fields) for case, reading in read if (fields := case.misread(reading))]
    intents = 1 - sum("intent" in fields for _, fields in wrong) / len(read)
    doubted = [case for case, _ in read if detect(case.text, UNDECIDED, case.sections).by_model]
    sure = [fields["intent"] for case, fields in wrong if "intent" in fields and case not in doubted]
    harmful = sum(intent not in HARMLESS for intent in sure)
    row = f"| {path.stem} | {len(read)} | {intents:.1%} | {1 - len(wrong) / len(read):.1%} | {len(doubted)} |"
    row += f" {len(sure)} | {harmful} |"
    return row, [f"- {case.text!r} ({case.expected['intent']}): {fields}" for case, fields in wrong]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="for wording in doubt; with none, the rules' best guess stands")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        model = None
        if arguments.model:
            model = Model(stack.enter_context(Gateway(ModelSettings(name=arguments.model))), PROMPTS)
        results = [measure(path, model) for path in SETS]
    print(
        "| set | messages | intent right | every field right | in doubt | wrong without doubt | and acted on |"
    )
    print("|---" * 7 + "|")
    print(*(row for row, _ in results), "", *(line for _, wrong in results for line in wrong), sep="\n")


if __name__ == "__main__":
    main()
