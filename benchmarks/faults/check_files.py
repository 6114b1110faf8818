"""No finished set is lost or mixed. The files are read as any program would, with none of the product's code."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from benchmarks.faults.outcome import Finding, Limit, Outcome
from benchmarks.faults.stage import DAY
from benchmarks.faults.stand_in import LAST_WORDS

Record = dict[str, Any]
PACK_FILES = ("pack.json", "pack.md", "pack.docx")


def check_files(outcome: Outcome) -> Iterator[Finding]:
    for key, data in outcome.before.items():
        if "/runs/" in key and outcome.files.get(key) != data:
            yield f"{key} was lost or changed"
    for key, data in outcome.files.items():
        if "/runs/" in key and key.endswith("/run.json"):
            yield from _whole(json.loads(data), outcome)
    for ticker in outcome.stage.setting.tickers:
        yield from _day(ticker, outcome)
    if outcome.stage.setting.pack:
        yield from _pack(outcome)


def current(files: Mapping[str, bytes], ticker: str) -> Record | None:
    data = files.get(f"{ticker}/{DAY}/run.json" if ticker else "teaser/pack.json")
    return None if data is None else dict(json.loads(data))


def moves_in(run: Record) -> list[Record]:
    return [move for move in run["move_suggestions"] if move["status"] in ("ok", "needs_review")]


def folder_of(run: Record) -> str:
    return f"{run['ticker']}/{DAY}/runs/{run['id']}"


def _day(ticker: str, outcome: Outcome) -> Iterator[Finding]:
    run, earlier = current(outcome.files, ticker), current(outcome.before, ticker)
    copies = {key.rpartition("/")[2] for key in outcome.files if re.fullmatch(f"{ticker}/{DAY}/[^/]+", key)}
    if earlier and len(moves_in(run) if run else []) < len(moves_in(earlier)):
        yield f"{ticker}'s fuller set was displaced"
    if not run:
        yield from [f"{ticker} has files and no run.json"] if copies else []
        return
    if run != json.loads(outcome.files.get(f"{folder_of(run)}/run.json", b"{}")):
        yield f"{ticker}'s run.json is not that of its run"
    if _differing(run, f"{ticker}/{DAY}", outcome.files) or copies != {*run["files"], "run.json"}:
        yield _stale_copies(ticker, outcome)


def _stale_copies(ticker: str, outcome: Outcome) -> Finding:
    if outcome.killed:
        return Limit.KILLED_COPIES
    failed = outcome.stage.setting.s3 and "out" in outcome.struck
    if failed and all(command.code for command in outcome.commands[:1]) and "copies" in outcome.stderr:
        return Limit.REFUSED_COPIES
    return f"{ticker}'s copies are not those of run.json"


def _whole(run: Record, outcome: Outcome) -> Iterator[Finding]:
    folder, count = folder_of(run), len(moves_in(run))
    if names := _differing(run, folder, outcome.files):
        yield f"{folder} has a record, but {names[0]} is missing or differs"
    if run["status"] != ("complete" if count == 15 else "partial" if count else "failed"):
        yield f"{folder} is called {run['status']} with {count} moves"
    for move in moves_in(run) if f"{folder}/run.json" not in outcome.before else []:
        place = f"{run['ticker']} {move['persona']} {move['risk_level']}"
        if outcome.stage.model.titles.get(move["title"]) != place or LAST_WORDS not in move["content"]:
            yield f"{move['move_id']} is not a whole move that was written for its place"
        if ("$480 million" in move["content"]) != (move["status"] == "needs_review"):
            yield f"{move['move_id']} is wrongly called {move['status']}"


def _differing(run: Record, folder: str, files: Mapping[str, bytes]) -> list[str]:
    digests = {name: hashlib.sha256(files.get(f"{folder}/{name}", b"")).hexdigest() for name in run["files"]}
    return [name for name, digest in digests.items() if digest != run["files"][name]]


def _pack(outcome: Outcome) -> Iterator[Finding]:
    """The earlier pack was made with another base rate, so none of its files is the same as a new one."""
    earlier, kept = outcome.stage.earlier(), False
    for folder in ("teaser", "teaser/previous"):
        files = {name: outcome.files.get(f"{folder}/{name}") for name in PACK_FILES}
        if not files["pack.json"]:
            continue
        kept |= json.loads(files["pack.json"])["status"] == "complete"
        if not all(files.values()) or len({files[n] == earlier.get(f"teaser/{n}") for n in files}) > 1:
            yield f"{folder} holds a pack.json without its own files"
    if earlier and not kept:
        yield "the finished pack was lost"
