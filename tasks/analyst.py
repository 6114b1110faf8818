"""The map step: each analyst's work, side by side."""

from collections.abc import Sequence
from functools import partial

from prefect import task, unmapped
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture

from tieout.errors import Cancelled, InputError, TieoutError
from tieout.events import Listener, Preview, Progress
from tieout.strategy.analyst import Analyst
from tieout.strategy.draft import LEVELS, Draft
from tieout.strategy.work import Work
from tieout.tasks.artifacts import show_progress
from tieout.tasks.origin import in_deployment


# Its model calls are cached and retried, each as a task of its own. Its verdicts are worked out anew each time.
@task(name="analyst", task_run_name="{analyst.persona.name}", cache_policy=NO_CACHE, persist_result=False)
def analyse(analyst: Analyst, tell: Listener) -> Work:
    progress = partial(Progress, ticker=analyst.ticker, analyst=analyst.persona.name)

    def show(drafts: Sequence[Draft]) -> None:
        levels = ", ".join(each.level for each in drafts)
        tell(progress(text=f"drafted ({levels} risk)", moves=tuple(map(_preview, drafts))))

    tell(progress(text="working"))
    work = analyst.work(
        on_repair=lambda draft: tell(progress(text="drafted, repairing", lines=_lines(draft))),
        on_draft=show,
    )
    checked = tuple(_preview(each.marked, each.checked.report.score) for each in work.reviews.values())
    tell(
        progress(
            text=f"{len(checked)} of {len(LEVELS)} moves", finished=True, lines=_lines(work), moves=checked
        )
    )
    return work


def map_analysts(analysts: Sequence[Analyst], tell: Listener) -> list[Work]:
    """Runs them all at once. One analyst's failure never stops the others."""
    futures = analyse.map(list(analysts), tell=unmapped(tell))
    if in_deployment():
        show_progress(futures)
    return [_outcome(analyst, future, tell) for analyst, future in zip(analysts, futures, strict=True)]


def _outcome(analyst: Analyst, future: PrefectFuture[Work], tell: Listener) -> Work:
    result: object = future.result(raise_on_failure=False)
    if isinstance(result, Work):
        return result
    if isinstance(result, InputError | Cancelled):
        raise result
    failure = str(result) if isinstance(result, TieoutError) else f"The analyst crashed: {result!r}"
    tell(Progress(ticker=analyst.ticker, analyst=analyst.persona.name, text="failed", finished=True))
    return analyst.hand_in(failure)


def _preview(draft: Draft, score: str = "") -> Preview:
    downsides = "\n".join(f"- {each.risk}" for each in draft.downsides)
    text = "\n\n".join([*draft.paragraphs, downsides and f"**Potential downsides**\n{downsides}"])
    return Preview(level=draft.level, title=draft.title, text=text, score=score)


def _lines(work: Work) -> tuple[str, ...]:
    reviews = ((level, work.reviews[level]) for level in LEVELS if level in work.reviews)
    return tuple(f"{level:<6}  {review.marked.title} ({review.score})" for level, review in reviews)
