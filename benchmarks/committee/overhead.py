"""The CPU time of memory, the committee and its page, beside a run whose model takes 20 seconds a call."""

import time
from datetime import date
from pathlib import Path

from benchmarks.committee.example import example_by, with_headline
from tieout.briefs import Briefs
from tieout.documents import read_document
from tieout.evidence import Sources
from tieout.models import ModelSettings, Usage
from tieout.prompts import DEFAULT_PERSONAS
from tieout.strategy import pages
from tieout.strategy.dossier import Dossier, sources_of
from tieout.strategy.draft import Downside, Draft
from tieout.strategy.focus import Focus
from tieout.strategy.memory.recall import Memory
from tieout.strategy.personas import load_personas
from tieout.strategy.reduce import draw_up
from tieout.strategy.review import review
from tieout.strategy.work import Work

_CALL_SECONDS = 20
_MODEL = ModelSettings(name="stand-in")


def table(reports: Path | None) -> str:
    example = example_by(_MODEL)
    rows = [
        _row(
            "the example, and one headline",
            example,
            with_headline(example.briefs, "Rain delays the harvest."),
        )
    ]
    if reports:
        before, today = (
            _briefs(reports / name, day) for day, name in enumerate(("NVDA-day-before", "NVDA"), 4)
        )
        earlier = draw_up(_quoting(sources_of(before)), before, _MODEL, Usage())
        rows.append(
            _row("NVDA's reports, all written anew", Dossier(earlier.run, before, earlier.papers), today)
        )
    header = "| Second day | Memory, s | Committee and page, s | Of a 20-second run |\n|---|---|---|---|\n"
    return header + "\n".join(rows)


def _row(name: str, earlier: Dossier, briefs: Briefs) -> str:
    # The analysts' own work, which a run pays for with or without a committee.
    sources = sources_of(briefs)
    works = _quoting(sources)
    started = time.process_time()
    memory = Memory(earlier, briefs, sources, _MODEL)
    remembered = time.process_time()
    pages.index(draw_up(works, briefs, _MODEL, Usage(), memory).run)
    ended = time.process_time()
    share = (ended - started) / _CALL_SECONDS
    return f"| {name} | {remembered - started:.2f} | {ended - remembered:.2f} | {share:.1%} |"


def _quoting(sources: Sources) -> list[Work]:
    """Fifteen moves, each of which restates the facts that it was dealt."""
    personas = load_personas(DEFAULT_PERSONAS)
    works = []
    for persona, hand in zip(personas, Focus(sources.passages).deal(personas).values(), strict=True):
        reviews = {}
        for level, (facts, levers) in hand.items():
            title = f"{(levers or ['fund'])[0]} {facts[0].section}"
            paragraphs = (" ".join(fact.reading for fact in facts), f"It should {title}.")
            parts = {"evidence": tuple(fact.id for fact in facts), "downsides": (Downside(risk="Delay"),)}
            draft = Draft(level=level, title=title, paragraphs=paragraphs).model_copy(update=parts)
            reviews[level] = review(draft, sources)
        works.append(Work(persona=persona, reviews=reviews))
    return works


def _briefs(folder: Path, day: int) -> Briefs:
    f1, f2 = (read_document(folder / name) for name in ("f1.md", "f2.md"))
    return Briefs(ticker="NVDA", as_of=date(2026, 6, day), f1=f1, f2=f2)
