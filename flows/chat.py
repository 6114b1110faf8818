"""The credit desk's conversation on Prefect: each turn is a flow run, and each query a subflow of it."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import cast

from prefect import get_run_logger, tags
from prefect.client.orchestration import get_client
from prefect.logging.handlers import APILogHandler
from prefect.runtime import flow_run
from prefect.states import Cancelled, Failed

from tieout.credit.chat.orchestrator import Orchestrator
from tieout.credit.chat.turn_runner import Wiring
from tieout.credit.context import Turn
from tieout.credit.deals import DealFolder
from tieout.credit.desk import CreditDesk, credit_options
from tieout.credit.links import unlinked
from tieout.events import Listener
from tieout.flows.bus import prefect_bus
from tieout.flows.history import BUS_FLOW, CHAT_FLOW, erase_runs, find_runs
from tieout.flows.lending import lent
from tieout.flows.record_flow import RecordFlow
from tieout.flows.server import server_faults
from tieout.prompts import CREDIT_PROMPTS
from tieout.tasks.bus import publish_log
from tieout.tasks.calls import attempts_for

_to_play: ContextVar[Callable[[], Turn]] = ContextVar("turn")


def credit_chat(deal_id: str | None = None, *, model: str = "", api_base: str = "") -> Orchestrator:
    """Opens a conversation on a new deal, or on a saved one. With no `model`, it is `TIEOUT_CREDIT_MODEL`."""
    desk = CreditDesk.of(credit_options({"model": model, "api_base": api_base}))
    return open_chat(lambda: desk, deal_id)


def open_chat(desk: Callable[[], CreditDesk], deal_id: str | None = None) -> Orchestrator:
    """`desk` is called for each turn. Conversations at one desk share its budget."""
    return Orchestrator(CREDIT_PROMPTS, partial(_as_flow, desk), deal_id)


def delete_deal(deal_id: str) -> None:
    """Prefect's records go first, so that a deal which could not be deleted whole is still there to try again."""
    deal = DealFolder(deal_id)
    with deal.held(), server_faults(), get_client(sync_client=True) as client:
        # Lines that are still on their way would outlive their runs.
        APILogHandler().flush()
        erase_runs(client, find_runs(client, (CHAT_FLOW, BUS_FLOW), tags={"all_": [_tag(deal)]}))
    deal.delete()


def _as_flow(
    open_desk: Callable[[], CreditDesk], deal: DealFolder, play: Callable[[Wiring], Turn], tell: Listener
) -> None:
    def wired() -> Turn:
        desk = open_desk()
        bus, attempts = prefect_bus(deal.cache, desk.model), attempts_for(desk.model, tell)
        return play(Wiring(desk, bus, attempts, flow_run.id))

    with lent(_to_play, wired), tags(_tag(deal)), server_faults():
        chat_turn(deal.id)


def _chat_turn(deal: str) -> None:
    """One message to the credit desk, and all that was done for it."""
    turn = _to_play.get()()
    get_run_logger().info("\n".join(turn.thinking))
    publish_log(turn.messages)
    if turn.outcome == "done":
        return None
    state = Failed if turn.outcome == "failed" else Cancelled
    return cast(None, state(message=unlinked(turn.linked).rpartition("\n")[2], data=turn))


chat_turn = RecordFlow(_chat_turn, name=CHAT_FLOW, flow_run_name="deal {deal}", persist_result=False)


def _tag(deal: DealFolder) -> str:
    return f"deal-{deal.id}"
