"""The real documents that the benchmarks read."""

import gzip
import json
from functools import cache
from pathlib import Path

from tieout.documents import read_document

PROJECT = Path(__file__).resolve().parents[2]
CORPUS = PROJECT.parent / "shared" / "corpus"


@cache
def report(name: str) -> dict[str, str]:
    return {path.name: read_document(path) for path in sorted((CORPUS / "reports" / name).glob("*.md"))}


def findver_filing(name: str) -> dict[str, str]:
    with gzip.open(CORPUS / "findver" / "reports" / f"{name}.gz") as file:
        return {"filing": "\n\n".join(paragraph["context"] for paragraph in json.load(file)["context"])}


@cache
def filing(name: str) -> dict[str, str]:
    return {name: read_document(next(CORPUS.rglob(name)))}


def source(name: str) -> dict[str, str]:
    if name.startswith("examples/"):
        return {path.name: read_document(path) for path in sorted(PROJECT.glob(name))}
    if name.endswith(".json"):
        return findver_filing(name)
    return report(name) if (CORPUS / "reports" / name).is_dir() else filing(name)
