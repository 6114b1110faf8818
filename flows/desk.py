"""Where a flow run gets its desk: from the command that started it, or from its parameters and blocks.

Blocks bring the AWS libraries with them, so only a deployment's run loads them.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol

from prefect import get_run_logger

from tieout.events import Caution, Event, Listener, Progress
from tieout.flows.lending import lent
from tieout.options import resolve_options
from tieout.prompts import DEFAULT_PERSONAS
from tieout.strategy.desk import Desk, open_desk
from tieout.strategy.personas import load_personas
from tieout.tasks.origin import in_deployment

if TYPE_CHECKING:
    from tieout.blocks import FeedsBlock

_desk: ContextVar[Desk | None] = ContextVar("desk", default=None)


def working_at(desk: Desk) -> AbstractContextManager[None]:
    """Flows that are called inside use this desk, and read no blocks."""
    return lent(_desk, desk)


def desk_for(parameters: Mapping[str, object]) -> Desk:
    if desk := _desk.get():
        return desk
    if not in_deployment():
        return open_desk(resolve_options(parameters), load_personas(DEFAULT_PERSONAS))
    from tieout.flows.deployed import desk_from_blocks

    return desk_from_blocks(parameters)


def feeds_block() -> "FeedsBlock | None":
    if not in_deployment():
        return None
    from tieout.blocks import FeedsBlock, saved_block

    return saved_block(FeedsBlock)


class Watched(Protocol):
    @property
    def listener(self) -> Listener | None: ...


def teller(desk: Watched) -> Listener:
    """Sends each event to the run's log, and to whoever watches the desk."""
    log = get_run_logger()

    def tell(event: Event) -> None:
        if isinstance(event, Progress):
            log.info("\n".join([f"{event.analyst}: {event.text}", *event.lines]))
        else:
            (log.warning if isinstance(event, Caution) else log.info)(event.text)
        if desk.listener:
            desk.listener(event)

    return tell
