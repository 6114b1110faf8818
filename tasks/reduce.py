"""The reduce step: the analysts' work becomes files and artifacts."""

from collections.abc import Sequence

import httpx
from prefect.exceptions import PrefectException

from tieout.events import Caution, Listener
from tieout.strategy.archive import Day
from tieout.strategy.reduce import bind
from tieout.strategy.run import Run
from tieout.strategy.stored_run import StoredRun
from tieout.strategy.work import Work
from tieout.tasks.artifacts import publish_briefs, publish_run
from tieout.tasks.storing import storing_task


@storing_task("reduce")
def reduce_moves(
    stored_run: StoredRun, works: Sequence[Work], day: Day, brief_links: dict[str, str], tell: Listener
) -> Run:
    run, files = bind(stored_run, works)

    def warn(text: str) -> None:
        tell(Caution(text=f"{run.ticker}: {text}"))

    if not (current := day.add(run, files)):
        warn("An earlier run of this day has more moves, and stays in place.")
    try:
        links = brief_links or publish_briefs(stored_run.briefs, current)
        publish_run(run, stored_run.papers, links, current)
    except (httpx.HTTPError, PrefectException) as error:
        warn(f"The files are stored, but Prefect did not take the artifacts ({type(error).__name__}).")
    return run
