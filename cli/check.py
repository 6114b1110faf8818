"""`tieout check`: tie a document's figures and quotes out to its sources."""

import argparse
import io
import json
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tieout.cli.exits import Exit
from tieout.documents.files import read_document, shown_name
from tieout.documents.formats import without_lock_files
from tieout.errors import InputError

if TYPE_CHECKING:
    from tieout.evidence import Proof, Report

_FORMAT = 1
_MODEL_FLAGS = ("api_base", "timeout", "retries", "max_cost", "token_budget")


def run(arguments: argparse.Namespace) -> int:
    from tieout.checking import check

    settings = _model_settings(arguments)
    document: Path = arguments.document
    if arguments.html:
        _refuse_bad_target(arguments.html, [document, *arguments.source, *filter(None, [arguments.proofs])])
    proofs = _proofs_in(arguments.proofs) if arguments.proofs else None
    text = read_document(document)
    paths = _named(_other_than(document, without_lock_files(arguments.source)))
    sources = {name: read_document(path) for name, path in paths.items()}
    report = check(text, sources, model=arguments.model, proofs=proofs, **settings)
    if report.fallback:
        print(f"warning: {report.fallback}", file=sys.stderr)
    _warn_of_strays(proofs or [], report)
    if arguments.html:
        from tieout.render.page import render_page

        _write(arguments.html, render_page(report, shown_name(document.name), text, sources))
    if arguments.json:
        # Escaped to ASCII, so that it is one line to every reader, and holds no control code.
        print(json.dumps({"format": _FORMAT} | report.model_dump(mode="json")))
    else:
        _print(report, shown_name(str(document)), text)
    return Exit.DONE if report.ok else Exit.PARTIAL


def _model_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name in _MODEL_FLAGS if (value := getattr(arguments, name)) is not None}
    if arguments.model is not None and arguments.proofs:
        raise InputError("--proofs takes the place of --model.", "Give one or the other.")
    if given and arguments.model is None:
        raise InputError(
            f"--{min(given).replace('_', '-')} needs --model.", "Name a model, or leave the flag out."
        )
    return given


def _proofs_in(path: Path) -> list["Proof"]:
    from tieout.evidence.proofs.records import load_proofs

    try:
        return load_proofs(path.read_bytes(), shown_name(str(path)))
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}.", "Name a JSON file of proofs."
        ) from error


def _warn_of_strays(proofs: list["Proof"], report: "Report") -> None:
    used = {finding.proof for finding in report.findings}
    for number, proof in enumerate(proofs, 1):
        if proof not in used:
            why = f"no figure at offset {proof.start} is left for {proof.text!a}"
            print(f"warning: proof {number} was not used: {why}.", file=sys.stderr)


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
