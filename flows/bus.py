"""The bus on Prefect: each query is a subflow, which leaves an artifact."""

from contextvars import ContextVar
from functools import partial
from importlib.metadata import version
from typing import cast

from prefect.runtime import flow_run
from prefect.states import Completed

from tieout.bus import AgentBus, Answer, Delivery
from tieout.bus.cache import AnswerCache
from tieout.errors import InputError
from tieout.flows.history import BUS_FLOW
from tieout.flows.record_flow import RecordFlow
from tieout.models import ModelSettings
from tieout.store import Store
from tieout.tasks.bus import publish_exchange, publish_log

__all__ = ["bus_query", "prefect_bus", "publish_log"]

# Flow parameters are stored, shown and limited in size, so the context and its responder travel beside them.
_at_hand: ContextVar[tuple[Delivery, AnswerCache] | None] = ContextVar("delivery", default=None)
_LONGEST_SHOWN = 4_000


def prefect_bus(cache: Store, model: ModelSettings, fresh: bool = False) -> AgentBus:
    return AgentBus(
        runner=partial(_as_subflow, AnswerCache(cache, [model.identity, version("tieout")], fresh))
    )


def _as_subflow(cache: AnswerCache, delivery: Delivery) -> Answer:
    _at_hand.set((delivery, cache))
    asker, agent, query = delivery.question
    return cast(Answer, bus_query(asker, agent, query[:_LONGEST_SHOWN], delivery.reference))


def _bus_query(from_agent: str, to_agent: str, query: str, context_ref: str) -> Answer:
    """One agent's question to another.

    Args:
        from_agent: Who asks.
        to_agent: Who answers.
        query: The question.
        context_ref: The SHA-256 of what the answer is drawn from. The documents themselves stay with the asker.
    """
    at_hand = _at_hand.get()
    if not at_hand or at_hand[0].reference != context_ref:
        raise InputError(
            "bus_query was called without the documents that its context_ref stands for.",
            "Ask through credit_chat() or tieout ask, which run it for you.",
        )
    delivery, cache = at_hand
    delivery.run_id = flow_run.id
    try:
        answer = cache.answer(delivery)
    except Exception as error:
        publish_exchange(delivery.question, Answer(text=str(error)), failed=True)
        raise
    publish_exchange(delivery.question, answer)
    return cast(Answer, Completed(name="Cached", data=answer)) if delivery.cached else answer


bus_query = RecordFlow(
    _bus_query, name=BUS_FLOW, flow_run_name="{from_agent} → {to_agent}", persist_result=False
)
