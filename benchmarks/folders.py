"""A pair of briefs from a folder that holds an f1.md and an f2.md, as a run's does."""

from datetime import date
from pathlib import Path

from tieout.briefs import Briefs
from tieout.documents import read_document
from tieout.models import Gateway, Model, Request
from tieout.prompts import DEFAULT_PERSONAS, PROMPTS
from tieout.strategy.draft import LEVELS
from tieout.strategy.personas import load_personas
from tieout.strategy.prompting import Prompter
from tieout.strategy.run import Run
from tieout.strategy.stored_run import sources_of


def briefs_in(folder: Path, ticker: str = "") -> Briefs:
    f1, f2 = (read_document(folder / name) for name in ("f1.md", "f2.md"))
    record = folder / "run.json"
    company = Run.model_validate_json(record.read_bytes()).company if record.exists() else ""
    return Briefs(ticker=ticker or folder.name, company=company, as_of=date.min, f1=f1, f2=f2)


def first_requests(folder: Path, gateway: Gateway) -> dict[str, Request]:
    """What each of the usual analysts asks this model on a first day, by name."""
    briefs, personas = briefs_in(folder), load_personas(DEFAULT_PERSONAS)
    prompter = Prompter(briefs, sources_of(briefs), Model(gateway, PROMPTS), personas)
    return {persona.name: prompter.propose(persona, LEVELS).request for persona in personas}
