"""Where a turn runs, and how it is stopped."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextvars import copy_context
from dataclasses import dataclass
from threading import Thread
from typing import Any, NamedTuple, Protocol, TypeVar

from tieout.bus import AgentBus
from tieout.credit.context import Turn
from tieout.credit.deals import DealFolder
from tieout.credit.desk import CreditDesk
from tieout.errors import TieoutError
from tieout.events import Listener
from tieout.models.model import Attempts

T = TypeVar("T")


class Wiring(NamedTuple):
    desk: CreditDesk
    bus: AgentBus
    attempts: Attempts
    run_id: str | None = None


class TurnRunner(Protocol):
    """Runs one turn. The flows hand in one that makes it a flow run, with each query a subflow."""

    def __call__(self, deal: DealFolder, play: Callable[[Wiring], Turn], tell: Listener, /) -> object: ...


class Cancelled(TieoutError):  # noqa: N818
    def __init__(self) -> None:
        super().__init__("Cancelled.", "What was finished is kept.")


@dataclass(frozen=True)
class Cancellable:
    """Attempts that are given up as soon as `stop` is done, however long the model would take to answer."""

    attempts: Attempts
    stop: "Future[None]"

    def __call__(self, purpose: str, call: Callable[[], T], /) -> T:
        outcome: Future[T] = Future()

        def attempt() -> None:
            try:
                outcome.set_result(self.attempts(purpose, call))
            except BaseException as error:
                outcome.set_exception(error)

        if not self.stop.done():
            Thread(target=copy_context().run, args=(attempt,), daemon=True).start()
            either: list[Future[Any]] = [outcome, self.stop]
            wait(either, return_when=FIRST_COMPLETED)
        if not outcome.done():
            raise Cancelled
        return outcome.result()
