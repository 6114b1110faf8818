"""Each model call as a Prefect task, which retries it while the faults are passing ones, and caches its reply."""

import hashlib
import json
import random
import re
import threading
from contextvars import copy_context
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

from prefect import Task, task
from prefect.cache_policies import CachePolicy
from prefect.client.schemas import State, TaskRun
from prefect.context import TaskRunContext
from prefect.results import ResultStorage

from tieout.events import Caution, Listener
from tieout.models import Gateway, Model, Reply, Request
from tieout.models.exchange import OnText
from tieout.models.model import Read
from tieout.models.retrying import seconds_to_wait
from tieout.tasks.slots import slot
from tieout.templates import Templates

T = TypeVar("T")

# Raise it when a cached result changes its shape.
_FORMAT = 2


@dataclass
class ByRequest(CachePolicy):
    """Keys a result by the model and what it was asked, and so by no run, key or time-out."""

    def compute_key(
        self, task_ctx: TaskRunContext, inputs: dict[str, Any], flow_parameters: dict[str, Any], **_: Any
    ) -> str:
        asked = (
            inputs["model"].as_keyed(inputs["request"]).model_dump()
            if "request" in inputs
            else version("litellm")
        )
        shaped_by = json.dumps(
            [_FORMAT, inputs["model"].settings.identity, asked], sort_keys=True, default=str
        )
        return f"{hashlib.sha256(shaped_by.encode()).hexdigest()}.json"


@task(name="model call", task_run_name="{purpose}", cache_policy=ByRequest(), result_serializer="json")
def call_model(
    purpose: str, model: "TaskModel", request: Request, read: Read[object], on_text: OnText | None
) -> dict[str, Any]:
    """A reply that does not pass `read` is an error, and so is never cached."""
    with slot(model.limit):
        return model.fitting_reply(request, read, on_text).model_dump(include={"text", "cut_off"})


@task(name="context window", cache_policy=ByRequest(), result_serializer="json")
def look_up_window(model: Model) -> int:
    """Cached so that a rerun need not load LiteLLM, which takes seconds, only to fit its prompts."""
    return model.gateway.context_window


class TaskModel(Model):
    """Make it inside a flow run. Its calls are tasks of that run, from whichever thread or task they are made."""

    def __init__(
        self,
        gateway: Gateway,
        prompts: Templates,
        storage: ResultStorage,
        tell: Listener,
        fresh: bool = False,
        limit: str = "",
        question: str = "",
    ) -> None:
        """`limit` names a concurrency limit on the server. `question` is the one that its calls are to answer."""
        super().__init__(gateway, prompts)
        self.limit = limit
        self._question = question
        self._tell = tell
        # Prefect keeps a nested task's result only when the outer task ends, so a kill would lose a paid draft.
        self._flow_context = copy_context()
        self._call = call_model.with_options(
            result_storage=storage,
            refresh_cache=fresh,
            retries=gateway.model.retries,
            retry_condition_fn=self._wait_if_passing,
        )
        self._call.on_rollback_hooks = [self._warn_not_cached]
        self._look_up = look_up_window.with_options(result_storage=storage, refresh_cache=fresh)
        self._window: list[int] = []
        self._looking_up = threading.Lock()

    @property
    def context_window(self) -> int:
        if self.settings.context_window or self.small:
            return super().context_window
        with self._looking_up:
            self._window[:] = self._window or [self._flow_context.copy().run(self._look_up, self)]
        return self._window[0]

    def call(self, purpose: str, request: Request, read: Read[T], on_text: OnText | None = None) -> T:
        def run(call: Task[..., Any]) -> Reply:
            self.gateway.require_open()
            return Reply.model_validate(
                self._flow_context.copy().run(call, purpose, self, request, read, on_text)
            )

        reply = run(self._call)
        try:
            return read(reply)
        except ValueError:
            # It was cached by a release that checked less.
            return read(run(self._call.with_options(refresh_cache=True)))

    def as_keyed(self, request: Request) -> Request:
        """The same for a question that differs only in case, spacing or the mark at its end."""
        plain = " ".join(re.findall(r"\w+|\S", self._question.casefold().rstrip("?.! ")))
        user = plain.join(request.user.rsplit(self._question, 1)) if plain else request.user
        return request.model_copy(update={"user": user})

    def _wait_if_passing(self, task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
        fault: Any = state.data
        if (seconds := seconds_to_wait(fault, task_run.run_count)) is None:
            return False
        self._tell(Caution(text=f"{task_run.name}: {fault.problem} Trying again in {seconds:.0f} s."))
        # Prefect's own delays are fixed before the first attempt, and would hold up a run that is stopped.
        self.gateway.pause(seconds * random.uniform(1, 1.25))
        return True

    def _warn_not_cached(self, transaction: object) -> None:
        self._tell(
            Caution(text="A reply could not be cached, and will be paid for again. Check the cache's disk.")
        )
