"""A day's run without Prefect, and a stand-in model whose fifteen moves differ."""

import json
from datetime import date
from pathlib import Path

from tests.replies import LEVELS, NAMES, levels_asked, persona_in
from tieout.briefs import Briefs
from tieout.models import Gateway, Model, ModelError
from tieout.prompts import DEFAULT_PERSONAS, PROMPTS
from tieout.strategy.analyst import Analyst, Assignment
from tieout.strategy.archive import Day, latest_before
from tieout.strategy.personas import load_personas
from tieout.strategy.reduce import bind, draw_up

EXAMPLE = Path(__file__).parents[2] / "examples/AAPL"
F1, F2 = ((EXAMPLE / name).read_text("utf-8") for name in ("f1.md", "f2.md"))
PERSONAS = load_personas(DEFAULT_PERSONAS)

# A title, and the words that open the passage it rests on.
_MOVES = [
    ("Repay term debt", "Apple held"),
    ("Pause share buybacks", "Apple spent"),
    ("Sell Services on multi-year contracts", "Services revenue"),
    ("Bundle Mac laptops with cloud storage", "Mac revenue"),
    ("Open stores in Asia Pacific", "Rest of Asia"),
    ("Acquire a generative AI lab", "Apple Intelligence"),
    ("Automate administrative work", "Selling, general"),
    ("Sign a second source for components", "Apple has committed"),
    ("Move production out of tariff zones", "New U.S. tariffs"),
    ("Raise iPhone prices", "iPhone revenue"),
    ("Spin off Wearables", "Wearables revenue"),
    ("Accelerate share buybacks", "Apple spent"),
    ("Cap share-based compensation", "Share-based"),
    ("Settle with the European Commission", "The European"),
    ("Cut share repurchases", "Operating cash"),
]
SCRIPT = dict(zip(((name, level) for name in NAMES for level in LEVELS), _MOVES, strict=True))


def fact(opening, *briefs):
    lines = "\n".join(briefs or (F1, F2)).splitlines()
    return next(line[2:] for line in lines if line.startswith(f"- {opening}"))


def a_move(level, title, situation):
    return {
        "level": level,
        "evidence": [f'"{situation}"'],
        "situation": situation,
        "plan": f"Apple should {title[0].lower()}{title[1:]}.",
        "title": title,
        "why_this_level": f"That is a {level} risk.",
        "downsides": [{"risk": "It may not work", "mitigation": "start small"}],
    }


def scripted(f1=F1, f2=F2, suffix=""):
    """It knows nothing of keeping or revising, and sends the moves that it is asked for, from these briefs."""

    def respond(body):
        asked = [(level, *SCRIPT[persona_in(body), level]) for level in levels_asked(body)]
        moves = [a_move(level, title + suffix, fact(opening, f1, f2)) for level, title, opening in asked]
        return json.dumps({"moves": moves})

    return respond


def run_day(out, model, day, f1=F1, f2=F2, personas=PERSONAS, fresh=False, read=False, thesis=()):
    """The stored run of that day of March, and its page."""
    as_of = date(2026, 3, day)
    earlier, warnings = latest_before(out, "AAPL", as_of)
    briefs = Briefs(ticker="AAPL", company="Apple Inc.", as_of=as_of, f1=f1, f2=f2, warnings=warnings)
    replaced = Day(out, "AAPL", as_of).current_stored_run()
    fresh = fresh or bool(replaced and replaced.papers.afresh)
    with Gateway(model) as gateway:
        llm = Model(gateway, PROMPTS)
        assignment = Assignment(briefs, llm, fresh, personas, earlier, llm if read else None, thesis)
        works = [_work(Analyst(persona, assignment)) for persona in personas]
        run, files = bind(draw_up(works, assignment), works)
    Day(out, "AAPL", as_of).add(run, files)
    return run, files["index.md"].decode()


def _work(analyst):
    try:
        return analyst.work()
    except ModelError as error:
        return analyst.hand_in(str(error))
