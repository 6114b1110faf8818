"""How many of the example's moves change on the next day.

For the embedded model, code decides which moves are asked about, and no others can change; so these are counted, with
no call. A hosted model is asked about all. Its stand-in never keeps a move, and cites two passages at random.
"""

import json
import random
import re
from collections.abc import Callable, Iterator

from benchmarks.committee.example import example_by, next_day, with_headline
from tests.model_server import Body, ModelServer, prompt_of
from tieout.briefs import Briefs
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.draft import LEVELS
from tieout.strategy.memory.move_outcomes import changes_since
from tieout.strategy.memory.recall import Memory
from tieout.strategy.stored_run import StoredRun, sources_of
from tieout.strategy.work import positions_of

# Half of them borrow words from the briefs.
HEADLINES = (
    "Norway wins the biathlon relay in record time.",
    "Heavy rain delays the harvest in southern France.",
    "A museum in Lima reopens after two years of repairs.",
    "Apple's chief executive was seen at a basketball game on Sunday.",
    "Coffee futures rose 2% on Tuesday.",
    "A film made with an iPhone wins a student prize in Oslo.",
    "Student debt is the subject of a new comedy series.",
    "China opens a panda reserve in Sichuan.",
    "The European Commission fined a cement maker over dust.",
    "Bookstores in Asia report a strong summer for poetry.",
)
_REVENUE = re.compile(r"(?:was|(?:rose|fell|up) \d+% to) \$([\d.]+) billion(?P<rest>[^,\n]*).*")

Changed = Callable[[Briefs], set[str]]


def table() -> str:
    local = ModelSettings(name="local")
    with ModelServer(_restless) as server:
        hosted = ModelSettings(name="stand-in", api_base=server.url)
        rows = [
            _row("embedded: asked about", example_by(local), lambda briefs: _reopened(local, briefs)),
            _row("hosted stand-in: changed", example_by(hosted), lambda briefs: _changed(hosted, briefs)),
        ]
    return (
        f"| Of 15 moves | One of {len(HEADLINES)} irrelevant headlines: mean | Most "
        "| One revenue line halves: those that leaned on it | Others: mean |\n|---|---|---|---|---|\n"
    ) + "\n".join(rows)


def _row(name: str, earlier: StoredRun, changed: Changed) -> str:
    counts = [len(changed(with_headline(earlier.briefs, headline))) for headline in HEADLINES]
    collapses = [(leaned, changed(briefs)) for briefs, leaned in _collapses(earlier)]
    hit, leaning = sum(len(a & b) for a, b in collapses), sum(len(a) for a, _ in collapses)
    others = sum(len(b - a) for a, b in collapses) / len(collapses)
    return f"| {name} | {sum(counts) / len(counts):.1f} | {max(counts)} | {hit} of {leaning} | {others:.1f} |"


def _collapses(earlier: StoredRun) -> Iterator[tuple[Briefs, set[str]]]:
    for passage in earlier.sources.passages:
        if "revenue" in passage.quote.lower() and (found := _REVENUE.search(passage.quote)):
            halved = f"collapsed to ${float(found[1]) / 2:.1f} billion{found['rest']}."
            f1 = earlier.briefs.f1.replace(passage.quote, passage.quote.replace(found[0], halved))
            leaned = {id for id, paper in earlier.papers.moves.items() if passage in paper.passages}
            yield next_day(earlier.briefs, f1=f1), leaned


def _reopened(model: ModelSettings, briefs: Briefs) -> set[str]:
    earlier = example_by(model)
    memory = Memory(earlier, briefs, sources_of(briefs), model)
    recalls = map(memory.recall, earlier.papers.personas)
    return {
        move.move_id for recall in recalls for level, move in recall.moves.items() if level not in recall.held
    }


def _changed(model: ModelSettings, briefs: Briefs) -> set[str]:
    earlier = example_by(model)
    with Gateway(model) as gateway:
        assignment = Assignment(briefs, Model(gateway, PROMPTS), earlier=earlier)
        works = [Analyst(persona, assignment).work() for persona in earlier.papers.personas]
    changes = assignment.memory and changes_since(assignment.memory, positions_of(works))
    return {change.move_id for change in changes.with_outcome("new", "revised")} if changes else set()


def _restless(body: Body) -> str:
    dice = random.Random(prompt_of(body))
    ids = sorted(set(re.findall(r"^\[(F\d\.\d+)\]", prompt_of(body), re.MULTILINE)))
    rest = {"title": "Try something else", "plan": "It should.", "downsides": ["It may fail"]}
    return json.dumps(
        {"moves": [{"level": level, "evidence": dice.sample(ids, 2), **rest} for level in LEVELS]}
    )
