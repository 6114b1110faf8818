"""A flow whose run can be a failure in Prefect, while its Python caller still gets the record of it."""

from contextvars import ContextVar
from types import TracebackType
from typing import Any, ParamSpec, Self, TypeVar, cast

import httpx
from prefect import Flow
from prefect.task_runners import ThreadPoolTaskRunner

from tieout.events import Caution, Listener
from tieout.flows.lending import lent

P = ParamSpec("P")
R = TypeVar("R")

_made: ContextVar[list[tuple[Any, Listener]]] = ContextVar("made")


def made(record: R, tell: Listener) -> R:
    """The flow's work is stored. Its caller gets this record even if the server never hears of the run's end."""
    _made.get([]).append((record, tell))
    return record


class RecordFlow(Flow[P, R]):
    """Its function may return `Failed(data=record)` or `Cancelled(data=record)`. An exception is raised as usual."""

    def __call__(self, *args: Any, return_state: bool = False, **kwargs: Any) -> Any:  # type: ignore[override]
        stored: list[tuple[Any, Listener]] = []
        try:
            with lent(_made, stored):
                state: Any = super().__call__(*args, return_state=True, **kwargs)
        except httpx.HTTPError:
            if return_state or not stored:
                raise
            record, tell = stored[-1]
            tell(
                Caution(text="The files are stored, but Prefect may not show it: its server does not answer.")
            )
            return record
        if return_state:
            return state
        has_record = state.is_failed() or (state.is_cancelled() and state.data is not None)
        result = state.result(raise_on_failure=not has_record, _sync=True)
        if isinstance(result, BaseException):
            raise result
        return result

    def with_options(self, **options: Any) -> Self:
        copy = super().with_options(**options)
        copy.__class__ = type(self)
        return cast(Self, copy)


class Threads(ThreadPoolTaskRunner[Any]):
    """On Ctrl-C or a cancellation, Prefect's own runner would first wait minutes for the calls under way."""

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if kind and not issubclass(kind, Exception) and self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
            self._executor = None
        super().__exit__(kind, error, trace)
