"""Claims as an analyst's model words them, about half of them wrong in one small way. Model-labelled.

In labelled/, "# NAME" names a document, and each line after it is "right: …" or "wrong KIND: …", with the
figure to judge in brackets. The rules were developed on mended.txt. Never change one for a claim of unseen.txt:
move the claim over first.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.evidence.checkers import Case, print_by_kind
from benchmarks.evidence.corpus import source


def cases(name: str) -> Iterator[Case]:
    document = ""
    for line in (Path(__file__).with_name("labelled") / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            document = line.removeprefix("# ")
            continue
        label, marked = line.split(": ", 1)
        figure = marked.index("["), marked.index("]") - 1
        claim = marked.replace("[", "").replace("]", "")
        yield Case(document, claim, figure, label == "right", label.partition(" ")[2])


def main() -> None:
    for name in ("unseen", "mended"):
        print(f"### {name}\n")
        print_by_kind(list(cases(name)), source)
        print()
