"""A flow whose run can be a failure in Prefect, while its Python caller still gets the record of it."""

import inspect
from copy import copy
from functools import wraps
from typing import Any, ParamSpec, Self, TypeVar, cast

import httpx
from prefect import Flow, State
from prefect.context import FlowRunContext, TagsContext
from prefect.runtime import flow_run

from tieout.events import Caution, watchers_of
from tieout.flows.connection import connected
from tieout.flows.history import DIGEST_FLOW, STRATEGY_FLOW
from tieout.flows.workarounds import tracked_run

P = ParamSpec("P")
R = TypeVar("R")

_UNRECORDED = Caution(text="The work is done, but Prefect may not show it: its server does not answer.")


class RecordFlow(Flow[P, R]):
    """Its function may return `Failed(data=record)` or `Cancelled(data=record)`. An exception is raised as usual.

    The caller gets the record even if the server never hears of the run's end.
    """

    def __call__(self, *args: Any, return_state: bool = False, **kwargs: Any) -> Any:  # type: ignore[override]
        if return_state:
            with connected(self._is_private(args, kwargs)):
                return super().__call__(*args, return_state=True, **kwargs)
        records: list[Any] = []

        @wraps(self.fn)
        def keeping_the_record(*args: Any, **kwargs: Any) -> Any:
            begun(str(flow_run.id))
            outcome = self.fn(*args, **kwargs)
            records.append(outcome.data if isinstance(outcome, State) else outcome)
            return outcome

        this_call = copy(self)
        this_call.fn = keeping_the_record
        try:
            with tracked_run() as begun:
                state: Any = this_call(*args, return_state=True, **kwargs)
        except httpx.HTTPError:
            if not records:
                raise
            for watcher in watchers_of(TagsContext.get().current_tags):
                watcher.listener(_UNRECORDED)
            return records[-1]
        result = getattr(state.data, "result", state.data)
        if isinstance(result, BaseException):
            raise result
        return records[-1] if records else state.result()

    def with_options(self, **options: Any) -> Self:
        other = super().with_options(**options)
        other.__class__ = type(self)
        return cast(Self, other)

    def _is_private(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        """Whether the run would bring the user's documents to its server. Our own callers have settled that."""
        parent = FlowRunContext.get()
        if self.name == DIGEST_FLOW or (parent and isinstance(parent.flow, RecordFlow)):
            return False
        given = dict(zip(inspect.signature(self.fn).parameters, args, strict=False)) | kwargs
        own_briefs = ("f1_financial_inference", "f2_trend_inference", "notes", "thesis")
        return self.name != STRATEGY_FLOW or any(map(given.get, own_briefs))
