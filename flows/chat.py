"""The credit desk's conversation on Prefect: each turn is a flow run, and each query a subflow of it."""

from collections.abc import Mapping
from functools import partial
from typing import Any, cast

from prefect import tags
from prefect.client.orchestration import get_client
from prefect.logging.handlers import APILogHandler
from prefect.runtime import flow_run
from prefect.states import Cancelled, Failed

from tieout.credit.chat.orchestrator import Orchestrator, answer_message
from tieout.credit.chat.turn_log import TurnLog
from tieout.credit.context import Turn
from tieout.credit.deals import DealFolder
from tieout.credit.desk import credit_options
from tieout.credit.links import unlinked
from tieout.events import watching
from tieout.flows import form
from tieout.flows.bus import prefect_bus
from tieout.flows.history import BUS_FLOW, CHAT_FLOW, erase_runs, find_runs
from tieout.flows.record_flow import record_flow
from tieout.flows.run_settings import RunSettings, parameters_for
from tieout.flows.run_tools import open_model, teller
from tieout.flows.server import server_faults
from tieout.options import model_of
from tieout.tasks.bus import publish_log


def credit_chat(deal_id: str | None = None, *, model: str = "", api_base: str = "") -> Orchestrator:
    """Opens a conversation on a new deal, or on a saved one. With no `model`, it is `TIEOUT_CREDIT_MODEL`."""
    options = credit_options({"model": model, "api_base": api_base})
    model_of(options)  # A bad address is refused at once.
    return open_chat(parameters_for("credit", options), deal_id)


def open_chat(parameters: Mapping[str, Any], deal_id: str | None = None) -> Orchestrator:
    """`parameters` are those of each `chat_turn`."""
    return Orchestrator(partial(_run_turn, parameters), deal_id)


def delete_deal(deal_id: str) -> None:
    """Prefect's records go first, so that a deal which could not be deleted whole is still there to try again."""
    deal = DealFolder(deal_id)
    with deal.held(), server_faults(), get_client(sync_client=True) as client:
        # Lines that are still on their way would outlive their runs.
        APILogHandler().flush()
        erase_runs(client, find_runs(client, (CHAT_FLOW, BUS_FLOW), tags={"all_": [deal.tag]}))
    deal.delete()


def _run_turn(parameters: Mapping[str, Any], deal_id: str) -> None:
    with tags(DealFolder(deal_id).tag), server_faults():
        chat_turn(deal_id, **parameters)


@record_flow(CHAT_FLOW, "deal {deal}")
def chat_turn(
    deal: str,
    *,
    model: form.ModelName = "",
    api_base: form.Endpoint = "",
    timeout: form.TimeOut = None,
    retries: form.Retries = None,
    fresh: form.Afresh = None,
    budget: form.SharedBudget = "",
    blocks: form.UseBlocks = False,
) -> Turn:
    """Answers the last message that is saved with a deal."""
    settings, folder = RunSettings("credit", dict(locals())), DealFolder(deal)
    log = TurnLog.resumed(folder, teller())
    log.note(run_id=flow_run.id)
    with watching(log.hear, folder.tag), open_model(settings, folder.cache, teller()) as llm:
        turn = answer_message(log, llm, prefect_bus(settings, folder.cache, llm))
    publish_log(turn.messages)
    if turn.outcome == "done":
        return turn
    state = Failed if turn.outcome == "failed" else Cancelled
    return cast(Turn, state(message=unlinked(turn.linked).rpartition("\n")[2], data=turn))
