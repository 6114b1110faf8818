"""The map step: one analyst's work, retried while the model's faults are passing ones."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from prefect import task, unmapped
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.states import Completed

from tieout.errors import TieoutError
from tieout.events import Listener, Progress
from tieout.models import ModelSettings
from tieout.strategy.analyst import Analyst
from tieout.strategy.draft import LEVELS
from tieout.strategy.work import Work
from tieout.tasks.artifacts import show_progress
from tieout.tasks.calls import retrying
from tieout.tasks.origin import in_deployment
from tieout.tasks.slots import provider_limit, slot


# Prefect's cache keeps a result whole or not at all. The analyst's own keeps the moves that came, and the draft
# before its repair, as JSON in a folder or S3.
@task(name="analyst", task_run_name="{analyst.persona.name}", cache_policy=NO_CACHE, persist_result=False)
def analyse(analyst: Analyst, limit: str, tell: Listener) -> Work:
    progress = partial(Progress, ticker=analyst.ticker, analyst=analyst.persona.name)
    with slot(limit if analyst.needs_model else ""):
        tell(progress(text="working"))
        work = analyst.work(
            on_repair=lambda draft: tell(progress(text="drafted, repairing", lines=_lines(draft)))
        )
    done = f"{len(work.reviews)} of {len(LEVELS)} moves" + (", with no call" if work.cached else "")
    tell(progress(text=done, finished=True, lines=_lines(work)))
    return cast(Work, Completed(name="Cached", data=work)) if work.cached else work


def map_analysts(analysts: Sequence[Analyst], model: ModelSettings, tell: Listener) -> list[Work]:
    """All at once. One analyst's failure never stops the others."""
    limit = provider_limit(model) if in_deployment() else ""
    futures = retrying(analyse, model, tell).map(list(analysts), limit=unmapped(limit), tell=unmapped(tell))
    if in_deployment():
        show_progress(futures)
    return [_outcome(analyst, future, tell) for analyst, future in zip(analysts, futures, strict=True)]


def _outcome(analyst: Analyst, future: PrefectFuture[Work], tell: Listener) -> Work:
    result: object = future.result(raise_on_failure=False)
    if isinstance(result, Work):
        return result
    failure = str(result) if isinstance(result, TieoutError) else f"The analyst crashed: {result!r}"
    tell(Progress(ticker=analyst.ticker, analyst=analyst.persona.name, text="failed", finished=True))
    return analyst.hand_in(failure)


def _lines(work: Work) -> tuple[str, ...]:
    reviews = ((level, work.reviews[level]) for level in LEVELS if level in work.reviews)
    return tuple(f"{level:<6}  {review.marked.title} ({review.score})" for level, review in reviews)
