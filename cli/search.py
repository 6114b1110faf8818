"""`tieout search`: what ComplianceAdvisor would retrieve for a question."""

import argparse
import json
import shutil
import sys
import textwrap

from tieout.cli.exits import Exit
from tieout.credit.search import Hit, Rulebook, read_guidelines
from tieout.errors import InputError
from tieout.markdown import printable

_FIELDS = ("source", "section", "page", "text", "score")
_WIDEST = 120


def run(arguments: argparse.Namespace) -> int:
    if not any(character.isalnum() for character in arguments.query):
        raise InputError("The query holds no words.", 'Give some, such as "maximum loan-to-value".')
    if arguments.top < 1:
        raise InputError(f"--top is {arguments.top}.", "Give a whole number of 1 or more.")
    papers = read_guidelines(arguments.guidelines, warn=lambda line: _say(f"warning: {line}"))
    hits = Rulebook(papers, _say).search(arguments.query, arguments.top)
    if arguments.json:
        results = [{name: getattr(hit, name) for name in _FIELDS} for hit in hits]
        print(json.dumps({"format": 1, "results": results}))
    else:
        print("\n\n".join(_shown(*each) for each in enumerate(hits, 1)) or "No passage matches.")
    return Exit.DONE


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def _shown(rank: int, hit: Hit) -> str:
    place = ", ".join(filter(None, (hit.source, f"p. {hit.page}" if hit.page else "", hit.section)))
    note = "; commentary, not a rule" if hit.standing == "commentary" else ""
    width = max(40, min(shutil.get_terminal_size().columns, _WIDEST))
    lines = (
        textwrap.fill(printable(line), width, initial_indent="   ", subsequent_indent="   ")
        for line in hit.text.splitlines()
    )
    return "\n".join([printable(f"{rank}. {place} ({hit.score:.2f}{note})"), *lines])
