"""A flow whose run can be a failure in Prefect, while its Python caller still gets the record of it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import wraps
from typing import Any, ParamSpec, Self, TypeVar, cast

import httpx
from prefect import Flow, State
from prefect.context import FlowRunContext, TagsContext

from tieout.events import Caution, watchers_of
from tieout.flows.connection import connected
from tieout.flows.workarounds import leave_nulls_out, tracked_run

Privacy = Callable[[Mapping[str, object]], bool]
"""Says, from a run's parameters, whether it brings the user's documents to its server."""

P = ParamSpec("P")
R = TypeVar("R")

_UNRECORDED = Caution(text="The work is done, but Prefect may not show it: its server does not answer.")


class RecordFlow(Flow[P, R]):
    """Its function may return `Failed(data=record)` or `Cancelled(data=record)`. An exception is raised as usual.

    The caller gets the record even if the server never hears of the run's end.
    """

    private: Privacy

    def __call__(self, *args: Any, return_state: bool = False, **kwargs: Any) -> Any:  # type: ignore[override]
        if return_state:
            with connected(self._is_private(args, kwargs)):
                return super().__call__(*args, return_state=True, **kwargs)
        records: list[Any] = []

        @wraps(self.fn)
        def keeping_the_record(*args: Any, **kwargs: Any) -> Any:
            with begun():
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
        cast(Self, other).private = self.private
        return cast(Self, other)

    def _is_private(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        parent = FlowRunContext.get()
        # Where one of our flows calls another, the first has settled that.
        if parent and isinstance(parent.flow, RecordFlow):
            return False
        return self.private(dict(zip(inspect.signature(self.fn).parameters, args, strict=False)) | kwargs)


def record_flow(
    name: str,
    run_name: str | Callable[[], str],
    private: Privacy = lambda parameters: True,
    on_trouble: Sequence[Any] = (),
) -> Callable[[Callable[P, R]], RecordFlow[P, R]]:
    """Makes a function one of our flows. `on_trouble` has the hooks for a run that fails or crashes."""

    def make(function: Callable[P, R]) -> RecordFlow[P, R]:
        flow = RecordFlow(
            function,
            name=name,
            flow_run_name=run_name,
            persist_result=False,
            on_failure=list(on_trouble),
            on_crashed=list(on_trouble),
        )
        flow.private = private
        leave_nulls_out(flow)
        return flow

    return make
