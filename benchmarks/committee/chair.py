"""How well the chair finds the moves that say the same, and those that conflict.

python -m benchmarks.committee.chair --model NAME

`sittings.json` has a strong model's moves and their model-labelled pairs. `drafts` names a folder of the corpus,
whose moves are numbered first.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path
from typing import Any

from benchmarks.evidence.corpus import CORPUS
from tieout.cli.arguments import add_model_options
from tieout.models import Budget, Gateway, Model
from tieout.models.retrying import RetryingModel
from tieout.options import model_of, resolve_options
from tieout.prompts import PROMPTS
from tieout.strategy.committee.chair import ask_chair
from tieout.strategy.draft import Draft
from tieout.strategy.stored_run import Workpaper

Pairs = set[tuple[str, frozenset[str]]]


def moves_of(sitting: dict[str, Any]) -> dict[str, Workpaper]:
    files = sorted((CORPUS / sitting["drafts"]).glob("*.json")) if "drafts" in sitting else []
    replied = [
        *(move for file in files for move in json.loads(file.read_bytes())["moves"]),
        *sitting["moves"],
    ]
    # The chair is not shown a move's last paragraph, on its level of risk.
    drafts = (Draft(**move, paragraphs=(move["situation"], move["plan"], "")) for move in replied)
    return {f"m{n}": Workpaper(text=draft, passages=(), findings=()) for n, draft in enumerate(drafts, 1)}


def table(model: Model) -> str:
    sittings = json.loads(Path(__file__).with_name("sittings.json").read_bytes())
    moves = list(map(moves_of, sittings))
    with ThreadPoolExecutor() as pool:
        minutes = list(pool.map(lambda s, own: ask_chair(model, s["company"], own, own, ()), sittings, moves))
    total = sum(len(own) * (len(own) - 1) // 2 for own in moves)
    lines = [f"| Of {total} pairs | Labelled | Precision | Recall |", "|---|---|---|---|"]
    notes = []
    for kind in ("groups", "conflicts"):
        labelled: Pairs = {(each["company"], frozenset(pair)) for each in sittings for pair in each[kind]}
        found: Pairs = {
            (sitting["company"], frozenset(pair))
            for sitting, each in zip(sittings, minutes, strict=True)
            for related in getattr(each.ruling, kind)
            for pair in combinations(related.move_ids, 2)
        }
        right = len(labelled & found)
        lines.append(f"| {kind} | {len(labelled)} | {right} of {len(found)} | {right} of {len(labelled)} |")
        for name, pairs in (("false", found - labelled), ("missed", labelled - found)):
            notes += [f"{kind}, {name}: {company} {', '.join(sorted(pair))}" for company, pair in pairs]
    return "\n".join([*lines, "", *sorted(notes)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.committee.chair")
    add_model_options(parser, model_help="a hosted model")
    options = resolve_options(vars(parser.parse_args()))
    with Gateway(model_of(options), Budget(options.max_cost, options.token_budget)) as gateway:
        print(table(RetryingModel(gateway, PROMPTS)))
