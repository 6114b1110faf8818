"""The example's fifteen real moves, as the earlier day."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from tieout.briefs import Briefs
from tieout.models import ModelSettings
from tieout.strategy.run import Run
from tieout.strategy.stored_run import StoredRun, method_of

OUTPUT = Path(__file__).parents[2] / "examples/AAPL/output"


def example_by(model: ModelSettings) -> StoredRun:
    """As if this model had written them."""
    run = Run.model_validate_json((OUTPUT / "run.json").read_bytes())
    stored_run = StoredRun.of(run, {name: (OUTPUT / name).read_bytes() for name in run.files})
    return replace(stored_run, papers=stored_run.papers.model_copy(update={"method": method_of(model)}))


def next_day(briefs: Briefs, **changes: str) -> Briefs:
    return briefs.model_copy(update={"as_of": briefs.as_of + timedelta(1), **changes})


def with_headline(briefs: Briefs, headline: str) -> Briefs:
    return next_day(briefs, f2=f"{briefs.f2}\n## News\n\n- {headline}\n")
