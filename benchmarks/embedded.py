"""The embedded model on the real job: what it costs, and how much of what it writes ties out.

    python -m benchmarks.embedded AAPL=examples/AAPL NVDA=../shared/corpus/reports/NVDA

Each folder holds an f1.md and an f2.md, as a run's does. Work in the cache is scored, and not paid for again.
"""

import argparse
import time
from collections.abc import Iterable
from pathlib import Path

import psutil

from benchmarks.folders import briefs_in
from tieout.evidence import Score
from tieout.models import Gateway, Model, ModelSettings, Reply, Request
from tieout.prompts import DEFAULT_PERSONAS, PROMPTS
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.personas import load_personas
from tieout.strategy.review import Review
from tieout.strategy.work import Work


class Watched(Gateway):
    """Keeps each reply, and the most memory that this process and the engine held after one."""

    def __init__(self, model: ModelSettings) -> None:
        super().__init__(model)
        self.replies: list[Reply] = []
        self.resident = 0

    def complete(self, request: Request, on_text: object = None) -> Reply:
        self.replies.append(super().complete(request))
        engines = [
            p for p in psutil.process_iter(["cmdline"]) if "tieout.models.embedded.serve" in p.info["cmdline"]
        ]
        engine = max(process.memory_info().rss for process in engines)
        self.resident = max(self.resident, engine + psutil.Process().memory_info().rss)
        return self.replies[-1]


def measure(case: str, model: ModelSettings, personas: Path) -> str:
    ticker, _, folder = case.partition("=")
    briefs = briefs_in(Path(folder), ticker)
    started = time.monotonic()
    with Watched(model) as gateway:
        assignment = Assignment(briefs, Model(gateway, PROMPTS))
        analysts = [Analyst(persona, assignment) for persona in load_personas(personas)]
        drafts: dict[str, Work] = {}
        works = [each.work(lambda draft: drafts.update({draft.persona.name: draft})) for each in analysts]
    published, drafted = _reviews(works), _reviews(drafts.get(work.persona.name, work) for work in works)
    with_figure = sum(bool(move.score.tied + move.score.derived) for move in published)
    reused = ", ".join(f"{reply.cached_tokens}/{reply.usage.input_tokens}" for reply in gateway.replies)
    quality = f"{with_figure} of {len(published)} | {_unsupported(drafted)} | {_unsupported(published)}"
    minutes = (time.monotonic() - started) / 60
    cost = f"{minutes:.0f} | {gateway.usage.output_tokens} | {gateway.resident / 2**30:.1f}"
    return f"| {case} | {quality} | {cost} | {reused} |"


def _reviews(works: Iterable[Work]) -> list[Review]:
    return [move for work in works for move in work.reviews.values()]


def _unsupported(moves: list[Review]) -> str:
    score = sum((move.score for move in moves), Score())
    return f"{score.unsupported} of {sum(count for _, count in score)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", metavar="TICKER=FOLDER")
    parser.add_argument("--model", default="local")
    parser.add_argument("--personas", type=Path, default=DEFAULT_PERSONAS)
    arguments = parser.parse_args()
    print(
        "| Case | Moves with a figure that ties | Figures unsupported, drafted | After repair "
        "| Minutes | Tokens written | GiB | Prompt tokens reused, by call |\n" + "|---" * 8 + "|"
    )
    for case in arguments.cases:
        print(measure(case, ModelSettings(name=arguments.model), arguments.personas), flush=True)


if __name__ == "__main__":
    main()
