"""`tieout search`: what ComplianceAdvisor would retrieve for a question."""

import argparse
import json
import shutil
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.cli.exits import Exit
from tieout.errors import InputError
from tieout.markdown import printable

if TYPE_CHECKING:
    from tieout.credit.search import Hit

_FIELDS = ("source", "section", "page", "text", "score")
_WIDEST = 120


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s QUERY --guidelines PATH [PATH ...] [--top N] [--json]"
    parser.epilog = "Reads Markdown, text, HTML, PDF, DOCX, XLSX, PPTX and CSV. Each file is indexed once."
    parser.add_argument("query", metavar="QUERY", help="a question or a few words, in quotation marks")
    parser.add_argument(
        "--guidelines",
        metavar="PATH",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        help="files, or folders of them; give several, or repeat the flag",
    )
    parser.add_argument("--top", metavar="N", type=int, default=5, help="how many passages (default: 5)")
    parser.add_argument("--json", action="store_true", help="print the passages as one line of JSON")


def run(arguments: argparse.Namespace) -> int:
    if not any(character.isalnum() for character in arguments.query):
        raise InputError("The query holds no words.", 'Give some, such as "maximum loan-to-value".')
    if arguments.top < 1:
        raise InputError(f"--top is {arguments.top}.", "Give a whole number of 1 or more.")
    from tieout.credit.search import Rulebook, read_guidelines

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


def _shown(rank: int, hit: "Hit") -> str:
    place = ", ".join(filter(None, (hit.source, f"p. {hit.page}" if hit.page else "", hit.section)))
    note = "; commentary, not a rule" if hit.standing == "commentary" else ""
    width = max(40, min(shutil.get_terminal_size().columns, _WIDEST))
    lines = (
        textwrap.fill(printable(line), width, initial_indent="   ", subsequent_indent="   ")
        for line in hit.text.splitlines()
    )
    return "\n".join([printable(f"{rank}. {place} ({hit.score:.2f}{note})"), *lines])
