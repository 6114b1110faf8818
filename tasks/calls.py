"""Model calls as Prefect tasks: the one layer that retries, and only while the faults are passing ones."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar, cast

from prefect import Task, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas import State, TaskRun
from prefect.tasks import exponential_backoff

from tieout.events import Caution, Listener
from tieout.models import ModelSettings, RateLimited, TransientModelError
from tieout.models.model import Attempts, UnreadableReply
from tieout.tasks.origin import in_deployment
from tieout.tasks.slots import provider_limit, slot

P = ParamSpec("P")
R = TypeVar("R")

_LONGEST_WAIT = 600
# Providers count by the minute. With Prefect's own delays, three retries outlast one.
_WAITS_AT_A_LIMIT = (4, 16, 48)


def retrying(work: Task[P, R], model: ModelSettings, tell: Listener) -> Task[P, R]:
    return work.with_options(
        retries=model.retries,
        retry_delay_seconds=exponential_backoff(1)(max(1, min(model.retries, 6))),
        retry_jitter_factor=0.5,
        retry_condition_fn=partial(_wait_if_passing, model, tell),
    )


def attempts_for(model: ModelSettings, tell: Listener) -> Attempts:
    """For a model: each of its calls is a task of the flow run that it is made in."""
    limit = provider_limit(model) if in_deployment() else ""
    retried = retrying(_ask, model, tell)

    def attempt(purpose: str, call: Callable[[], R], /) -> R:
        return cast(R, retried(purpose.replace("_", " "), call, limit))

    return attempt


@task(name="model call", task_run_name="{purpose}", cache_policy=NO_CACHE, persist_result=False)
def _ask(purpose: str, call: Callable[[], Any], limit: str) -> Any:
    with slot(limit):
        return call()


def _wait_if_passing(
    model: ModelSettings, tell: Listener, task: Task[..., Any], task_run: TaskRun, state: State[Any]
) -> bool:
    fault = state.data
    if not isinstance(fault, TransientModelError) or (fault.retry_after or 0) > _LONGEST_WAIT:
        return False
    # A model has the embedded model take its likeliest words, so it would take minutes to say the same again.
    if isinstance(fault, UnreadableReply) and (model.embedded or task_run.run_count > 1):
        return False
    seconds = _seconds_to_wait(fault, task_run.run_count)
    when = f" in {seconds:.0f} s" if seconds >= 1 else ""
    tell(Caution(text=f"{task_run.name}: {fault.problem} Trying again{when}."))
    # Prefect's delays are fixed before the first attempt, so what depends on the fault is waited out here.
    time.sleep(seconds)
    return True


def _seconds_to_wait(fault: TransientModelError, attempts: int) -> float:
    if isinstance(fault, RateLimited) and fault.retry_after is None:
        return _WAITS_AT_A_LIMIT[:attempts][-1]
    return fault.retry_after or 0
