"""`tieout check`: tie a document's figures and quotes out to its sources."""

import argparse
import io
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.cli.exits import Exit
from tieout.documents.files import read_document, shown_name
from tieout.documents.formats import without_lock_files
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.evidence import Report

_FORMAT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DOC --source FILE [FILE ...] [--json] [--html FILE]"
    parser.epilog = (
        "Reads Markdown, text, HTML, e-mail, PDF, DOCX, XLSX and CSV. "
        "Exits 0 if everything ties, 3 if something is unsupported, 2 on bad input."
    )
    parser.add_argument("document", metavar="DOC", type=Path, help="the document to check")
    parser.add_argument(
        "--source",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        help="what its figures should come from; give several, or repeat the flag",
    )
    parser.add_argument("--json", action="store_true", help="print every finding as one line of JSON")
    parser.add_argument(
        "--html", metavar="FILE", type=Path, help="also write a page with the document beside its sources"
    )


def run(arguments: argparse.Namespace) -> int:
    from tieout.evidence import check

    document: Path = arguments.document
    if arguments.html:
        _refuse_bad_target(arguments.html, [document, *arguments.source])
    text = read_document(document)
    paths = _named(_other_than(document, without_lock_files(arguments.source)))
    sources = {name: read_document(path) for name, path in paths.items()}
    report = check(text, sources)
    if arguments.html:
        from tieout.render.page import render_page

        _write(arguments.html, render_page(report, shown_name(document.name), text, sources))
    if arguments.json:
        # Escaped to ASCII, so that it is one line to every reader, and holds no control code.
        print(json.dumps({"format": _FORMAT} | report.model_dump(mode="json")))
    else:
        _print(report, shown_name(str(document)), text)
    return Exit.DONE if report.ok else Exit.PARTIAL


def _other_than(document: Path, sources: list[Path]) -> list[Path]:
    """`--source *.md` may take in the document, and every figure would then tie to itself."""
    itself = os.path.realpath(document)
    others = [path for path in sources if os.path.realpath(path) != itself]
    if len(others) < len(sources):
        outcome = "it is left out of the sources" if others else "its figures can only tie to themselves"
        print(f"warning: {shown_name(str(document))} is also given as a source: {outcome}.", file=sys.stderr)
    return others or sources


def _named(paths: list[Path]) -> dict[str, Path]:
    """Each file once, under its name, or under its path where two share a name."""
    unique = {os.path.realpath(path): path for path in paths}.values()
    shared = Counter(path.name for path in unique)
    return {shown_name(path.name if shared[path.name] == 1 else str(path)): path for path in unique}


def _refuse_bad_target(target: Path, inputs: list[Path]) -> None:
    if os.path.realpath(target) in map(os.path.realpath, inputs):
        raise InputError(f"--html would overwrite {target}, which is an input.", "Name another file.")
    if target.is_dir():
        raise InputError(
            f"--html names a folder: {target}.", f"Name a file, such as {target / 'check.html'}."
        )


def _write(target: Path, page: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.", "Name another file.") from error
    print(f"Wrote {shown_name(str(target))}", file=sys.stderr)


def _print(report: "Report", name: str, text: str) -> None:
    from rich.console import Console

    from tieout.render.terminal import render_problems

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console = Console()
    width = console.width if console.is_terminal else 160
    console.print(render_problems(report, name, text, width), soft_wrap=True)
