"""Markdown artifacts in the Prefect dashboard. Keys are stable, so each one collects a ticker's history."""

import base64
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast
from uuid import UUID

import httpx
from prefect import task
from prefect.artifacts import create_markdown_artifact, create_progress_artifact, update_progress_artifact
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture, as_completed

from tieout.briefs import Briefs
from tieout.briefs.records import CHART_FILE
from tieout.markdown import for_dashboard
from tieout.strategy.report import render_index
from tieout.strategy.run import Run
from tieout.strategy.stored_run import Workpapers

_ESCAPED_CHART = re.compile(rf"^!&#91;([\w ,]*)\]\({re.escape(CHART_FILE)}\)$", re.MULTILINE)


def artifact_key(ticker: str, name: str) -> str:
    """Prefect allows only `a-z`, `0-9` and `-`. No two tickers get the same key."""
    spelled = ticker.lower().replace("-", "--").replace(".", "-").replace("&", "-and-")
    return f"{spelled}-{name}"


@task(name="publish briefs", cache_policy=NO_CACHE, persist_result=False, retries=2, retry_delay_seconds=1)
def publish_briefs(briefs: Briefs, current: bool = True) -> dict[str, str]:
    """Publishes both briefs, and returns the links to them."""
    f1, about = for_dashboard(briefs.f1), f"{briefs.ticker}, {briefs.as_of}"
    if briefs.chart:
        image = f"data:image/png;base64,{base64.b64encode(briefs.chart).decode()}"
        f1 = _ESCAPED_CHART.sub(rf"![\1]({image})", f1, count=1)
    return {
        name: _publish(artifact_key(briefs.ticker, name) if current else None, page, f"{kind} brief: {about}")
        for name, kind, page in (("f1", "Financial", f1), ("f2", "Trend", for_dashboard(briefs.f2)))
    }


def publish_run(run: Run, papers: Workpapers, brief_links: dict[str, str], current: bool) -> None:
    """Publishes the moves and their index. Only the day's `current` run gets the keys, whose newest people read.

    A run's page lists its artifacts at random. So the index's card stands out, and each move leads to it.
    """
    about = f"{run.ticker}, {run.as_of}"
    back = (
        f" · [Back to all moves](../../artifacts/key/{artifact_key(run.ticker, 'index')})" if current else ""
    )

    def publish(name: str, markdown: str, description: str) -> str:
        return _publish(
            artifact_key(run.ticker, name) if current else None, for_dashboard(markdown), description
        )

    links = {
        move.move_id: publish(move.move_id, move.content, f"Move {move.move_id}: {about}{back}")
        for move in run.move_suggestions
    }
    publish("index", render_index(run, papers, links | brief_links), f"⭐ **START HERE.** All moves: {about}")


def show_progress(analysts: Sequence[PrefectFuture[Any]]) -> None:
    """A bar on the run's page, which fills as they finish. A run does not fail for want of it."""
    with suppress(httpx.HTTPError):
        bar = cast(UUID, create_progress_artifact(0, description="Analysts finished"))
        for done, _ in enumerate(as_completed(list(analysts)), 1):
            update_progress_artifact(bar, 100 * done / len(analysts), description="Analysts finished")


def _publish(key: str | None, markdown: str, description: str) -> str:
    created = create_markdown_artifact(markdown, key=key, description=description)
    # Relative, so that it stays in whichever UI, and under whichever prefix, it is read.
    return f"../../artifacts/artifact/{created}"
